//! Text: the embedding of a sentence, from which the paper's `c` is computed (Eq. 1), and requests to a vision LLM for
//! a description of the target.

mod bert;
mod encoder;
mod llm_request;
mod llm_response;
mod precomputed;
#[cfg(test)]
mod tests;
mod tokenizer;

pub use encoder::{SentenceEncoder, cache_key};
pub use llm_request::{LlmRequest, adapt_llm_request};
pub use llm_response::parse_llm_response;
pub use precomputed::{precomputed, serialise_description_embeddings};
pub(crate) use tokenizer::{load_tokenizer, tokenise};

/// The length of a sentence's embedding.
pub const TEXT_DIM: usize = 384;
