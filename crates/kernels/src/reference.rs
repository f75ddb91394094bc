//! The reference implementation of each operation, in terms of burn's operations. It supports autodiff.

use burn::tensor::activation::{gelu, relu, silu, softplus};
use burn::tensor::{Tensor, module};

use crate::{
    Activation, ColumnSlice, FusedOps, GatherIndices, LinearWeights, Norm, RotaryEmbedding, StateSpaceStep,
};

pub fn linear(x: &Tensor<2>, weights: &LinearWeights, ops: &FusedOps) -> Tensor<2> {
    let (weight, bias) = weights.as_float().expect("a network that is trained is loaded in f32");
    let x = ops.gather.map_or(x.clone(), |gather| gather_rows(x, gather));
    let x = ops.input_offset.cloned().into_iter().fold(x, Tensor::add);
    let x = ops.norm.iter().fold(x, |x, norm| normalise(&x, norm, Activation::Identity));
    let y = module::linear(x, weight.clone(), bias.cloned());
    let y = apply_activation(ops.residual.cloned().into_iter().fold(y, Tensor::add), ops.activation);
    ops.rotary.into_iter().fold(y, apply_rotary)
}

pub fn normalise(x: &Tensor<2>, Norm { gain, bias, epsilon }: &Norm, activation: Activation) -> Tensor<2> {
    let normalised = match bias {
        Some(_) => module::layer_norm(x.clone(), gain.clone(), bias.clone(), *epsilon),
        None => x.clone() / (x.clone().square().mean_dim(1) + *epsilon).sqrt() * gain.clone().unsqueeze(),
    };
    apply_activation(normalised, activation)
}

pub fn attention(operands: [ColumnSlice; 3], head_count: usize, window_count: usize) -> Tensor<2> {
    let shape = [operands[0].matrix.dims()[0], operands[2].width];
    let [query, key, value] = operands.map(|x| {
        let window_size = x.matrix.dims()[0] / window_count;
        x.to_tensor().reshape([window_count, window_size, head_count, x.width / head_count]).swap_dims(1, 2)
    });
    module::attention(query, key, value, None, None, Default::default()).swap_dims(1, 2).reshape(shape)
}

pub fn max_pool(x: ColumnSlice) -> Tensor<2> {
    x.to_tensor().reshape([x.matrix.dims()[0] / 4, 4, x.width]).max_dim(1).squeeze_dim(1)
}

pub fn depthwise_conv(
    x: &Tensor<2>,
    gather: &GatherIndices,
    kernel: &Tensor<2>,
    bias: &Tensor<1>,
    activation: Activation,
) -> Tensor<2> {
    let neighbourhoods = gather_rows(x, gather).reshape([gather.row_count(), gather.tap_count, x.dims()[1]]);
    let sums: Tensor<2> = (neighbourhoods * kernel.clone().unsqueeze()).sum_dim(1).squeeze_dim(1);
    apply_activation(sums + bias.clone().unsqueeze(), activation)
}

pub fn add(x: &Tensor<2>, y: &Tensor<2>) -> Tensor<2> {
    let ([row_count, column_count], [run_count, _]) = (x.dims(), y.dims());
    if run_count == 1 || run_count == row_count {
        return x.clone() + y.clone();
    }
    let runs = x.clone().reshape([run_count, row_count / run_count, column_count]);
    (runs + y.clone().unsqueeze_dim(1)).reshape(x.dims())
}

pub fn scale_columns(x: &Tensor<2>, factors: &Tensor<2>) -> Tensor<2> {
    x.clone() * factors.clone()
}

pub fn blend(x: &Tensor<2>, y: &Tensor<2>, alpha: f32) -> Tensor<2> {
    x.clone() * alpha + y.clone() * (1.0 - alpha)
}

pub fn concatenate(x: &Tensor<2>, y: &Tensor<2>, axis: usize, skipped_row_count: usize) -> Tensor<2> {
    Tensor::cat(vec![x.clone().slice_dim(0, skipped_row_count..), y.clone()], axis)
}

pub fn select_rows(x: ColumnSlice, gather: &GatherIndices) -> Tensor<2> {
    x.to_tensor().select(0, gather.to_tensor())
}

pub fn step_state_space(state: &Tensor<2>, step: StateSpaceStep) -> [Tensor<2>; 2] {
    let [x, delta, a, b, c, skip, gate] =
        [step.x, step.delta, step.a, step.b, step.c, step.skip, step.gate].map(Tensor::clone);
    let ([n, e], [s, _]) = (x.dims(), a.dims());
    // Because Δ > 0 and A < 0, the old state can only decay.
    let decay = (delta.clone().unsqueeze_dim::<3>(1) * a.unsqueeze()).exp();
    let h =
        decay * state.clone().reshape([n, s, e]) + b.unsqueeze_dim(2) * (delta * x.clone()).unsqueeze_dim(1);
    let y = (c.unsqueeze_dim(2) * h.clone()).sum_dim(1).squeeze_dim(1) + x * skip;
    [h.reshape([n * s, e]), y * gate]
}

fn gather_rows(x: &Tensor<2>, gather: &GatherIndices) -> Tensor<2> {
    let padded = Tensor::cat(vec![x.clone(), Tensor::zeros([1, x.dims()[1]], &x.device())], 0);
    padded.select(0, gather.to_tensor()).reshape([gather.row_count(), gather.tap_count * x.dims()[1]])
}

fn apply_activation(x: Tensor<2>, activation: Activation) -> Tensor<2> {
    match activation {
        Activation::Identity => x,
        Activation::Relu => relu(x),
        Activation::Gelu => gelu(x),
        Activation::Silu => silu(x),
        Activation::Softplus => softplus(x, 1.0),
    }
}

fn apply_rotary(x: Tensor<2>, RotaryEmbedding { cos, signed_sin }: &RotaryEmbedding) -> Tensor<2> {
    const STRIDE: usize = RotaryEmbedding::PAIR_STRIDE;
    let shape @ [_, width] = x.dims();
    let blocks = x.clone().reshape([-1, 2 * STRIDE as i64]);
    let swapped_halves = [STRIDE, 0].map(|start| blocks.clone().narrow(1, start, STRIDE));
    let repeat_columns = |table: &Tensor<2>| Tensor::cat(vec![table.clone(); width / table.dims()[1]], 1);
    x * repeat_columns(cos)
        + Tensor::cat(swapped_halves.into(), 1).reshape(shape) * repeat_columns(signed_sin)
}
