//! The interface between the tracker and an open-vocabulary detector.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1};
use vlhtrack_core::{Rect, Result};

/// The objects of one image. They do not depend on any phrase.
pub struct ObjectProposals {
    /// Each object's box, in fractions of the image's width and height.
    pub rects: Vec<Rect>,
    /// `[objects, embedding length]`, with rows of unit length.
    pub embeddings: Array2<f32>,
    /// `[objects]`: added to an object's cosine with a phrase.
    pub logit_shifts: Array1<f32>,
    /// `[objects]`: the factor on that sum.
    pub logit_scales: Array1<f32>,
}

impl ObjectProposals {
    /// Returns each object's logit of being what `phrase_embedding` describes.
    pub fn compute_logits(&self, phrase_embedding: &[f32]) -> Array1<f32> {
        (self.embeddings.dot(&ArrayView1::from(phrase_embedding)) + &self.logit_shifts) * &self.logit_scales
    }
}

/// A detector that embeds objects and phrases in one space.
#[expect(async_fn_in_trait, reason = "WebGPU futures are not `Send`, so no bound can be promised")]
pub trait GroundingModel {
    /// Returns the side of the square input image, in pixels.
    fn image_size(&self) -> usize;

    /// Proposes objects in a row-major `image_size²` RGB image with values in `0..=1`.
    async fn propose_objects(&self, image: &[[f32; 3]]) -> Result<ObjectProposals>;

    /// Returns the unit-length embedding of `phrase`. A repeated phrase must be cheap.
    fn embed_phrase(&self, phrase: &str) -> Result<Arc<[f32]>>;
}
