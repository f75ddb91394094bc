//! Loading and validation of adapter files, on generated fixtures.

use pollster::block_on;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use vlhtrack_checkpoint::{TensorEntry, TensorFile, serialise, serialise_with_metadata};
use vlhtrack_core::Error;
use vlhtrack_tracker::model::{SPECTRAL_CHANNELS, TemplateUpdate};
use vlhtrack_tracker::refine::RefinerInput;

use crate::adapters::file::METADATA_KEY;
use crate::adapters::layout::list_tensor_specs;
use crate::adapters::lora::{LORA_TARGETS, compute_weight_delta};
use crate::adapters::{AdapterConfig, Adapters, serialise_adapters, validate_adapters};
use crate::sam2::{GRID_SIZE, IMAGE_DIM, MASK_SIZE, MEMORY_DIM, MEMORY_LAYER_COUNT};
use crate::tensor::upload;
use crate::testing::to_values;
use crate::weights::Weights;
use crate::{Precision, SHIPPED, TEXT_DIM, cpu};

/// Differs from the released config in every size.
const OTHER_CONFIG: AdapterConfig = AdapterConfig {
    lora_rank: 3,
    refiner_hidden_dim: 7,
    mamba_block_count: 3,
    mamba_model_dim: 10,
    mamba_inner_dim: 15,
    mamba_state_dim: 5,
    mamba_conv_size: 2,
    mamba_step_rank: 1,
};

type Shapes = Vec<(String, [usize; 2])>;

/// Lists the tensors that `vlhtrack train` wrote before files had metadata. The sizes are literals, so that this
/// fixture does not follow a change to the code.
fn list_released_shapes() -> Shapes {
    let mut shapes = Shapes::new();
    let mut add = |prefix: &str, tensors: &[(&str, [usize; 2])]| {
        shapes.extend(tensors.iter().map(|(name, shape)| (format!("{prefix}.{name}"), *shape)));
    };
    add("lbsm", &[("projection", [384, 47])]);
    add("naming", &[("projection", [384, 21])]);
    add("fusion", &[("patches.weight", [256, 64]), ("projection.weight", [256, 384]), ("gain", [256, 1])]);
    for layer in 0..4 {
        add(&format!("lora.{layer}.self"), &[("down", [8, 256]), ("up", [256, 8])]);
        add(&format!("lora.{layer}.template"), &[("down", [8, 64]), ("up", [256, 8])]);
    }
    for (mlp, output_dim) in [("correction", 18), ("confidence", 1)] {
        add(mlp, &[("hidden.weight", [24, 21]), ("hidden.bias", [24, 1])]);
        add(mlp, &[("output.weight", [output_dim, 24]), ("output.bias", [output_dim, 1])]);
    }
    add("dtum", &[("down.weight", [32, 128]), ("up.weight", [64, 32])]);
    for block in ["dtum.blocks.0", "dtum.blocks.1"] {
        add(block, &[("norm.weight", [32, 1]), ("mixer.in_proj.weight", [128, 32])]);
        add(block, &[("mixer.conv1d.weight", [64, 4]), ("mixer.conv1d.bias", [64, 1])]);
        add(block, &[("mixer.x_proj.weight", [18, 64]), ("mixer.out_proj.weight", [32, 64])]);
        add(block, &[("mixer.dt_proj.weight", [64, 2]), ("mixer.dt_proj.bias", [64, 1])]);
        add(block, &[("mixer.A_log", [64, 8]), ("mixer.D", [64, 1])]);
    }
    shapes
}

fn list_shapes(config: &AdapterConfig) -> Shapes {
    list_tensor_specs(config).into_iter().map(|spec| (spec.name, spec.shape)).collect()
}

fn generate_values(seed: usize, count: usize) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
    (0..count).map(|_| rng.random_range(-0.5..0.5)).collect()
}

fn generate_entry((name, shape): &(String, [usize; 2]), seed: usize) -> TensorEntry {
    TensorEntry::f16(name, shape, &generate_values(seed, shape[0] * shape[1]))
}

