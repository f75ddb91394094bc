//! The tracking network and the sentence encoder. One burn definition serves every device.
//!
//! [`Network`] is SAM 2.1 tiny, frozen, plus this project's trained [`adapters`]. It implements the tracker's
//! [`Model`](vlhtrack_tracker::model::Model). Feature maps are `[tokens, channels]` matrices with their tokens in
//! [`z_order`].

pub mod adapters;
pub mod benchmark;
mod device;
mod gpu_errors;
mod grounding;
mod inspection;
mod network;
mod nn;
mod sam2;
pub mod tensor;
#[cfg(test)]
mod testing;
pub mod text;
mod warmup;
mod weights;
pub mod z_order;

pub use burn::tensor::Device;
pub use device::{check_kernels, cpu, webgpu};
pub use grounding::OwlVit;
pub use inspection::{Inspection, TemplateView, inspect};
pub use network::{Memory, Network};
pub use sam2::{CROP_RECT, CROP_SIZE, DecoderOutput, Features, GRID_SIZE, MASK_SIZE};
pub use text::TEXT_DIM;
pub use vlhtrack_kernels::{MAX_THREAD_COUNT, build_thread_pool, set_thread_pool};
pub use vlhtrack_weights::SHIPPED;
pub use warmup::Warmup;
pub use weights::Precision;
