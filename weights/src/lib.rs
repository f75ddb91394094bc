//! The trained weights that are compiled into vlhtrack. `README.md` is their model card.

/// The default adapters (fusion, LoRA, DTUM, LBSM's projection and the box refiner), as a safetensors file.
pub const SHIPPED: &[u8] = include_bytes!("../additions.safetensors");

/// The text embedding of every measured description, as a safetensors file.
pub const DESCRIPTION_EMBEDDINGS: &[u8] = include_bytes!("../embeddings.safetensors");