fn generate_entries(shapes: &Shapes) -> Vec<TensorEntry> {
    shapes.iter().enumerate().map(|(seed, shape)| generate_entry(shape, seed)).collect()
}

/// Loads the file `bytes`, runs each of its adapters on fixed inputs, and concatenates the outputs.
fn run_adapters(bytes: &[u8]) -> Vec<f32> {
    let weights = Weights::parse(bytes, &cpu(), Precision::Float).unwrap();
    let adapters = Adapters::load(&weights, &validate_adapters(bytes).unwrap()).unwrap();
    let generate_matrix =
        |seed, shape: [usize; 2]| upload(generate_values(seed, shape[0] * shape[1]), shape, &cpu());
    let mut output: Vec<f32> =
        adapters.band_projection.iter().chain(&adapters.appearance_projection).copied().collect();

    let modulation = adapters.fusion.compute_modulation(Some(&generate_values(0, TEXT_DIM)));
    let tokens = generate_matrix(0, [GRID_SIZE * GRID_SIZE, IMAGE_DIM]);
    let spectral = burn::Tensor::full([MASK_SIZE * MASK_SIZE, SPECTRAL_CHANNELS], 0.5, &cpu());
    output.extend(to_values(adapters.fusion.forward(&tokens, &spectral, &modulation)));

    for layer in 0..MEMORY_LAYER_COUNT {
        for (target, _) in LORA_TARGETS {
            output.extend(to_values(
                compute_weight_delta(&weights.scope("lora").scope(layer).scope(target)).unwrap(),
            ));
        }
    }

    let update = TemplateUpdate::Mamba { alpha: 0.7 };
    let mut state = adapters.dtum.init_state(generate_matrix(0, [2, MEMORY_DIM]), update).unwrap();
    (1..5).for_each(|seed| adapters.dtum.step(&mut state, generate_matrix(seed, [2, MEMORY_DIM])));
    output.extend(to_values(state.template()));

    let input = RefinerInput { features: [0.5; _], deltas: [[0.1, 0.2, 0.3, 0.4]; _] };
    let refinement = block_on(adapters.box_refiner.refine_box(&input)).unwrap();
    output.extend(refinement.delta.into_iter().chain([refinement.confidence]));
    output
}

/// Asserts that the file loads whole: replacing any one of its tensors changes the adapters' output.
fn assert_every_tensor_is_used(shapes: &Shapes, write_file: impl Fn(&[TensorEntry]) -> Vec<u8>) {
    let mut entries = generate_entries(shapes);
    let baseline = run_adapters(&write_file(&entries));
    for (index, shape) in shapes.iter().enumerate() {
        let original = std::mem::replace(&mut entries[index], generate_entry(shape, 1000 + index));
        assert!(run_adapters(&write_file(&entries)) != baseline, "{} has no effect", shape.0);
        entries[index] = original;
    }
}

fn assert_rejected(bytes: &[u8], expected: &str) {
    let Err(Error::Weights(message)) = validate_adapters(bytes) else {
        panic!("expected an error with {expected:?}")
    };
    assert!(message.contains(expected) && message.len() < 500, "expected {expected:?} in {message:?}");
}

fn write_with_metadata(metadata: &str) -> Vec<u8> {
    serialise_with_metadata(&generate_entries(&list_shapes(&OTHER_CONFIG)), METADATA_KEY, metadata)
}

#[test]
fn a_file_without_metadata_loads_whole_with_the_released_shapes() {
    let shapes = list_released_shapes();
    let entries = generate_entries(&shapes);
    for bytes in [serialise(&entries), serialise_with_metadata(&entries, "format", "pt")] {
        assert_eq!(validate_adapters(&bytes).unwrap(), AdapterConfig::RELEASED);
    }
    assert_every_tensor_is_used(&shapes, serialise);
}

