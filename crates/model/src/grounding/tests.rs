//! OWL-ViT. The reference values come from Hugging Face's transformers, through `tests/reference/make.py`.

use pollster::block_on;
use vlhtrack_checkpoint::hub::Hub;
use vlhtrack_checkpoint::published::{ModelSource, OWL_VIT, build_clip_tokenizer};

use super::*;
use crate::cpu;
use crate::testing::{assert_close, load_reference, sample_values, to_values};

const PHRASE: &str = "An orange disc, No. 42 & zigzagging";

/// Returns the image of `owl_vit` in make.py.
fn generate_image() -> Vec<[f32; 3]> {
    let pixels = ndarray::indices((IMAGE_SIZE, IMAGE_SIZE)).into_iter().map(|(y, x)| {
        let [x, y] = [x as f32, y as f32];
        let [u, v] = [x, y].map(|position| (position + 0.5) / IMAGE_SIZE as f32);
        let ripple = [1.0, 2.0, 3.0].map(|factor| 0.4 + 0.2 * (0.03 * x + 0.02 * factor * y).sin());
        if (u - 0.4).hypot(v - 0.5) < 0.17 { [0.9, 0.6, 0.1] } else { ripple }
    });
    pixels.collect()
}

/// Each stage takes the output of our own earlier stages, so `tolerance` bounds the accumulated error.
fn assert_stages_match(weights: &[u8], precision: Precision, tolerance: f32) {
    let tokenizer = build_clip_tokenizer(&Hub::new(None)).unwrap();
    let (model, expected) =
        (OwlVit::load(weights, &tokenizer, &cpu(), precision).unwrap(), load_reference("owl_vit"));
    let assert_layers = |tower: &str, states: Vec<_>| {
        assert_eq!(states.len(), encoder_layer::LAYER_COUNT);
        for (layer, state) in states.into_iter().enumerate() {
            assert_close(
                &expected,
                &format!("{tower}{layer}"),
                &sample_values(&to_values::<2>(state)),
                tolerance,
            );
        }
    };

    let (token_ids, mut states) = (model.text_encoder.tokenise(PHRASE).unwrap(), Vec::new());
    assert_close(&expected, "tokens", &token_ids.iter().map(|id| *id as f32).collect::<Vec<_>>(), 0.0);
    let phrase = model.text_encoder.encode_tokens(&token_ids, |state| states.push(state)).unwrap();
    assert_layers("text", std::mem::take(&mut states));
    assert_close(&expected, "phrase", &phrase, tolerance);

    let features = model.vision_encoder.encode_image(&generate_image(), |state| states.push(state));
    assert_layers("vision", states);
    assert_close(&expected, "features", &sample_values(&to_values(features.clone())), tolerance);
    let objects = block_on(model.vision_encoder.predict_objects(&features)).unwrap();
    let boxes = objects.rects.iter().flat_map(|rect| [rect.centre(), rect.size()]).flatten();
    assert_close(&expected, "boxes", &boxes.map(|value| value as f32).collect::<Vec<_>>(), tolerance);
    assert_close(&expected, "logits", &objects.compute_logits(&phrase).to_vec(), tolerance);

    let long_phrase = model.embed_phrase(&"red ".repeat(5000)).unwrap();
    assert!(Arc::ptr_eq(&long_phrase, &model.embed_phrase(&"red ".repeat(5000)).unwrap()));
}

#[test]
fn every_stage_matches_transformers_in_f32() {
    assert_stages_match(&Hub::new(None).read(&OWL_VIT).unwrap(), Precision::Float, 1e-4);
}

#[test]
fn every_stage_is_close_to_transformers_as_shipped() {
    assert_stages_match(&Hub::new(None).read_packed(&OWL_VIT).unwrap(), Precision::Integer, 0.3);
}
