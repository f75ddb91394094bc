//! The transformer of SAM's mask decoder, in which the query tokens and the image attend to each other.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, Norm};

use super::position_encoding::build_fourier_encoding;
use crate::nn::{Attention, Mlp, apply_norm, load_layer_norm};
use crate::weights::Weights;

const LAYER_COUNT: usize = 2;
const HEAD_COUNT: usize = 8;

pub struct TwoWayTransformer {
    layers: Vec<TwoWayBlock>,
    final_token_to_image: AttentionBlock,
    image_positions: Tensor<2>,
}

/// The output tokens and the prompt's tokens, after the part of the transformer that does not depend on the image.
pub struct Queries {
    /// The original embeddings, which SAM uses as the queries' position encoding.
    positions: Tensor<2>,
    tokens: Tensor<2>,
}

struct TwoWayBlock {
    self_attention: AttentionBlock,
    token_to_image: AttentionBlock,
    mlp: Mlp,
    mlp_norm: Norm,
    image_to_token: AttentionBlock,
}

/// An attention with a residual connection, and the layer normalisation after it.
struct AttentionBlock {
    attention: Attention,
    norm: Norm,
}

impl AttentionBlock {
    fn load(weights: &Weights, attention_name: &str, norm_name: &str) -> Result<Self> {
        let projections = ["q_proj", "k_proj", "v_proj", "o_proj"];
        Ok(Self {
            attention: Attention::load(&weights.scope(attention_name), projections, HEAD_COUNT)?,
            norm: load_layer_norm(weights, norm_name, 1e-5)?,
        })
    }

    /// Attends from `target` to `source`. Each is a pair of tokens and their position encoding.
    fn forward(&self, target: [&Tensor<2>; 2], source: [&Tensor<2>; 2]) -> Tensor<2> {
        let attended = self.attention.forward(
            (target[0], Some(target[1])),
            (source[0], Some(source[1])),
            Some(target[0]),
        );
        apply_norm(&attended, &self.norm)
    }
}

impl TwoWayTransformer {
    pub fn load(root: &Weights) -> Result<Self> {
        let weights = root.scope("mask_decoder.transformer");
        let layers = weights.load_list("layers", LAYER_COUNT, |weights, _| {
            Ok(TwoWayBlock {
                self_attention: AttentionBlock::load(weights, "self_attn", "layer_norm1")?,
                token_to_image: AttentionBlock::load(weights, "cross_attn_token_to_image", "layer_norm2")?,
                mlp: Mlp::load(weights, ["mlp.proj_in", "mlp.proj_out"], Activation::Relu)?,
                mlp_norm: load_layer_norm(weights, "layer_norm3", 1e-5)?,
                image_to_token: AttentionBlock::load(weights, "cross_attn_image_to_token", "layer_norm4")?,
            })
        })?;
        let frequencies = root.read_matrix("shared_image_embedding.positional_embedding")?;
        Ok(Self {
            layers,
            final_token_to_image: AttentionBlock::load(
                &weights,
                "final_attn_token_to_image",
                "layer_norm_final_attn",
            )?,
            image_positions: root.upload(&build_fourier_encoding(&frequencies)),
        })
    }

    /// Applies the first layer's self-attention to `embeddings`, `[queries, 256]`. In SAM it has neither a position
    /// encoding nor a residual connection.
    pub fn prepare_queries(&self, embeddings: Tensor<2>) -> Queries {
        let AttentionBlock { attention, norm } = &self.layers[0].self_attention;
        let tokens = apply_norm(&attention.forward((&embeddings, None), (&embeddings, None), None), norm);
        Queries { positions: embeddings, tokens }
    }

    /// Returns the updated query tokens and the updated `image`, which is `[14², 256]`.
    pub fn forward(&self, queries: &Queries, mut image: Tensor<2>) -> (Tensor<2>, Tensor<2>) {
        let mut tokens = queries.tokens.clone();
        let (positions, image_positions) = (&queries.positions, &self.image_positions);
        for (index, layer) in self.layers.iter().enumerate() {
            if index > 0 {
                tokens = layer.self_attention.forward([&tokens, positions], [&tokens, positions]);
            }
            tokens = layer.token_to_image.forward([&tokens, positions], [&image, image_positions]);
            tokens = apply_norm(&layer.mlp.forward(&tokens, None), &layer.mlp_norm);
            image = layer.image_to_token.forward([&image, image_positions], [&tokens, positions]);
        }
        (self.final_token_to_image.forward([&tokens, positions], [&image, image_positions]), image)
    }
}
