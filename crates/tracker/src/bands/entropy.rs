//! Step 1: the information content of each band (Eq. 2).
//!
//! A band whose pixels all have nearly the same value shows little, and its histogram has low entropy. A band
//! that uses its whole range evenly has the maximum, log₂ 256 = 8 bits.

use ndarray::Array1;
use vlhtrack_core::cube::{Cube, finite_or_zero};

const BIN_COUNT: usize = 256;
/// Covers every pixel of a HOT frame. A larger frame is subsampled on a regular grid.
const MAX_SAMPLED_PIXELS: usize = 1 << 17;

/// Returns `E`, `[bands]`: the entropy in bits of each band's histogram. Each histogram spans its own band's
/// range, so the result does not depend on a band's brightness.
pub fn compute_band_entropies(cube: &Cube) -> Array1<f32> {
    let mut ranges = vec![(f32::MAX, f32::MIN); cube.band_count()];
    for spectrum in cube.subsample_spectra(MAX_SAMPLED_PIXELS) {
        for ((min, max), value) in ranges.iter_mut().zip(spectrum) {
            (*min, *max) = (min.min(finite_or_zero(*value)), max.max(finite_or_zero(*value)));
        }
    }
    let mut histograms = vec![[0u32; BIN_COUNT]; cube.band_count()];
    for spectrum in cube.subsample_spectra(MAX_SAMPLED_PIXELS) {
        for ((histogram, (min, max)), value) in histograms.iter_mut().zip(&ranges).zip(spectrum) {
            // A constant band gives 0 / 0, and NaN casts to bin 0.
            let bin = (finite_or_zero(*value) - min) * BIN_COUNT as f32 / (max - min);
            histogram[(bin as usize).min(BIN_COUNT - 1)] += 1;
        }
    }
    histograms.iter().map(compute_entropy).collect()
}

/// Returns `-Σ p log₂ p`, where `p` is the fraction of pixels in a bin.
fn compute_entropy(histogram: &[u32; BIN_COUNT]) -> f32 {
    let total = f64::from(histogram.iter().sum::<u32>());
    let probabilities = histogram.iter().filter(|count| **count > 0).map(|count| f64::from(*count) / total);
    probabilities.map(|p| -p * p.log2()).sum::<f64>() as f32 // Eq. 2
}

/// Returns `Ê`, `[bands]`: `entropy` scaled so that its minimum is 0 and its maximum 1.
pub fn normalise_entropies(entropy: &Array1<f32>) -> Array1<f32> {
    let (min, max) = entropy.fold((f32::MAX, f32::MIN), |(min, max), e| (min.min(*e), max.max(*e)));
    entropy.mapv(|e| if max > min { (e - min) / (max - min) } else { 0.0 })
}
