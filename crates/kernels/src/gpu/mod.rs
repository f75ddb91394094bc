//! The kernels for WebGPU. Each dispatches a shader that is compiled for its operands' shapes.

mod launcher;
mod profiler;
mod quantised_matrix;
mod shader;
mod source;

pub use launcher::{release_caches, upload_input, use_single_stream};
pub use profiler::profile_dispatches;
pub use quantised_matrix::QuantisedMatrix;

use burn::tensor::Tensor;

use crate::{
    Activation, ColumnSlice, FusedOps, GatherIndices, LinearWeights, Norm, RotaryEmbedding, StateSpaceStep,
};
use shader::Shader;

/// The number of threads in a workgroup of any shader, which is the most that WebGPU guarantees.
const THREAD_COUNT: usize = 256;
/// A product's inner dimension is split until its dispatch has this many threads, which fill a discrete GPU.
const MIN_DISPATCH_THREADS: usize = 16_384;
/// The rows of a workgroup of `linear.wgsl` whose inner dimension is not split.
const MAX_TILE_ROWS: usize = THREAD_COUNT / 2;
const TILE_COLUMNS: usize = 2 * RotaryEmbedding::PAIR_STRIDE;

/// Returns the WGSL that follows the header of the shader `name`.
fn format_body(name: &str) -> String {
    let wrap_elementwise = |function: &str| [function, include_str!("elementwise.wgsl")].concat();
    let wrap_expression = |value: &str| {
        wrap_elementwise(&format!("fn compute(row: u32, column: u32) -> vec4f {{ return {value}; }}\n"))
    };
    match name {
        "linear" => concat!(include_str!("norm.wgsl"), include_str!("linear.wgsl")).into(),
        "normalise" => concat!(include_str!("norm.wgsl"), include_str!("normalise.wgsl")).into(),
        "attention" => include_str!("attention.wgsl").into(),
        "max_pool" => wrap_elementwise(include_str!("max_pool.wgsl")),
        "depthwise_conv" => wrap_elementwise(include_str!("depthwise_conv.wgsl")),
        "update_state" => wrap_elementwise(include_str!("update_state.wgsl")),
        "read_state" => wrap_elementwise(include_str!("read_state.wgsl")),
        "add" => wrap_expression("x(row, column) + y(row / (ROWS / y_ROWS), column)"),
        "scale_columns" => wrap_expression("x(row, column) * y(0u, column)"),
        "blend" => wrap_expression("x(row, column) * ALPHA + y(row, column) * (1.0 - ALPHA)"),
        // An index before the start of `y` wraps around to one beyond its end, where it is zero.
        "concatenate" => {
            wrap_expression("x(row + SKIPPED_ROWS, column) + y(row - FIRST_ROW, column - FIRST_COLUMN)")
        }
        "select_rows" => wrap_expression("x(get_source_row(row, 0u), column)"),
        _ => unreachable!("there is no shader {name}"),
    }
}

/// Binds the operands of `norm.wgsl`, for workgroups of `tile_rows` rows of `input_dim` columns.
fn bind_norm(shader: Shader, norm: Option<&Norm>, tile_rows: usize, input_dim: usize) -> Shader {
    shader
        .bind_vector("gain", norm.map(|norm| &norm.gain))
        .bind_vector("norm_bias", norm.and_then(|norm| norm.bias.as_ref()))
        .define_float("EPSILON", norm.map_or(0.0, |norm| norm.epsilon as f32))
        .define_size("TILE_ROWS", tile_rows)
        .define_size("INPUT_DIM", input_dim)
}

/// Returns the rows of a workgroup of `linear.wgsl`. Each halving of them splits the inner dimension once more.
fn select_tile_rows(row_count: usize, [input_dim, output_dim]: [usize; 2]) -> usize {
    let count_threads =
        |tile_rows| row_count.div_ceil(tile_rows) * output_dim.div_ceil(TILE_COLUMNS) * THREAD_COUNT;
    let mut tile_rows = MAX_TILE_ROWS;
    // Each slice keeps at least four inputs.
    while tile_rows > 4
        && 8 * MAX_TILE_ROWS / tile_rows <= input_dim
        && count_threads(tile_rows) < MIN_DISPATCH_THREADS
    {
        tile_rows /= 2;
    }
    tile_rows
}

pub fn linear(x: &Tensor<2>, weights: &LinearWeights, ops: &FusedOps) -> Tensor<2> {
    let shader = Shader::new("linear").with_activation(ops.activation).bind_matrix("x", Some(x));
    let (shader, weight_shape @ [input_dim, output_dim]) = match weights {
        LinearWeights::Float { weight, bias } => (
            shader.bind_matrix("weight", Some(weight)).bind_levels(None).bind_vector("bias", bias.as_ref()),
            weight.dims(),
        ),
        LinearWeights::GpuInteger(QuantisedMatrix { shape, levels, parameters }) => (
            shader
                .bind_matrix("weight", None)
                .bind_levels(Some(levels))
                .bind_matrix("bias", Some(parameters)),
            *shape,
        ),
        LinearWeights::Integer(_) => panic!("x is on a GPU, and the weights are on the CPU"),
    };
    let row_count = ops.gather.map_or(x.dims()[0], GatherIndices::row_count);
    let tile_rows = select_tile_rows(row_count, weight_shape);
    bind_norm(shader, ops.norm, tile_rows, input_dim)
        .bind_gather(ops.gather)
        .bind_matrix("input_offset", ops.input_offset)
        .bind_matrix("residual", ops.residual)
        .bind_matrix("cosine", ops.rotary.map(|rotary| &rotary.cos))
        .bind_matrix("sine", ops.rotary.map(|rotary| &rotary.signed_sin))
        .dispatch(
            [row_count, output_dim],
            input_dim,
            [row_count.div_ceil(tile_rows), output_dim.div_ceil(TILE_COLUMNS), 1],
        )
}

