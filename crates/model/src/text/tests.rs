//! The sentence encoder. The reference values come from Hugging Face's transformers, through
//! `tests/reference/make.py`.

use vlhtrack_checkpoint::{TensorFile, pack};
use vlhtrack_tracker::description::Description;
use vlhtrack_weights::DESCRIPTION_EMBEDDINGS;

use super::*;
use crate::testing::{assert_close, load_reference, read_published, sample_values, to_values};

const SENTENCE: &str = "A small Yellow toy, smooth & shiny; naïve 玩具 zigzagging!";

/// Loads the encoder from the published weights after `convert`.
fn load_encoder(convert: fn(Vec<u8>) -> Vec<u8>) -> SentenceEncoder {
    let read_file = |name: &str| read_published(&format!("all-MiniLM-L6-v2/{name}"));
    SentenceEncoder::load(&convert(read_file("model.safetensors")), &read_file("tokenizer.json")).unwrap()
}

#[test]
fn every_layer_matches_transformers() {
    let (encoder, expected) = (load_encoder(|weights| weights), load_reference("minilm"));
    let token_ids = encoder.tokenise(SENTENCE).unwrap();
    assert_close(&expected, "tokens", &token_ids.iter().map(|id| *id as f32).collect::<Vec<_>>(), 0.0);
    for (stage, state) in encoder.bert.compute_hidden_states(&token_ids).into_iter().enumerate() {
        assert_close(&expected, &format!("stage{stage}"), &sample_values(&to_values(state)), 1e-4);
    }
    assert_close(&expected, "embedding", &encoder.encode(SENTENCE).unwrap(), 1e-4);
}

#[test]
fn the_packed_encoder_accepts_any_sentence_and_reproduces_the_shipped_embeddings() {
    let encoder = load_encoder(|weights| pack(&weights).unwrap());
    assert_close(&load_reference("minilm"), "embedding", &encoder.encode(SENTENCE).unwrap(), 0.08);

    let long_sentence = "red ".repeat(5000);
    assert_eq!(encoder.tokenise(&long_sentence).unwrap().len(), 256);
    for sentence in ["", "\u{0}🙂", &long_sentence] {
        let embedding = encoder.encode(sentence).unwrap();
        assert_eq!(embedding.len(), TEXT_DIM);
        assert!(
            (embedding.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-4,
            "{sentence:.20}"
        );
    }

    for sentence in Description::all().step_by(40).map(|description| description.to_string()) {
        let (shipped, encoded) = (precomputed(&sentence).unwrap(), encoder.encode(&sentence).unwrap());
        assert_eq!(shipped.len(), encoded.len(), "{sentence}");
        assert!(shipped.iter().zip(encoded).all(|(a, b)| (a - b).abs() < 2e-4), "{sentence}");
    }
}

/// Fails if the descriptions' wording or `ENCODER_VERSION` changes and the file is not regenerated.
#[test]
fn the_shipped_file_has_one_embedding_for_each_description_and_no_other() {
    let mut expected_keys: Vec<String> =
        Description::all().map(|description| cache_key(&description.to_string())).collect();
    expected_keys.sort();
    assert_eq!(TensorFile::parse(DESCRIPTION_EMBEDDINGS).unwrap().names(), expected_keys);
}

#[test]
fn the_lookup_ignores_only_case_and_whitespace() {
    let expected = precomputed("A round red object with a smooth surface.").unwrap();
    assert_eq!(precomputed("  a ROUND  red object with a smooth surface.\n").as_ref(), Some(&expected));
    assert_ne!(precomputed("A round blue object with a smooth surface.").unwrap(), expected);
    assert_eq!(precomputed("A round red object with a smooth surface"), None);
}
