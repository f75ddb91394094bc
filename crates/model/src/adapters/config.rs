//! The adapters' free sizes.

use serde::{Deserialize, Serialize};
use vlhtrack_core::{Error, Result};

/// The sizes that an adapter file chooses for itself. Every other size is fixed by SAM 2.1, by the sentence encoder or
/// by the tracker's features. The field names are stored in the file's metadata.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdapterConfig {
    /// The rank of each LoRA update.
    pub lora_rank: usize,
    /// The size of the hidden layer of each of the box refiner's two MLPs.
    pub refiner_hidden_dim: usize,
    /// The number of Mamba blocks in DTUM.
    pub mamba_block_count: usize,
    /// The size of a Mamba block's input and output: Mamba's `d_model`.
    pub mamba_model_dim: usize,
    /// The number of channels inside a Mamba block: `d_inner`.
    pub mamba_inner_dim: usize,
    /// The size of each inner channel's state: `d_state`.
    pub mamba_state_dim: usize,
    /// The number of frames under the causal convolution: `d_conv`.
    pub mamba_conv_size: usize,
    /// The rank of the projection that gives the step size Δ: `dt_rank`.
    pub mamba_step_rank: usize,
}

impl AdapterConfig {
    /// The sizes of a file that has no metadata. They describe files that exist, so they must never change.
    pub const RELEASED: Self = Self {
        lora_rank: 8,
        refiner_hidden_dim: 24,
        mamba_block_count: 2,
        mamba_model_dim: 32,
        mamba_inner_dim: 64,
        mamba_state_dim: 8,
        mamba_conv_size: 4,
        mamba_step_rank: 2,
    };

    /// Fails if a size is out of range. The upper limits bound the memory that a small file can demand: Mamba's state
    /// holds `mamba_inner_dim · mamba_state_dim` values for each block and each template token.
    pub(super) fn validate(&self) -> Result<()> {
        let limits = [
            ("lora_rank", self.lora_rank, 1..=256),
            ("refiner_hidden_dim", self.refiner_hidden_dim, 1..=1024),
            ("mamba_block_count", self.mamba_block_count, 1..=8),
            ("mamba_model_dim", self.mamba_model_dim, 1..=256),
            ("mamba_inner_dim", self.mamba_inner_dim, 1..=512),
            ("mamba_state_dim", self.mamba_state_dim, 1..=64),
            ("mamba_conv_size", self.mamba_conv_size, 2..=16),
            ("mamba_step_rank", self.mamba_step_rank, 1..=64),
        ];
        match limits.into_iter().find(|(_, size, range)| !range.contains(size)) {
            Some((name, size, range)) => Err(Error::Weights(format!(
                "{name} must be from {} to {}, got {size}",
                range.start(),
                range.end()
            ))),
            None => Ok(()),
        }
    }
}

impl Default for AdapterConfig {
    fn default() -> Self {
        Self::RELEASED
    }
}
