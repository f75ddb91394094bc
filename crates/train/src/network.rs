//! Trains the fusion, LoRA and DTUM on rollouts, through the frozen memory attention and mask decoder.

use std::path::Path;

use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor};
use pollster::block_on;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use vlhtrack_core::{Rect, Result};
use vlhtrack_model::adapters::AdapterConfig;
use vlhtrack_model::tensor::{Tensors, normalise_rows, read_values, upload};
use vlhtrack_model::{CROP_RECT, Features, MASK_SIZE, Network, TEXT_DIM};
use vlhtrack_tracker::model::{DEFAULT_ALPHA, Model, Prompt, TemplateUpdate};

use crate::SeededRng;
use crate::losses::{compute_contrastive_loss, compute_pass_loss};
use crate::rollout::{Rollout, UNIT_RECT};
use crate::tensor_io::read_tensors;

pub const TRAINABLE_PREFIXES: [&str; 3] = ["fusion.", "lora.", "dtum."];
pub const MAMBA_UPDATE: TemplateUpdate = TemplateUpdate::Mamba { alpha: DEFAULT_ALPHA };
pub const RUNNING_AVERAGE_UPDATE: TemplateUpdate = TemplateUpdate::RunningAverage { alpha: DEFAULT_ALPHA };

/// A window is `WINDOW_LENGTH` forward passes of one rollout, with a stride of at most `MAX_WINDOW_STRIDE`.
const WINDOW_LENGTH: usize = 3;
const MAX_WINDOW_STRIDE: usize = 4;
/// The range of the number of template updates over which DTUM is unrolled before a window.
const MIN_BURN_IN: usize = 4;
const MAX_BURN_IN: usize = 24;
/// The probabilities that a window has a missing or wrong description, and another crop's spectral input, so that
/// the network does not rely on either alone.
const TEXT_CORRUPTION_PROBABILITY: f64 = 0.3;
const SPECTRAL_CORRUPTION_PROBABILITY: f64 = 0.15;
/// The probabilities of a running-average template and of a fixed one, so that the other adapters do not depend on
/// DTUM merely because it was always present.
const RUNNING_AVERAGE_PROBABILITY: f64 = 0.15;
const FIXED_TEMPLATE_PROBABILITY: f64 = 0.05;
/// The probability that the most recent template updates use a wrong mask. Rollouts seldom drift, and a network
/// trained without drift relies on the updated template, so that its errors accumulate.
const DRIFT_PROBABILITY: f64 = 0.45;
/// The maximum number of wrong updates before a window.
const MAX_DRIFT_UPDATES: usize = 10;
const ALIGNMENT_WEIGHT: f32 = 0.05;
/// Negative descriptions in the alignment term.
const NEGATIVE_COUNT: usize = 15;

/// Returns true if the tensor `name` is one through which an adapter's output enters the pretrained network.
pub fn is_output_layer(name: &str) -> bool {
    name.ends_with(".up") || ["fusion.patches.weight", "fusion.gain", "dtum.up.weight"].contains(&name)
}

/// The inputs and corruptions of one window.
#[derive(Clone, Copy)]
struct WindowOptions<'a> {
    text_embedding: Option<&'a [f32]>,
    template_update: TemplateUpdate,
    /// A rollout whose spectral inputs replace the window's own.
    spectral_source: Option<&'a Rollout>,
    simulate_drift: bool,
}

/// The rollouts from which windows are sampled.
pub struct WindowDataset<'a> {
    /// Each has at least one forward pass.
    rollouts: Vec<&'a Rollout>,
    adapter_config: AdapterConfig,
    device: &'a Device,
}

impl<'a> WindowDataset<'a> {
    /// Returns `None` if none of `rollouts` has a forward pass.
    pub fn new(
        mut rollouts: Vec<&'a Rollout>,
        adapter_config: AdapterConfig,
        device: &'a Device,
    ) -> Option<Self> {
        rollouts.retain(|rollout| !rollout.passes.is_empty());
        (!rollouts.is_empty()).then_some(Self { rollouts, adapter_config, device })
    }

