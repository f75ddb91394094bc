//! Convolutions over `[tokens, channels]` matrices, each expressed as one fused linear layer.

use burn::tensor::{Device, Tensor};
use ndarray::Array4;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, FusedOps, GatherIndices};

use super::{Affine, Linear};
use crate::weights::Weights;
use crate::z_order::list_row_major_coordinates;

/// The geometry of a square convolution.
#[derive(Clone, Copy)]
pub struct ConvolutionShape {
    pub kernel_size: usize,
    pub stride: usize,
    pub padding: usize,
}

impl ConvolutionShape {
    /// For each output token, lists the input tokens under the kernel in row-major order. `inputs` and `outputs` hold
    /// the `[x, y]` of each token of the two square grids, so each grid may be in any order.
    pub fn build_gather_indices(
        self,
        inputs: &[[usize; 2]],
        outputs: &[[usize; 2]],
        device: &Device,
    ) -> GatherIndices {
        let side = inputs.len().isqrt();
        let mut token_indices = vec![0; inputs.len()];
        inputs.iter().enumerate().for_each(|(token, [x, y])| token_indices[y * side + x] = token);
        // `None` in the padding.
        let to_input_coordinate = |output: usize, offset: usize| {
            (output * self.stride + offset).checked_sub(self.padding).filter(|coordinate| *coordinate < side)
        };
        let offsets = list_row_major_coordinates(self.kernel_size);
        let indices = outputs.iter().flat_map(|[x, y]| {
            offsets.iter().map(|[dx, dy]| {
                let coordinates = to_input_coordinate(*x, *dx).zip(to_input_coordinate(*y, *dy));
                coordinates.map_or(inputs.len(), |(x, y)| token_indices[y * side + x])
            })
        });
        GatherIndices::new(indices, offsets.len(), device)
    }
}

/// A strided convolution: a gather of each output's neighbourhood, and a linear layer.
pub struct Convolution {
    pub gather: GatherIndices,
    /// Its input is a row-major neighbourhood, with channels last.
    pub linear: Linear,
}

impl Convolution {
    /// Loads a frozen convolution whose input is a row-major `input_side × input_side` grid. `outputs` holds the
    /// `[x, y]` of each output token.
    pub fn load(
        weights: &Weights,
        shape: ConvolutionShape,
        input_side: usize,
        outputs: &[[usize; 2]],
    ) -> Result<Self> {
        let kernel: Array4<f32> = weights.read_array("weight")?;
        let (output_dim, input_dim, height, width) = kernel.dim();
        let channels_last = kernel.permuted_axes([0, 2, 3, 1]);
        let weight =
            channels_last.to_shape((output_dim, height * width * input_dim)).expect("the sizes match");
        let affine = Affine { weight: weight.into_owned(), bias: weights.read_array("bias")? };
        let inputs = list_row_major_coordinates(input_side);
        Ok(Self {
            gather: shape.build_gather_indices(&inputs, outputs, &weights.device),
            linear: Linear::from_affine(weights, &affine),
        })
    }

    /// `[input tokens, input_dim]` → `[output tokens, output_dim]`, plus `residual`.
    pub fn forward(&self, x: &Tensor<2>, residual: Option<&Tensor<2>>) -> Tensor<2> {
        self.linear.forward_fused(x, FusedOps { gather: Some(&self.gather), residual, ..FusedOps::default() })
    }
}

/// A 2 × 2 transposed convolution of stride 2. In Z-order it is a linear map from each token to four consecutive ones.
pub struct TransposedConvolution(Linear);

impl TransposedConvolution {
    pub fn load(weights: &Weights) -> Result<Self> {
        let kernel: Array4<f32> = weights.read_array("weight")?;
        let (input_dim, output_dim, ..) = kernel.dim();
        let permuted = kernel.permuted_axes([2, 3, 1, 0]);
        let weight =
            permuted.to_shape((4 * output_dim, input_dim)).expect("the kernel is 2 × 2").into_owned();
        let bias = weights.read_matrix("bias")?.iter().cycle().take(4 * output_dim).copied().collect();
        Ok(Self(Linear::from_affine(weights, &Affine { weight, bias })))
    }

    /// Computes `activation(convolution(x) + skip)`: `[n, input_dim]` → `[4n, output_dim]`.
    pub fn forward(&self, x: &Tensor<2>, skip: &Tensor<2>, activation: Activation) -> Tensor<2> {
        let [tokens, channels] = skip.dims();
        let skip = skip.clone().reshape([tokens / 4, 4 * channels]);
        let ops = FusedOps { residual: Some(&skip), activation, ..FusedOps::default() };
        self.0.forward_fused(x, ops).reshape([tokens, channels])
    }
}
