//! The operand types of the kernels.

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::PackedMatrix;

/// The weight and the bias of a linear layer.
#[allow(clippy::large_enum_variant, reason = "nearly all layers of a network use the same variant")]
pub enum LinearWeights {
    /// For f32 arithmetic, on any device.
    Float {
        /// `[input_dim, output_dim]`.
        weight: Tensor<2>,
        /// `[output_dim]`.
        bias: Option<Tensor<1>>,
    },
    /// For 8-bit arithmetic, which requires [`has_simd_kernels`](crate::has_simd_kernels).
    Integer(PackedMatrix),
    /// For f32 arithmetic on a GPU, with the same 8-bit levels.
    #[cfg(feature = "webgpu")]
    GpuInteger(crate::gpu::QuantisedMatrix),
}

impl LinearWeights {
    /// Quantises `weights`, which is `[output_dim, input_dim]` in row-major order, for a `device` that
    /// [supports it](crate::supports_integer_weights). `bias` is `[output_dim]`.
    pub fn quantise(weights: &[f32], bias: &[f32], device: &Device) -> Self {
        assert!(crate::supports_integer_weights(device), "{device:?} has no kernel for integer weights");
        #[cfg(feature = "webgpu")]
        if *device != Device::flex() {
            return Self::GpuInteger(crate::gpu::QuantisedMatrix::new(weights, bias, device));
        }
        Self::Integer(PackedMatrix::new(weights, bias))
    }

    pub(crate) fn as_float(&self) -> Option<(&Tensor<2>, Option<&Tensor<1>>)> {
        if let Self::Float { weight, bias } = self { Some((weight, bias.as_ref())) } else { None }
    }
}

/// The operations that are fused with a matrix product, in the order of execution. The first three are its prologue
/// and the last three its epilogue.
#[derive(Clone, Copy, Default)]
pub struct FusedOps<'a> {
    /// Builds each input row from several rows of `x`, which makes the product a convolution.
    pub gather: Option<&'a GatherIndices>,
    /// Added to the input, such as a positional encoding.
    pub input_offset: Option<&'a Tensor<2>>,
    /// Normalises each input row.
    pub norm: Option<&'a Norm>,
    /// Added to the product.
    pub residual: Option<&'a Tensor<2>>,
    /// Applied to the sum of the product, the bias and `residual`.
    pub activation: Activation,
    /// Rotates pairs of output channels.
    pub rotary: Option<&'a RotaryEmbedding>,
}

/// An element-wise activation function. Each variant's name is also the name of a function in `gpu/common.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Activation {
    /// `x`.
    #[default]
    Identity,
    /// `max(x, 0)`.
    Relu,
    /// `x · Φ(x)`.
    Gelu,
    /// `x · sigmoid(x)`.
    Silu,
    /// `ln(1 + exp(x))`.
    Softplus,
}

/// Layer normalisation or, if `bias` is `None`, RMS normalisation.
pub struct Norm {
    /// `[channels]`.
    pub gain: Tensor<1>,
    /// `[channels]`.
    pub bias: Option<Tensor<1>>,
    /// Added to the variance.
    pub epsilon: f64,
}

/// A rotary position embedding: `x · cos + paired(x) · signed_sin`, where `paired` swaps the channels of each pair.
/// If `x` has more columns than the tables, they repeat.
pub struct RotaryEmbedding {
    /// `[rows, columns]`.
    pub cos: Tensor<2>,
    /// `[rows, columns]`: the sine, negated for the first channel of each pair.
    pub signed_sin: Tensor<2>,
}

impl RotaryEmbedding {
    /// In each block of `2 · PAIR_STRIDE` channels, channel `i` is paired with channel `i + PAIR_STRIDE`, so that one
    /// GPU thread holds both.
    pub const PAIR_STRIDE: usize = 32;
}

/// For each output row, the indices of the input rows that are concatenated to form it. An index equal to the
/// input's row count selects a row of zeros.
pub struct GatherIndices {
    /// The number of indices for each output row.
    pub(crate) tap_count: usize,
    pub(crate) host_indices: Vec<i32>,
    device_indices: Tensor<1, Int>,
}

impl GatherIndices {
    /// `indices` has `tap_count` entries for each output row.
    pub fn new(indices: impl IntoIterator<Item = usize>, tap_count: usize, device: &Device) -> Self {
        let host_indices: Vec<i32> = indices.into_iter().map(|index| index as i32).collect();
        let data = TensorData::new(host_indices.clone(), [host_indices.len()]);
        Self { tap_count, host_indices, device_indices: Tensor::from_data(data, device) }
    }

    /// Returns the indices as [`Tensor::select`] takes them.
    pub fn to_tensor(&self) -> Tensor<1, Int> {
        self.device_indices.clone()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.host_indices.len() / self.tap_count
    }
}

/// The operands of one step of a selective state space model, for `n` sequences of `e` channels with `s` states each.
#[derive(Clone, Copy)]
pub struct StateSpaceStep<'a> {
    /// The input: `[n, e]`.
    pub x: &'a Tensor<2>,
    /// The step size Δ: `[n, e]`.
    pub delta: &'a Tensor<2>,
    /// The decay rates A: `[s, e]`.
    pub a: &'a Tensor<2>,
    /// How `x` is written to the state: `[n, s]`.
    pub b: &'a Tensor<2>,
    /// How the state is read: `[n, s]`.
    pub c: &'a Tensor<2>,
    /// The weight D of the path that bypasses the state: `[1, e]`.
    pub skip: &'a Tensor<2>,
    /// Multiplies the output: `[n, e]`.
    pub gate: &'a Tensor<2>,
}

/// A view of consecutive columns of a matrix. [`Tensor::narrow`] would copy them on a GPU.
#[derive(Clone, Copy)]
pub struct ColumnSlice<'a> {
    /// The whole matrix.
    pub matrix: &'a Tensor<2>,
    /// The index of the first column.
    pub start: usize,
    /// The number of columns.
    pub width: usize,
}

impl<'a> ColumnSlice<'a> {
    /// Splits the columns of `matrix` into `chunk_count` equal chunks, and selects the one at `index`.
    #[inline]
    pub fn chunk(matrix: &'a Tensor<2>, index: usize, chunk_count: usize) -> Self {
        let width = matrix.dims()[1] / chunk_count;
        Self { matrix, start: index * width, width }
    }

    /// Selects every column of `matrix`.
    #[inline]
    pub fn all(matrix: &'a Tensor<2>) -> Self {
        Self::chunk(matrix, 0, 1)
    }

    pub(crate) fn to_tensor(self) -> Tensor<2> {
        self.matrix.clone().narrow(1, self.start, self.width)
    }
}
