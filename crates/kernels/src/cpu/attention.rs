//! Attention with one query in each SIMD lane. The softmax then needs no horizontal operation, and the keys need no
//! repacking.

use ndarray::{ArrayView2, s};
use vlhtrack_checkpoint::reduce::clamp_min;

use super::activations::{make_exp2, map_in_place};
use super::threads::{FLOAT_COST, RowSplit, fill_blocks};
use vlhtrack_simd::{PANEL_WIDTH, multiply_tile, multiply_tile_by_rows, run_vectorised};

/// One value for each of `PANEL_WIDTH` queries.
type Lanes = [f32; PANEL_WIDTH];

/// Returns the row-major result of [`crate::attention`]. A block of rows is whole windows, or a part of the only one.
pub fn compute_attention(
    [query, key, value]: [ArrayView2<f32>; 3],
    head_count: usize,
    window_count: usize,
) -> Vec<f32> {
    let (query_count, key_count) = (query.nrows() / window_count, key.nrows() / window_count);
    let row_multiple = if window_count > 1 { query_count } else { PANEL_WIDTH };
    let split = RowSplit { row_multiple, max_rows: usize::MAX, value_cost: 2 * FLOAT_COST * key_count };
    fill_blocks([query.nrows(), value.ncols()], split, |first_row, output| {
        let rows = first_row..first_row + output.len() / value.ncols();
        let windows = rows.start / query_count..rows.end.div_ceil(query_count);
        let [key, value] = [key, value]
            .map(|matrix| matrix.slice_move(s![windows.start * key_count..windows.end * key_count, ..]));
        attend_in_windows([query.slice_move(s![rows, ..]), key, value], head_count, windows.len(), output);
    })
}

fn attend_in_windows(
    [query, key, value]: [ArrayView2<f32>; 3],
    head_count: usize,
    window_count: usize,
    output: &mut [f32],
) {
    let (query_count, key_count) = (query.nrows() / window_count, key.nrows() / window_count);
    let stride = value.ncols();
    let (key_dim, value_dim) = (query.ncols() / head_count, stride / head_count);
    let scale = std::f32::consts::LOG2_E / (key_dim as f32).sqrt();
    let mut query_panel = vec![[0.0; PANEL_WIDTH]; key_dim];
    let mut weights = vec![[0.0; PANEL_WIDTH]; key_count.next_multiple_of(4)];
    let mut weighted_sums = vec![[0.0; PANEL_WIDTH]; value_dim.next_multiple_of(4)];
    // Indexed as `[group of four channels][key]`.
    let mut packed_values = vec![[0.0; 4]; value_dim.div_ceil(4) * key_count];

    for (window, head) in ndarray::indices((window_count, head_count)) {
        let [query, key, value] =
            [(query, query_count, key_dim), (key, key_count, key_dim), (value, key_count, value_dim)].map(
                |(matrix, rows, columns)| -> Vec<&[f32]> {
                    let block = matrix.slice_move(s![
                        window * rows..(window + 1) * rows,
                        head * columns..(head + 1) * columns
                    ]);
                    block.into_outer_iter().map(|row| row.to_slice().expect("rows are contiguous")).collect()
                },
            );
        for (index, row) in value.iter().enumerate() {
            let (chunks, remainder) = row.as_chunks::<4>();
            packed_values
                .chunks_exact_mut(key_count)
                .zip(chunks)
                .for_each(|(values, chunk)| values[index] = *chunk);
            if !remainder.is_empty() {
                packed_values[chunks.len() * key_count + index][..remainder.len()].copy_from_slice(remainder);
            }
        }
        for (first_row, query) in (window * query_count..).step_by(PANEL_WIDTH).zip(query.chunks(PANEL_WIDTH))
        {
            let rows: [&[f32]; PANEL_WIDTH] =
                std::array::from_fn(|lane| &query[lane.min(query.len() - 1)][..key_dim]);
            for (channel, lanes) in query_panel.iter_mut().enumerate().take(key_dim) {
                lanes.iter_mut().zip(rows).for_each(|(lane, row)| *lane = row[channel]);
            }
            for (start, scores) in (0..).step_by(4).zip(weights.as_chunks_mut().0) {
                let keys = [0, 1, 2, 3].map(|offset| key[(start + offset).min(key_count - 1)]);
                *scores = multiply_tile_by_rows(&query_panel, keys);
            }
            let inverse_sums = exponentiate_scores(&mut weights[..key_count], scale);
            for (sums, values) in
                weighted_sums.as_chunks_mut().0.iter_mut().zip(packed_values.chunks_exact(key_count))
            {
                *sums = multiply_tile(&weights[..values.len()], |index| values[index]);
            }
            for (lane, inverse_sum) in inverse_sums.iter().enumerate().take(query.len()) {
                let row = &mut output[(first_row + lane) * stride + head * value_dim..][..value_dim];
                row.iter_mut()
                    .zip(&weighted_sums)
                    .for_each(|(value, lanes)| *value = lanes[lane] * inverse_sum);
            }
        }
    }
}

/// Replaces each score with `2^((score - lane maximum) · scale)`, and returns the reciprocal of each lane's sum.
fn exponentiate_scores(scores: &mut [Lanes], scale: f32) -> Lanes {
    let mut inverse_sums = [0.0; PANEL_WIDTH];
    run_vectorised(
        #[inline(always)]
        || {
            let (mut maxima, mut sums) = (scores[0], [0.0; PANEL_WIDTH]);
            for scores in scores.iter() {
                maxima.iter_mut().zip(scores).for_each(|(max, score)| *max = clamp_min(*max, *score));
            }
            for scores in scores.iter_mut() {
                scores.iter_mut().zip(maxima).for_each(|(score, max)| *score = (*score - max) * scale);
            }
            map_in_place(scores.as_flattened_mut(), make_exp2());
            for weights in scores.iter() {
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
            inverse_sums.iter_mut().zip(sums).for_each(|(inverse, sum)| *inverse = 1.0 / sum);
        },
    );
    inverse_sums
}
