//! SAM 2's three position encodings: sine, random Fourier and rotary. Each table has one row for each token of the
//! `GRID_SIZE²` image embedding, in Z-order.

use std::f32::consts::TAU;

use burn::tensor::Device;
use ndarray::{Array1, Array2};
use vlhtrack_kernels::RotaryEmbedding;

use super::GRID_SIZE;
use crate::tensor::upload_matrix;
use crate::z_order::list_z_order_coordinates;

/// The base of the geometric progression of frequencies.
const THETA: f32 = 10_000.0;

/// Returns a `[tokens, channel_count]` table. `compute_value` receives a token's `[x, y]` and a channel's index.
fn build_table(channel_count: usize, compute_value: impl Fn([f32; 2], usize) -> f32) -> Array2<f32> {
    let coordinates = list_z_order_coordinates(GRID_SIZE);
    Array2::from_shape_fn((coordinates.len(), channel_count), |(token, channel)| {
        compute_value(coordinates[token].map(|coordinate| coordinate as f32), channel)
    })
}

/// Returns alternating sines and cosines: of y in the first half of the channels, and of x in the second.
pub fn build_sine_encoding(channel_count: usize) -> Array2<f32> {
    let half = channel_count / 2;
    build_table(channel_count, |[x, y], channel| {
        let position = (if channel < half { y } else { x } + 1.0) / GRID_SIZE as f32;
        let angle = TAU * position / THETA.powf((channel % half / 2 * 2) as f32 / half as f32);
        if channel % 2 == 0 { angle.sin() } else { angle.cos() }
    })
}

/// Returns the random Fourier features of a `point` in the unit square. `frequencies` is `[2, channels / 2]`.
pub fn encode_fourier(frequencies: &Array2<f32>, point: [f32; 2]) -> Array1<f32> {
    let angles = ndarray::arr1(&point.map(|coordinate| TAU * (2.0 * coordinate - 1.0))).dot(frequencies);
    angles.iter().map(|angle| angle.sin()).chain(angles.iter().map(|angle| angle.cos())).collect()
}

/// Returns [`encode_fourier`] of each token's centre.
pub fn build_fourier_encoding(frequencies: &Array2<f32>) -> Array2<f32> {
    let mut table = Array2::zeros((GRID_SIZE * GRID_SIZE, 2 * frequencies.ncols()));
    for (mut row, coordinates) in table.rows_mut().into_iter().zip(list_z_order_coordinates(GRID_SIZE)) {
        let centre = coordinates.map(|coordinate| (coordinate as f32 + 0.5) / GRID_SIZE as f32);
        row.assign(&encode_fourier(frequencies, centre));
    }
    table
}

/// For each channel in the layout of [`RotaryEmbedding`], yields SAM's index of that channel. SAM pairs adjacent
/// channels, and the kernels pair channels `PAIR_STRIDE` apart. Queries and keys are permuted alike, so no dot product
/// changes.
pub fn list_rotary_permutation(channel_count: usize) -> impl Iterator<Item = usize> {
    let stride = RotaryEmbedding::PAIR_STRIDE;
    (0..channel_count).map(move |channel| {
        channel / (2 * stride) * 2 * stride + 2 * (channel % stride) + channel / stride % 2
    })
}

/// Returns the axial rotary embedding: the first half of the channel pairs encodes x, and the second half y.
pub fn build_rotary_embedding(channel_count: usize, device: &Device) -> RotaryEmbedding {
    let permutation: Vec<usize> = list_rotary_permutation(channel_count).collect();
    let pairs_per_axis = channel_count / 4;
    let compute_angle = |coordinates: [f32; 2], channel: usize| {
        let pair = permutation[channel] / 2;
        coordinates[pair / pairs_per_axis]
            / THETA.powf((pair % pairs_per_axis) as f32 / pairs_per_axis as f32)
    };
    let get_sign = |channel: usize| if permutation[channel].is_multiple_of(2) { -1.0 } else { 1.0 };
    let cos = build_table(channel_count, |coordinates, channel| compute_angle(coordinates, channel).cos());
    let signed_sin = build_table(channel_count, |coordinates, channel| {
        get_sign(channel) * compute_angle(coordinates, channel).sin()
    });
    RotaryEmbedding { cos: upload_matrix(&cos, device), signed_sin: upload_matrix(&signed_sin, device) }
}
