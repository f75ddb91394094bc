//! Layer normalisation.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, Norm, normalise};

use crate::weights::Weights;

/// Loads the frozen layer normalisation `name`.
pub fn load_layer_norm(weights: &Weights, name: &str, epsilon: f64) -> Result<Norm> {
    let layer = weights.scope(name);
    Ok(Norm {
        gain: layer.load_tensor("weight", [-1])?,
        bias: Some(layer.load_tensor("bias", [-1])?),
        epsilon,
    })
}

/// Normalises each row of `x`, with no activation.
pub fn apply_norm(x: &Tensor<2>, norm: &Norm) -> Tensor<2> {
    normalise(x, norm, Activation::Identity)
}
