//! Fuses the spectral input and the text with the image tokens (the paper's Eq. 8 and 9).
//!
//! The paper modulates two sets of tokens before its transformer and concatenates them. Here they are summed after the
//! frozen image encoder, so that training never runs it.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::scale_columns;

use crate::nn::{Convolution, ConvolutionShape, Linear};
use crate::sam2::{GRID_SIZE, MASK_SIZE};
use crate::tensor::{normalise_rows, upload};
use crate::text::TEXT_DIM;
use crate::weights::Weights;
use crate::z_order::{list_row_major_coordinates, list_z_order_coordinates};

/// The width and height, in cells of the spectral input, of the patch under one image token.
pub const PATCH_SIZE: usize = MASK_SIZE / GRID_SIZE;

pub struct Fusion {
    patch_embedding: Convolution,
    text_projection: Linear,
    /// `[1, 256]`: the learned factor on each channel of `c`.
    gain: Tensor<2>,
}

impl Fusion {
    pub fn load(weights: &Weights) -> Result<Self> {
        let shape = ConvolutionShape { kernel_size: PATCH_SIZE, stride: PATCH_SIZE, padding: 0 };
        let (inputs, outputs) = (list_row_major_coordinates(MASK_SIZE), list_z_order_coordinates(GRID_SIZE));
        Ok(Self {
            patch_embedding: Convolution {
                gather: shape.build_gather_indices(&inputs, &outputs, &weights.device),
                linear: Linear::load_trainable(weights, "patches")?,
            },
            text_projection: Linear::load_trainable(weights, "projection")?,
            gain: weights.load_parameter("gain")?.transpose(),
        })
    }

    /// Returns `c` for each row of `embeddings`, projected and L2-normalised: `[n, 384]` → `[n, 256]`.
    pub fn project_text(&self, embeddings: Tensor<2>) -> Tensor<2> {
        normalise_rows(self.text_projection.forward(&embeddings))
    }

    /// Returns `1 + gain ⊙ c`, `[1, 256]`. Without `text` it is all ones.
    pub fn compute_modulation(&self, text: Option<&[f32]>) -> Tensor<2> {
        let Some(text) = text else { return self.gain.ones_like() };
        self.project_text(upload(text.to_vec(), [1, TEXT_DIM], &self.gain.device())) * self.gain.clone() + 1.0
    }

    /// Computes `x ⊙ c + x`, where `x` is the sum of `tokens` and the patch embedding of `spectral`. `spectral` is
    /// `[MASK_SIZE², SPECTRAL_CHANNELS]`, in row-major order.
    pub fn forward(&self, tokens: &Tensor<2>, spectral: &Tensor<2>, modulation: &Tensor<2>) -> Tensor<2> {
        scale_columns(&self.patch_embedding.forward(spectral, Some(tokens)), modulation)
    }
}
