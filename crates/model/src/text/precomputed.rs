//! The embeddings that are compiled into the program, so that a measured description never needs the encoder.

use vlhtrack_checkpoint::{TensorEntry, TensorFile, serialise};
use vlhtrack_core::Result;
use vlhtrack_tracker::description::Description;
use vlhtrack_weights::DESCRIPTION_EMBEDDINGS;

use super::{SentenceEncoder, cache_key};

/// Returns the shipped embedding of `sentence`, if there is one. Every measured [`Description`] has one.
pub fn precomputed(sentence: &str) -> Option<Vec<f32>> {
    let file = TensorFile::parse(DESCRIPTION_EMBEDDINGS).ok()?;
    Some(file.read_array::<ndarray::Ix1>(&cache_key(sentence)).ok()?.to_vec())
}

/// Returns the content of `weights/embeddings.safetensors`: the embedding of every measured description, in f16.
pub fn serialise_description_embeddings(encoder: &SentenceEncoder) -> Result<Vec<u8>> {
    let entries = Description::all().map(|description| {
        let sentence = description.to_string();
        let embedding = encoder.encode(&sentence)?;
        Ok(TensorEntry::f16(&cache_key(&sentence), &[embedding.len()], &embedding))
    });
    Ok(serialise(&entries.collect::<Result<Vec<_>>>()?))
}
