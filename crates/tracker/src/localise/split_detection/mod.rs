//! Detects that the first box contained two objects.
//!
//! One frame cannot distinguish two adjacent objects from one object of two colours, and it would be wrong to track
//! only a shirt because the description names its colour. So the whole box is tracked while a correlation filter
//! tracks each half. If the halves separate, the tracker is reinitialised on the one that the description names.

mod sub_object;

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Rect, Result};

use super::{EncodedCrop, Mask};
use crate::bands::cosine_similarity;
use crate::config::SplitConfig;
use crate::motion::MotionModel;
use crate::preprocess::{PreparedFrame, compute_search_region};
use crate::target::InitialFrame;
use crate::{Model, TrackerConfig};
use sub_object::{SubObject, SubObjectSegmenter};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct SplitDetector {
    config: SplitConfig,
    /// The two objects in the marked frame, the described one first.
    objects: [SubObject; 2],
    motions: [MotionModel; 2],
    /// The area of a mask that covers all that was marked.
    full_area: f64,
    frame_count: usize,
    failure_count: usize,
    is_split_suspected: bool,
}

impl SplitDetector {
    /// Returns a detector if the first box may contain two objects. Without `text`, the larger one is the target.
    pub async fn create<M: Model>(
        model: &M,
        cube: &Cube,
        initial: &InitialFrame<M::Features>,
        text: Option<&[f32]>,
        config: &TrackerConfig,
    ) -> Result<Option<Self>> {
        let frame = &initial.preprocessor.prepare_around(cube, &initial.rect);
        let segmenter = SubObjectSegmenter { model, frame, crop: &initial.crop, config };
        let Some(mut objects) = segmenter.find_pair(&initial.rect).await? else { return Ok(None) };
        let score = |object: &SubObject| match text {
            Some(text) => {
                cosine_similarity(model.appearance_projection(), object.appearance.view(), text).into()
            }
            None => object.mask.area(),
        };
        objects.sort_by(|a, b| score(b).total_cmp(&score(a)));
        // If the first mask fills the box, one of the two objects may be background that is visible beside it.
        let fills_box =
            initial.mask.bounds().is_some_and(|bounds| bounds.iou(&initial.rect) > config.split.filled_iou);
        let total_area = objects[0].mask.area() + objects[1].mask.area();
        Ok(Some(Self {
            config: config.split,
            full_area: if fills_box { total_area.min(initial.mask.area()) } else { total_area },
            motions: objects.each_ref().map(|object| MotionModel::new(frame, object.rect, config)),
            objects,
            frame_count: 0,
            failure_count: 0,
            is_split_suspected: false,
        }))
    }

    /// Returns true once the box is taken to contain one object.
    pub fn is_expired(&self) -> bool {
        self.frame_count >= self.config.max_frames || self.failure_count >= self.config.max_failures
    }

    /// Returns true if the two filters had drifted apart on the last frame.
    pub fn is_split_suspected(&self) -> bool {
        self.is_split_suspected
    }

    /// Tracks both objects into `frame`.
    pub fn advance(mut self, frame: &PreparedFrame) -> Self {
        self.frame_count += 1;
        let mut are_both_located = true;
        for motion in &mut self.motions {
            let prediction = motion.predict(frame, &motion.kinematics);
            motion.kinematics = motion.kinematics.move_to(prediction.rect.clamp_to(&frame.cube.bounds()));
            motion.update_appearance(frame, &prediction);
            are_both_located &= prediction.is_located();
        }
        let ([a, b], [initial_a, initial_b]) = (self.rects(), &self.objects);
        let drift =
            (a.distance(&b) - initial_a.rect.distance(&initial_b.rect)) / (0.5 * (a.side() + b.side()));
        let min_drift = self.config.min_drift * (1.0 + self.config.drift_backoff * self.failure_count as f64);
        self.is_split_suspected = are_both_located && drift > min_drift;
        self.failure_count += if are_both_located {
            usize::from(self.is_split_suspected)
        } else {
            self.config.filter_loss_failures
        };
        self
    }

    fn rects(&self) -> [Rect; 2] {
        self.motions.each_ref().map(|motion| motion.kinematics.rect)
    }

    /// Returns the box of the described object if the two have separated. `tracked_mask` is the mask of the whole.
    ///
    /// The halves of an approaching object also drift apart, and a filter can slip onto the background or a
    /// look-alike. So the whole must no longer be intact, and the model must segment each object with its initial
    /// appearance and with a gap between the two.
    pub async fn confirm_split<M: Model>(
        &self,
        model: &M,
        frame: &PreparedFrame<'_>,
        tracked_mask: Option<&Mask>,
        config: &TrackerConfig,
    ) -> Result<Option<Rect>> {
        if self.is_intact(frame, tracked_mask) {
            return Ok(None);
        }
        let rects = self.rects();
        let crop = &EncodedCrop::new(
            model,
            frame,
            compute_search_region(&rects[0].union(&rects[1]), &config.preprocess),
        );
        let segmenter = SubObjectSegmenter { model, frame, crop, config };
        let mut matched = Vec::new();
        for (index, rect) in rects.iter().enumerate() {
            let is_match = |object: &SubObject| {
                let [to_own, to_other] =
                    [index, 1 - index].map(|index| object.compute_appearance_distance(&self.objects[index]));
                to_own < self.config.match_distance_ratio * to_other
                    && object.rect.iou(rect) > self.config.match_iou
            };
            let limit = rect.scaled(self.config.match_limit_scale);
            matched.extend(segmenter.segment_within(rect, &limit).await?.filter(is_match));
        }
        let [target, other] = &matched[..] else { return Ok(None) };
        let gap = target.mask.compute_gap(&other.mask) / (0.5 * (target.rect.side() + other.rect.side()));
        Ok((gap > self.config.min_gap).then_some(target.rect))
    }

    /// Returns true if `tracked_mask` has kept its area without covering both filters, or if either object still has
    /// the other's appearance at its initial offset.
    fn is_intact(&self, frame: &PreparedFrame, tracked_mask: Option<&Mask>) -> bool {
        let rects = self.rects();
        let has_full_area = |mask: &Mask| mask.area() > self.config.intact_area_fraction * self.full_area;
        let covers_both = |mask: &Mask| rects.iter().all(|rect| mask.contains(rect.centre()));
        let has_neighbour = |index: usize| {
            let other = 1 - index;
            let adjacent = self.objects[other].rect.remap(&self.objects[index].rect, &rects[index]);
            let similarity = |rect: &Rect| self.motions[other].filter.measure_similarity(frame, rect, rect);
            similarity(&adjacent) > self.config.intact_similarity_ratio * similarity(&rects[other])
        };
        tracked_mask.is_some_and(|mask| has_full_area(mask) && !covers_both(mask))
            || (0..2).any(has_neighbour)
    }
}
