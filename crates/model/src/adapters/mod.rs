//! The weights that this project trains on top of the frozen networks. `weights/README.md` is their model card.
//!
//! | Tensor prefix | Adapter | In the paper |
//! |---|---|---|
//! | `lbsm.` | the projection of a band's descriptor to text space | Eq. 5 |
//! | `fusion.` | the fusion of the spectral input and the text with the image tokens | Eq. 8, 9 |
//! | `lora.` | low-rank updates of the memory attention | Eq. 10 |
//! | `dtum.` | the dynamic template update module | Eq. 11 to 19 |
//! | `naming.` | the projection of an object's appearance to text space | |
//! | `correction.`, `confidence.` | the [`BoxRefiner`] | |
//!
//! An adapter file is a safetensors file whose metadata gives its [`AdapterConfig`] and its feature version.

mod box_refiner;
mod config;
mod dtum;
mod file;
mod fusion;
mod layout;
mod lora;
mod mamba;
#[cfg(test)]
mod tests;

pub use box_refiner::BoxRefiner;
pub use config::AdapterConfig;
pub use file::{create_untrained_adapters, serialise_adapters, validate_adapters};
pub(crate) use {
    dtum::{Dtum, DtumState},
    fusion::Fusion,
    lora::merge_lora,
};

use ndarray::Array2;
use vlhtrack_core::Result;

use crate::weights::Weights;

/// Every adapter except LoRA, which is merged into the memory attention.
pub(crate) struct Adapters {
    pub fusion: Fusion,
    pub dtum: Dtum,
    pub box_refiner: BoxRefiner,
    /// LBSM's map from a band's descriptor to text space (Eq. 5).
    pub band_projection: Array2<f32>,
    /// The map from an object's appearance to text space.
    pub appearance_projection: Array2<f32>,
}

impl Adapters {
    /// `weights` must be a file for which [`validate_adapters`] returned `config`.
    pub fn load(weights: &Weights, config: &AdapterConfig) -> Result<Self> {
        Ok(Self {
            fusion: Fusion::load(&weights.scope("fusion"))?,
            dtum: Dtum::load(&weights.scope("dtum"), config.mamba_block_count)?,
            box_refiner: BoxRefiner::load(weights)?,
            band_projection: weights.read_matrix("lbsm.projection")?,
            appearance_projection: weights.read_matrix("naming.projection")?,
        })
    }
}