    fn sample_rollout(&self, rng: &mut SeededRng) -> &'a Rollout {
        self.rollouts.choose_weighted(rng, |rollout| rollout.passes.len()).expect("every weight is positive")
    }

    /// Returns the loss of one random window with random corruptions, plus the alignment term.
    pub fn compute_training_loss(
        &self,
        network: &mut Network,
        weights: &Tensors,
        rng: &mut SeededRng,
    ) -> Result<Tensor<1>> {
        network.set_adapters(&self.adapter_config, weights)?;
        let rollout = self.sample_rollout(rng);
        let template_update = match rng.random::<f64>() {
            ..FIXED_TEMPLATE_PROBABILITY => TemplateUpdate::Fixed,
            draw if draw < FIXED_TEMPLATE_PROBABILITY + RUNNING_AVERAGE_PROBABILITY => RUNNING_AVERAGE_UPDATE,
            _ => MAMBA_UPDATE,
        };
        let text_embedding = if rng.random_bool(TEXT_CORRUPTION_PROBABILITY) {
            rng.random::<bool>().then(|| &self.sample_rollout(rng).text_embedding[..])
        } else {
            Some(&rollout.text_embedding[..])
        };
        let spectral_source =
            rng.random_bool(SPECTRAL_CORRUPTION_PROBABILITY).then(|| self.sample_rollout(rng));
        let simulate_drift = rng.random_bool(DRIFT_PROBABILITY);
        let options = WindowOptions { text_embedding, template_update, spectral_source, simulate_drift };
        let window_loss = self.compute_window_loss(network, rollout, options, rng)?;
        Ok(window_loss + self.compute_alignment_loss(network, rollout, rng)? * ALIGNMENT_WEIGHT)
    }

    /// Returns the mean loss of `window_count` windows without corruptions. Every call uses the same windows.
    pub fn compute_validation_loss(
        &self,
        network: &mut Network,
        weights: &Tensors,
        template_update: TemplateUpdate,
        window_count: usize,
    ) -> Result<f32> {
        network.set_adapters(&self.adapter_config, weights)?;
        let losses = (0..window_count).into_par_iter().map(|seed| {
            let rng = &mut SeededRng::seed_from_u64(seed as u64);
            let rollout = self.sample_rollout(rng);
            let options = WindowOptions {
                text_embedding: Some(&rollout.text_embedding),
                template_update,
                spectral_source: None,
                simulate_drift: false,
            };
            let loss = self.compute_window_loss(network, rollout, options, rng)?;
            Ok(block_on(read_values(loss))?[0] / window_count as f32)
        });
        losses.sum()
    }

    fn compute_window_loss(
        &self,
        network: &Network,
        rollout: &Rollout,
        options: WindowOptions,
        rng: &mut SeededRng,
    ) -> Result<Tensor<1>> {
        let mut drift_rng = SeededRng::seed_from_u64(rng.random());
        let mut sample_index = |count: usize| rng.random_range(0..count as u32) as usize;
        let start = sample_index(rollout.passes.len().saturating_sub(WINDOW_LENGTH).max(1));
        let window =
            (start..rollout.passes.len()).step_by(1 + sample_index(MAX_WINDOW_STRIDE)).take(WINDOW_LENGTH);

        let read_template =
            |path: &Path| read_tensors(path, ["template"], self.device).map(|[template]| template);
        let initial_template = read_template(&rollout.initial_path())?;
        let mut memory = network.init_memory_from_template(
            initial_template,
            options.text_embedding,
            options.template_update,
        );
        let updates_before_window = rollout.passes[start].update_count;
        let mut next_update =
            updates_before_window.saturating_sub(MIN_BURN_IN + sample_index(MAX_BURN_IN - MIN_BURN_IN + 1));
        let drifted_template = match start.checked_sub(1 + sample_index(3)).filter(|_| options.simulate_drift)
        {
            Some(pass_index) => self.create_drifted_template(network, rollout, pass_index, &mut drift_rng)?,
            None => None,
        };
        let first_drifted_update = updates_before_window.saturating_sub(1 + sample_index(MAX_DRIFT_UPDATES));
        let mut losses = Vec::new();
        for pass_index in window {
            let label = &rollout.passes[pass_index];
            for update_index in next_update..label.update_count {
                let template = match &drifted_template {
                    Some(template) if update_index >= first_drifted_update => template.clone(),
                    _ => read_template(&rollout.update_path(update_index))?,
                };
                network.update_template(&mut memory, template);
            }
            next_update = label.update_count;

            let (features, mut spectral, mut target_mask) = self.read_pass(rollout, pass_index)?;
            if let Some(source) = options.spectral_source {
                let path = source.pass_path(sample_index(source.passes.len()));
                [spectral] = read_tensors(&path, ["spectral"], self.device)?;
            }
            if let Some(rect) = label.rect.filter(|_| !label.has_mask) {
                // No ground-truth mask is known, so the frozen decoder's mask is the pseudo-label.
                let logits =
                    upload(segment_box(network, &features, &rect)?, [1, MASK_SIZE * MASK_SIZE], self.device);
                target_mask = target_mask * sigmoid(logits * 2.0);
            }
            let output = network.predict_masks_on_device(&memory, &features, &spectral);
            losses.push(compute_pass_loss(output, label.rect, target_mask)?);
        }
        Ok(Tensor::cat(losses, 0).mean())
    }

    /// Returns the features, the spectral input and the target mask of pass `pass_index`.
    fn read_pass(&self, rollout: &Rollout, pass_index: usize) -> Result<(Features, Tensor<2>, Tensor<2>)> {
        let names = ["tokens", "high_resolution.0", "high_resolution.1", "spectral", "mask"];
        let [tokens, coarse, fine, spectral, mask] =
            read_tensors(&rollout.pass_path(pass_index), names, self.device)?;
        Ok((Features { tokens, high_resolution: [coarse, fine] }, spectral, mask))
    }

    /// Encodes the mask that the frozen decoder predicts for a randomly perturbed box: part of the target, or the
    /// target and a neighbour. Returns `None` if the target is not in the crop of pass `pass_index`.
    fn create_drifted_template(
        &self,
        network: &Network,
        rollout: &Rollout,
        pass_index: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<2>>> {
        let Some(rect) = rollout.passes[pass_index].rect else { return Ok(None) };
        let (features, ..) = self.read_pass(rollout, pass_index)?;
        let log_scale: f64 =
            if rng.random() { rng.random_range(0.15..0.7) } else { rng.random_range(-0.7..-0.15) };
        let size = rect.size().map(|side| side * (log_scale * rng.random_range(0.0..1.4)).exp());
        let centre = [0, 1]
            .map(|axis| rect.centre()[axis] + (size[axis] - rect.size()[axis]) * rng.random_range(-0.5..0.5));
        let mask_logits = segment_box(network, &features, &Rect::from_centre(centre, size))?;
        Ok(Some(network.encode_tracked_template(&features, &mask_logits)))
    }

    /// Returns a contrastive loss that favours the target's own description's `c` over other rollouts'.
    fn compute_alignment_loss(
        &self,
        network: &Network,
        rollout: &Rollout,
        rng: &mut SeededRng,
    ) -> Result<Tensor<1>> {
        let [pooled] = read_tensors(&rollout.initial_path(), ["pooled"], self.device)?;
        let negatives = (0..NEGATIVE_COUNT).map(|_| self.sample_rollout(rng));
        let embeddings =
            std::iter::once(rollout).chain(negatives).flat_map(|rollout| rollout.text_embedding.clone());
        let c =
            network.project_text(upload(embeddings.collect(), [1 + NEGATIVE_COUNT, TEXT_DIM], self.device));
        let one_hot = (0..=NEGATIVE_COUNT).map(|row| f32::from(row == 0)).collect();
        Ok(compute_contrastive_loss(
            normalise_rows(pooled).matmul(c.transpose()),
            upload(one_hot, [1, 1 + NEGATIVE_COUNT], self.device),
        ))
    }
}

/// Returns the mask logits that the frozen decoder predicts for the prompt `rect`, in fractions of the crop.
fn segment_box(network: &Network, features: &Features, rect: &Rect) -> Result<Vec<f32>> {
    let prompt = Prompt::Box(rect.remap(&UNIT_RECT, &CROP_RECT));
    Ok(block_on(network.segment(features, prompt))?.masks.swap_remove(0))
}
