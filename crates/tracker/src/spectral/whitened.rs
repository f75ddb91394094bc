//! A spectral model for cubes with too few bands for a [`Signature`](super::Signature).
//!
//! It compares whole log spectra, relative to the frame's median in each band, by their Mahalanobis distance under
//! the scene's covariance. The median removes a change of exposure or of the light's colour. Whitening discounts the
//! directions in which the background itself varies, so that a small difference elsewhere, such as near-infrared
//! against red, counts fully.

use nalgebra::{DMatrix, DVector};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube, quantile};

use super::spectra::bin_bands;
use crate::config::WhitenedConfig;
use crate::localise::Mask;

/// More bands are binned into this many channels.
const MAX_CHANNELS: usize = 8;
/// The number of pixels from which each band's median is estimated.
const MEDIAN_SAMPLE_COUNT: usize = 1024;
/// The maximum number of cells along a side of the frame's grid.
const MAX_GRID_SIZE: usize = 256;

type Channels = [f32; MAX_CHANNELS];

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct WhitenedSignature {
    config: WhitenedConfig,
    /// The running mean of the target's log spectrum.
    #[serde(with = "crate::math::serde_matrix")]
    spectrum: DVector<f32>,
    /// The whitening matrix of the first frame.
    #[serde(with = "crate::math::serde_matrix")]
    whitening: DMatrix<f32>,
    /// The distance at which a mask counts half as the target.
    tolerance: f32,
}

/// Converts the spectra of one frame to log spectra.
struct LogSpectra<'a> {
    cube: &'a Cube,
    config: &'a WhitenedConfig,
    bin_size: usize,
    medians: Vec<f32>,
}

impl<'a> LogSpectra<'a> {
    fn new(cube: &'a Cube, config: &'a WhitenedConfig) -> Self {
        let bin_size = cube.band_count().div_ceil(MAX_CHANNELS);
        let samples: Vec<Channels> = cube
            .subsample_spectra(MEDIAN_SAMPLE_COUNT)
            .map(|spectrum| bin_bands(spectrum, bin_size))
            .collect();
        let medians = (0..cube.band_count().div_ceil(bin_size)).map(|channel| {
            let mut values: Vec<f32> = samples.iter().map(|sample| sample[channel]).collect();
            // On a black background the median is 0, and a fraction of the mean stands in.
            let floor = 0.1 * values.iter().sum::<f32>() / values.len() as f32;
            quantile(&mut values, 0.5).max(floor).max(1e-12)
        });
        Self { cube, config, bin_size, medians: medians.collect() }
    }

    fn convert(&self, values: &Channels, channel: usize) -> f32 {
        (values[channel].max(0.0) / self.medians[channel] + self.config.log_offset).ln()
    }

    /// Returns the mean log spectrum under `mask`.
    fn measure_mask(&self, mask: &Mask) -> DVector<f32> {
        let (mut sums, count) = ([0.0; MAX_CHANNELS], mask.cells().count().max(1) as f32);
        for point in mask.cell_centres() {
            let values: Channels = bin_bands(self.cube.spectrum_at(point), self.bin_size);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value / count);
        }
        DVector::from_fn(self.medians.len(), |channel, _| self.convert(&sums, channel))
    }

    /// Returns a square grid over the frame, smoothed to suit the size of `target`, as `[channels, cells]`.
    fn sample_grid(&self, target: &Rect) -> DMatrix<f32> {
        let bounds = self.cube.bounds();
        let cell_count = bounds.w.max(bounds.h) / target.side() * self.config.cells_across_target;
        let size = (cell_count.ceil() as usize).clamp(2, MAX_GRID_SIZE);
        let cells: Vec<Channels> =
            self.cube.sample(&bounds, size, |spectrum| bin_bands(spectrum, self.bin_size));
        DMatrix::from_fn(self.medians.len(), cells.len(), |channel, cell| self.convert(&cells[cell], channel))
    }
}

/// Returns the matrix that whitens the columns of `grid`, or `None` if they are not finite.
fn compute_whitening(grid: &DMatrix<f32>, config: &WhitenedConfig) -> Option<DMatrix<f32>> {
    let (channel_count, mean) = (grid.nrows(), grid.column_mean());
    let centred =
        DMatrix::from_fn(channel_count, grid.ncols(), |channel, cell| grid[(channel, cell)] - mean[channel]);
    let identity = DMatrix::identity(channel_count, channel_count);
    // Shade adds the same amount to every channel of a log spectrum.
    let covariance = (&centred * centred.transpose() / grid.ncols() as f32)
        .add_scalar(config.shading_deviation.powi(2))
        + &identity * config.noise_deviation.powi(2);
    covariance.cholesky()?.l().solve_lower_triangular(&identity)
}

impl WhitenedSignature {
    /// Measures the target under `mask`, whose box is `rect`. Returns `None` for a photo or a single band.
    pub fn new(cube: &Cube, rect: &Rect, mask: &Mask, config: WhitenedConfig) -> Option<Self> {
        if *cube.bands() == Bands::Photo || cube.band_count() < 2 {
            return None;
        }
        let spectra = LogSpectra::new(cube, &config);
        let (spectrum, grid) = (spectra.measure_mask(mask), spectra.sample_grid(rect));
        let whitening = compute_whitening(&grid, &config)?;
        let background_distance = (&whitening * (&spectrum - grid.column_mean())).norm();
        let tolerance = config.min_tolerance.max(config.relative_tolerance * background_distance);
        Some(Self { config, spectrum, whitening, tolerance })
    }

    /// Returns the similarity of the mean spectrum under `mask` to the target's, from `min_similarity` to 1.
    pub fn compute_similarity(&self, cube: &Cube, mask: &Mask) -> f64 {
        let difference = LogSpectra::new(cube, &self.config).measure_mask(mask) - &self.spectrum;
        let distance = (&self.whitening * difference).norm() / self.tolerance;
        let floor = self.config.min_similarity;
        floor + (1.0 - floor) * f64::from(1.0 / (1.0 + distance.powi(4))).max(0.0)
    }

    /// Moves the target's spectrum towards the one under `mask`.
    pub fn update(&mut self, cube: &Cube, mask: &Mask) {
        let measured = LogSpectra::new(cube, &self.config).measure_mask(mask);
        self.spectrum = self.spectrum.lerp(&measured, self.config.spectrum_rate);
    }

    /// Returns up to `proposal_count` separate boxes of the size of `target` that satisfy `is_allowed`, in ascending
    /// order of their distance from the target's spectrum under this frame's own covariance.
    pub fn find_proposals(
        &self,
        cube: &Cube,
        target: &Rect,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Vec<Rect> {
        let mut grid = LogSpectra::new(cube, &self.config).sample_grid(target);
        let Some(whitening) = compute_whitening(&grid, &self.config) else { return Vec::new() };
        grid.column_iter_mut().for_each(|mut column| column -= &self.spectrum);
        let mut distances: Vec<(usize, f32)> =
            (whitening * grid).column_iter().map(|column| column.norm_squared()).enumerate().collect();
        distances.sort_by(|a, b| a.1.total_cmp(&b.1));

        let (size, mut proposals) = (distances.len().isqrt(), Vec::<Rect>::new());
        for (cell, _) in distances {
            let rect = Rect::from_centre(cube.bounds().cell_centre(size, cell), target.size());
            if is_allowed(&rect) && proposals.iter().all(|other| other.distance(&rect) > target.side()) {
                proposals.push(rect);
            }
            if proposals.len() == self.config.proposal_count {
                break;
            }
        }
        proposals
    }
}
