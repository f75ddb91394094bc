//! Runs the stages of training in order.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use vlhtrack_core::{Error, Result};
use vlhtrack_model::adapters::{AdapterConfig, serialise_adapters, validate_adapters};
use vlhtrack_model::tensor::{Tensors, load_tensors};
use vlhtrack_model::text::SentenceEncoder;
use vlhtrack_model::{Device, Network, Precision, cpu};
use vlhtrack_tracker::{Mode, Module, Options};

use crate::box_refiner::RefinerDataset;
use crate::clip::{Clip, sample_scene};
use crate::data::Dataset;
use crate::network::{self, MAMBA_UPDATE, RUNNING_AVERAGE_UPDATE, WindowDataset};
use crate::optimiser::StageOptimiser;
use crate::rollout::Rollout;
use crate::tensor_io::encode_f16;
use crate::work_directory::{get_checkpoint_path, prepare_work_directory};
use crate::{DataSources, Log, SeededRng, TrainConfig, text_alignment};

/// The paper's learning rate and weight decay.
const LEARNING_RATE: f64 = 4e-4;
const WEIGHT_DECAY: f32 = 1e-4;
/// Learning rates of the small models outside the network.
const TEXT_LEARNING_RATE: f64 = 5e-3;
const REFINER_LEARNING_RATE: f64 = 1e-2;
/// With less decay the correction overfits the annotation style of its clips, and does worse on other clips.
const CORRECTION_WEIGHT_DECAY: f32 = 1.0;
const CONFIDENCE_WEIGHT_DECAY: f32 = 0.1;
/// The fraction of a stage's change to its output layers that is kept. 1 gives the lowest loss but does not
/// generalise: masks leak onto adjacent objects, and boxes adopt the annotation style of the training clips.
const INTERPOLATION_FACTOR: f32 = 0.5;
/// Windows per step of the network stage, each on its own thread.
const NETWORK_BATCH_SIZE: usize = 2;
/// One rollout in this many is held out of training, for validation.
const VALIDATION_INTERVAL: usize = 10;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// Probabilities of running a rollout in fast mode (round 2 only), and without the spectral module.
const FAST_MODE_PROBABILITY: f64 = 0.35;
const NO_SPECTRAL_PROBABILITY: f64 = 0.2;

/// One training run. It resumes from the rollouts and checkpoints in `work_directory`.
pub struct Trainer<'a> {
    /// SAM 2.1's packed weights.
    pub base_weights: &'a [u8],
    /// Embeds the descriptions.
    pub text_encoder: &'a SentenceEncoder,
    /// The device that runs the network.
    pub device: &'a Device,
    /// The directory for rollouts and checkpoints. It is created if it is missing.
    pub work_directory: &'a Path,
    /// The amount of data and the number of steps.
    pub config: &'a TrainConfig,
    /// Receives lines of progress.
    pub log: Log<'a>,
}

