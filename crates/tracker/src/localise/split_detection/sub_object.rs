//! Segments the two objects that a first box may contain.

use ndarray::Array1;
use vlhtrack_core::{Rect, Result};

use crate::description::compute_appearance;
use crate::localise::{EncodedCrop, Mask};
use crate::preprocess::PreparedFrame;
use crate::{Model, TrackerConfig};

/// An object that occupies part of the first box.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct SubObject {
    pub rect: Rect,
    pub mask: Mask,
    pub appearance: Array1<f32>,
    /// The predicted IoU plus the weighted overlap with the prompt.
    score: f32,
}

impl SubObject {
    /// Returns the Euclidean distance between the two appearance vectors.
    pub fn compute_appearance_distance(&self, other: &Self) -> f32 {
        (&self.appearance - &other.appearance).pow2().sum().sqrt()
    }
}

/// Prompts one encoded crop for sub-objects.
pub struct SubObjectSegmenter<'a, M: Model> {
    pub model: &'a M,
    pub frame: &'a PreparedFrame<'a>,
    pub crop: &'a EncodedCrop<M::Features>,
    pub config: &'a TrackerConfig,
}

impl<M: Model> SubObjectSegmenter<'_, M> {
    /// Returns the best mask for the box `prompt` that lies mostly within `limit`.
    pub async fn segment_within(&self, prompt: &Rect, limit: &Rect) -> Result<Option<SubObject>> {
        let config = &self.config.split;
        let proposals = self.crop.segment_box(self.model, prompt).await?;
        let image = self.frame.sample_false_colour(&self.crop.region, self.model.spec().mask_size);
        let objects = proposals.into_iter().filter_map(|(mask, predicted_iou)| {
            let mask = mask.select_components(prompt, &self.config.mask);
            let rect = mask.bounds()?;
            let is_within = rect.intersection(limit)?.area() > config.min_within_limit * rect.area();
            (is_within && rect.iou(prompt) > config.min_prompt_iou).then(|| SubObject {
                rect,
                appearance: compute_appearance(mask.cells().map(|cell| image[cell])),
                score: predicted_iou + config.prompt_iou_weight * rect.iou(prompt) as f32,
                mask,
            })
        });
        Ok(objects.max_by(|a, b| a.score.total_cmp(&b.score)))
    }

    /// Returns two objects of different appearance that together fill `rect`, horizontally or vertically adjacent.
    pub async fn find_pair(&self, rect: &Rect) -> Result<Option<[SubObject; 2]>> {
        let config = &self.config.split;
        let mut best: Option<(f32, [SubObject; 2])> = None;
        let is_long_enough =
            |axis: &usize| rect.size()[*axis] > config.min_aspect_ratio * rect.size()[1 - axis];
        for axis in [0, 1].into_iter().filter(is_long_enough) {
            let Some(a) = self.segment_end(rect, axis, -1.0).await? else { continue };
            let Some(b) = self.segment_end(rect, axis, 1.0).await? else { continue };
            let shared_count = a.mask.cells().filter(|cell| b.mask.logits[*cell] > 0.0).count();
            let shared_fraction =
                shared_count as f64 / a.mask.cells().count().min(b.mask.cells().count()) as f64;
            let union_iou = a.rect.union(&b.rect).iou(rect) as f32;
            let score = a.score + b.score + union_iou;
            if shared_fraction < config.max_mask_overlap
                && union_iou > config.min_union_iou
                && a.compute_appearance_distance(&b) > config.min_appearance_distance
                && best.as_ref().is_none_or(|(best_score, _)| score > *best_score)
            {
                best = Some((score, [a, b]));
            }
        }
        Ok(best.map(|(_, objects)| objects))
    }

    /// Segments the end of `rect` that lies in `direction` (-1 or 1) along `axis`.
    async fn segment_end(&self, rect: &Rect, axis: usize, direction: f64) -> Result<Option<SubObject>> {
        let config = &self.config.split;
        let [prompt, limit] = [config.prompt_fraction, config.limit_fraction].map(|fraction| {
            let (mut centre, mut size) = (rect.centre(), rect.size());
            centre[axis] += direction * 0.5 * (1.0 - fraction) * size[axis];
            size[axis] *= fraction;
            Rect::from_centre(centre, size)
        });
        self.segment_within(&prompt, &limit.scaled(config.limit_scale)).await
    }
}
