//! The matrix product in f32, for the few layers that are too small or too sensitive to quantise.

use super::fused_ops::{Epilogue, Prologue};
use super::host_matrix::HostMatrix;
use super::threads::{FLOAT_COST, RowSplit, fill_blocks};
use vlhtrack_simd::{PANEL_WIDTH, multiply_tile_by_rows, run_vectorised, store_panels};

/// Returns the row-major product of the rows of `prologue` and `weight`, `[input_dim, output_dim]`.
pub fn multiply(
    prologue: &Prologue,
    weight: &HostMatrix,
    bias: Option<HostMatrix>,
    epilogue: &Epilogue,
) -> Vec<f32> {
    let [input_dim, output_dim] = weight.shape;
    assert_eq!(prologue.column_count, input_dim);
    // Each panel holds `input_dim` rows of weights and then one row of biases.
    let mut panels = vec![[0.0; PANEL_WIDTH]; output_dim.div_ceil(PANEL_WIDTH) * (input_dim + 1)];
    let rows = (0..input_dim).map(|input| weight.row(input)).chain(bias.as_ref().map(|bias| bias.row(0)));
    for (input, row) in rows.enumerate() {
        for (panel, values) in panels.chunks_exact_mut(input_dim + 1).zip(row.chunks(PANEL_WIDTH)) {
            panel[input][..values.len()].copy_from_slice(values);
        }
    }

    let split = RowSplit { row_multiple: 4, max_rows: usize::MAX, value_cost: FLOAT_COST * input_dim };
    fill_blocks([prologue.row_count, output_dim], split, |first_row, output| {
        let mut scratch = [(); 4].map(|()| prologue.allocate_scratch());
        run_vectorised(
            #[inline(always)]
            || {
                for (first_row, output) in (first_row..).step_by(4).zip(output.chunks_mut(4 * output_dim)) {
                    let mut rows: [&[f32]; 4] = [&[]; 4];
                    for ((row, values), scratch) in (first_row..).zip(&mut rows).zip(&mut scratch) {
                        *values = prologue.compute_row(row.min(prologue.row_count - 1), scratch);
                    }
                    for (start, panel) in (0..).step_by(PANEL_WIDTH).zip(panels.chunks_exact(input_dim + 1)) {
                        let mut tile = multiply_tile_by_rows(&panel[..input_dim], rows);
                        for sums in &mut tile {
                            sums.iter_mut().zip(panel[input_dim]).for_each(|(sum, bias)| *sum += bias);
                        }
                        store_panels(tile.into_iter(), output, output_dim, start);
                    }
                    for (row, values) in (first_row..).zip(output.chunks_exact_mut(output_dim)) {
                        epilogue.apply(row, values);
                    }
                }
            },
        );
    })
}
