//! SAM 2.1's memory attention. It conditions the image tokens on the initial template and the dynamic template.

use burn::tensor::Tensor;
use ndarray::{Array2, Axis};
use vlhtrack_core::Result;
use vlhtrack_kernels::{
    Activation, ColumnSlice, FusedOps, Norm, RotaryEmbedding, add, attention, concatenate,
};

use super::position_encoding::{build_rotary_embedding, build_sine_encoding, list_rotary_permutation};
use super::{IMAGE_DIM, MEMORY_DIM};
use crate::nn::{Affine, Linear, Mlp, apply_norm, load_layer_norm};
use crate::tensor::read_matrix;
use crate::weights::Weights;

pub const MEMORY_LAYER_COUNT: usize = 4;

/// The cross-attention operands of one template.
pub struct KeyValues {
    /// The rotated keys of all layers, concatenated: `[14², MEMORY_LAYER_COUNT · 256]`.
    keys: Tensor<2>,
    /// The template itself: `[14², 64]`. [`OutputProjection`] includes the value projection.
    pub values: Tensor<2>,
}

pub struct MemoryAttention {
    layers: Vec<Layer>,
    norm: Norm,
    /// The cross-attention key projections of all layers, concatenated.
    key_projection: Linear,
    rotary: RotaryEmbedding,
    image_positions: Tensor<2>,
    /// The spatial position encoding plus SAM's temporal encoding of the conditioning frame.
    initial_positions: Tensor<2>,
    /// The spatial position encoding plus SAM's temporal encoding of the previous frame.
    dynamic_positions: Tensor<2>,
    no_memory_embedding: Tensor<2>,
}

impl MemoryAttention {
    pub fn load(weights: &Weights) -> Result<Self> {
        let temporal_encodings = weights.read_matrix("memory_temporal_positional_encoding")?;
        let build_positions =
            |index: usize| weights.upload(&(build_sine_encoding(MEMORY_DIM) + temporal_encodings.row(index)));
        let key_projections =
            weights.load_list("memory_attention.layers", MEMORY_LAYER_COUNT, |layer, _| {
                read_rotary_projection(layer, "cross_attn_image.k_proj")
            })?;
        Ok(Self {
            layers: weights
                .load_list("memory_attention.layers", MEMORY_LAYER_COUNT, |layer, _| Layer::load(layer))?,
            norm: load_layer_norm(weights, "memory_attention.layer_norm", 1e-5)?,
            key_projection: Linear::from_affine(weights, &Affine::concatenate_outputs(&key_projections)),
            rotary: build_rotary_embedding(IMAGE_DIM, &weights.device),
            image_positions: weights.upload(&(build_sine_encoding(IMAGE_DIM) * 0.1)),
            initial_positions: build_positions(temporal_encodings.nrows() - 1),
            dynamic_positions: build_positions(0),
            no_memory_embedding: weights.load_tensor("no_memory_embedding", [1, -1])?,
        })
    }

    /// Yields each layer's output projections: that of the self-attention, and that of the cross-attention.
    pub fn output_projections_mut(&mut self) -> impl Iterator<Item = [&mut OutputProjection; 2]> {
        self.layers.iter_mut().map(|layer| [&mut layer.self_output, &mut layer.cross_output])
    }

    /// Replaces the memory attention on a frame that has no memory yet.
    pub fn add_no_memory_embedding(&self, tokens: Tensor<2>) -> Tensor<2> {
        add(&tokens, &self.no_memory_embedding)
    }

    /// Computes the keys of the initial template. It never changes, so the caller keeps the result.
    pub fn project_initial_template(&self, template: Tensor<2>) -> KeyValues {
        self.project_template(template, &self.initial_positions)
    }

    fn project_template(&self, template: Tensor<2>, positions: &Tensor<2>) -> KeyValues {
        let ops =
            FusedOps { input_offset: Some(positions), rotary: Some(&self.rotary), ..FusedOps::default() };
        KeyValues { keys: self.key_projection.forward_fused(&template, ops), values: template }
    }

    /// `tokens` and the result are `[14², 256]`. `dynamic_template` is `[14², 64]`.
    pub fn forward(
        &self,
        tokens: Tensor<2>,
        initial: &KeyValues,
        dynamic_template: Option<Tensor<2>>,
    ) -> Tensor<2> {
        self.forward_with_hook(tokens, initial, dynamic_template, drop)
    }

    /// Returns each image token's softmax over the tokens of the initial template, averaged over the layers:
    /// `[14², 14²]`.
    pub async fn compute_attention_weights(
        &self,
        tokens: Tensor<2>,
        initial: &KeyValues,
        dynamic_template: Option<Tensor<2>>,
    ) -> Result<Array2<f32>> {
        let mut layer_queries = Vec::new();
        self.forward_with_hook(tokens, initial, dynamic_template, |queries| layer_queries.push(queries));
        let keys = read_matrix(initial.keys.clone()).await?;
        let mut mean = Array2::zeros((keys.nrows(), keys.nrows()));
        for (queries, keys) in layer_queries.into_iter().zip(keys.axis_chunks_iter(Axis(1), IMAGE_DIM)) {
            let scores = read_matrix(queries).await?.dot(&keys.t()) / (IMAGE_DIM as f32).sqrt();
            let weights =
                (&scores - scores.fold_axis(Axis(1), f32::MIN, |a, b| a.max(*b)).insert_axis(Axis(1))).exp();
            mean += &(&weights / weights.sum_axis(Axis(1)).insert_axis(Axis(1)) / MEMORY_LAYER_COUNT as f32);
        }
        Ok(mean)
    }

