//! The matrix product in 8-bit integers, with weights that are packed once.

use bytemuck::Zeroable;
use vlhtrack_checkpoint::quantise::quantise_weights;

use super::fused_ops::{Epilogue, Prologue};
use super::quantise::{MAX_TOKEN_LEVEL, TokenScale, quantise_token};
use super::threads::{RowSplit, fill_blocks};
use vlhtrack_simd::{
    self as simd, LevelGroup, PANEL_WIDTH, Vector, WeightTile, accumulate_panel, run_vectorised,
};

/// The number of inputs in a [`LevelGroup`].
const GROUP_SIZE: usize = 16;
/// The number of tokens that are quantised at a time, so that their levels and sums stay in cache during one pass
/// over the weights.
const BLOCK_ROWS: usize = 98;

/// A linear layer's weight and bias, quantised and laid out for the integer kernel.
pub struct PackedMatrix {
    input_dim: usize,
    output_dim: usize,
    /// Indexed as `[panel of outputs][group of inputs]`.
    tiles: Vec<WeightTile>,
    /// For each tile, whether to accumulate in 16 bits. True if that is faster on this processor and cannot overflow.
    is_narrow: Vec<bool>,
    /// For each panel, each output's scale, its sum of weights (which multiplies a token's offset) and its bias.
    output_parameters: Vec<[[f32; PANEL_WIDTH]; 3]>,
}

impl PackedMatrix {
    /// Packs `weights`, which is `[output_dim, input_dim]` in row-major order, and `bias`, which is `[output_dim]`.
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        const LANE_COUNT: usize = PANEL_WIDTH / 2;
        let (output_dim, input_dim) = (bias.len(), weights.len() / bias.len());
        let (panel_count, group_count) = (output_dim.div_ceil(PANEL_WIDTH), input_dim.div_ceil(GROUP_SIZE));
        let mut tiles = vec![WeightTile::zeroed(); panel_count * group_count];
        let mut is_narrow = vec![simd::is_narrow_faster(); tiles.len()];
        let mut output_parameters = vec![[[0.0; PANEL_WIDTH]; 3]; panel_count];
        // Indexed as `[tile][vector][word][lane][byte]`.
        let tile_bytes: &mut [[[[[i8; 4]; LANE_COUNT]; 4]; 2]] = bytemuck::cast_slice_mut(&mut tiles);
        let mut levels = vec![[[0i8; 4]; 4]; group_count];
        for (output, row) in weights.chunks_exact(input_dim).enumerate() {
            let (panel, lane) = (output / PANEL_WIDTH, output % PANEL_WIDTH);
            let flat_levels = levels.as_flattened_mut().as_flattened_mut();
            let scale = quantise_weights(row, flat_levels);
            let sum = scale * flat_levels.iter().map(|level| i32::from(*level)).sum::<i32>() as f32;
            let parameters = output_parameters[panel].iter_mut().zip([scale, sum, bias[output]]);
            parameters.for_each(|(lanes, value)| lanes[lane] = value);
            for (tile, group) in (panel * group_count..).zip(&levels) {
                let words = &[0, 1, 2, 3].map(|word| group.map(|chunk| chunk[word]));
                is_narrow[tile] &= fits_16_bits(words);
                for (lanes, word) in tile_bytes[tile][lane / LANE_COUNT].iter_mut().zip(words) {
                    lanes[lane % LANE_COUNT] = *word;
                }
            }
        }
        Self { input_dim, output_dim, tiles, is_narrow, output_parameters }
    }

    pub(super) fn output_dim(&self) -> usize {
        self.output_dim
    }

    /// Returns the row-major product of the rows of `prologue` and this matrix, after `epilogue`.
    pub(super) fn multiply(&self, prologue: &Prologue, epilogue: &Epilogue) -> Vec<f32> {
        assert_eq!(prologue.column_count, self.input_dim);
        let split = RowSplit { row_multiple: 2, max_rows: BLOCK_ROWS, value_cost: self.input_dim };
        fill_blocks([prologue.row_count, self.output_dim], split, |first_row, output| {
            self.multiply_block(prologue, epilogue, first_row, output)
        })
    }

    fn multiply_block(&self, prologue: &Prologue, epilogue: &Epilogue, first_row: usize, output: &mut [f32]) {
        let (group_count, row_count) = (self.input_dim.div_ceil(GROUP_SIZE), output.len() / self.output_dim);
        let (padded_row_count, mut scratch) = (row_count.next_multiple_of(2), prologue.allocate_scratch());
        // Indexed as `[group][token]`, so that a tile of weights stays in registers for all tokens of the block.
        let mut groups = vec![LevelGroup::zeroed(); group_count * padded_row_count];
        let mut scales = vec![TokenScale::default(); padded_row_count];
        let mut sums = vec![<[Vector; 2]>::zeroed(); padded_row_count];
        run_vectorised(
            #[inline(always)]
            || {
                for (row, scale) in scales.iter_mut().enumerate().take(row_count) {
                    let groups = groups.chunks_exact_mut(padded_row_count).map(|groups| &mut groups[row]);
                    *scale = quantise_token(prologue.compute_row(first_row + row, &mut scratch), groups);
                }
            },
        );
        let panels = self.tiles.chunks_exact(group_count).zip(self.is_narrow.chunks_exact(group_count));
        for (panel, (tiles, is_narrow)) in panels.enumerate() {
            accumulate_panel(sums.as_chunks_mut().0, tiles, is_narrow, groups.as_chunks().0);
            self.dequantise_panel(panel, &mut sums, &scales, output);
        }
        run_vectorised(
            #[inline(always)]
            || {
                for (row, values) in (first_row..).zip(output.chunks_exact_mut(self.output_dim)) {
                    epilogue.apply(row, values);
                }
            },
        );
    }

    /// Converts the `sums` of one panel to floats in `output`, and resets them to zero.
    fn dequantise_panel(
        &self,
        panel: usize,
        sums: &mut [[Vector; 2]],
        tokens: &[TokenScale],
        output: &mut [f32],
    ) {
        let ([scales, weight_sums, bias], start, stride) =
            (self.output_parameters[panel], panel * PANEL_WIDTH, self.output_dim);
        run_vectorised(
            #[inline(always)]
            move || {
                let rows = sums.iter_mut().zip(tokens).map(
                    #[inline(always)]
                    |(sums, &TokenScale { offset, scale })| {
                        let sums: [i32; PANEL_WIDTH] =
                            bytemuck::cast(std::mem::replace(sums, Zeroable::zeroed()));
                        let mut values = [0.0; PANEL_WIDTH];
                        for (lane, value) in values.iter_mut().enumerate() {
                            *value = sums[lane] as f32 * scales[lane] * scale
                                + (offset * weight_sums[lane] + bias[lane]);
                        }
                        values
                    },
                );
                simd::store_panels(rows, output, stride, start);
            },
        );
    }
}

/// Returns true if the products of `words`, one output's weights for a group, with any token sum within 16 bits. Each
/// 16-bit half of a lane sums two levels of every word.
fn fits_16_bits(words: &[[i8; 4]; 4]) -> bool {
    [0, 2].into_iter().all(|half| {
        let levels = words.iter().flat_map(|word| [word[half], word[half + 1]]).map(i32::from);
        let (sum, abs_sum) =
            levels.fold((0, 0), |(sum, abs_sum), level| (sum + level, abs_sum + level.abs()));
        // The second factor is the larger magnitude of the positive weights' sum and the negative weights' sum.
        i32::from(MAX_TOKEN_LEVEL) * ((abs_sum + sum.abs()) / 2) <= i16::MAX.into()
    })
}
