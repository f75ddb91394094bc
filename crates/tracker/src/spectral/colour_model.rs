//! The target's colour distribution, for frames that have no other spectral model.
//!
//! The network takes almost any centred object for the target, and the correlation filter fails on a target that
//! deforms. A histogram does not depend on the pose, so it can still reject another object or a mask that includes one.

use crate::config::ColourConfig;
use crate::localise::Mask;
use crate::preprocess::PreparedFrame;

/// Bins along each of red, green and blue.
const BINS_PER_CHANNEL: usize = 6;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct ColourModel {
    config: ColourConfig,
    initial: Vec<f32>,
    /// Follows a change of light or of the visible side.
    running_mean: Vec<f32>,
}

impl ColourModel {
    pub fn new(frame: &PreparedFrame, mask: &Mask, config: ColourConfig) -> Self {
        let initial = compute_histogram(frame, mask);
        Self { config, running_mean: initial.clone(), initial }
    }

    /// Returns the similarity of the colours under `mask` to the initial or the recent ones, from `min_similarity` to 1.
    pub fn compute_similarity(&self, frame: &PreparedFrame, mask: &Mask) -> f64 {
        let histogram = compute_histogram(frame, mask);
        let [initial, recent] = [&self.initial, &self.running_mean]
            .map(|reference| histogram.iter().zip(reference).map(|(a, b)| (a * b).sqrt()).sum::<f32>());
        let mismatch = 1.0 - f64::from(initial.max(recent));
        (1.0 - self.config.mismatch_weight * mismatch).clamp(self.config.min_similarity, 1.0)
    }

    /// Moves the running mean towards the colours under `mask`.
    pub fn update(&mut self, frame: &PreparedFrame, mask: &Mask) {
        for (mean, value) in self.running_mean.iter_mut().zip(compute_histogram(frame, mask)) {
            *mean += self.config.histogram_rate * (value - *mean);
        }
    }
}

/// Returns a histogram that sums to 1. Each cell is spread over its eight nearest bins, so that a small change of
/// colour makes a small difference.
fn compute_histogram(frame: &PreparedFrame, mask: &Mask) -> Vec<f32> {
    let mut histogram = vec![0.0; BINS_PER_CHANNEL.pow(3)];
    let cell_weight = (mask.cells().count().max(1) as f32).recip();
    for point in mask.cell_centres() {
        let [red, green, blue] = frame.get_false_colour_at(point).map(|level| {
            let position = level * (BINS_PER_CHANNEL - 1) as f32;
            let bin = (position as usize).min(BINS_PER_CHANNEL - 2);
            [(bin, (bin + 1) as f32 - position), (bin + 1, position - bin as f32)]
        });
        for (r, g, b) in ndarray::indices((2, 2, 2)) {
            let bin = (red[r].0 * BINS_PER_CHANNEL + green[g].0) * BINS_PER_CHANNEL + blue[b].0;
            histogram[bin] += cell_weight * red[r].1 * green[g].1 * blue[b].1;
        }
    }
    histogram
}
