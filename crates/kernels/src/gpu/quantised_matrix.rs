//! A linear layer's weights at one byte each, on a GPU.

use burn::tensor::{Device, Int, Tensor, TensorData};
use vlhtrack_checkpoint::quantise::quantise_weights;

/// WGSL's `unpack4x8snorm` divides each level by this.
const UNPACK_DIVISOR: f32 = 127.0;

/// The levels that the CPU's integer kernel uses, laid out for `linear.wgsl`.
pub struct QuantisedMatrix {
    /// `[input_dim, output_dim]`.
    pub(super) shape: [usize; 2],
    /// Blocks of four inputs by four outputs, padded with zeros. A word holds the four outputs of one input.
    pub(super) levels: Tensor<1, Int>,
    /// `[2, output_dim]`: the bias, and the factor on each output's sum.
    pub(super) parameters: Tensor<2>,
}

impl QuantisedMatrix {
    /// `weights` is `[output_dim, input_dim]` in row-major order, and `bias` is `[output_dim]`.
    pub fn new(weights: &[f32], bias: &[f32], device: &Device) -> Self {
        let (output_dim, input_dim) = (bias.len(), weights.len() / bias.len());
        let block_columns = output_dim.div_ceil(4);
        let mut words = vec![0i32; input_dim.next_multiple_of(4) * block_columns];
        let blocks: &mut [[[i8; 4]; 4]] = bytemuck::cast_slice_mut(&mut words);
        let (mut parameters, mut levels) = (bias.to_vec(), vec![0; input_dim]);
        for (output, row) in weights.chunks_exact(input_dim).enumerate() {
            parameters.push(UNPACK_DIVISOR * quantise_weights(row, &mut levels));
            for (input, level) in levels.iter().enumerate() {
                blocks[input / 4 * block_columns + output / 4][input % 4][output % 4] = *level;
            }
        }
        let word_count = words.len();
        Self {
            shape: [input_dim, output_dim],
            levels: Tensor::from_data(TensorData::new(words, [word_count]), device),
            parameters: Tensor::from_data(TensorData::new(parameters, [2, output_dim]), device),
        }
    }
}
