//! SAM 2.1's memory encoder. It combines a crop's image tokens and its mask into a template.

use burn::tensor::module::interpolate;
use burn::tensor::ops::{InterpolateMode, InterpolateOptions};
use burn::tensor::{Device, Tensor};
use ndarray::Axis;
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, FusedOps, GatherIndices, Norm, depthwise_conv, normalise, upload_input};

use super::{CROP_SIZE, GRID_SIZE, MASK_SIZE};
use crate::nn::{Affine, Convolution, ConvolutionShape, Linear, load_layer_norm};
use crate::tensor::upload;
use crate::weights::Weights;
use crate::z_order::{list_row_major_coordinates, list_z_order_coordinates};

const DOWNSAMPLER_LAYER_COUNT: usize = 4;
const DOWNSAMPLER_SHAPE: ConvolutionShape = ConvolutionShape { kernel_size: 3, stride: 2, padding: 1 };
const FUSER_LAYER_COUNT: usize = 2;
const FUSER_SHAPE: ConvolutionShape = ConvolutionShape { kernel_size: 7, stride: 1, padding: 3 };
/// Most cells of a mask have a logit below this. Their sigmoid has no effect after rounding, so it is not computed.
const MIN_LOGIT: f32 = -18.0;

pub struct MemoryEncoder {
    mask_downsampler: Vec<(Convolution, Norm)>,
    mask_projection: Linear,
    feature_projection: Linear,
    fuser: Vec<ConvNextBlock>,
    /// The 7 × 7 neighbourhood of each token.
    fuser_gather: GatherIndices,
    output_projection: Linear,
}

impl MemoryEncoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        let mask_downsampler =
            weights.load_list("mask_downsampler.layers", DOWNSAMPLER_LAYER_COUNT, |weights, index| {
                let input_side = CROP_SIZE >> index;
                let layer = if index < 2 { weights.unquantised() } else { weights.clone() };
                let outputs = match input_side / 2 {
                    GRID_SIZE => list_z_order_coordinates(GRID_SIZE),
                    output_side => list_row_major_coordinates(output_side),
                };
                Ok((
                    Convolution::load(&layer.scope("conv"), DOWNSAMPLER_SHAPE, input_side, &outputs)?,
                    load_layer_norm(weights, "layer_norm", 1e-6)?,
                ))
            })?;
        let grid = list_z_order_coordinates(GRID_SIZE);
        Ok(Self {
            mask_downsampler,
            mask_projection: Linear::load(weights, "mask_downsampler.final_conv")?,
            feature_projection: Linear::load(weights, "feature_projection")?,
            fuser: weights
                .load_list("memory_fuser.layers", FUSER_LAYER_COUNT, |layer, _| ConvNextBlock::load(layer))?,
            fuser_gather: FUSER_SHAPE.build_gather_indices(&grid, &grid, &weights.device),
            output_projection: Linear::load(weights, "projection")?,
        })
    }

    /// Encodes with the mask thresholded at logit 0, as SAM 2 does for a prompted frame.
    pub fn encode_binarised(&self, tokens: Tensor<2>, mask_logits: &[f32]) -> Tensor<2> {
        self.forward(tokens, mask_logits, |logit| f32::from(logit > 0.0))
    }

    /// Encodes with the sigmoid of the mask, as SAM 2 does for a tracked frame.
    pub fn encode_soft(&self, tokens: Tensor<2>, mask_logits: &[f32]) -> Tensor<2> {
        self.forward(
            tokens,
            mask_logits,
            |logit| if logit < MIN_LOGIT { 0.0 } else { 1.0 / (1.0 + (-logit).exp()) },
        )
    }

    /// `[14², 256]` tokens and row-major `MASK_SIZE²` logits → `[14², 64]`.
    fn forward(
        &self,
        tokens: Tensor<2>,
        mask_logits: &[f32],
        to_probability: impl Fn(f32) -> f32,
    ) -> Tensor<2> {
        let mask = upsample_mask(mask_logits).into_iter().map(|logit| 20.0 * to_probability(logit) - 10.0);
        let mask = upload_input(mask.collect(), [CROP_SIZE * CROP_SIZE, 1], &tokens.device());
        let mask = (self.mask_downsampler.iter()).fold(mask, |x, (convolution, norm)| {
            normalise(&convolution.forward(&x, None), norm, Activation::Gelu)
        });
        let x = self.feature_projection.forward_residual(&tokens, &self.mask_projection.forward(&mask));
        self.output_projection
            .forward(&self.fuser.iter().fold(x, |x, block| block.forward(&x, &self.fuser_gather)))
    }
}

/// Upsamples `MASK_SIZE²` logits to `CROP_SIZE²`, bilinearly, on the CPU.
fn upsample_mask(logits: &[f32]) -> Vec<f32> {
    let options = InterpolateOptions::new(InterpolateMode::Bilinear)
        .with_align_corners(false)
        .with_output_size([CROP_SIZE; 2]);
    let upsampled =
        interpolate(upload(logits.to_vec(), [1, 1, MASK_SIZE, MASK_SIZE], &Device::flex()), options);
    upsampled.try_into_vec_as().expect("an f32 tensor on the CPU is readable")
}

struct ConvNextBlock {
    /// `[7², channels]`.
    depthwise_kernel: Tensor<2>,
    depthwise_bias: Tensor<1>,
    norm: Norm,
    pointwise1: Linear,
    /// Includes the block's layer scale.
    pointwise2: Linear,
}

impl ConvNextBlock {
    fn load(weights: &Weights) -> Result<Self> {
        let Affine { weight, bias } = Affine::read(weights, "pointwise_conv2")?;
        let scale = weights.read_matrix("scale")?;
        let scaled = Affine { bias: bias * scale.index_axis(Axis(1), 0), weight: weight * scale };
        Ok(Self {
            depthwise_kernel: weights.upload(&weights.read_matrix("depthwise_conv.weight")?.reversed_axes()),
            depthwise_bias: weights.load_tensor("depthwise_conv.bias", [-1])?,
            norm: load_layer_norm(weights, "layer_norm", 1e-6)?,
            pointwise1: Linear::load(weights, "pointwise_conv1")?,
            pointwise2: Linear::from_affine(weights, &scaled),
        })
    }

    fn forward(&self, x: &Tensor<2>, gather: &GatherIndices) -> Tensor<2> {
        let convolved =
            depthwise_conv(x, gather, &self.depthwise_kernel, &self.depthwise_bias, Activation::Identity);
        let ops = FusedOps { norm: Some(&self.norm), activation: Activation::Gelu, ..FusedOps::default() };
        self.pointwise2.forward_residual(&self.pointwise1.forward_fused(&convolved, ops), x)
    }
}