    /// Like [`MemoryAttention::forward`], and passes each layer's cross-attention queries to `on_queries`.
    fn forward_with_hook(
        &self,
        tokens: Tensor<2>,
        initial: &KeyValues,
        dynamic_template: Option<Tensor<2>>,
        mut on_queries: impl FnMut(Tensor<2>),
    ) -> Tensor<2> {
        let dynamic =
            dynamic_template.map(|template| self.project_template(template, &self.dynamic_positions));
        let [keys, values] = match &dynamic {
            Some(dynamic) => [
                concatenate(&initial.keys, &dynamic.keys, 0, 0),
                concatenate(&initial.values, &dynamic.values, 0, 0),
            ],
            None => [initial.keys.clone(), initial.values.clone()],
        };
        let mut x = add(&tokens, &self.image_positions);
        for (index, layer) in self.layers.iter().enumerate() {
            let memory = [ColumnSlice::chunk(&keys, index, MEMORY_LAYER_COUNT), ColumnSlice::all(&values)];
            x = layer.forward(&x, memory, &self.rotary, &mut on_queries);
        }
        apply_norm(&x, &self.norm)
    }
}

/// Reads a query or key projection, with its outputs permuted to the layout of [`RotaryEmbedding`].
fn read_rotary_projection(weights: &Weights, name: &str) -> Result<Affine> {
    Ok(Affine::read(weights, name)?.select_outputs(list_rotary_permutation(IMAGE_DIM)))
}

struct Layer {
    /// Before the self-attention, the cross-attention and the MLP.
    norms: [Norm; 3],
    self_query_key: Linear,
    self_output: OutputProjection,
    cross_query: Linear,
    cross_output: OutputProjection,
    mlp: Mlp,
}

impl Layer {
    fn load(weights: &Weights) -> Result<Self> {
        let load_norm = |name| load_layer_norm(weights, name, 1e-5);
        let read_projection = |name| read_rotary_projection(weights, name);
        let query_key = [read_projection("self_attn.q_proj")?, read_projection("self_attn.k_proj")?];
        Ok(Self {
            norms: [load_norm("layer_norm1")?, load_norm("layer_norm2")?, load_norm("layer_norm3")?],
            self_query_key: Linear::from_affine(weights, &Affine::concatenate_outputs(&query_key)),
            self_output: OutputProjection::load(&weights.scope("self_attn"))?,
            cross_query: Linear::from_affine(weights, &read_projection("cross_attn_image.q_proj")?),
            cross_output: OutputProjection::load(&weights.scope("cross_attn_image"))?,
            mlp: Mlp::load(weights, ["linear1", "linear2"], Activation::Relu)?,
        })
    }

    fn forward(
        &self,
        x: &Tensor<2>,
        [memory_keys, memory_values]: [ColumnSlice; 2],
        rotary: &RotaryEmbedding,
        on_queries: &mut impl FnMut(Tensor<2>),
    ) -> Tensor<2> {
        let with_rotary = FusedOps { rotary: Some(rotary), ..FusedOps::default() };
        let normalised = apply_norm(x, &self.norms[0]);
        let query_key = self.self_query_key.forward_fused(&normalised, with_rotary);
        let [queries, keys] = [0, 1].map(|index| ColumnSlice::chunk(&query_key, index, 2));
        let x = self.self_output.attend_and_project([queries, keys, ColumnSlice::all(&normalised)], x);

        let queries =
            self.cross_query.forward_fused(&x, FusedOps { norm: Some(&self.norms[1]), ..with_rotary });
        let x = self
            .cross_output
            .attend_and_project([ColumnSlice::all(&queries), memory_keys, memory_values], &x);
        on_queries(queries);
        self.mlp.forward(&x, Some(&self.norms[2]))
    }
}

/// The value projection and the output projection of a single-head attention, merged into one layer.
///
/// Attention weights sum to one, so the value projection can follow the weighted sum. Templates are then summed in 64
/// channels instead of 256.
pub struct OutputProjection {
    linear: Linear,
    /// The merged layer without a weight delta.
    pretrained: Affine,
}

impl OutputProjection {
    fn load(weights: &Weights) -> Result<Self> {
        let pretrained = Affine::read(weights, "v_proj")?.then(&Affine::read(weights, "o_proj")?);
        Ok(Self { linear: Linear::from_affine(weights, &pretrained), pretrained })
    }

    /// Sets the weight to the pretrained one plus `delta`, `[256, input_dim]`, at the precision of `weights`.
    pub fn set_weight_delta(&mut self, weights: &Weights, delta: Tensor<2>) -> Result<()> {
        self.linear = Linear::from_affine_with_delta(weights, &self.pretrained, delta)?;
        Ok(())
    }

    /// `operands` are the projected and rotated queries and keys, and the unprojected values.
    fn attend_and_project(&self, operands: [ColumnSlice; 3], residual: &Tensor<2>) -> Tensor<2> {
        self.linear.forward_residual(&attention(operands, 1, 1), residual)
    }
}
