//! The kernels for burn's CPU backend. They read their operands without copying them.

mod activations;
mod attention;
mod float;
mod fused_ops;
mod host_matrix;
mod integer;
mod quantise;
pub mod threads;

pub use integer::PackedMatrix;

use burn::tensor::Tensor;
use vlhtrack_checkpoint::reduce::clamp_min;
use vlhtrack_simd::run_vectorised;

use crate::{Activation, ColumnSlice, FusedOps, GatherIndices, LinearWeights, Norm};
use activations::apply_activation;
use fused_ops::{Epilogue, Prologue, RowNorm};
use host_matrix::{HostMatrix, create_tensor, fill_tensor};

pub fn linear(x: &Tensor<2>, weights: &LinearWeights, ops: &FusedOps) -> Tensor<2> {
    let (prologue, epilogue) = (Prologue::new(x, ops), Epilogue::new(ops));
    match weights {
        LinearWeights::Integer(packed) => {
            create_tensor([prologue.row_count, packed.output_dim()], packed.multiply(&prologue, &epilogue))
        }
        LinearWeights::Float { weight, bias } => {
            let (weight, bias) = (HostMatrix::new(weight), bias.as_ref().map(HostMatrix::new));
            create_tensor(
                [prologue.row_count, weight.shape[1]],
                float::multiply(&prologue, &weight, bias, &epilogue),
            )
        }
        #[cfg(feature = "webgpu")]
        LinearWeights::GpuInteger(_) => panic!("x is on the CPU, and the weights are on a GPU"),
    }
}

pub fn normalise(x: &Tensor<2>, norm: &Norm, activation: Activation) -> Tensor<2> {
    let (input, norm) = (HostMatrix::new(x), RowNorm::new(norm));
    fill_tensor(x.dims(), |output| {
        run_vectorised(
            #[inline(always)]
            || {
                for (row, values) in output.chunks_exact_mut(x.dims()[1]).enumerate() {
                    norm.apply(input.row(row), values);
                }
                apply_activation(output, activation);
            },
        );
    })
}

pub fn attention(operands: [ColumnSlice; 3], head_count: usize, window_count: usize) -> Tensor<2> {
    let matrices = operands.map(|operand| HostMatrix::new(operand.matrix));
    let views = [0, 1, 2].map(|index| matrices[index].view_columns(operands[index]));
    create_tensor(
        [views[0].nrows(), views[2].ncols()],
        attention::compute_attention(views, head_count, window_count),
    )
}

pub fn max_pool(x: ColumnSlice) -> Tensor<2> {
    let input = HostMatrix::new(x.matrix);
    fill_tensor([x.matrix.dims()[0] / 4, x.width], |output| {
        for (row, maxima) in output.chunks_exact_mut(x.width).enumerate() {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|token| &input.row(4 * row + token)[x.start..][..maxima.len()]);
            for (column, maximum) in maxima.iter_mut().enumerate() {
                *maximum = clamp_min(clamp_min(a[column], b[column]), clamp_min(c[column], d[column]));
            }
        }
    })
}

pub fn depthwise_conv(
    x: &Tensor<2>,
    gather: &GatherIndices,
    kernel: &Tensor<2>,
    bias: &Tensor<1>,
    activation: Activation,
) -> Tensor<2> {
    let [token_count, channel_count] = x.dims();
    let ([input, kernel], bias) = ([x, kernel].map(HostMatrix::new), HostMatrix::new(bias));
    fill_tensor([gather.row_count(), channel_count], |output| {
        for (sums, indices) in
            output.chunks_exact_mut(channel_count).zip(gather.host_indices.chunks_exact(gather.tap_count))
        {
            sums.copy_from_slice(bias.row(0));
            for (tap, index) in
                indices.iter().enumerate().filter(|(_, index)| **index as usize != token_count)
            {
                let terms = input.row(*index as usize).iter().zip(kernel.row(tap));
                sums.iter_mut().zip(terms).for_each(|(sum, (value, weight))| *sum += value * weight);
            }
        }
        apply_activation(output, activation);
    })
}
