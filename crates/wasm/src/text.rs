//! Sentence embeddings, and descriptions from a vision LLM.

use tsify::Ts;
use vlhtrack_core::Rect;
use vlhtrack_model::text::{self, LlmRequest};
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::Result;

#[wasm_bindgen]
pub struct SentenceEncoder(text::SentenceEncoder);

#[wasm_bindgen]
impl SentenceEncoder {
    #[wasm_bindgen(constructor)]
    pub fn new(weights: &[u8], tokenizer: &[u8]) -> Result<Self> {
        Ok(Self(text::SentenceEncoder::load(weights, tokenizer)?))
    }

    pub fn encode(&self, sentence: &str) -> Result<Vec<f32>> {
        Ok(self.0.encode(sentence)?)
    }

    /// The key under which to cache the embedding of `sentence`. It includes the encoder's version.
    #[wasm_bindgen(js_name = cacheKey)]
    pub fn cache_key(sentence: &str) -> String {
        text::cache_key(sentence)
    }

    /// The built-in embedding of `sentence`, if any. Every measured description has one.
    pub fn precomputed(sentence: &str) -> Option<Vec<f32>> {
        text::precomputed(sentence)
    }
}

/// Builds the request that asks `model` at `base_url` to describe `rect`. It performs no I/O.
#[wasm_bindgen(js_name = buildLlmRequest)]
pub fn build_llm_request(cube: &Cube, rect: Ts<Rect>, base_url: &str, model: &str) -> Result<Ts<LlmRequest>> {
    Ok(to_ts(&LlmRequest::new(&cube.0, &from_ts(rect)?, base_url, model)?))
}

/// Returns a request body to send instead of `body`, if the server's `response` rejects one of its parameters.
#[wasm_bindgen(js_name = adaptLlmRequest)]
pub fn adapt_llm_request(body: &str, status: u16, response: &str) -> Option<String> {
    text::adapt_llm_request(body, status, response)
}

/// Extracts the sentence from a response `body`, or throws the cause of its absence. `status` defaults to 200.
#[wasm_bindgen(js_name = parseLlmResponse)]
pub fn parse_llm_response(body: &str, status: Option<u16>) -> Result<String> {
    Ok(text::parse_llm_response(status.unwrap_or(200), body)?)
}

/// Whether `sentence` is probably not in English, the only language that the text encoders know.
#[wasm_bindgen(js_name = isProbablyForeign)]
pub fn is_probably_foreign(sentence: &str) -> bool {
    vlhtrack_tracker::description::is_probably_foreign(sentence)
}
