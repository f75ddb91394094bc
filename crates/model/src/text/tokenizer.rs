//! Tokenisation, for both text encoders.

use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};
use vlhtrack_core::{Error, Result};

/// Parses a `tokenizer.json`.
pub(crate) fn load_tokenizer(json: &[u8]) -> Result<Tokenizer> {
    tokenizers::from_bytes(json).map_err(|error| Error::Weights(error.to_string()))
}

/// Returns the first `max_length` token IDs of `text`, without padding.
pub(crate) fn tokenise(tokenizer: &Tokenizer, text: &str, max_length: usize) -> Result<Vec<u32>> {
    let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
    truncation.max_length = max_length;
    (options.padding, options.truncation) = (Override::Off, truncation.into());
    let result = tokenizer.encode(text, &options).wait();
    let encodings =
        result.map_err(|error| Error::Invalid(format!("the sentence cannot be tokenised: {error}")))?;
    Ok(encodings[0].ids().to_vec())
}
