//! LoRA (the paper's Eq. 10): `W + up · down`, where `up` and `down` have a small rank.
//!
//! It applies only to the output projections of the memory attention, so training never runs the image encoder. The
//! update is merged into `W` at load time, so it costs nothing in a forward pass.

use burn::tensor::Tensor;
use vlhtrack_core::Result;

use crate::nn::Linear;
use crate::sam2::{IMAGE_DIM, MEMORY_DIM, MemoryAttention};
use crate::weights::Weights;

/// The stored name and the input size of each layer's two updates, in the order of
/// [`MemoryAttention::output_projections_mut`].
pub const LORA_TARGETS: [(&str, usize); 2] = [("self", IMAGE_DIM), ("template", MEMORY_DIM)];

/// Merges the updates in `weights` into `attention`, replacing any earlier ones.
pub fn merge_lora(attention: &mut MemoryAttention, weights: &Weights) -> Result<()> {
    for (layer, projections) in attention.output_projections_mut().enumerate() {
        for (projection, (target, _)) in projections.into_iter().zip(LORA_TARGETS) {
            projection
                .set_weight_delta(weights, compute_weight_delta(&weights.scope(layer).scope(target))?)?;
        }
    }
    Ok(())
}

/// Returns `up · down`: `[IMAGE_DIM, input_dim]`.
pub fn compute_weight_delta(update: &Weights) -> Result<Tensor<2>> {
    Ok(Linear::from_tensors(update.load_parameter("down")?, None).forward(&update.load_parameter("up")?))
}
