//! The whole network, with SAM 2.1's weights. The reference values come from Hugging Face's transformers, through
//! `tests/reference/make.py`.

use std::sync::Arc;

use pollster::block_on;
use vlhtrack_checkpoint::{TensorEntry, TensorFile, pack, serialise};
use vlhtrack_core::{Error, Rect};
use vlhtrack_tracker::model::DEFAULT_ALPHA;

use super::*;
use crate::adapters::create_untrained_adapters;
use crate::testing::{assert_close, load_reference, read_published, sample_values, to_values};
use crate::warmup::{generate_disc_image, generate_disc_logits};
use crate::z_order::{row_major_from_z_order, upload_indices};
use crate::{SHIPPED, Warmup, cpu};

const SAM: &str = "sam2.1-hiera-tiny/model.safetensors";
const MAMBA: TemplateUpdate = TemplateUpdate::Mamba { alpha: DEFAULT_ALPHA };

/// Each stage takes the output of our own earlier stages, so `tolerance` bounds the accumulated error.
fn assert_stages_match(network: &Network, tolerance: f32) {
    let expected = load_reference("sam");
    let assert_tokens = |name: &str, tokens: Tensor<2>| {
        let indices = upload_indices(row_major_from_z_order(tokens.dims()[0].isqrt()), &network.device);
        assert_close(&expected, name, &sample_values(&to_values(tokens.select(0, indices))), tolerance);
    };
    let assert_proposals = |name: &str, MaskProposals { masks, predicted_ious, object_score }| {
        let expected = expected.scope(name);
        let ious = expected.read_matrix("quality").unwrap();
        let best = (1..4).max_by(|a, b| ious[[*a, 0]].total_cmp(&ious[[*b, 0]])).unwrap();
        assert_close(&expected, "first_mask", &sample_values(&masks[0]), tolerance);
        assert_close(&expected, "best_mask", &sample_values(&masks[best]), tolerance);
        assert_close(&expected, "quality", &predicted_ious, tolerance);
        assert_close(&expected, "presence", &[object_score], tolerance);
    };

    let stages = network.image_encoder.forward_backbone(&generate_disc_image(0.5), &network.device);
    for (stage, tokens) in stages.into_iter().enumerate() {
        assert_tokens(&format!("stage{stage}"), tokens);
    }
    let first = network.encode(&generate_disc_image(0.5));
    assert_tokens("tokens", first.tokens.clone());
    assert_tokens("detail28", first.high_resolution[0].clone());
    assert_tokens("detail56", first.high_resolution[1].clone());
    let prompt = Prompt::Box(Rect::new(72.0, 74.0, 79.0, 76.0));
    assert_proposals("prompted", block_on(network.segment(&first, prompt)).unwrap());

    let mask = generate_disc_logits(MASK_SIZE, 0.5);
    assert_tokens("first_template", network.encode_initial_template(&first, &mask));
    let dynamic_template = network.encode_tracked_template(&first, &mask);
    assert_tokens("later_template", dynamic_template.clone());

    let second = network.encode(&generate_disc_image(0.6));
    let mut memory = network.init_memory(&first, &mask, Some(&[0.05; TEXT_DIM]), MAMBA);
    assert_tokens(
        "attended",
        network.memory_attention.forward(
            second.tokens.clone(),
            &memory.initial,
            Some(dynamic_template.clone()),
        ),
    );
    // The text and the spectral input are not zero, so this also shows that untrained adapters have no effect.
    memory.dtum = network.adapters.dtum.init_state(dynamic_template, MAMBA);
    let spectral = [[0.7; SPECTRAL_CHANNELS]; MASK_SIZE * MASK_SIZE];
    assert_proposals(
        "tracked",
        block_on(network.predict_masks(&memory, &second, &network.upload_spectral(&spectral))).unwrap(),
    );
}

#[test]
fn published_weights_in_f32_match_transformers() {
    let adapters = create_untrained_adapters(&AdapterConfig::default());
    assert_stages_match(
        &Network::load(&read_published(SAM), &adapters, &cpu(), Precision::Float).unwrap(),
        1e-4,
    );
}

#[test]
fn packed_weights_in_integers_stay_near_transformers_with_other_adapter_shapes() {
    let config =
        AdapterConfig { lora_rank: 3, mamba_block_count: 3, mamba_inner_dim: 20, ..AdapterConfig::default() };
    let (base, adapters) = (pack(&read_published(SAM)).unwrap(), create_untrained_adapters(&config));
    assert_stages_match(&Network::load(&base, &adapters, &cpu(), Precision::Integer).unwrap(), 0.2);
}

#[test]
fn the_shipped_tensors_give_the_same_output_without_metadata() {
    let shipped = TensorFile::parse(SHIPPED).unwrap();
    let entries = shipped.names().into_iter().map(|name| {
        let matrix = shipped.read_matrix(&name).unwrap();
        TensorEntry::f16(&name, matrix.shape(), matrix.as_slice().unwrap())
    });
    let (base, without_metadata) =
        (pack(&read_published(SAM)).unwrap(), serialise(&entries.collect::<Vec<_>>()));
    let [expected, actual] = [SHIPPED, &without_metadata].map(|adapters| {
        let network = Network::load(&base, adapters, &cpu(), Precision::Integer).unwrap();
        let mut warmup = block_on(Warmup::new(Arc::new(network))).unwrap();
        [block_on(warmup.run_frame()).unwrap(), block_on(warmup.read_template()).unwrap()]
    });
    assert_eq!(actual, expected);
}

#[test]
fn a_file_of_the_wrong_kind_is_an_error() {
    let html = &b"<html>"[..];
    for (base, adapters, expected) in
        [(html, SHIPPED, "header"), (SHIPPED, SHIPPED, "missing"), (SHIPPED, html, "train")]
    {
        let result = Network::load(base, adapters, &cpu(), Precision::Integer);
        assert!(matches!(result, Err(Error::Weights(message)) if message.contains(expected)), "{expected}");
    }
}
