//! Builds the `tokenizer.json` that OWL-ViT's repository lacks, from its vocabulary and merges.

use serde_json::{Value, json};
use vlhtrack_core::{Error, Result};

use super::ModelSource;
use super::files::{OWL_VIT_MERGES, OWL_VIT_VOCABULARY};

/// Returns a tokenizer that adds no special tokens. It strips accents and splits at every punctuation mark, so for a
/// phrase of ASCII letters, digits and single marks it gives CLIP's tokens.
pub fn build_clip_tokenizer(source: &dyn ModelSource) -> Result<Vec<u8>> {
    let vocabulary: Value = serde_json::from_slice(&source.read(&OWL_VIT_VOCABULARY)?)
        .map_err(|error| Error::Weights(error.to_string()))?;
    let merges = source.read(&OWL_VIT_MERGES)?;
    let merges = String::from_utf8_lossy(&merges);
    // Line 1 is a version comment.
    let merges: Vec<_> = merges.lines().skip(1).filter_map(|line| line.split_once(' ')).collect();
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true,
            "handle_chinese_chars": true,
            "strip_accents": true,
            "lowercase": true,
        },
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": [{ "type": "BertPreTokenizer" }, { "type": "Digits", "individual_digits": true }],
        },
        "model": { "type": "BPE", "end_of_word_suffix": "</w>", "vocab": vocabulary, "merges": merges },
    });
    Ok(tokenizer.to_string().into_bytes())
}
