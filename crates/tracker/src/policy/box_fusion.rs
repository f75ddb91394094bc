//! Fuses the correlation filter's box with the detection's.
//!
//! A mask follows shape and scale, but it shrinks under partial occlusion and grows when it leaks onto a neighbour.
//! The filter is rigid, so it can distinguish both from a real change of scale.

use vlhtrack_core::Rect;

use crate::config::BoxFusionConfig;
use crate::motion::{MotionModel, Prediction};
use crate::preprocess::PreparedFrame;

pub struct BoxFusion<'a> {
    pub config: &'a BoxFusionConfig,
    pub frame: &'a PreparedFrame<'a>,
    pub motion: &'a MotionModel,
    pub prediction: &'a Prediction,
    pub detected: Rect,
    /// Whether the signature shows that the whole mask is the target.
    pub is_spectrally_pure: bool,
}

impl BoxFusion<'_> {
    /// Interpolates geometrically from the predicted size (`fraction` 0) to the detected size (1).
    fn interpolate_size(&self, fraction: f64) -> [f64; 2] {
        let (predicted, detected) = (self.prediction.rect.size(), self.detected.size());
        [0, 1].map(|axis| predicted[axis] * (detected[axis] / predicted[axis]).powf(fraction))
    }

    /// Returns the box of the whole target if the mask is only its visible part. That part then resembles the target
    /// at its previous size more than it resembles a smaller target.
    pub fn complete_occluded_box(&self) -> Option<Rect> {
        let (config, predicted, detected) = (self.config, self.prediction.rect, self.detected);
        let has_shrunk = detected.area() < config.occlusion_max_area * predicted.area()
            && detected.intersection(&predicted)?.area() > config.occlusion_min_overlap * detected.area();
        if !has_shrunk
            || self.motion.mean_similarity < config.occlusion_min_mean_similarity
            || self.prediction.relative_similarity > config.occlusion_max_relative_similarity
        {
            return None;
        }
        let size = self.interpolate_size(config.occlusion_resize_rate);
        let enclosing_centre = [0, 1].map(|axis| {
            let slack = 0.5 * (size[axis] - detected.size()[axis]).max(0.0);
            predicted.centre()[axis].clamp(detected.centre()[axis] - slack, detected.centre()[axis] + slack)
        });
        let measure = |rect: &Rect| self.motion.filter.measure_similarity(self.frame, rect, &detected);
        let candidates = [predicted.centre(), enclosing_centre]
            .map(|centre| Rect::from_centre(centre, size))
            .map(|rect| (rect, measure(&rect)));
        let (rect, similarity) = candidates.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (similarity > measure(&detected) + config.occlusion_min_gain).then_some(rect)
    }

    /// Returns true if the mask has outgrown the target's mean size while the filter prefers the predicted size.
    fn has_mask_leak(&self) -> bool {
        let predicted = self.prediction.rect;
        let measure = |size| {
            let rect = Rect::from_centre(predicted.centre(), size);
            self.motion.filter.measure_similarity(self.frame, &rect, &predicted.scaled(2.0))
        };
        let probe_fraction =
            (self.config.leak_probe_step / self.detected.log_size_distance(&predicted)).min(1.0);
        !self.is_spectrally_pure
            && self.prediction.appearance_similarity > self.config.leak_min_similarity
            && self.detected.side() > predicted.side().max(self.motion.mean_side)
            && measure(self.interpolate_size(probe_fraction)) < measure(predicted.size())
    }

    /// Returns a box between the predicted and the detected one. The previous detection was `frame_gap` frames ago.
    pub fn blend_boxes(&self, frame_gap: usize, is_confirmed: bool) -> Rect {
        let (config, predicted, detected) = (self.config, self.prediction.rect, self.detected);
        let is_supported =
            self.prediction.is_located() && detected.iou(&predicted) > config.supported_overlap;
        let size_tolerance =
            if is_supported { config.supported_size_tolerance } else { config.size_tolerance };
        let weight = 1.0 / (1.0 + (detected.log_size_distance(&predicted) / size_tolerance).powi(2));
        let compound = |rate: f64| 1.0 - (1.0 - rate.min(1.0)).powf((frame_gap as f64).sqrt());

        let resize_rate = if is_supported && self.has_mask_leak() {
            config.leak_resize_rate
        } else {
            config.resize_rate * weight.max(config.min_size_weight)
        };
        let centre_rate = if is_supported {
            compound(config.centre_rate * weight + 1.0 - self.prediction.appearance_similarity)
        } else {
            1.0
        };
        let centre = [0, 1].map(|axis| {
            predicted.centre()[axis] + centre_rate * (detected.centre()[axis] - predicted.centre()[axis])
        });
        let confirmation_weight = if is_confirmed { 1.0 } else { config.unconfirmed_weight };
        Rect::from_centre(centre, self.interpolate_size(compound(resize_rate * confirmation_weight)))
    }
}