#[test]
fn a_file_with_other_shapes_loads_whole() {
    let shapes = list_shapes(&OTHER_CONFIG);
    let write_file = |entries: &[TensorEntry]| serialise_adapters(&OTHER_CONFIG, entries);
    assert_eq!(validate_adapters(&write_file(&generate_entries(&shapes))).unwrap(), OTHER_CONFIG);
    assert_every_tensor_is_used(&shapes, write_file);
}

#[test]
fn the_shipped_file_is_valid_and_has_the_metadata_that_training_writes() {
    let expected = serialise_adapters(&validate_adapters(SHIPPED).unwrap(), &[]);
    let [actual, expected] = [SHIPPED, &expected]
        .map(|bytes| TensorFile::parse(bytes).unwrap().read_metadata(METADATA_KEY).unwrap());
    assert_eq!(actual, expected);
}

#[test]
fn an_unknown_feature_version_is_rejected_by_name() {
    assert_rejected(
        &write_with_metadata(r#"{"feature_version": 99, "new_field": []}"#),
        "feature version 99,",
    );
    let metadata = json!({ "feature_version": "next", "shapes": OTHER_CONFIG });
    assert_rejected(&write_with_metadata(&metadata.to_string()), "feature version \"next\",");
}

#[test]
fn malformed_metadata_is_rejected() {
    for (metadata, expected) in [
        ("", "vlhtrack_adapters is invalid"),
        ("[1]", "missing field `feature_version`"),
        (r#"{"feature_version": 1}"#, "missing field `shapes`"),
        (r#"{"feature_version": 1, "shapes": {}}"#, "missing field `lora_rank`"),
        (r#"{"feature_version": 1, "shapes": {"rank": 8}}"#, "unknown field `rank`"),
        (r#"{"feature_version": 1, "shapes": {"lora_rank": -1}}"#, "-1"),
        (&json!({ "feature_version": 1, "shapes": "x".repeat(10_000) }).to_string(), "invalid type"),
    ] {
        assert_rejected(&write_with_metadata(metadata), expected);
    }
}

#[test]
fn every_size_in_the_metadata_is_bounded_and_compared_with_the_tensors() {
    let shapes = json!(OTHER_CONFIG);
    for (field, size) in shapes.as_object().unwrap() {
        let write_with_size = |size: u64| {
            let mut metadata = json!({ "feature_version": 1, "shapes": OTHER_CONFIG });
            metadata["shapes"][field] = size.into();
            write_with_metadata(&metadata.to_string())
        };
        for absurd_size in [0, 100_000, u32::MAX.into()] {
            assert_rejected(&write_with_size(absurd_size), &format!("{field} must be from"));
        }
        assert_rejected(&write_with_size(size.as_u64().unwrap() + 1), "the file's metadata requires");
    }
}

#[test]
fn a_missing_extra_misshapen_or_non_finite_tensor_is_rejected_by_name() {
    let mut shapes = list_released_shapes();
    shapes.retain(|(name, _)| name != "fusion.gain");
    let write_with_entries = |extra_entries: &[(&str, &[f32])]| {
        let mut entries = generate_entries(&shapes);
        entries.extend(
            extra_entries.iter().map(|(name, values)| TensorEntry::f32(name, &[values.len()], values)),
        );
        serialise(&entries)
    };
    let prefix = "fusion.gain to be 256 × 1 finite values, but";
    assert_rejected(&write_with_entries(&[]), &format!("{prefix} the file has no such tensor"));
    assert_rejected(
        &write_with_entries(&[("fusion.gain", &[0.0; 255])]),
        &format!("{prefix} its shape is 255 × 1"),
    );
    assert_rejected(
        &write_with_entries(&[("fusion.gain", &[f32::NAN; 256])]),
        &format!("{prefix} it has a non-finite"),
    );
    assert_rejected(
        &write_with_entries(&[("fusion.gain", &[0.0; 256]), ("dtum.up.bias", &[0.0])]),
        "does not allow the tensor dtum.up.bias",
    );
}
