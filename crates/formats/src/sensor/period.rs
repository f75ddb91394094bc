//! Estimates the period of a mosaic from the gradients of a greyscale image.

use ndarray::{ArrayView2, s};
use vlhtrack_core::cube::finite_or_zero;

const MAX_DETECTED_PERIOD: usize = 8;
/// The side of the crop that is measured. It is taken from the centre, to avoid dark borders.
const CROP_SIZE: usize = 480;
/// The fraction of the variance that the position in a cell must explain, beyond chance.
const MIN_EXPLAINED_VARIANCE: f64 = 0.02;

/// Yields each pixel's `[y, x]` in the central crop, with the differences to the pixels `lag` to its right and below it.
fn compute_gradients(image: ArrayView2<'_, f32>, lag: usize) -> impl Iterator<Item = ([usize; 2], [f64; 2])> {
    let [rows, columns] = [image.nrows(), image.ncols()].map(|length| {
        let start = length.saturating_sub(CROP_SIZE) / 2;
        start..(start + CROP_SIZE).min(length)
    });
    let crop = image.slice_move(s![rows, columns]);
    let valid_size = (crop.nrows().saturating_sub(lag), crop.ncols().saturating_sub(lag));
    ndarray::indices(valid_size).into_iter().map(move |(y, x)| {
        let neighbours = [[y, x + lag], [y + lag, x]];
        ([y, x], neighbours.map(|neighbour| f64::from(finite_or_zero(crop[neighbour] - crop[[y, x]]))))
    })
}

/// Returns the fraction of the variance of `transform(gradient)` that the position in a cell of side `period` explains,
/// minus the fraction expected by chance.
fn compute_explained_variance(image: ArrayView2<f32>, period: usize, transform: fn(f64) -> f64) -> f64 {
    // For each position in the cell: the pixel count and the sums of the horizontal and vertical gradients.
    let (mut sums_by_position, mut sum_of_squares) = (vec![[0.0; 3]; period * period], 0.0);
    for ([y, x], gradients) in compute_gradients(image, 1) {
        let [dx, dy] = gradients.map(transform);
        let sums = &mut sums_by_position[y % period * period + x % period];
        *sums = [sums[0] + 1.0, sums[1] + dx, sums[2] + dy];
        sum_of_squares += dx * dx + dy * dy;
    }
    let compute_energy = |[count, dx, dy]: [f64; 3]| (dx * dx + dy * dy) / count.max(1.0);
    let totals = sums_by_position.iter().fold([0.0; 3], |total, sums| [0, 1, 2].map(|i| total[i] + sums[i]));
    let chance_level = 3.0 * sums_by_position.len() as f64 / totals[0].max(1.0);
    (sums_by_position.into_iter().map(compute_energy).sum::<f64>() - compute_energy(totals))
        / (sum_of_squares - compute_energy(totals)).max(1e-9 * sum_of_squares).max(f64::MIN_POSITIVE)
        - chance_level
}

/// Returns the period of `image` if it is a mosaic.
///
/// In a mosaic, the gradient between two pixels depends on which two bands they hold; in a photo it does not. If all
/// bands have equal values, the gradient's magnitude still shows the cell borders. It also shows JPEG's block grid, so
/// the magnitude is used only if `is_lossless`.
pub fn estimate_period(image: ArrayView2<f32>, is_lossless: bool) -> Option<usize> {
    let find_period = |transform| {
        let fractions: Vec<f64> = (2..=MAX_DETECTED_PERIOD)
            .map(|period| compute_explained_variance(image, period, transform))
            .collect();
        let max_fraction = fractions.iter().copied().fold(0.0, f64::max);
        // A multiple of the period explains as much as the period, so the smallest good one is taken.
        let threshold = MIN_EXPLAINED_VARIANCE.max(0.95 * max_fraction);
        (2..).zip(fractions).find(|(_, fraction)| *fraction > threshold).map(|(period, _)| period)
    };
    // An upscaled image also has periodic magnitudes, so those count only at the period of a real camera.
    find_period(|gradient| gradient)
        .or_else(|| find_period(f64::abs).filter(|period| is_lossless && matches!(period, 4 | 5)))
}

/// Returns true if `image` is large and patterned enough to be certainly a mosaic with one of imec's two periods.
pub fn is_distinct_mosaic(image: ArrayView2<f32>) -> bool {
    is_large(image) && matches!(estimate_period(image, false), Some(4 | 5))
}

/// Returns true if each side of `image` spans at least six cells of `MAX_DETECTED_PERIOD`.
pub fn is_large(image: ArrayView2<f32>) -> bool {
    image.nrows().min(image.ncols()) >= 6 * MAX_DETECTED_PERIOD
}

/// Returns true if pixel differences grow with distance, as in a photo and unlike in noise.
pub fn is_smooth(image: ArrayView2<f32>) -> bool {
    let sum_gradients =
        |lag| compute_gradients(image, lag).map(|(_, [dx, dy])| dx.abs() + dy.abs()).sum::<f64>();
    sum_gradients(1) < 0.9 * sum_gradients(2)
}

/// Returns true if `image` is small and at least a third of its gradients, but not all, are exactly 0. Sensor noise
/// rules that out, so the image is a drawing.
pub fn is_icon(image: ArrayView2<f32>) -> bool {
    let gradients: Vec<f64> = compute_gradients(image, 1).flat_map(|(_, gradients)| gradients).collect();
    let zero_count = gradients.iter().filter(|gradient| **gradient == 0.0).count();
    !is_large(image) && (gradients.len() / 3..gradients.len()).contains(&zero_count)
}
