//! OWL-ViT B/32 (Minderer et al., 2022), the open-vocabulary detector that finds an object from a phrase. Tensor names
//! are those of Hugging Face's transformers.

mod encoder_layer;
#[cfg(test)]
mod tests;
mod text_encoder;
mod vision_encoder;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use burn::tensor::Device;
use vlhtrack_core::Result;
use vlhtrack_kernels::run_batched;
use vlhtrack_tracker::grounding::{GroundingModel, ObjectProposals};

use crate::weights::{Precision, Weights};
use text_encoder::TextEncoder;
use vision_encoder::{IMAGE_SIZE, VisionEncoder};

/// The cache is emptied when it reaches this many phrases, which take 2 kB each.
const MAX_CACHED_PHRASES: usize = 4096;

/// OWL-ViT, with its image encoder on a device. Its text encoder runs on the CPU, because a GPU would compile shaders
/// for each length of phrase.
pub struct OwlVit {
    vision_encoder: VisionEncoder,
    text_encoder: TextEncoder,
    phrase_cache: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl OwlVit {
    /// Loads the model's safetensors file `weights`, published or packed, and a `tokenizer.json` of its vocabulary.
    pub fn load(weights: &[u8], tokenizer: &[u8], device: &Device, precision: Precision) -> Result<Self> {
        Ok(Self {
            vision_encoder: VisionEncoder::load(&Weights::parse(weights, device, precision)?)?,
            text_encoder: TextEncoder::load(&Weights::parse(weights, &crate::cpu(), precision)?, tokenizer)?,
            phrase_cache: Mutex::default(),
        })
    }
}

impl GroundingModel for OwlVit {
    fn image_size(&self) -> usize {
        IMAGE_SIZE
    }

    async fn propose_objects(&self, image: &[[f32; 3]]) -> Result<ObjectProposals> {
        let features =
            run_batched(&self.vision_encoder.device, || self.vision_encoder.encode_image(image, drop));
        self.vision_encoder.predict_objects(&features).await
    }

    fn embed_phrase(&self, phrase: &str) -> Result<Arc<[f32]>> {
        let mut cache = self.phrase_cache.lock().expect("encoding does not panic");
        if let Some(embedding) = cache.get(phrase) {
            return Ok(embedding.clone());
        }
        if cache.len() >= MAX_CACHED_PHRASES {
            cache.clear();
        }
        let token_ids = self.text_encoder.tokenise(phrase)?;
        let embedding: Arc<[f32]> = self.text_encoder.encode_tokens(&token_ids, drop)?.into();
        cache.insert(phrase.to_owned(), embedding.clone());
        Ok(embedding)
    }
}
