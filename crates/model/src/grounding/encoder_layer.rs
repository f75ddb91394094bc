//! CLIP's transformer layer, which both of OWL-ViT's encoders use.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, ColumnSlice, FusedOps, Norm, attention};

use crate::nn::{Affine, Linear, Mlp, load_layer_norm};
use crate::weights::Weights;

pub const LAYER_COUNT: usize = 12;
pub const EPSILON: f64 = 1e-5;
const HEAD_DIM: usize = 64;
/// CLIP's activation is `x · sigmoid(1.702 x)`, which is `SiLU(1.702 x) / 1.702`.
const QUICK_GELU_FACTOR: f32 = 1.702;

pub struct EncoderLayer {
    attention_norm: Norm,
    /// Outputs the queries, the keys and the values.
    input_projection: Linear,
    output_projection: Linear,
    mlp_norm: Norm,
    mlp: Mlp,
}

impl EncoderLayer {
    pub fn load(weights: &Weights) -> Result<Self> {
        let projections =
            ["q_proj", "k_proj", "v_proj"].map(|name| Affine::read(&weights.scope("self_attn"), name));
        let projections = projections.into_iter().collect::<Result<Vec<_>>>()?;
        let (mut hidden, mut output) = (Affine::read(weights, "mlp.fc1")?, Affine::read(weights, "mlp.fc2")?);
        hidden.weight *= QUICK_GELU_FACTOR;
        hidden.bias *= QUICK_GELU_FACTOR;
        output.weight /= QUICK_GELU_FACTOR;
        Ok(Self {
            attention_norm: load_layer_norm(weights, "layer_norm1", EPSILON)?,
            input_projection: Linear::from_affine(weights, &Affine::concatenate_outputs(&projections)),
            output_projection: Linear::load(weights, "self_attn.out_proj")?,
            mlp_norm: load_layer_norm(weights, "layer_norm2", EPSILON)?,
            mlp: Mlp::from_affines(weights, [&hidden, &output], Activation::Silu),
        })
    }

    /// `[tokens, channels]` → the same. If `is_causal`, each token attends only to itself and the earlier ones.
    pub fn forward(&self, x: &Tensor<2>, is_causal: bool) -> Tensor<2> {
        let ops = FusedOps { norm: Some(&self.attention_norm), ..FusedOps::default() };
        let projected = self.input_projection.forward_fused(x, ops);
        let [token_count, channel_count] = x.dims();
        let attend = |targets: &Tensor<2>, sources: &Tensor<2>| {
            let operands = [(targets, 0), (sources, 1), (sources, 2)];
            attention(
                operands.map(|(rows, index)| ColumnSlice::chunk(rows, index, 3)),
                channel_count / HEAD_DIM,
                1,
            )
        };
        let attended = if is_causal {
            let get_rows = |start, count| projected.clone().narrow(0, start, count);
            let rows = (0..token_count).map(|index| attend(&get_rows(index, 1), &get_rows(0, index + 1)));
            Tensor::cat(rows.collect(), 0)
        } else {
            attend(&projected, &projected)
        };
        self.mlp.forward(&self.output_projection.forward_residual(&attended, x), Some(&self.mlp_norm))
    }
}
