//! A multi-channel correlation filter whose support is the target's box, as in BACF (Galoogahi et al., 2017).
//!
//! It costs about 1 % of a forward pass, and jitters less than a mask on a rigid target.

use std::f32::consts::PI;
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};
use serde::{Deserialize, Serialize};
use vlhtrack_core::Rect;

use super::features::{CHANNEL_COUNT, Cell, GRID_SIZE, extract_features};
use super::fft::transform_2d;
use crate::config::FilterConfig;
use crate::preprocess::PreparedFrame;

const CELL_COUNT: usize = GRID_SIZE * GRID_SIZE;

/// One channel in the frequency domain, transposed.
type Plane = Vec<Complex32>;

/// The maximum of the filter's response.
#[derive(Clone, Copy, Debug)]
pub struct FilterPeak {
    pub rect: Rect,
    /// The normalised correlation, in `0..=1`, between the appearance model and the features at `rect`. The
    /// response itself is a poor score: clutter often makes it as high as the target does.
    pub appearance_similarity: f64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "SavedFilter", try_from = "SavedFilter")]
pub struct CorrelationFilter {
    config: FilterConfig,
    forward_fft: Arc<dyn Fft<f32>>,
    inverse_fft: Arc<dyn Fft<f32>>,
    /// The running mean of the target's features.
    appearance: Vec<Cell>,
    /// The width and height of the target's box, in cells.
    extent: [f32; 2],
    /// The fraction of each cell that the target's box covers.
    support: Vec<f32>,
    weights: Vec<Plane>,
}

/// The fields of a [`CorrelationFilter`] from which the others are computed.
#[derive(Serialize, Deserialize)]
struct SavedFilter {
    config: FilterConfig,
    appearance: Vec<Cell>,
    extent: [f32; 2],
}

impl From<CorrelationFilter> for SavedFilter {
    fn from(CorrelationFilter { config, appearance, extent, .. }: CorrelationFilter) -> Self {
        Self { config, appearance, extent }
    }
}

impl TryFrom<SavedFilter> for CorrelationFilter {
    type Error = String;

    fn try_from(SavedFilter { config, appearance, extent }: SavedFilter) -> Result<Self, String> {
        if appearance.len() != CELL_COUNT {
            return Err(format!("appearance must have {CELL_COUNT} cells, got {}", appearance.len()));
        }
        let mut filter = Self { appearance, extent, ..Self::create_untrained(config) };
        filter.update_weights();
        Ok(filter)
    }
}

/// Returns the signed `[x, y]` offset of `cell` from the origin of a periodic grid.
fn compute_wrapped_offset(cell: usize) -> [f32; 2] {
    [cell % GRID_SIZE, cell / GRID_SIZE]
        .map(|index| ((index + GRID_SIZE / 2) % GRID_SIZE) as f32 - (GRID_SIZE / 2) as f32)
}

impl CorrelationFilter {
    pub fn new(frame: &PreparedFrame, rect: &Rect, config: FilterConfig) -> Self {
        let mut filter = Self::create_untrained(config);
        filter.train(frame, rect, 1.0);
        filter
    }

