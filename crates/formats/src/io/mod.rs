//! Random access to files: on disk, in memory, picked in a browser, or inside ZIPs.

pub mod archive;
mod byte_range;
#[cfg(not(target_arch = "wasm32"))]
pub mod disk;
pub mod inflate;
pub mod patches;
pub mod path;
mod source;
mod text;
mod zip_count;

pub use byte_range::{ByteRange, RangeReader, ReadAt};
pub use source::Source;
pub use text::decode_text;
