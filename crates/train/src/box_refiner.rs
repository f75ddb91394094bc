//! Trains the box refiner's correction and confidence on the tracker's observations.

use burn::tensor::Tensor;
use rand::seq::IndexedRandom;
use vlhtrack_core::Result;
use vlhtrack_model::adapters::BoxRefiner;
use vlhtrack_model::cpu;
use vlhtrack_model::tensor::{Tensors, upload};
use vlhtrack_tracker::refine::{RefinerHistory, RefinerInput, compute_box_delta};

use crate::SeededRng;
use crate::losses::{compute_cross_entropy, compute_iou_and_giou};
use crate::rollout::Rollout;

/// Confirmed and unconfirmed frames per batch. Unconfirmed frames are rare and decide what is reported as lost, so
/// they are oversampled. An input feature distinguishes the two, so this does not bias the confidence.
const CONFIRMED_BATCH_SIZE: usize = 192;
const UNCONFIRMED_BATCH_SIZE: usize = 96;

struct Example {
    input: RefinerInput,
    /// The delta from the tracker's box to the ground truth. `None` if the target is not visible.
    target_delta: Option<[f32; 4]>,
}

#[derive(Default)]
pub struct RefinerDataset {
    confirmed: Vec<Example>,
    unconfirmed: Vec<Example>,
}

impl RefinerDataset {
    pub fn new(rollouts: &[Rollout]) -> Self {
        let mut dataset = Self::default();
        for rollout in rollouts {
            let mut history = RefinerHistory::new(&rollout.frames[0].0);
            for (observation, ground_truth) in &rollout.frames[1..] {
                let target_delta = ground_truth
                    .map(|rect| compute_box_delta(&observation.rect, &rect).map(|value| value as f32));
                let examples =
                    if observation.unconfirmed { &mut dataset.unconfirmed } else { &mut dataset.confirmed };
                examples.push(Example { input: history.observe(observation), target_delta });
            }
        }
        dataset
    }

    pub fn is_empty(&self) -> bool {
        self.confirmed.is_empty() && self.unconfirmed.is_empty()
    }

    /// Samples a batch. Returns its input features, and the IoU of each corrected box with the ground truth.
    fn evaluate_batch(&self, refiner: &BoxRefiner, rng: &mut SeededRng) -> (Tensor<2>, Tensor<2>) {
        let mut batch: Vec<_> = self.confirmed.sample(rng, CONFIRMED_BATCH_SIZE).collect();
        batch.extend(self.unconfirmed.sample(rng, UNCONFIRMED_BATCH_SIZE));
        let upload_rows = |values: Vec<f32>| {
            let shape = [batch.len(), values.len() / batch.len()];
            upload(values, shape, &cpu())
        };
        let features = upload_rows(batch.iter().flat_map(|example| example.input.features).collect());
        let deltas = upload_rows(batch.iter().flat_map(|example| example.input.deltas).flatten().collect());
        let predicted = refiner.predict_delta(features.clone(), deltas);
        let target =
            upload_rows(batch.iter().flat_map(|example| example.target_delta.unwrap_or_default()).collect());
        let is_visible =
            upload_rows(batch.iter().map(|example| f32::from(example.target_delta.is_some())).collect());
        let [predicted_corners, target_corners] = [predicted, target].map(|delta| {
            let (centre, half_size) = (delta.clone().narrow(1, 0, 2), delta.narrow(1, 2, 2).exp() / 2.0);
            [centre.clone() - half_size.clone(), centre + half_size]
        });
        (features, compute_iou_and_giou(predicted_corners, target_corners).0 * is_visible)
    }

    /// Returns 1 minus the mean IoU, which approximates the AUC.
    pub fn compute_correction_loss(&self, weights: &Tensors, rng: &mut SeededRng) -> Result<Tensor<1>> {
        let (_, ious) = self.evaluate_batch(&BoxRefiner::from_tensors(weights)?, rng);
        Ok(1.0 - ious.mean())
    }

    /// Returns the cross-entropy of the confidence against the IoU.
    pub fn compute_confidence_loss(&self, weights: &Tensors, rng: &mut SeededRng) -> Result<Tensor<1>> {
        let refiner = BoxRefiner::from_tensors(weights)?;
        let (features, ious) = self.evaluate_batch(&refiner, rng);
        Ok(compute_cross_entropy(refiner.predict_confidence_logit(features), ious).mean())
    }
}
