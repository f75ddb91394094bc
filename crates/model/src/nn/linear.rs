//! The linear layer.

use burn::tensor::Tensor;
use vlhtrack_core::{Error, Result};
use vlhtrack_kernels::{Activation, FusedOps, LinearWeights, has_simd_kernels, linear};

use super::Affine;
use crate::tensor::upload;
use crate::weights::Weights;

/// A linear layer on the device.
pub struct Linear(LinearWeights);

impl Linear {
    /// Loads the frozen layer `name`.
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        Ok(Self::from_affine(weights, &Affine::read(weights, name)?))
    }

    /// Loads the adapter layer `name`, which is always f32 and can receive gradients.
    pub fn load_trainable(weights: &Weights, name: &str) -> Result<Self> {
        let layer = weights.scope(name);
        let bias = layer.contains("bias").then(|| layer.load_parameter("bias")).transpose()?;
        Ok(Self::from_tensors(
            layer.load_parameter("weight")?.transpose(),
            bias.map(|bias| bias.reshape([-1])),
        ))
    }

    /// Creates a frozen layer with the device and the precision of `weights`.
    pub fn from_affine(weights: &Weights, Affine { weight, bias }: &Affine) -> Self {
        if weights.use_integer_kernel {
            let rows = weight.as_standard_layout();
            let rows = rows.as_slice().expect("the layout is row-major");
            return Self(LinearWeights::quantise(rows, &bias.to_vec(), &weights.device));
        }
        let bias = upload(bias.to_vec(), [bias.len()], &weights.device);
        Self::from_tensors(weights.upload(&weight.t().to_owned()), Some(bias))
    }

    /// Like [`Linear::from_affine`], with `weight_delta`, `[output_dim, input_dim]`, added to the weight. In f32,
    /// gradients flow back to `weight_delta`.
    pub fn from_affine_with_delta(
        weights: &Weights,
        frozen: &Affine,
        weight_delta: Tensor<2>,
    ) -> Result<Self> {
        let bias = frozen.bias.to_vec();
        let weight = weights.upload(&frozen.weight) + weight_delta;
        // A GPU keeps these few small matrices in f32, because it cannot be read synchronously.
        if weights.use_integer_kernel && has_simd_kernels(&weights.device) {
            let rows = weight.try_into_vec_as().map_err(|error| Error::Device(error.to_string()))?;
            return Ok(Self(LinearWeights::quantise(&rows, &bias, &weights.device)));
        }
        Ok(Self::from_tensors(weight.transpose(), Some(upload(bias, [frozen.bias.len()], &weights.device))))
    }

    /// Creates an f32 layer. `weight` is `[input_dim, output_dim]`.
    pub fn from_tensors(weight: Tensor<2>, bias: Option<Tensor<1>>) -> Self {
        Self(LinearWeights::Float { weight, bias })
    }

    /// `[tokens, input_dim]` → `[tokens, output_dim]`.
    pub fn forward(&self, x: &Tensor<2>) -> Tensor<2> {
        self.forward_fused(x, FusedOps::default())
    }

    /// Computes `forward(x) + residual`.
    pub fn forward_residual(&self, x: &Tensor<2>, residual: &Tensor<2>) -> Tensor<2> {
        self.forward_fused(x, FusedOps { residual: Some(residual), ..FusedOps::default() })
    }

    /// Computes `activation(forward(x))`.
    pub fn forward_activated(&self, x: &Tensor<2>, activation: Activation) -> Tensor<2> {
        self.forward_fused(x, FusedOps { activation, ..FusedOps::default() })
    }

    /// Computes `forward(x)` and `ops` in one kernel.
    pub fn forward_fused(&self, x: &Tensor<2>, ops: FusedOps) -> Tensor<2> {
        linear(x, &self.0, &ops)
    }
}
