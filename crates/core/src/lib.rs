//! The value types that every vlhtrack crate shares: boxes, cubes, sensors, metrics and errors.

#[cfg(not(target_arch = "wasm32"))]
pub mod atomic_file;
pub mod cube;
pub mod error;
pub mod metrics;
mod rect;

pub use error::{Ambiguity, Choice, Error, FileError, Result, Topic};
pub use rect::Rect;
