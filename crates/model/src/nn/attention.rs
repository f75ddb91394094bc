//! Multi-head attention.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{ColumnSlice, FusedOps, attention};

use super::Linear;
use crate::weights::Weights;

/// Tokens and their optional position encoding. The encoding is added for queries and keys, but not for values.
pub type AttentionInput<'a> = (&'a Tensor<2>, Option<&'a Tensor<2>>);

/// Multi-head attention with its four projections.
pub struct Attention {
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    head_count: usize,
}

impl Attention {
    /// `names` are those of the query, key, value and output projections.
    pub fn load(weights: &Weights, names: [&str; 4], head_count: usize) -> Result<Self> {
        let [query, key, value, output] = names.map(|name| Linear::load(weights, name));
        Ok(Self { query: query?, key: key?, value: value?, output: output?, head_count })
    }

    /// Attends from `target`, which gives the queries, to `source`, which gives the keys and the values.
    pub fn forward(
        &self,
        target: AttentionInput,
        source: AttentionInput,
        residual: Option<&Tensor<2>>,
    ) -> Tensor<2> {
        let project = |layer: &Linear, (x, input_offset): AttentionInput| {
            layer.forward_fused(x, FusedOps { input_offset, ..FusedOps::default() })
        };
        let operands =
            [project(&self.query, target), project(&self.key, source), self.value.forward(source.0)];
        let attended = attention(operands.each_ref().map(ColumnSlice::all), self.head_count, 1);
        self.output.forward_fused(&attended, FusedOps { residual, ..FusedOps::default() })
    }
}
