//! Repairs a sensor's defects before anything is measured: hot pixels, dead bands and an all-negative range.
//!
//! A frame without defects is passed on unchanged and is not copied.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, Array3, ArrayView3, Axis, s};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube, finite_or_zero, quantile};

use crate::config::RepairConfig;

/// The approximate number of values from which a frame's quantiles are estimated.
const QUANTILE_SAMPLE_COUNT: usize = 8192;
/// Side of each of the two grids of reference spectra: one over the frame, one over the target.
const REFERENCE_GRID_SIZE: usize = 16;
/// Values are compared with the threshold in blocks of this length, which vectorises.
const BLOCK_LENGTH: usize = 256;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct FrameRepair {
    config: RepairConfig,
    /// Added to every value. It is 0 unless the first frame is all negative, as decibels are.
    offset: f32,
    /// The bands that vary over the first frame.
    live_bands: Vec<usize>,
    /// `[samples, bands]` of the first frame, from which a dead band's regression is fitted.
    reference: Array2<f32>,
}

impl FrameRepair {
    /// Calibrates on `first_frame`, in which the target is at `rect`.
    pub fn new(first_frame: &Cube, rect: &Rect, config: RepairConfig) -> Self {
        let mut values = sample_values(first_frame);
        let is_negative = quantile(&mut values, config.bright_quantile) < 0.0;
        let offset = if is_negative { -quantile(&mut values, 0.0) } else { 0.0 };
        let uncalibrated = Self { config, offset, live_bands: Vec::new(), reference: Array2::zeros((0, 0)) };

        let cube = uncalibrated.repair_frame(first_frame);
        let cell_count = REFERENCE_GRID_SIZE.pow(2);
        let reference = Array2::from_shape_fn((2 * cell_count, cube.band_count()), |(sample, band)| {
            let region = if sample < cell_count { cube.bounds() } else { *rect };
            finite_or_zero(
                cube.spectrum_at(region.cell_centre(REFERENCE_GRID_SIZE, sample % cell_count))[band],
            )
        });
        let live_bands = (0..cube.band_count()).filter(|band| !is_constant(&cube, *band)).collect();
        Self { live_bands, reference, ..uncalibrated }
    }

    /// Returns `cube` without its defects. A photo has been processed by its camera, and is left as it is.
    pub fn repair_frame<'a>(&self, cube: &'a Cube) -> Cow<'a, Cube> {
        let mut cube = Cow::Borrowed(cube);
        if *cube.bands() == Bands::Photo {
            return cube;
        }
        let replace_values = |cube: &Cube, values: Array3<f32>| {
            Cow::Owned(Cube::new(values, cube.bands().clone()).expect("the shape is unchanged"))
        };
        if self.offset != 0.0 {
            cube = replace_values(&cube, &cube.values() + self.offset);
        }
        if let Some(values) = self.replace_hot_pixels(&cube) {
            cube = replace_values(&cube, values);
        }
        if let Some(values) = self.impute_dead_bands(&cube) {
            cube = replace_values(&cube, values);
        }
        cube
    }

    /// Replaces each value that is far above both the frame's bright level and its neighbours by their median.
    fn replace_hot_pixels(&self, cube: &Cube) -> Option<Array3<f32>> {
        let ratio = self.config.hot_pixel_ratio;
        let threshold = ratio * quantile(&mut sample_values(cube), self.config.bright_quantile);
        if threshold <= 0.0 {
            return None;
        }
        let (values, width, band_count) = (cube.values(), cube.width(), cube.band_count());
        let blocks =
            values.as_slice().expect("a cube has the standard layout").chunks(BLOCK_LENGTH).enumerate();
        let outliers = blocks
            .filter(|(_, block)| block.iter().fold(false, |is_above, value| is_above | (*value > threshold)))
            .flat_map(|(index, block)| (index * BLOCK_LENGTH..).zip(block))
            .filter(|(_, value)| **value > threshold);
        let mut repaired: Option<Array3<f32>> = None;
        for (index, value) in outliers {
            let position = [index / band_count / width, index / band_count % width, index % band_count];
            // The corner of a real highlight has three bright neighbours, and a hot pixel seldom more than one.
            let neighbours = sort_neighbours(values, position);
            if neighbours.get(2).is_some_and(|third_highest| *value > ratio * third_highest) {
                repaired.get_or_insert_with(|| values.to_owned())[position] =
                    neighbours[neighbours.len() / 2];
            }
        }
        repaired
    }

    /// Predicts each band that has become constant from its nearest live bands.
    fn impute_dead_bands(&self, cube: &Cube) -> Option<Array3<f32>> {
        let (dead_bands, mut live_bands): (Vec<usize>, Vec<usize>) =
            self.live_bands.iter().partition(|band| is_constant(cube, **band));
        // If most bands are constant, the frame is blank and not defective.
        if dead_bands.is_empty() || dead_bands.len() > live_bands.len() {
            return None;
        }
        let mut values = cube.values().to_owned();
        for band in dead_bands {
            live_bands.sort_by_key(|other| other.abs_diff(band));
            let predictors = &live_bands[..live_bands.len().min(self.config.predictor_count)];
            let weights = self.fit_regression(predictors, band)?;
            for spectrum in values.as_slice_mut()?.chunks_exact_mut(cube.band_count()) {
                let terms = predictors.iter().zip(&weights).map(|(other, weight)| spectrum[*other] * weight);
                spectrum[band] = terms.sum();
            }
        }
        Some(values)
    }

    /// Returns the ridge-regression weights of `predictors` for `band`. There is no intercept, so that the prediction
    /// scales with the exposure.
    fn fit_regression(&self, predictors: &[usize], band: usize) -> Option<Vec<f32>> {
        let sample_count = self.reference.nrows();
        let inputs = DMatrix::from_fn(sample_count, predictors.len(), |row, column| {
            f64::from(self.reference[[row, predictors[column]]])
        });
        let outputs = DVector::from_fn(sample_count, |row, _| f64::from(self.reference[[row, band]]));
        let mut gram = inputs.tr_mul(&inputs);
        gram.set_diagonal(&(gram.diagonal() * (1.0 + 1e-6)).add_scalar(f64::MIN_POSITIVE));
        Some(gram.cholesky()?.solve(&inputs.tr_mul(&outputs)).iter().map(|weight| *weight as f32).collect())
    }
}

fn sample_values(cube: &Cube) -> Vec<f32> {
    let pixel_count = (QUANTILE_SAMPLE_COUNT / cube.band_count()).max(64);
    cube.subsample_spectra(pixel_count).flatten().copied().map(finite_or_zero).collect()
}

fn is_constant(cube: &Cube, band: usize) -> bool {
    let plane = cube.values().index_axis_move(Axis(2), band);
    let first = finite_or_zero(plane[[0, 0]]);
    plane.iter().all(|value| finite_or_zero(*value) == first)
}

/// Returns the values of `band` in the pixels adjacent to (`x`, `y`), in descending order.
fn sort_neighbours(values: ArrayView3<f32>, [y, x, band]: [usize; 3]) -> Vec<f32> {
    let (height, width, _) = values.dim();
    let (top, left) = (y.saturating_sub(1), x.saturating_sub(1));
    let window = values.slice(s![top..(y + 2).min(height), left..(x + 2).min(width), band]);
    let others = window.indexed_iter().filter(|(position, _)| *position != (y - top, x - left));
    let mut neighbours: Vec<f32> = others.map(|(_, value)| finite_or_zero(*value)).collect();
    neighbours.sort_by(|a, b| b.total_cmp(a));
    neighbours
}
