//! The spectra of a region, each split into a smooth part and a residual.
//!
//! A spectrum's *residual* is its logarithm minus the least-squares parabola, and its *tint* is that parabola's slope
//! and curvature. A change in the intensity or colour of the illumination multiplies a spectrum by a smooth curve,
//! so it leaves the residual unchanged, while two materials of the same colour differ mostly in the residual.

use ndarray::{Array1, Array2, Axis};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Cube, finite_or_zero, quantile};

use crate::config::SpectralConfig;

/// More bands are binned into this many channels, so that the cost after sampling does not grow with them.
const MAX_CHANNELS: usize = 32;
/// `Cube::sample` averages at most about this many pixels along each axis.
const MAX_AVERAGED_PIXELS: f64 = 4.0;

/// A row-major `size × size` grid of cells over `region`.
pub struct Spectra {
    pub region: Rect,
    pub size: usize,
    /// `[cells, channels]`.
    pub residuals: Array2<f32>,
    /// `[cells, 2]`.
    pub tints: Array2<f32>,
    /// The logarithm of each cell's mean value.
    pub log_levels: Array1<f32>,
    /// Each cell's mean value times its area. Photon noise in the residual falls as this rises.
    pub signal_levels: Vec<f32>,
}

impl Spectra {
    /// Samples the square `region` at a resolution that suits the size of `target`.
    pub fn new(cube: &Cube, region: Rect, target: &Rect, config: &SpectralConfig) -> Self {
        let cell_size = (target.side() / config.cells_across_target).max(config.min_cell_size);
        let size = ((region.w / cell_size).ceil() as usize).clamp(2, config.max_grid_size);
        let bin_size = cube.band_count().div_ceil(MAX_CHANNELS);
        let channel_count = cube.band_count().div_ceil(bin_size);
        let cells = cube.sample(&region, size, |spectrum| bin_bands::<MAX_CHANNELS>(spectrum, bin_size));
        let means: Vec<f32> =
            cells.iter().map(|sums| (sums.iter().sum::<f32>() / channel_count as f32).max(1e-12)).collect();
        let logs = Array2::from_shape_fn((size * size, channel_count), |(cell, channel)| {
            (cells[cell][channel].max(0.0) / means[cell] + config.log_offset).ln()
        });

        let basis = create_quadratic_basis(channel_count);
        let coefficients = logs.dot(&basis.t());
        let scale = (channel_count as f32).sqrt();
        let cell_area = (region.w / size as f64).min(MAX_AVERAGED_PIXELS).powi(2) as f32;
        Self {
            region,
            size,
            residuals: (logs - coefficients.dot(&basis)) / scale,
            tints: coefficients.select(Axis(1), &[1, 2]) / scale,
            log_levels: means.iter().map(|mean| mean.ln()).collect(),
            signal_levels: means.iter().map(|mean| mean * cell_area).collect(),
        }
    }

    /// Returns the median tint and log level of `cube`. A change of the light shifts them, and those of every cell, alike.
    pub fn measure_scene_light(cube: &Cube, config: &SpectralConfig) -> (Array1<f32>, f32) {
        let Self { tints, log_levels, .. } = Self::new(cube, cube.bounds(), &cube.bounds(), config);
        (
            tints.map_axis(Axis(0), |column| quantile(&mut column.to_vec(), 0.5)),
            quantile(&mut log_levels.to_vec(), 0.5),
        )
    }

    /// Returns the indices of the cells whose centres, in cube pixels, satisfy `predicate`.
    pub fn select_cells(&self, predicate: impl Fn([f64; 2]) -> bool) -> Vec<usize> {
        (0..self.size * self.size)
            .filter(|cell| predicate(self.region.cell_centre(self.size, *cell)))
            .collect()
    }
}

/// Sums each run of `bin_size` bands of `spectrum` into one channel. Unused channels are 0.
#[inline]
pub fn bin_bands<const N: usize>(spectrum: &[f32], bin_size: usize) -> [f32; N] {
    let mut sums = [0.0; N];
    match bin_size {
        1 => sums.iter_mut().zip(spectrum).for_each(|(sum, value)| *sum = finite_or_zero(*value)),
        _ => sums
            .iter_mut()
            .zip(spectrum.chunks(bin_size))
            .for_each(|(sum, values)| *sum = values.iter().copied().map(finite_or_zero).sum()),
    }
    sums
}

/// Returns the discrete Legendre polynomials of degree 0 to 2, as orthonormal rows.
fn create_quadratic_basis(length: usize) -> Array2<f32> {
    let linear = Array1::linspace(-1.0f32, 1.0, length);
    let quadratic = linear.pow2() - linear.pow2().sum() / length as f32;
    let mut basis = ndarray::stack![Axis(0), Array1::ones(length), linear, quadratic];
    basis.rows_mut().into_iter().for_each(|mut row| row /= row.dot(&row).sqrt());
    basis
}
