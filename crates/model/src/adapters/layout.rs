//! The name, the shape and the initial values of every tensor in an adapter file.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use vlhtrack_tracker::bands::DESCRIPTOR_DIM;
use vlhtrack_tracker::description::APPEARANCE_DIM;
use vlhtrack_tracker::model::SPECTRAL_CHANNELS;
use vlhtrack_tracker::refine::{DELTA_COUNT, FEATURE_COUNT};

use super::AdapterConfig;
use super::fusion::PATCH_SIZE;
use super::lora::LORA_TARGETS;
use crate::sam2::{IMAGE_DIM, MEMORY_DIM, MEMORY_LAYER_COUNT};
use crate::text::TEXT_DIM;

/// One matrix of an adapter file. A vector is one column.
pub struct TensorSpec {
    pub name: String,
    pub shape: [usize; 2],
    initialiser: Initialiser,
}

enum Initialiser {
    Constant(f32),
    /// Uniform within ±1/√columns.
    Uniform,
    /// Each row is the logarithms of Mamba's decay rates 1, 2, … columns.
    LogDecayRates,
}

impl TensorSpec {
    /// Returns the row-major values before training. Random values are seeded by the tensor's name.
    pub fn generate_initial_values(&self) -> Vec<f32> {
        let [rows, columns] = self.shape;
        let seed = self.name.bytes().fold(0, |seed: u64, byte| seed.rotate_left(5) ^ u64::from(byte));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let bound = (columns as f32).sqrt().recip();
        let values = (0..rows * columns).map(|index| match self.initialiser {
            Initialiser::Constant(value) => value,
            Initialiser::Uniform => rng.random_range(-bound..bound),
            Initialiser::LogDecayRates => ((index % columns + 1) as f32).ln(),
        });
        values.collect()
    }
}

/// Lists the tensors of a file with the sizes of `config`. Each adapter's last layer is initialised to zero, so that
/// an untrained adapter has no effect.
pub fn list_tensor_specs(config: &AdapterConfig) -> Vec<TensorSpec> {
    use Initialiser::{Constant, LogDecayRates, Uniform};
    let AdapterConfig {
        lora_rank,
        refiner_hidden_dim: hidden_dim,
        mamba_block_count: block_count,
        mamba_model_dim: model_dim,
        mamba_inner_dim: inner_dim,
        mamba_state_dim: state_dim,
        mamba_conv_size: conv_size,
        mamba_step_rank: step_rank,
    } = *config;
    let mut specs = Vec::new();
    let mut add =
        |name: &str, shape, initialiser| specs.push(TensorSpec { name: name.to_owned(), shape, initialiser });

    add("lbsm.projection", [TEXT_DIM, DESCRIPTOR_DIM], Constant(0.0));
    add("naming.projection", [TEXT_DIM, APPEARANCE_DIM], Constant(0.0));
    add("fusion.patches.weight", [IMAGE_DIM, SPECTRAL_CHANNELS * PATCH_SIZE * PATCH_SIZE], Constant(0.0));
    add("fusion.projection.weight", [IMAGE_DIM, TEXT_DIM], Uniform);
    add("fusion.gain", [IMAGE_DIM, 1], Constant(0.0));
    for layer in 0..MEMORY_LAYER_COUNT {
        for (target, input_dim) in LORA_TARGETS {
            add(&format!("lora.{layer}.{target}.down"), [lora_rank, input_dim], Uniform);
            add(&format!("lora.{layer}.{target}.up"), [IMAGE_DIM, lora_rank], Constant(0.0));
        }
    }
    for (mlp, output_dim) in [("correction", 2 * DELTA_COUNT), ("confidence", 1)] {
        add(&format!("{mlp}.hidden.weight"), [hidden_dim, FEATURE_COUNT], Uniform);
        add(&format!("{mlp}.hidden.bias"), [hidden_dim, 1], Constant(0.1));
        add(&format!("{mlp}.output.weight"), [output_dim, hidden_dim], Constant(0.0));
        add(&format!("{mlp}.output.bias"), [output_dim, 1], Constant(0.0));
    }
    add("dtum.down.weight", [model_dim, 2 * MEMORY_DIM], Uniform);
    add("dtum.up.weight", [MEMORY_DIM, model_dim], Constant(0.0));
    for block in 0..block_count {
        let mut add =
            |name: &str, shape, initialiser| add(&format!("dtum.blocks.{block}.{name}"), shape, initialiser);
        add("norm.weight", [model_dim, 1], Constant(1.0));
        add("mixer.in_proj.weight", [2 * inner_dim, model_dim], Uniform);
        add("mixer.conv1d.weight", [inner_dim, conv_size], Uniform);
        add("mixer.conv1d.bias", [inner_dim, 1], Constant(0.0));
        add("mixer.x_proj.weight", [step_rank + 2 * state_dim, inner_dim], Uniform);
        add("mixer.dt_proj.weight", [inner_dim, step_rank], Uniform);
        // Δ is then about 0.05, so the slowest state has a time constant of about 20 frames.
        add("mixer.dt_proj.bias", [inner_dim, 1], Constant(-3.0));
        add("mixer.A_log", [inner_dim, state_dim], LogDecayRates);
        add("mixer.D", [inner_dim, 1], Constant(1.0));
        add("mixer.out_proj.weight", [model_dim, inner_dim], Uniform);
    }
    specs
}
