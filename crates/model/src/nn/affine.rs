//! Linear layers on the host, where they are merged and reordered before they are loaded on a device.

use ndarray::{Array1, Array2, Axis, concatenate};
use vlhtrack_core::Result;

use crate::weights::Weights;

/// The map `y = weight · x + bias`.
#[derive(Clone)]
pub struct Affine {
    /// `[output_dim, input_dim]`.
    pub weight: Array2<f32>,
    pub bias: Array1<f32>,
}

impl Affine {
    /// Reads the linear layer or 1 × 1 convolution `name`. A missing bias is zero.
    pub fn read(weights: &Weights, name: &str) -> Result<Self> {
        let layer = weights.scope(name);
        let weight = layer.read_matrix("weight")?;
        let bias =
            if layer.contains("bias") { layer.read_array("bias")? } else { Array1::zeros(weight.nrows()) };
        Ok(Self { weight, bias })
    }

    /// Returns the composition that applies this map and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { weight: next.weight.dot(&self.weight), bias: next.weight.dot(&self.bias) + &next.bias }
    }

    /// Returns the map whose output is the concatenation of the outputs of `maps`.
    pub fn concatenate_outputs(maps: &[Self]) -> Self {
        let (weights, biases): (Vec<_>, Vec<_>) =
            maps.iter().map(|map| (map.weight.view(), map.bias.view())).unzip();
        Self {
            weight: concatenate(Axis(0), &weights).expect("the maps have the same input_dim"),
            bias: concatenate(Axis(0), &biases).expect("the biases are vectors"),
        }
    }

    /// Returns the map that has only the output channels `indices`, in that order.
    pub fn select_outputs(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices: Vec<usize> = indices.into_iter().collect();
        Self { weight: self.weight.select(Axis(0), &indices), bias: self.bias.select(Axis(0), &indices) }
    }
}
