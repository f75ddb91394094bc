//! The six-layer BERT of all-MiniLM-L6-v2.

use burn::tensor::Tensor;
use ndarray::{Array2, Axis, s};
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, Norm};

use crate::cpu;
use crate::nn::{Attention, Mlp, apply_norm, load_layer_norm};
use crate::tensor::upload_matrix;
use crate::weights::Weights;

const LAYER_COUNT: usize = 6;
const HEAD_COUNT: usize = 12;
const EPSILON: f64 = 1e-12;

pub struct Bert {
    word_embeddings: Array2<f32>,
    /// Each position's embedding plus the embedding of token type 0.
    position_embeddings: Array2<f32>,
    embedding_norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    attention: Attention,
    attention_norm: Norm,
    mlp: Mlp,
    mlp_norm: Norm,
}

impl Bert {
    pub fn load(weights: &Weights) -> Result<Self> {
        let read_embeddings =
            |kind: &str| weights.read_matrix(&format!("embeddings.{kind}_embeddings.weight"));
        let layers = weights.load_list("encoder.layer", LAYER_COUNT, |weights, _| {
            let projections = ["self.query", "self.key", "self.value", "output.dense"];
            Ok(Layer {
                attention: Attention::load(&weights.scope("attention"), projections, HEAD_COUNT)?,
                attention_norm: load_layer_norm(weights, "attention.output.LayerNorm", EPSILON)?,
                mlp: Mlp::load(weights, ["intermediate.dense", "output.dense"], Activation::Gelu)?,
                mlp_norm: load_layer_norm(weights, "output.LayerNorm", EPSILON)?,
            })
        })?;
        Ok(Self {
            word_embeddings: read_embeddings("word")?,
            position_embeddings: read_embeddings("position")? + read_embeddings("token_type")?.row(0),
            embedding_norm: load_layer_norm(weights, "embeddings.LayerNorm", EPSILON)?,
            layers,
        })
    }

    /// Returns the `[tokens, 384]` hidden state after the embeddings and after each layer.
    pub fn compute_hidden_states(&self, token_ids: &[u32]) -> Vec<Tensor<2>> {
        let rows: Vec<usize> = token_ids.iter().map(|id| *id as usize).collect();
        let embeddings = self.word_embeddings.select(Axis(0), &rows)
            + self.position_embeddings.slice(s![..rows.len(), ..]);
        let mut x = apply_norm(&upload_matrix(&embeddings, &cpu()), &self.embedding_norm);
        let mut states = vec![x.clone()];
        for layer in &self.layers {
            x = apply_norm(&layer.attention.forward((&x, None), (&x, None), Some(&x)), &layer.attention_norm);
            x = apply_norm(&layer.mlp.forward(&x, None), &layer.mlp_norm);
            states.push(x.clone());
        }
        states
    }
}
