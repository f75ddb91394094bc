//! The generic layers from which SAM 2.1, the adapters and the sentence encoder are built.

mod affine;
mod attention;
mod convolution;
mod linear;
mod mlp;
mod norm;

pub use affine::Affine;
pub use attention::Attention;
pub use convolution::{Convolution, ConvolutionShape, TransposedConvolution};
pub use linear::Linear;
pub use mlp::Mlp;
pub use norm::{apply_norm, load_layer_norm};
