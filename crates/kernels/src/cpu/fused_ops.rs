//! The [`FusedOps`] of a matrix product, applied to one row at a time while that row is in cache.

use burn::tensor::Tensor;
use vlhtrack_checkpoint::reduce::map_reduce;

use super::activations::apply_activation;
use super::host_matrix::HostMatrix;
use crate::{Activation, FusedOps, GatherIndices, Norm, RotaryEmbedding};

/// A [`Norm`] with its parameters on the host.
pub struct RowNorm {
    gain: HostMatrix,
    bias: Option<HostMatrix>,
    epsilon: f32,
}

impl RowNorm {
    pub fn new(Norm { gain, bias, epsilon }: &Norm) -> Self {
        Self {
            gain: HostMatrix::new(gain),
            bias: bias.as_ref().map(HostMatrix::new),
            epsilon: *epsilon as f32,
        }
    }

    #[inline(always)]
    pub fn apply(&self, row: &[f32], output: &mut [f32]) {
        let (add, count) = (|a: f32, b: f32| a + b, row.len() as f32);
        let mean = if self.bias.is_some() { map_reduce(row, 0.0, |x| x, add) / count } else { 0.0 };
        let variance = map_reduce(row, 0.0, |x| (x - mean) * (x - mean), add) / count;
        let scale = (variance + self.epsilon).sqrt().recip();
        let scaled = row.iter().zip(self.gain.row(0)).map(|(x, gain)| (x - mean) * scale * gain);
        match &self.bias {
            Some(bias) => {
                output.iter_mut().zip(scaled.zip(bias.row(0))).for_each(|(y, (x, bias))| *y = x + bias)
            }
            None => output.iter_mut().zip(scaled).for_each(|(y, x)| *y = x),
        }
    }
}

/// The operations before a product. It yields the product's input, `[row_count, column_count]`, row by row.
pub struct Prologue<'a> {
    pub row_count: usize,
    pub column_count: usize,
    x: HostMatrix,
    gather: Option<&'a GatherIndices>,
    input_offset: Option<HostMatrix>,
    norm: Option<RowNorm>,
}

impl<'a> Prologue<'a> {
    pub fn new(x: &Tensor<2>, ops: &FusedOps<'a>) -> Self {
        let [row_count, column_count] = x.dims();
        Self {
            row_count: ops.gather.map_or(row_count, GatherIndices::row_count),
            column_count: column_count * ops.gather.map_or(1, |gather| gather.tap_count),
            x: HostMatrix::new(x),
            gather: ops.gather,
            input_offset: ops.input_offset.map(HostMatrix::new),
            norm: ops.norm.map(RowNorm::new),
        }
    }

    /// Allocates the `scratch` buffer of [`Prologue::compute_row`].
    pub fn allocate_scratch(&self) -> Vec<f32> {
        vec![0.0; 3 * self.column_count]
    }

    #[inline(always)]
    pub fn compute_row<'b>(&'b self, row: usize, scratch: &'b mut [f32]) -> &'b [f32] {
        let (gathered, scratch) = scratch.split_at_mut(self.column_count);
        let (summed, normalised) = scratch.split_at_mut(self.column_count);
        let mut values = match self.gather {
            Some(gather) => {
                self.gather_rows(&gather.host_indices[row * gather.tap_count..][..gather.tap_count], gathered)
            }
            None => self.x.row(row),
        };
        if let Some(offset) = &self.input_offset {
            summed
                .iter_mut()
                .zip(values.iter().zip(offset.row(row)))
                .for_each(|(y, (x, offset))| *y = x + offset);
            values = summed;
        }
        if let Some(norm) = &self.norm {
            norm.apply(values, normalised);
            values = normalised;
        }
        values
    }

    fn gather_rows<'b>(&self, indices: &[i32], gathered: &'b mut [f32]) -> &'b [f32] {
        let (HostMatrix { shape: [token_count, width], row_stride, .. }, values) = (&self.x, self.x.values());
        let copy_rows = |width: usize, gathered: &mut [f32]| {
            for (destination, index) in gathered.chunks_exact_mut(width).zip(indices) {
                match *index as usize {
                    index if index == *token_count => destination.fill(0.0),
                    index => destination.copy_from_slice(&values[index * row_stride..][..width]),
                }
            }
        };
        // A copy of variable length calls `memcpy`, which costs more than moving the few channels of a pixel.
        match *width {
            1 => copy_rows(1, gathered),
            3 => copy_rows(3, gathered),
            4 => copy_rows(4, gathered),
            width => copy_rows(width, gathered),
        }
        gathered
    }
}

/// The operations after a product.
pub struct Epilogue {
    residual: Option<HostMatrix>,
    activation: Activation,
    /// The `cos` and `signed_sin` tables.
    rotary: Option<[HostMatrix; 2]>,
}

impl Epilogue {
    pub fn new(ops: &FusedOps) -> Self {
        Self {
            residual: ops.residual.map(HostMatrix::new),
            activation: ops.activation,
            rotary: ops
                .rotary
                .map(|RotaryEmbedding { cos, signed_sin }| [cos, signed_sin].map(HostMatrix::new)),
        }
    }

    /// Transforms `values`, the product's row at index `row`.
    #[inline(always)]
    pub fn apply(&self, row: usize, values: &mut [f32]) {
        const STRIDE: usize = RotaryEmbedding::PAIR_STRIDE;
        if let Some(residual) = &self.residual {
            values.iter_mut().zip(residual.row(row)).for_each(|(value, residual)| *value += residual);
        }
        apply_activation(values, self.activation);
        let Some(tables) = &self.rotary else { return };
        let [cos, sin] = [0, 1].map(|table| tables[table].row(row).as_chunks::<{ 2 * STRIDE }>().0);
        for (block, (cos, sin)) in
            values.as_chunks_mut::<{ 2 * STRIDE }>().0.iter_mut().zip(cos.iter().zip(sin).cycle())
        {
            for (low, high) in (0..STRIDE).zip(STRIDE..) {
                let (a, b) = (block[low], block[high]);
                (block[low], block[high]) = (a * cos[low] + b * sin[low], b * cos[high] + a * sin[high]);
            }
        }
    }
}
