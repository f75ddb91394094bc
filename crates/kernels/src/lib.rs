//! The tensor operations of a forward pass: five that are fused with the element-wise operations around them, and the
//! few that remain between those.
//!
//! `reference` defines each in terms of burn's operations, and runs whenever gradients are required. `cpu` and `gpu`
//! are backend extensions that compute the same results faster. [`run_kernel_checks`] compares them with `reference`.
#![allow(unsafe_code, reason = "for uninitialised output blocks, and for replaying a recorded GPU dispatch")]

mod check;
mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;
mod operands;
mod profile;
mod reference;

pub use check::{KernelCheck, run_kernel_checks};
pub use cpu::PackedMatrix;
pub use cpu::threads::{MAX_THREAD_COUNT, build_thread_pool, get_thread_count, set_thread_pool};
#[cfg(feature = "webgpu")]
pub use gpu::use_single_stream;
pub use operands::{
    Activation, ColumnSlice, FusedOps, GatherIndices, LinearWeights, Norm, RotaryEmbedding, StateSpaceStep,
};
pub use profile::{KernelTiming, profile_kernels};

use burn::tensor::{Device, Tensor, TensorData};

/// Returns true if `device` is a CPU that has the instructions of the SIMD kernels. Only then may a layer use
/// [`LinearWeights::Integer`].
pub fn has_simd_kernels(device: &Device) -> bool {
    *device == Device::flex() && vlhtrack_simd::is_simd_supported()
}

fn has_gpu_kernels(device: &Device) -> bool {
    cfg!(feature = "webgpu") && *device != Device::flex() && !device.is_autodiff()
}

/// Returns true if [`LinearWeights::quantise`] supports `device`.
pub fn supports_integer_weights(device: &Device) -> bool {
    has_simd_kernels(device) || has_gpu_kernels(device)
}

/// Runs `operations` on `device`. On the CPU, many operations are faster in one such call than one by one.
pub fn run_batched<R: Send>(device: &Device, operations: impl FnOnce() -> R + Send) -> R {
    if has_simd_kernels(device) { cpu::threads::run_in_pool(operations) } else { operations() }
}

/// Frees the buffers and the recorded dispatches that are kept for reuse, which hold a dropped network's memory.
pub fn release_caches() {
    #[cfg(feature = "webgpu")]
    gpu::release_caches();
}

/// Copies the row-major `values` of an input that changes on every frame to `device`. A GPU reuses a buffer for it.
pub fn upload_input(values: Vec<f32>, shape: [usize; 2], device: &Device) -> Tensor<2> {
    #[cfg(feature = "webgpu")]
    if has_gpu_kernels(device) {
        return gpu::upload_input(values, shape, device);
    }
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// Calls the fastest implementation of `$operation` that supports all of `$devices`. `$cpu` is the CPU's module.
macro_rules! dispatch {
    ($devices:expr, $operation:ident($($argument:expr),*)) => { dispatch!($devices, cpu, $operation($($argument),*)) };
    ($devices:expr, $cpu:ident, $operation:ident($($argument:expr),*)) => {{
        let devices: Vec<Device> = $devices.into_iter().collect();
        match &devices[0] {
            _ if devices.iter().any(Device::is_autodiff) => reference::$operation($($argument),*),
            device if has_simd_kernels(device) => $cpu::$operation($($argument),*),
            #[cfg(feature = "webgpu")]
            device if has_gpu_kernels(device) => gpu::$operation($($argument),*),
            _ => reference::$operation($($argument),*),
        }
    }};
}

/// Computes `x · weight + bias`, with `ops` before and after it: `[rows, input_dim]` → `[rows, output_dim]`.
pub fn linear(x: &Tensor<2>, weights: &LinearWeights, ops: &FusedOps) -> Tensor<2> {
    let devices = [
        Some(x.device()),
        weights.as_float().map(|(weight, _)| weight.device()),
        ops.input_offset.map(Tensor::device),
        ops.norm.map(|norm| norm.gain.device()),
        ops.residual.map(Tensor::device),
    ];
    dispatch!(devices.into_iter().flatten(), linear(x, weights, ops))
}

/// Computes `activation(norm(x))` for each row of `x`.
pub fn normalise(x: &Tensor<2>, norm: &Norm, activation: Activation) -> Tensor<2> {
    dispatch!([x.device(), norm.gain.device()], normalise(x, norm, activation))
}

/// Computes scaled dot-product attention within each of `window_count` equal, contiguous ranges of tokens.
///
/// `operands` are the queries, `[queries, head_count · d]`, the keys, `[keys, head_count · d]`, and the values,
/// `[keys, head_count · e]`. The result is `[queries, head_count · e]`.
pub fn attention(operands: [ColumnSlice; 3], head_count: usize, window_count: usize) -> Tensor<2> {
    dispatch!(operands.map(|operand| operand.matrix.device()), attention(operands, head_count, window_count))
}

/// Computes the maximum of every four consecutive rows: `[4n, channels]` → `[n, channels]`.
pub fn max_pool(x: ColumnSlice) -> Tensor<2> {
    dispatch!([x.matrix.device()], max_pool(x))
}

/// Computes a depthwise convolution over the rows that `gather` lists, and then `activation`.
///
/// `x` is `[tokens, channels]`, `kernel` is `[tap_count, channels]` and `bias` is `[channels]`.
pub fn depthwise_conv(
    x: &Tensor<2>,
    gather: &GatherIndices,
    kernel: &Tensor<2>,
    bias: &Tensor<1>,
    activation: Activation,
) -> Tensor<2> {
    dispatch!([x.device(), kernel.device()], depthwise_conv(x, gather, kernel, bias, activation))
}

/// Computes `x + y`. If `y` has fewer rows, each applies to an equal run of consecutive rows of `x`.
pub fn add(x: &Tensor<2>, y: &Tensor<2>) -> Tensor<2> {
    dispatch!([x.device(), y.device()], reference, add(x, y))
}

/// Multiplies each row of `x` by `factors`, `[1, columns]`.
pub fn scale_columns(x: &Tensor<2>, factors: &Tensor<2>) -> Tensor<2> {
    dispatch!([x.device(), factors.device()], reference, scale_columns(x, factors))
}

/// Computes `alpha · x + (1 - alpha) · y`.
pub fn blend(x: &Tensor<2>, y: &Tensor<2>, alpha: f32) -> Tensor<2> {
    dispatch!([x.device(), y.device()], reference, blend(x, y, alpha))
}

/// Concatenates `x`, without its first `skipped_row_count` rows, and `y` along `axis`.
pub fn concatenate(x: &Tensor<2>, y: &Tensor<2>, axis: usize, skipped_row_count: usize) -> Tensor<2> {
    dispatch!([x.device(), y.device()], reference, concatenate(x, y, axis, skipped_row_count))
}

/// Returns the rows of `x` that `gather` lists, which has one index for each output row.
pub fn select_rows(x: ColumnSlice, gather: &GatherIndices) -> Tensor<2> {
    dispatch!([x.matrix.device()], reference, select_rows(x, gather))
}

/// Advances `state`, `[n · s, e]`, by `h ← exp(ΔA) h + Δ B x`. Returns it and `(C h + D x) ⊙ gate`, `[n, e]`.
pub fn step_state_space(state: &Tensor<2>, step: StateSpaceStep) -> [Tensor<2>; 2] {
    dispatch!([state, step.x, step.a].map(Tensor::device), reference, step_state_space(state, step))
}
