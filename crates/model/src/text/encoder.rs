//! The sentence encoder: tokenisation, BERT and mean pooling.

use tokenizers::Tokenizer;
use vlhtrack_core::{Error, Result};
use vlhtrack_tracker::description::gloss_colour_words;

use super::bert::Bert;
use super::{load_tokenizer, precomputed, tokenise};
use crate::weights::Weights;
use crate::{Precision, cpu};

/// Change this whenever a sentence's embedding changes, so that stored embeddings are not reused.
const ENCODER_VERSION: &str = "all-MiniLM-L6-v2/quantised/2";
/// The sequence length that the encoder was trained with. Later tokens are ignored.
const MAX_TOKENS: usize = 256;

/// Collapses whitespace and converts to lower case, which does not change the embedding, and glosses colour words.
fn normalise_text(sentence: &str) -> String {
    gloss_colour_words(&sentence.to_lowercase())
}

/// Returns the key under which the embedding of `sentence` is stored. It includes the encoder's version.
pub fn cache_key(sentence: &str) -> String {
    format!("{ENCODER_VERSION}:{}", normalise_text(sentence))
}

/// all-MiniLM-L6-v2. It runs on the CPU, where a sentence takes less time than a GPU needs to compile its shaders.
pub struct SentenceEncoder {
    tokenizer: Tokenizer,
    pub(super) bert: Bert,
}

impl SentenceEncoder {
    /// Loads the model's safetensors file `weights`, published or packed, and its `tokenizer.json`.
    pub fn load(weights: &[u8], tokenizer: &[u8]) -> Result<Self> {
        Ok(Self {
            tokenizer: load_tokenizer(tokenizer)?,
            bert: Bert::load(&Weights::parse(weights, &cpu(), Precision::Float)?)?,
        })
    }

    pub(super) fn tokenise(&self, sentence: &str) -> Result<Vec<u32>> {
        tokenise(&self.tokenizer, &normalise_text(sentence), MAX_TOKENS)
    }

    /// Returns the [`precomputed()`] embedding of `sentence` if there is one, and otherwise encodes it.
    pub fn embed(&self, sentence: &str) -> Result<Vec<f32>> {
        precomputed(sentence).map_or_else(|| self.encode(sentence), Ok)
    }

    /// Returns the mean of the last layer's hidden states, L2-normalised: [`TEXT_DIM`](super::TEXT_DIM) values.
    pub fn encode(&self, sentence: &str) -> Result<Vec<f32>> {
        let last_state =
            self.bert.compute_hidden_states(&self.tokenise(sentence)?).pop().expect("BERT has layers");
        let mean = last_state.mean_dim(0);
        let normalised = mean.clone() / mean.square().sum_dim(1).sqrt();
        normalised.try_into_vec_as().map_err(|error| Error::Device(error.to_string()))
    }
}