    fn create_untrained(config: FilterConfig) -> Self {
        let mut planner = FftPlanner::new();
        Self {
            config,
            forward_fft: planner.plan_fft_forward(GRID_SIZE),
            inverse_fft: planner.plan_fft_inverse(GRID_SIZE),
            appearance: vec![[0.0; CHANNEL_COUNT]; CELL_COUNT],
            extent: [0.0; 2],
            support: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// Returns the region that the filter searches around `rect`. It is closer to a square than `rect` is.
    pub fn compute_region(&self, rect: &Rect) -> Rect {
        let FilterConfig { region_scale, region_padding, min_region_size, .. } = self.config;
        let size =
            rect.size().map(|side| (region_scale * side + region_padding * rect.side()).max(min_region_size));
        Rect::from_centre(rect.centre(), size)
    }

    /// Moves the appearance model towards the target at `rect`, and solves for the weights again.
    pub fn update(&mut self, frame: &PreparedFrame, rect: &Rect) {
        self.train(frame, rect, self.config.learning_rate);
    }

    fn train(&mut self, frame: &PreparedFrame, rect: &Rect, learning_rate: f32) {
        let (config, region) = (self.config, self.compute_region(rect));
        let features = extract_features(frame, &region, &config);
        for (mean, value) in self.appearance.iter_mut().flatten().zip(features.iter().flatten()) {
            *mean += (value - *mean) * learning_rate;
        }
        self.extent = [rect.w / region.w, rect.h / region.h]
            .map(|fraction| (fraction * GRID_SIZE as f64).max(config.min_support_cells) as f32);
        self.update_weights();
    }

    /// Computes `support` and `weights` from `appearance` and `extent`.
    fn update_weights(&mut self) {
        let (config, extent) = (self.config, self.extent);
        let sigma = ((extent[0] * extent[1]).sqrt() / config.label_sigma_divisor).max(config.min_label_sigma);
        let offsets = (0..CELL_COUNT).map(compute_wrapped_offset);
        let label =
            self.transform_forward(offsets.map(|[x, y]| (-0.5 * (x * x + y * y) / (sigma * sigma)).exp()));
        let coverage = |index: usize, extent: f32| {
            (extent / 2.0 + 0.5 - (index as f32 + 0.5 - GRID_SIZE as f32 / 2.0).abs()).clamp(0.0, 1.0)
        };
        self.support = (0..CELL_COUNT)
            .map(|cell| coverage(cell % GRID_SIZE, extent[0]) * coverage(cell / GRID_SIZE, extent[1]))
            .collect();

        // Two ADMM iterations: an unconstrained solution, its projection onto the support, and a solution near that.
        let penalty = config.admm_penalty * CELL_COUNT as f32;
        let appearance = self.transform_features(&self.appearance);
        let zeros = vec![vec![Complex32::ZERO; CELL_COUNT]; CHANNEL_COUNT];
        let prior = solve_weights(&appearance, zeros, &label, penalty).into_iter().map(|plane| {
            let weights = self.transform_inverse(plane).into_iter().zip(&self.support);
            let dual = config.admm_dual_weight;
            self.transform_forward(weights.map(|(weight, support)| weight * ((1.0 + dual) * support - dual)))
        });
        self.weights =
            solve_weights(&appearance, prior.collect(), &label, config.admm_penalty_growth * penalty);
    }

    fn transform_forward(&self, values: impl Iterator<Item = f32>) -> Plane {
        transform_2d::<GRID_SIZE>(self.forward_fft.as_ref(), values.map(Complex32::from).collect())
    }

    fn transform_inverse(&self, plane: Plane) -> Vec<f32> {
        transform_2d::<GRID_SIZE>(self.inverse_fft.as_ref(), plane)
            .iter()
            .map(|value| value.re / CELL_COUNT as f32)
            .collect()
    }

    /// Returns the spectrum of each channel under a Hann window.
    fn transform_features(&self, cells: &[Cell]) -> Vec<Plane> {
        let hann: [f32; GRID_SIZE] =
            std::array::from_fn(|index| (PI * (index as f32 + 0.5) / GRID_SIZE as f32).sin().powi(2));
        let apply_window = |channel: usize| {
            let cells = cells.iter().enumerate();
            cells.map(move |(index, cell)| cell[channel] * hann[index % GRID_SIZE] * hann[index / GRID_SIZE])
        };
        (0..CHANNEL_COUNT).map(|channel| self.transform_forward(apply_window(channel))).collect()
    }

    /// Returns the normalised correlation between the appearance model and `features` shifted by whole cells, over
    /// the cells of the support for which `is_included` holds.
    fn compute_similarity(
        &self,
        features: &[Cell],
        [dx, dy]: [f32; 2],
        is_included: impl Fn(usize) -> bool,
    ) -> f64 {
        let shift = |index: usize, offset: f32| ((index as f32 + offset) as usize).min(GRID_SIZE - 1);
        let mut sums = [0.0; 3];
        for (cell, weight) in
            self.support.iter().enumerate().filter(|(cell, weight)| **weight > 0.0 && is_included(*cell))
        {
            let shifted = &features[shift(cell / GRID_SIZE, dy) * GRID_SIZE + shift(cell % GRID_SIZE, dx)];
            for (a, b) in self.appearance[cell].iter().zip(shifted) {
                sums = [sums[0] + weight * a * b, sums[1] + weight * a * a, sums[2] + weight * b * b];
            }
        }
        f64::from(sums[0] / (sums[1] * sums[2]).sqrt().max(1e-6)).clamp(0.0, 1.0)
    }

    /// Returns the appearance similarity of a target at exactly `rect`, measured over the cells in `visible`.
    pub fn measure_similarity(&self, frame: &PreparedFrame, rect: &Rect, visible: &Rect) -> f64 {
        let region = self.compute_region(rect);
        self.compute_similarity(&extract_features(frame, &region, &self.config), [0.0; 2], |cell| {
            visible.contains(region.cell_centre(GRID_SIZE, cell))
        })
    }

    /// Returns the peak of the response in the region around `rect`.
    pub fn locate(&self, frame: &PreparedFrame, rect: &Rect) -> FilterPeak {
        let region = self.compute_region(rect);
        let features = extract_features(frame, &region, &self.config);
        let response = self.transform_inverse(correlate(&self.weights, &self.transform_features(&features)));
        let peak =
            (0..CELL_COUNT).rev().max_by(|a, b| response[*a].total_cmp(&response[*b])).unwrap_or_default();
        let near_peak = |dx: usize, dy: usize| {
            response[(peak / GRID_SIZE + dy) % GRID_SIZE * GRID_SIZE + (peak % GRID_SIZE + dx) % GRID_SIZE]
        };
        // The vertex of the parabola through the peak and its two neighbours.
        let interpolate = |before: f32, after: f32| {
            0.5 * (after - before) / (2.0 * near_peak(0, 0) - before - after).max(1e-6)
        };
        let [x, y] = compute_wrapped_offset(peak);
        let offset = [
            x + interpolate(near_peak(GRID_SIZE - 1, 0), near_peak(1, 0)),
            y + interpolate(near_peak(0, GRID_SIZE - 1), near_peak(0, 1)),
        ];
        let [dx, dy] = offset.map(|cells| f64::from(cells) / GRID_SIZE as f64);
        FilterPeak {
            rect: Rect { x: rect.x + dx * region.w, y: rect.y + dy * region.h, ..*rect },
            appearance_similarity: self.compute_similarity(&features, [x, y], |_| true),
        }
    }
}

/// Returns the weights that minimise `|response to appearance - label|² + penalty |weights - prior|²`.
fn solve_weights(appearance: &[Plane], mut prior: Vec<Plane>, label: &Plane, penalty: f32) -> Vec<Plane> {
    let (response, energy) = (correlate(appearance, &prior), correlate(appearance, appearance));
    let steps: Plane =
        (0..CELL_COUNT).map(|bin| (label[bin] - response[bin]) / (energy[bin].re + penalty)).collect();
    for (weights, channel) in prior.iter_mut().zip(appearance) {
        weights
            .iter_mut()
            .zip(channel)
            .zip(&steps)
            .for_each(|((weight, value), step)| *weight += value * step);
    }
    prior
}

/// Returns `Σ conj(a) b` over the channels.
fn correlate(a: &[Plane], b: &[Plane]) -> Plane {
    let mut sum = vec![Complex32::ZERO; CELL_COUNT];
    for (a, b) in a.iter().zip(b) {
        sum.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a.conj() * b);
    }
    sum
}
