//! The correlation filter's features: gradient orientations, brightness, colour and the signature map.

use vlhtrack_core::Rect;

use crate::config::FilterConfig;
use crate::preprocess::PreparedFrame;

/// Side of the feature grid, in cells.
pub const GRID_SIZE: usize = 40;
/// Side of a cell, in pixels of the resampled image.
const CELL_SIZE: usize = 3;
const IMAGE_SIZE: usize = GRID_SIZE * CELL_SIZE;
const ORIENTATION_COUNT: usize = 8;
/// The orientations, two signed gradients, brightness, two opponent colours and the target score.
pub const CHANNEL_COUNT: usize = ORIENTATION_COUNT + 6;

/// The feature vector of one cell.
pub type Cell = [f32; CHANNEL_COUNT];

/// Returns the row-major cells of `region`. Each channel has mean 0.
pub fn extract_features(frame: &PreparedFrame, region: &Rect, config: &FilterConfig) -> Vec<Cell> {
    let image = frame.sample_image(region, IMAGE_SIZE);
    let mut cells = vec![[0.0; CHANNEL_COUNT]; GRID_SIZE * GRID_SIZE];
    for y in 0..IMAGE_SIZE {
        let get_row = |y: usize| &image[y * IMAGE_SIZE..][..IMAGE_SIZE];
        let (above, row, below) =
            (get_row(y.saturating_sub(1)), get_row(y), get_row((y + 1).min(IMAGE_SIZE - 1)));
        for x in 0..IMAGE_SIZE {
            let (left, right) = (row[x.saturating_sub(1)], row[(x + 1).min(IMAGE_SIZE - 1)]);
            let gradients = [0, 1, 2].map(|c| [right[c] - left[c], below[x][c] - above[x][c]]);
            accumulate_pixel(&mut cells[y / CELL_SIZE * GRID_SIZE + x / CELL_SIZE], row[x], gradients);
        }
    }
    for (cell, target_score) in cells.iter_mut().zip(frame.sample_target_scores(region, GRID_SIZE)) {
        cell[CHANNEL_COUNT - 1] = target_score;
    }
    normalise_gradients(&mut cells, config.max_gradient);
    standardise_channels(&mut cells, config);
    cells
}

fn accumulate_pixel(cell: &mut Cell, [r, g, b]: [f32; 3], gradients: [[f32; 2]; 3]) {
    let energy = |[dx, dy]: [f32; 2]| dx * dx + dy * dy;
    let [dx, dy] =
        gradients.into_iter().reduce(|a, b| if energy(b) > energy(a) { b } else { a }).unwrap_or_default();
    let magnitude = energy([dx, dy]).sqrt();
    // A pseudo-angle: it rises monotonically from 0 to 1 over 180°, and needs no arctangent.
    let orientation = 0.5 - 0.5 * dx * dy.signum() / (dx.abs() + dy.abs() + 1e-9);
    let position = orientation * ORIENTATION_COUNT as f32;
    let (bin, fraction) = (position as usize, position - (position as usize) as f32);
    cell[bin % ORIENTATION_COUNT] += magnitude * (1.0 - fraction);
    cell[(bin + 1) % ORIENTATION_COUNT] += magnitude * fraction;
    let others = [dx, dy, (r + g + b) / 3.0, r - g, 0.5 * (r + g) - b];
    cell[ORIENTATION_COUNT..].iter_mut().zip(others).for_each(|(sum, value)| *sum += value);
}

/// Divides each cell's gradient channels by the RMS gradient of its 3 × 3 neighbourhood, for contrast invariance.
fn normalise_gradients(cells: &mut [Cell], max_gradient: f32) {
    let energies: Vec<f32> =
        cells.iter().map(|cell| cell[..ORIENTATION_COUNT].iter().map(|value| value * value).sum()).collect();
    let neighbours = |index: usize| [index.saturating_sub(1), index, (index + 1).min(GRID_SIZE - 1)];
    for (index, cell) in cells.iter_mut().enumerate() {
        let local_energy: f32 = neighbours(index / GRID_SIZE)
            .iter()
            .flat_map(|y| neighbours(index % GRID_SIZE).map(|x| energies[y * GRID_SIZE + x]))
            .sum();
        let gain = (local_energy / 9.0 + 1e-3).sqrt().recip();
        for value in &mut cell[..ORIENTATION_COUNT + 2] {
            *value = (*value * gain).clamp(-max_gradient, max_gradient);
        }
    }
}

/// Centres every channel, and scales brightness, colour and the target score to their configured weights.
fn standardise_channels(cells: &mut [Cell], config: &FilterConfig) {
    let count = cells.len() as f32;
    let compute_mean = |cells: &[Cell], term: fn(f32) -> f32| {
        cells
            .iter()
            .fold([0.0; CHANNEL_COUNT], |sum, cell| std::array::from_fn(|c| sum[c] + term(cell[c]) / count))
    };
    let mean = compute_mean(cells, |value| value);
    cells.iter_mut().for_each(|cell| *cell = std::array::from_fn(|c| cell[c] - mean[c]));
    let [.., brightness_variance, red_variance, yellow_variance, _] =
        compute_mean(cells, |value| value * value);
    let brightness_gain = config.brightness_weight / (brightness_variance + config.variance_floor).sqrt();
    let colour_gain = config.colour_weight / (red_variance + yellow_variance + config.variance_floor).sqrt();
    let gains = [brightness_gain, colour_gain, colour_gain, config.signature_weight];
    for cell in cells {
        cell[CHANNEL_COUNT - 4..].iter_mut().zip(gains).for_each(|(value, gain)| *value *= gain);
    }
}
