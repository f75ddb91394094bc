//! OWL-ViT's text encoder: a phrase to one embedding.

use burn::tensor::Tensor;
use ndarray::{Array2, Axis, s};
use tokenizers::Tokenizer;
use vlhtrack_core::{Error, Result};
use vlhtrack_kernels::{FusedOps, Norm};

use super::encoder_layer::{EPSILON, EncoderLayer, LAYER_COUNT};
use crate::cpu;
use crate::nn::{Linear, load_layer_norm};
use crate::tensor::{normalise_rows, upload_matrix};
use crate::text::{load_tokenizer, tokenise};
use crate::weights::Weights;

/// The number of position embeddings, less the start and the end token. Later tokens are ignored.
const MAX_PHRASE_TOKENS: usize = 14;
const START_TOKEN: u32 = 49406;
const END_TOKEN: u32 = 49407;

pub struct TextEncoder {
    tokenizer: Tokenizer,
    token_embeddings: Array2<f32>,
    position_embeddings: Array2<f32>,
    layers: Vec<EncoderLayer>,
    final_norm: Norm,
    projection: Linear,
}

impl TextEncoder {
    pub fn load(weights: &Weights, tokenizer: &[u8]) -> Result<Self> {
        let model = weights.scope("owlvit.text_model");
        Ok(Self {
            tokenizer: load_tokenizer(tokenizer)?,
            token_embeddings: model.read_matrix("embeddings.token_embedding.weight")?,
            position_embeddings: model.read_matrix("embeddings.position_embedding.weight")?,
            layers: model.load_list("encoder.layers", LAYER_COUNT, |layer, _| EncoderLayer::load(layer))?,
            final_norm: load_layer_norm(&model, "final_layer_norm", EPSILON)?,
            projection: Linear::load(&weights.unquantised(), "owlvit.text_projection")?,
        })
    }

    pub fn tokenise(&self, phrase: &str) -> Result<Vec<u32>> {
        Ok([vec![START_TOKEN], tokenise(&self.tokenizer, phrase, MAX_PHRASE_TOKENS)?, vec![END_TOKEN]]
            .concat())
    }

    /// Returns the projected and normalised state of the end token. Passes each layer's output to `on_layer`.
    pub fn encode_tokens(&self, token_ids: &[u32], mut on_layer: impl FnMut(Tensor<2>)) -> Result<Vec<f32>> {
        let rows: Vec<usize> = token_ids.iter().map(|id| *id as usize).collect();
        let embeddings = self.token_embeddings.select(Axis(0), &rows)
            + self.position_embeddings.slice(s![..rows.len(), ..]);
        let mut x = upload_matrix(&embeddings, &cpu());
        for layer in &self.layers {
            x = layer.forward(&x, true);
            on_layer(x.clone());
        }
        let ops = FusedOps { norm: Some(&self.final_norm), ..FusedOps::default() };
        let embedding = normalise_rows(self.projection.forward_fused(&x.narrow(0, rows.len() - 1, 1), ops));
        embedding.try_into_vec_as().map_err(|error| Error::Device(error.to_string()))
    }
}
