//! SAM 2.1 tiny at a 224-pixel input, with the module names of its paper and the tensor names of Hugging Face's
//! transformers.
//!
//! SAM 2's memory bank here holds at most two entries, which the tracker calls templates: the initial one, from the
//! marked frame, and the dynamic one, which DTUM updates. Object pointers and mask prompts are not used.

mod image_encoder;
mod mask_decoder;
mod memory_attention;
mod memory_encoder;
mod position_encoding;
mod prompt_encoder;
mod two_way_transformer;

pub use image_encoder::{Features, ImageEncoder};
pub use mask_decoder::{DecoderOutput, MaskDecoder};
pub use memory_attention::{KeyValues, MEMORY_LAYER_COUNT, MemoryAttention};
pub use memory_encoder::MemoryEncoder;

use vlhtrack_core::Rect;

/// The width and height of the input image, in pixels. At 224, no attention window needs padding.
pub const CROP_SIZE: usize = 224;
/// The bounds of the input image, in its own pixels.
pub const CROP_RECT: Rect = Rect::new(0.0, 0.0, CROP_SIZE as f64, CROP_SIZE as f64);
/// The width and height of a mask, in cells.
pub const MASK_SIZE: usize = CROP_SIZE / 4;
/// The width and height of the image embedding, in tokens.
pub const GRID_SIZE: usize = CROP_SIZE / 16;
/// The number of channels of an image token.
pub const IMAGE_DIM: usize = 256;
/// The number of channels of a memory token.
pub const MEMORY_DIM: usize = 64;
