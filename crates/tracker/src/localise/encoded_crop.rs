//! A square of a frame that the model has encoded, so that it can be prompted any number of times.

use vlhtrack_core::{Rect, Result};

use super::Mask;
use crate::model::{Model, Prompt};
use crate::preprocess::PreparedFrame;

#[derive(Clone)]
pub struct EncodedCrop<F> {
    pub region: Rect,
    pub features: F,
}

impl<F> EncodedCrop<F> {
    pub fn new<M: Model<Features = F>>(model: &M, frame: &PreparedFrame, region: Rect) -> Self {
        Self { region, features: model.encode(&frame.sample_crop(&region, model.spec().crop_size)) }
    }

    /// Returns each mask proposed for the box prompt `rect`, in cube pixels, with its predicted IoU.
    pub async fn segment_box<M: Model<Features = F>>(
        &self,
        model: &M,
        rect: &Rect,
    ) -> Result<Vec<(Mask, f32)>> {
        let prompt = Prompt::Box(rect.remap(&self.region, &model.spec().crop_bounds()));
        Ok(Mask::from_proposals(model.segment(&self.features, prompt).await?, self.region).collect())
    }
}
