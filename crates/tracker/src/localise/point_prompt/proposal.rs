//! Prompts one encoded crop repeatedly, to find the boxes of an object and of its parts.

use vlhtrack_core::{Rect, Result};

use crate::config::PointPromptConfig;
use crate::localise::{EncodedCrop, Mask};
use crate::model::{Model, Prompt, PromptPoint};

/// The bounds of a mask, in cube pixels, and the mask's predicted IoU.
#[derive(Clone, Copy)]
pub struct ScoredBox {
    pub rect: Rect,
    pub predicted_iou: f64,
}

/// The result of a box prompt, which the crop does not truncate.
pub struct Candidate {
    pub rect: Rect,
    pub predicted_iou: f64,
    /// For a slightly enlarged prompt, the IoU of `rect` with the result minus its IoU with that prompt. It is high
    /// for an object, whose mask stays the same, and near 0 for an arbitrary part, whose mask fills any prompt.
    pub stability: f64,
}

/// All that one crop proposes.
pub struct CropProposals {
    /// Side of the crop, in cube pixels.
    pub crop_side: f64,
    /// The masks for the points alone. The crop may truncate them.
    pub point_boxes: Vec<ScoredBox>,
    pub candidates: Vec<Candidate>,
}

/// An encoded crop and the user's points, in cube pixels.
pub struct CropPrompter<'a, M: Model> {
    pub model: &'a M,
    pub crop: EncodedCrop<M::Features>,
    pub points: &'a [PromptPoint],
    pub frame_bounds: Rect,
    pub foreground_bounds: Rect,
    pub config: &'a PointPromptConfig,
}

impl<M: Model> CropPrompter<'_, M> {
    /// Searches breadth-first: each queued box is a prompt that gives a candidate, and each candidate is enlarged to a
    /// prompt whose result is queued in turn.
    pub async fn propose_boxes(&self) -> Result<CropProposals> {
        let (config, crop_side) = (self.config, self.crop.region.w);
        let (mut queue, mut point_boxes, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
        for (mask, predicted_iou) in self.segment(None).await?.skip(1) {
            let Some(rect) = mask.bounds() else { continue };
            self.enqueue_prompt(&mut queue, rect);
            if self.contains_point(&mask, true) && !self.contains_point(&mask, false) {
                point_boxes.push(ScoredBox { rect, predicted_iou });
            }
        }
        let seed = Rect::from_centre(self.foreground_bounds.centre(), [config.seed_box * crop_side; 2]);
        if let Some((_, result)) = self.segment_box(&seed.union(&self.foreground_bounds)).await? {
            self.enqueue_prompt(&mut queue, result.rect);
        }

        for index in 0..config.max_prompt_count {
            let Some(prompt) = queue.get(index).copied() else { break };
            let Some((mask, ScoredBox { rect, predicted_iou })) = self.segment_box(&prompt).await? else {
                continue;
            };
            if self.is_truncated(&rect) {
                continue;
            }
            if let Some((_, grown)) =
                self.segment_box(&pad_rect(&rect, config.growth_margin * rect.side())).await?
                && grown.rect.area() > rect.area()
            {
                self.enqueue_prompt(&mut queue, grown.rect);
            }
            if predicted_iou > f64::from(config.min_predicted_iou)
                && rect.w.min(rect.h) >= 1.0
                && self.list_foreground().all(|point| rect.contains(point))
                && !self.contains_point(&mask, false)
            {
                candidates.push(Candidate {
                    rect,
                    predicted_iou,
                    stability: self.measure_stability(&rect).await?,
                });
            }
        }
        Ok(CropProposals { crop_side, point_boxes, candidates })
    }

    /// Appends `rect`, extended to all foreground points, unless it contains none, is truncated or is a duplicate.
    fn enqueue_prompt(&self, queue: &mut Vec<Rect>, rect: Rect) {
        if !self.list_foreground().any(|point| rect.contains(point)) || self.is_truncated(&rect) {
            return;
        }
        let prompt = rect.union(&self.foreground_bounds);
        if queue.iter().all(|queued| queued.iou(&prompt) <= self.config.duplicate_prompt_iou) {
            queue.push(prompt);
        }
    }

    /// Returns [`Candidate::stability`].
    async fn measure_stability(&self, rect: &Rect) -> Result<f64> {
        let prompt = self.clip_rect(&pad_rect(rect, self.config.stability_margin * rect.side()));
        let result_iou = self.segment_box(&prompt).await?.map_or(0.0, |(_, result)| result.rect.iou(rect));
        Ok(result_iou - prompt.iou(rect))
    }

    /// Returns the single-mask output for `rect` and the points, or `None` if it is empty.
    async fn segment_box(&self, rect: &Rect) -> Result<Option<(Mask, ScoredBox)>> {
        let first = self.segment(Some(self.clip_rect(rect))).await?.next();
        Ok(first.and_then(|(mask, predicted_iou)| {
            let rect = mask.bounds()?;
            Some((mask, ScoredBox { rect, predicted_iou }))
        }))
    }

    /// Returns each mask for `rect` and the points inside the crop, with its predicted IoU.
    async fn segment(&self, rect: Option<Rect>) -> Result<impl Iterator<Item = (Mask, f64)>> {
        let region = self.crop.region;
        let crop_from_cube = |rect: Rect| rect.remap(&region, &self.model.spec().crop_bounds());
        let points: Vec<PromptPoint> = self
            .points
            .iter()
            .filter(|point| region.contains(point.position()))
            .map(|point| {
                let Rect { x, y, .. } = crop_from_cube(Rect::new(point.x, point.y, 0.0, 0.0));
                PromptPoint { x, y, ..*point }
            })
            .collect();
        let prompt =
            rect.map_or(Prompt::Points(&points), |rect| Prompt::BoxAndPoints(crop_from_cube(rect), &points));
        let proposals = self.model.segment(&self.crop.features, prompt).await?;
        let foreground: Vec<[f64; 2]> = self.list_foreground().collect();
        Ok(Mask::from_proposals(proposals, region).map(move |(mask, predicted_iou)| {
            (mask.clip_to(&self.frame_bounds).select_components_at(&foreground), f64::from(predicted_iou))
        }))
    }

    fn list_foreground(&self) -> impl Iterator<Item = [f64; 2]> {
        self.points.iter().filter(|point| point.foreground).map(PromptPoint::position)
    }

    /// Returns true if `mask` contains any point whose label is `foreground`.
    fn contains_point(&self, mask: &Mask, foreground: bool) -> bool {
        self.points.iter().any(|point| point.foreground == foreground && mask.contains(point.position()))
    }

    /// Returns the part of `rect` inside both the crop and the frame, or `rect` if there is none.
    fn clip_rect(&self, rect: &Rect) -> Rect {
        rect.intersection(&self.crop.region)
            .and_then(|part| part.intersection(&self.frame_bounds))
            .unwrap_or(*rect)
    }

    /// Returns true if `rect` is within one cell of an edge of the crop beyond which the frame continues.
    fn is_truncated(&self, rect: &Rect) -> bool {
        let cell_size = self.crop.region.w / self.model.spec().mask_size as f64;
        pad_rect(rect, cell_size)
            .intersection(&self.frame_bounds)
            .is_none_or(|padded| self.clip_rect(&padded).area() < 0.999 * padded.area())
    }
}

/// Returns `rect` with each edge moved outwards by `margin` pixels.
fn pad_rect(rect: &Rect, margin: f64) -> Rect {
    Rect::from_centre(rect.centre(), rect.size().map(|side| side + 2.0 * margin))
}
