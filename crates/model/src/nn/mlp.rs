//! A transformer's feed-forward block.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, FusedOps, Norm};

use super::{Affine, Linear};
use crate::weights::Weights;

/// Two linear layers with an activation between them, and a residual connection.
pub struct Mlp {
    hidden: Linear,
    output: Linear,
    activation: Activation,
}

impl Mlp {
    pub fn load(weights: &Weights, [hidden, output]: [&str; 2], activation: Activation) -> Result<Self> {
        Ok(Self::from_affines(
            weights,
            [&Affine::read(weights, hidden)?, &Affine::read(weights, output)?],
            activation,
        ))
    }

    pub fn from_affines(weights: &Weights, layers: [&Affine; 2], activation: Activation) -> Self {
        let [hidden, output] = layers.map(|layer| Linear::from_affine(weights, layer));
        Self { hidden, output, activation }
    }

    /// Computes `x + output(activation(hidden(norm(x))))`.
    pub fn forward(&self, x: &Tensor<2>, norm: Option<&Norm>) -> Tensor<2> {
        let ops = FusedOps { norm, activation: self.activation, ..FusedOps::default() };
        self.output.forward_residual(&self.hidden.forward_fused(x, ops), x)
    }
}