impl Trainer<'_> {
    /// Trains from the safetensors file `initial_adapters`, and returns the trained adapters in the same format.
    pub fn run(&self, initial_adapters: &[u8], sources: &DataSources) -> Result<Vec<u8>> {
        self.config.validate()?;
        let adapter_config = validate_adapters(initial_adapters)?;
        let dataset = Dataset::open(sources)?;
        prepare_work_directory(self.work_directory, self.config, sources, initial_adapters, self.log)?;
        let mut weights = load_tensors(initial_adapters, &cpu())?;
        self.train_text_alignment(&mut weights, &dataset)?;
        if self.config.step_count > 0 {
            let rollouts = self.collect_rollouts(&dataset, initial_adapters, 1)?;
            self.train_network(&mut weights, adapter_config, &rollouts)?;
        }
        let rollouts = self.collect_rollouts(&dataset, &serialise_weights(&adapter_config, &weights)?, 2)?;
        self.train_box_refiner(&mut weights, &rollouts)?;
        serialise_weights(&adapter_config, &weights)
    }

    fn create_optimiser<'a>(
        &'a self,
        stage: &'static str,
        trainable_prefixes: &'a [&'a str],
        step_count: usize,
    ) -> StageOptimiser<'a> {
        StageOptimiser {
            stage,
            trainable_prefixes,
            step_count,
            learning_rate: LEARNING_RATE,
            weight_decay: WEIGHT_DECAY,
            checkpoint_path: get_checkpoint_path(self.work_directory, stage),
            checkpoint_interval: CHECKPOINT_INTERVAL,
            log: self.log,
        }
    }

    fn train_text_alignment(&self, weights: &mut Tensors, dataset: &Dataset) -> Result<()> {
        let still_count = self.config.still_count;
        let optimiser = StageOptimiser {
            learning_rate: TEXT_LEARNING_RATE,
            ..self.create_optimiser("text", &text_alignment::TRAINABLE_PREFIXES, still_count.div_ceil(3))
        };
        let pair_count = if optimiser.is_complete(weights)? { 0 } else { still_count.div_ceil(2) };
        let groups = (0..pair_count)
            .into_par_iter()
            .map(|seed| text_alignment::generate_examples(dataset, self.text_encoder, seed));
        let examples: Vec<_> = groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        optimiser.run(weights, &mut [()], |(), weights, rng| {
            Ok(text_alignment::compute_loss(&examples, &weights, rng))
        })
    }

    /// Runs the tracker over the clips of `round`, or loads the results. Only round 1 stores encoder features.
    fn collect_rollouts(&self, dataset: &Dataset, adapters: &[u8], round: u64) -> Result<Vec<Rollout>> {
        let network = Arc::new(Network::load(self.base_weights, adapters, self.device, Precision::Integer)?);
        let jobs = (0..self.config.scene_count)
            .map(|index| (false, index))
            .chain((0..self.config.clip_count).map(|index| (true, index)));
        let rollouts = jobs.par_bridge().map(|(is_real, index)| {
            let name = format!("round-{round}/{}-{index:04}", if is_real { "cut" } else { "scene" });
            let directory = self.work_directory.join(&name);
            if let Some(rollout) = Rollout::load(&directory) {
                return Ok(Some(rollout));
            }
            let rng = &mut SeededRng::seed_from_u64(round << 40 | u64::from(is_real) << 32 | index as u64);
            let clip: Box<dyn Clip> = if is_real {
                let Some(clip) = dataset.sample_clip(self.config.clip_length, rng)? else { return Ok(None) };
                Box::new(clip)
            } else {
                Box::new(sample_scene(&dataset.assets, self.config.clip_length, rng)?)
            };
            let options = Options {
                mode: if round > 1 && rng.random_bool(FAST_MODE_PROBABILITY) {
                    Mode::Fast
                } else {
                    Mode::Full
                },
                without: rng
                    .random_bool(NO_SPECTRAL_PROBABILITY)
                    .then_some(Module::Spectral)
                    .into_iter()
                    .collect(),
                ..Options::default()
            };
            let rollout =
                Rollout::record(directory, clip.as_ref(), &network, self.text_encoder, &options, round == 1)?;
            (self.log)(format!("recorded {name}"));
            Ok(Some(rollout))
        });
        let mut rollouts: Vec<Rollout> = rollouts.filter_map(Result::transpose).collect::<Result<_>>()?;
        // `par_bridge` does not preserve order, and sampling depends on it.
        rollouts.sort_by(|a, b| a.directory.cmp(&b.directory));
        Ok(rollouts)
    }

    fn train_network(
        &self,
        weights: &mut Tensors,
        adapter_config: AdapterConfig,
        rollouts: &[Rollout],
    ) -> Result<()> {
        let [training, validation] =
            split_rollouts(rollouts).map(|part| WindowDataset::new(part, adapter_config, self.device));
        let training = training.ok_or_else(|| Error::Invalid("there are no clips to train on".into()))?;
        let adapters = serialise_weights(&adapter_config, weights)?;
        let load_network = |_| Network::load(self.base_weights, &adapters, self.device, Precision::Float);
        let mut networks = (0..NETWORK_BATCH_SIZE).map(load_network).collect::<Result<Vec<_>>>()?;

        *weights = copy_to_device(weights, self.device);
        let initial_weights = weights.clone();
        let optimiser =
            self.create_optimiser("network", &network::TRAINABLE_PREFIXES, self.config.step_count);
        let was_complete = optimiser.is_complete(weights)?;
        optimiser.run(weights, &mut networks, |network, weights, rng| {
            training.compute_training_loss(network, &weights, rng)
        })?;
        interpolate_weights(weights, &initial_weights, network::is_output_layer);
        if let Some(validation) = validation.filter(|_| !was_complete) {
            let window_count = self.config.step_count.div_ceil(20).max(60);
            let mut compute_loss = |weights, update| {
                validation.compute_validation_loss(&mut networks[0], weights, update, window_count)
            };
            (self.log)(format!(
                "network: held-out loss {:.4} before, {:.4} after, {:.4} after without Mamba",
                compute_loss(&initial_weights, MAMBA_UPDATE)?,
                compute_loss(weights, MAMBA_UPDATE)?,
                compute_loss(weights, RUNNING_AVERAGE_UPDATE)?
            ));
        }
        *weights = copy_to_device(weights, &cpu());
        Ok(())
    }

    fn train_box_refiner(&self, weights: &mut Tensors, rollouts: &[Rollout]) -> Result<()> {
        let dataset = RefinerDataset::new(rollouts);
        if dataset.is_empty() {
            return Ok(());
        }
        let create_optimiser = |stage, trainable_prefixes, weight_decay| StageOptimiser {
            learning_rate: REFINER_LEARNING_RATE,
            weight_decay,
            ..self.create_optimiser(stage, trainable_prefixes, 5 * rollouts.len())
        };
        let initial_weights = weights.clone();
        let correction = create_optimiser("correction", &["correction."], CORRECTION_WEIGHT_DECAY);
        correction
            .run(weights, &mut [()], |(), weights, rng| dataset.compute_correction_loss(&weights, rng))?;
        interpolate_weights(weights, &initial_weights, |name| name.starts_with("correction.output."));
        let confidence = create_optimiser("confidence", &["confidence."], CONFIDENCE_WEIGHT_DECAY);
        confidence.run(weights, &mut [()], |(), weights, rng| dataset.compute_confidence_loss(&weights, rng))
    }
}

