//! The published models: which files they are, and how they become the shards that the page loads. No I/O.

mod clip_tokenizer;
mod files;
mod shards;

pub use clip_tokenizer::build_clip_tokenizer;
pub use files::{HubFile, MINILM, OWL_VIT, SAM, TOKENIZER, list_model_files, sha256_hex};
pub use shards::build_shards;

use vlhtrack_core::Result;

/// Supplies the published files.
pub trait ModelSource {
    /// Returns `file` as published, after verifying its hash.
    fn read(&self, file: &HubFile) -> Result<Vec<u8>>;

    /// Returns the weights of `file` after [`pack`](crate::pack), which are the bytes that the page loads.
    fn read_packed(&self, file: &HubFile) -> Result<Vec<u8>> {
        crate::pack(&self.read(file)?)
    }
}
