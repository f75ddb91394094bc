//! Checkpoints on the host: safetensors files, quantisation, sharding and, with the `hub` feature, the download
//! of the pretrained models. This crate does not depend on burn, so it compiles quickly.

#[cfg(feature = "hub")]
pub mod hub;
mod pack;
pub mod published;
pub mod quantise;
pub mod reduce;
mod tensor_file;

pub use pack::{PACK_VERSION, pack};
pub use tensor_file::{TensorEntry, TensorFile, serialise, serialise_with_metadata};