/// Interpolates the output layers in `weights` towards their values in `initial_weights`.
fn interpolate_weights(weights: &mut Tensors, initial_weights: &Tensors, is_output_layer: fn(&str) -> bool) {
    for (name, weight) in weights.iter_mut().filter(|(name, _)| is_output_layer(name)) {
        *weight = weight.clone() * INTERPOLATION_FACTOR
            + initial_weights[name].clone() * (1.0 - INTERPOLATION_FACTOR);
    }
}

/// Returns the training set and the validation set.
fn split_rollouts(rollouts: &[Rollout]) -> [Vec<&Rollout>; 2] {
    let mut sets = [Vec::new(), Vec::new()];
    for (index, rollout) in rollouts.iter().enumerate() {
        sets[usize::from((index + 1).is_multiple_of(VALIDATION_INTERVAL))].push(rollout);
    }
    sets
}

fn copy_to_device(weights: &Tensors, device: &Device) -> Tensors {
    weights.iter().map(|(name, tensor)| (name.clone(), tensor.clone().to_device(device))).collect()
}

/// Returns an adapters file: `weights` in f16, with `config` and the feature version in its metadata.
fn serialise_weights(config: &AdapterConfig, weights: &Tensors) -> Result<Vec<u8>> {
    let entries = weights.iter().map(|(name, tensor)| encode_f16(name, tensor.clone()));
    Ok(serialise_adapters(config, &entries.collect::<Result<Vec<_>>>()?))
}
