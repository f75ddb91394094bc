//! Estimates the camera's translation between two frames, by cross-correlating their thumbnails.

use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Cube, finite_or_zero};

use super::fft::transform_2d;
use crate::config::CameraConfig;

/// Side of a thumbnail, in cells.
const SIZE: usize = 48;
/// Side of the zero-padded transform. With twice `SIZE`, no shift wraps around.
const PADDED_SIZE: usize = 2 * SIZE;
/// A thumbnail sums at most this many evenly spaced bands.
const MAX_BAND_COUNT: usize = 4;
/// The radius, in cells, of the window over which contrast is normalised.
const WINDOW_RADIUS: usize = 2;

/// A frame's brightness on a row-major `SIZE × SIZE` grid.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Thumbnail {
    levels: Vec<f32>,
    /// The width and height of a cell, in pixels.
    cell_size: [f64; 2],
}

impl Thumbnail {
    pub fn new(cube: &Cube) -> Self {
        let step = cube.band_count().div_ceil(MAX_BAND_COUNT);
        let sum_bands = |spectrum: &[f32]| [spectrum.iter().step_by(step).copied().map(finite_or_zero).sum()];
        Self {
            levels: cube.sample(&cube.bounds(), SIZE, sum_bands).into_flattened(),
            cell_size: cube.bounds().size().map(|side| side / SIZE as f64),
        }
    }

    /// Returns the `[x, y]` displacement in pixels of the background from this frame to `later`, if one is significant.
    /// `target` is left out: on a plain background, its own motion or a look-alike would pass for the camera's.
    pub fn estimate_shift(&self, later: &Self, target: &Rect, config: &CameraConfig) -> Option<[f64; 2]> {
        let mut planner = FftPlanner::new();
        let forward = planner.plan_fft_forward(PADDED_SIZE);
        let [before, after] =
            [self.normalise_contrast(Some(target)), later.normalise_contrast(None)].map(|values| {
                let mut padded = vec![Complex32::ZERO; PADDED_SIZE.pow(2)];
                for (cell, value) in values.into_iter().enumerate() {
                    padded[cell / SIZE * PADDED_SIZE + cell % SIZE].re = value;
                }
                transform_2d::<PADDED_SIZE>(forward.as_ref(), padded)
            });
        let product = before.iter().zip(after).map(|(before, after)| before.conj() * after).collect();
        let sums = transform_2d::<PADDED_SIZE>(planner.plan_fft_inverse(PADDED_SIZE).as_ref(), product);

        // For unrelated frames, the sum over `overlap` cells has a standard deviation of about √overlap.
        let scored_shifts = sums.iter().enumerate().filter_map(|(index, sum)| {
            let shift = [index % PADDED_SIZE, index / PADDED_SIZE]
                .map(|offset| ((offset + SIZE) % PADDED_SIZE) as f64 - SIZE as f64);
            let overlap: f64 = shift.iter().map(|cells| SIZE as f64 - cells.abs()).product();
            let z_score = f64::from(sum.re) / PADDED_SIZE.pow(2) as f64 / overlap.sqrt();
            (overlap >= config.min_overlap * SIZE.pow(2) as f64).then_some((shift, z_score))
        });
        let (shift, z_score) = scored_shifts.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (z_score > config.min_z_score).then(|| [0, 1].map(|axis| shift[axis] * self.cell_size[axis]))
    }

    /// Returns the levels with a local mean of 0 and a local variance near 1, so that neither a change of exposure nor
    /// one strong edge decides the correlation. The cells that `excluded` affects are 0.
    fn normalise_contrast(&self, excluded: Option<&Rect>) -> Vec<f32> {
        let [width, height] = self.cell_size.map(|side| side * SIZE as f64);
        let margins = self.cell_size.map(|side| 2.0 * (WINDOW_RADIUS + 1) as f64 * side);
        let excluded =
            excluded.map(|rect| Rect::from_centre(rect.centre(), [rect.w + margins[0], rect.h + margins[1]]));
        let is_excluded = |cell| {
            excluded
                .is_some_and(|rect| rect.contains(Rect::new(0.0, 0.0, width, height).cell_centre(SIZE, cell)))
        };
        let details = self.levels.iter().zip(compute_local_means(&self.levels)).enumerate();
        let details: Vec<f32> =
            details.map(|(cell, (level, mean))| if is_excluded(cell) { 0.0 } else { level - mean }).collect();
        let squares: Vec<f32> = details.iter().map(|detail| detail * detail).collect();
        // The floor keeps the noise of flat areas from being amplified.
        let variance_floor = 0.1 * squares.iter().sum::<f32>() / squares.len() as f32;
        let variances = compute_local_means(&squares);
        details
            .iter()
            .zip(variances)
            .map(|(detail, variance)| finite_or_zero(detail / (variance + variance_floor).sqrt()))
            .collect()
    }
}

fn compute_local_means(values: &[f32]) -> Vec<f32> {
    let window = |index: usize| index.saturating_sub(WINDOW_RADIUS)..(index + WINDOW_RADIUS + 1).min(SIZE);
    let compute_mean = |cell: usize| {
        let (rows, columns) = (window(cell / SIZE), window(cell % SIZE));
        let sum: f32 = rows.clone().flat_map(|row| &values[row * SIZE..][columns.clone()]).sum();
        sum / (rows.len() * columns.len()) as f32
    };
    (0..values.len()).map(compute_mean).collect()
}
