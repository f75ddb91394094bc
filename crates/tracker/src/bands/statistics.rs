//! The intermediate results of steps 1 to 3, and the correlations between bands, for display in the lessons.

use ndarray::{Array2, Axis};
use serde::Serialize;
use vlhtrack_core::cube::{Cube, finite_or_zero};

use super::BandAnalysis;

/// Limits on the bands and the pixels that the correlation matrix is computed from.
const MAX_CORRELATION_BANDS: usize = 64;
const MAX_SAMPLED_PIXELS: usize = 1 << 13;

/// The correlations between a frame's bands, and LBSM's intermediate results for it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BandStatistics {
    /// The band indices of the rows and columns of `correlation`: at most 64, evenly spaced.
    pub correlation_bands: Vec<usize>,
    /// The Pearson correlation matrix, row-major.
    pub correlation: Vec<f32>,
    /// `E` for each band, in bits.
    pub entropy: Vec<f32>,
    /// `Ê` for each band.
    pub normalised_entropy: Vec<f32>,
    /// `ρ` for each band.
    pub density: Vec<f32>,
    /// `δ` for each band.
    pub isolation: Vec<f32>,
    /// `s` for each band.
    pub score: Vec<f32>,
    /// The band indices of each cluster. A constant band is in none.
    pub groups: Vec<Vec<usize>>,
    /// The highest-scoring band of each cluster, in descending order of score.
    pub candidates: Vec<usize>,
}

impl BandStatistics {
    /// Analyses `cube` with `cluster_count` clusters, or with one if that is 0.
    pub fn new(cube: &Cube, cluster_count: usize) -> Self {
        let BandAnalysis { entropy, normalised_entropy, peaks, clusters, candidates } =
            BandAnalysis::new(cube, cluster_count.max(1));
        let count = cube.band_count().min(MAX_CORRELATION_BANDS);
        let correlation_bands: Vec<usize> =
            (0..count).map(|index| index * cube.band_count() / count).collect();
        Self {
            correlation: compute_correlation(cube, &correlation_bands).into_iter().collect(),
            correlation_bands,
            entropy: entropy.to_vec(),
            normalised_entropy: normalised_entropy.to_vec(),
            density: peaks.density.to_vec(),
            isolation: peaks.isolation.to_vec(),
            score: peaks.score.to_vec(),
            groups: clusters,
            candidates,
        }
    }
}

/// Returns the Pearson correlation matrix of `bands`, `[bands, bands]`.
fn compute_correlation(cube: &Cube, bands: &[usize]) -> Array2<f32> {
    let spectra: Vec<&[f32]> = cube.subsample_spectra(MAX_SAMPLED_PIXELS).collect();
    let mut values = Array2::from_shape_fn((bands.len(), spectra.len()), |(row, pixel)| {
        finite_or_zero(spectra[pixel][bands[row]])
    });
    for mut row in values.axis_iter_mut(Axis(0)) {
        row -= row.mean().unwrap_or_default();
        row /= row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
    }
    values.dot(&values.t())
}