pub fn normalise(x: &Tensor<2>, norm: &Norm, activation: Activation) -> Tensor<2> {
    let [row_count, column_count] = x.dims();
    let tile_rows = THREAD_COUNT / column_count.div_ceil(4).next_power_of_two().min(32);
    let shader = Shader::new("normalise").with_activation(activation).bind_matrix("input", Some(x));
    bind_norm(shader, Some(norm), tile_rows, column_count).dispatch(
        x.dims(),
        1,
        [row_count.div_ceil(tile_rows), 1, 1],
    )
}

pub fn attention([query, key, value]: [ColumnSlice; 3], head_count: usize, window_count: usize) -> Tensor<2> {
    let [query_count, key_count] = [query, key].map(|operand| operand.matrix.dims()[0] / window_count);
    let [key_dim, value_dim] = [query, value].map(|operand| operand.width / head_count);
    assert!(value_dim <= 4 * THREAD_COUNT, "value_dim must be at most {}, got {value_dim}", 4 * THREAD_COUNT);
    Shader::new("attention")
        .with_unaligned_reads(key_dim % 4 != 0 || value_dim % 4 != 0)
        .bind_columns("query", Some(query))
        .bind_columns("key", Some(key))
        .bind_columns("value", Some(value))
        .define_size("QUERY_COUNT", query_count)
        .define_size("KEY_COUNT", key_count)
        .define_size("KEY_DIM", key_dim)
        .define_size("VALUE_DIM", value_dim)
        .dispatch(
            [window_count * query_count, value.width],
            key_count * (key_dim + value_dim) / value_dim,
            [query_count.div_ceil(4), head_count, window_count],
        )
}

pub fn max_pool(x: ColumnSlice) -> Tensor<2> {
    Shader::new("max_pool")
        .bind_columns("x", Some(x))
        .dispatch_elementwise([x.matrix.dims()[0] / 4, x.width], 1)
}

pub fn depthwise_conv(
    x: &Tensor<2>,
    gather: &GatherIndices,
    kernel: &Tensor<2>,
    bias: &Tensor<1>,
    activation: Activation,
) -> Tensor<2> {
    Shader::new("depthwise_conv")
        .with_activation(activation)
        .bind_matrix("x", Some(x))
        .bind_gather(Some(gather))
        .bind_matrix("weight", Some(kernel))
        .bind_vector("bias", Some(bias))
        .dispatch_elementwise([gather.row_count(), x.dims()[1]], gather.tap_count)
}

fn bind_pair(shader: Shader, x: &Tensor<2>, y: &Tensor<2>) -> Shader {
    shader.bind_matrix("x", Some(x)).bind_matrix("y", Some(y))
}

pub fn add(x: &Tensor<2>, y: &Tensor<2>) -> Tensor<2> {
    bind_pair(Shader::new("add"), x, y).dispatch_elementwise(x.dims(), 1)
}

pub fn scale_columns(x: &Tensor<2>, factors: &Tensor<2>) -> Tensor<2> {
    bind_pair(Shader::new("scale_columns"), x, factors).dispatch_elementwise(x.dims(), 1)
}

pub fn blend(x: &Tensor<2>, y: &Tensor<2>, alpha: f32) -> Tensor<2> {
    bind_pair(Shader::new("blend"), x, y).define_float("ALPHA", alpha).dispatch_elementwise(x.dims(), 1)
}

pub fn concatenate(x: &Tensor<2>, y: &Tensor<2>, axis: usize, skipped_row_count: usize) -> Tensor<2> {
    let (mut shape, mut start) = ([x.dims()[0] - skipped_row_count, x.dims()[1]], [0, 0]);
    start[axis] = shape[axis];
    shape[axis] += y.dims()[axis];
    bind_pair(Shader::new("concatenate").with_unaligned_reads(start[1] % 4 != 0), x, y)
        .define_size("SKIPPED_ROWS", skipped_row_count)
        .define_size("FIRST_ROW", start[0])
        .define_size("FIRST_COLUMN", start[1])
        .dispatch_elementwise(shape, 1)
}

pub fn select_rows(x: ColumnSlice, gather: &GatherIndices) -> Tensor<2> {
    let shader = Shader::new("select_rows").bind_columns("x", Some(x)).bind_gather(Some(gather));
    shader.dispatch_elementwise([gather.row_count(), x.width], 1)
}

pub fn step_state_space(state: &Tensor<2>, step: StateSpaceStep) -> [Tensor<2>; 2] {
    // B and C are read one value at a time.
    let bind_operands = |name, state, selection| {
        let shader = Shader::new(name).bind_matrix("state", Some(state)).bind_matrix("x", Some(step.x));
        shader
            .with_unaligned_reads(true)
            .bind_matrix("selection", Some(selection))
            .with_unaligned_reads(false)
    };
    let next_state = bind_operands("update_state", state, step.b)
        .bind_matrix("delta", Some(step.delta))
        .bind_matrix("rates", Some(step.a))
        .dispatch_elementwise(state.dims(), 2);
    let output = bind_operands("read_state", &next_state, step.c)
        .bind_matrix("skip", Some(step.skip))
        .bind_matrix("gate", Some(step.gate))
        .dispatch_elementwise(step.x.dims(), step.c.dims()[1]);
    [next_state, output]
}
