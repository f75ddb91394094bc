//! A mask that the model takes for the target, and the tests on its scores.

use vlhtrack_core::Rect;

use super::Mask;
use crate::config::DetectionConfig;
use crate::motion::Prediction;
use crate::preprocess::PreparedFrame;
use crate::spectral::{ColourModel, WhitenedSignature};

pub struct Detection {
    pub mask: Mask,
    /// The mask's box, with the offset and scale that the user's box had to the first mask.
    pub rect: Rect,
    /// The model's predicted IoU of the mask.
    pub predicted_iou: f64,
    /// The model's logit that the target is present.
    pub object_score: f64,
    /// The similarity of the mask's materials, or else of its colours, to the target's, in `0..=1`.
    pub spectral_similarity: f64,
    /// The correlation filter's similarity, in `0..=1`.
    pub appearance_similarity: f64,
    /// A weighted sum of the four scores. The model gives a high object score to almost any centred object, so its
    /// own two are not enough.
    pub evidence: f64,
    /// The evidence without the filter's term. The filter learns whatever it follows, and so hides a slow drift.
    pub identity_score: f64,
}

impl Detection {
    /// Sets the appearance similarity, and the scores that combine it with the others.
    pub(super) fn complete_scores(&mut self, appearance_similarity: f64, config: &DetectionConfig) {
        self.appearance_similarity = appearance_similarity;
        self.identity_score = config.evidence_object_weight
            * self.object_score.min(config.evidence_max_object_score)
            + config.evidence_iou_weight * self.predicted_iou
            + config.evidence_spectral_weight * self.spectral_similarity;
        self.evidence = self.identity_score + config.evidence_appearance_weight * appearance_similarity;
    }

    /// Returns the score by which the masks of one forward pass are ranked.
    pub(super) fn compute_rank_score(&self, expected: &Rect, config: &DetectionConfig) -> f64 {
        self.predicted_iou
            + config.rank_spectral_weight * self.spectral_similarity
            + config.rank_overlap_weight * self.rect.iou(expected)
            - config.rank_resize_weight * self.rect.log_size_distance(expected)
    }

    /// A wrong mask seldom has a negative object score, so the thresholds are above 0.
    pub fn is_plausible(&self, config: &DetectionConfig) -> bool {
        self.object_score > config.plausible_object_score && self.predicted_iou > config.plausible_iou
    }

    /// Returns true if the scores are high enough to update the template and the signature.
    pub fn is_strong(&self, config: &DetectionConfig) -> bool {
        self.object_score > config.strong_object_score && self.predicted_iou > config.strong_iou
    }

    /// Returns true if the mask consists of other materials than the target.
    pub fn is_distractor(&self, config: &DetectionConfig) -> bool {
        self.spectral_similarity < config.min_spectral_similarity
    }

    /// Returns true if the track may move to this detection. Low scores suffice where the filter agrees. A distractor
    /// is accepted only at the predicted box, in case the target's own spectrum has changed.
    pub fn is_acceptable(&self, prediction: &Prediction, config: &DetectionConfig) -> bool {
        let overlap = self.rect.iou(&prediction.rect);
        let is_supported = prediction.is_located()
            && overlap > config.supported_overlap
            && self.object_score > config.supported_object_score;
        is_supported
            || self.is_plausible(config)
                && (!self.is_distractor(config) || overlap > config.distractor_overlap)
    }

    /// Returns true if the filter has a strong peak elsewhere that resembles the target more. In a crowd, one such
    /// identity switch would be permanent.
    pub fn is_vetoed_by(&self, prediction: &Prediction, config: &DetectionConfig) -> bool {
        prediction.is_located()
            && prediction.relative_similarity > config.veto_relative_similarity
            && self.appearance_similarity < prediction.appearance_similarity
            && self.rect.iou(&prediction.rect) < config.veto_overlap
    }
}

/// The measurements of the marked frame that each detection is compared with.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct TargetReference {
    /// The user's box and the first mask's bounds. A user's box is often looser than the mask or covers occluded
    /// parts, so every later box keeps this offset and scale from its mask.
    pub rect: Rect,
    pub mask_bounds: Rect,
    /// The fraction of the first mask that each of the signature's materials covers.
    pub material_fractions: Vec<f64>,
    /// The spectral model of a cube that has no signature.
    pub whitened: Option<WhitenedSignature>,
    /// Stands in if there is neither.
    pub colours: Option<ColourModel>,
}

impl TargetReference {
    /// Returns true if the signature covers enough of the first mask to score later masks.
    pub fn has_materials(&self, config: &DetectionConfig) -> bool {
        self.material_fractions.iter().sum::<f64>() > config.min_material_coverage
    }

    /// Moves the whitened model or the colour model towards the pixels under `mask`.
    pub fn update(&mut self, frame: &PreparedFrame, mask: &Mask) {
        if let Some(whitened) = &mut self.whitened {
            whitened.update(frame.cube, mask);
        }
        if let Some(colours) = &mut self.colours {
            colours.update(frame, mask);
        }
    }

    /// Returns the similarity of the whitened model or the colour model, or else the Bhattacharyya coefficient of the
    /// material fractions of `mask` and of the first mask.
    pub(super) fn compute_spectral_similarity(
        &self,
        frame: &PreparedFrame,
        mask: &Mask,
        config: &DetectionConfig,
    ) -> f64 {
        if let Some(whitened) = &self.whitened {
            return whitened.compute_similarity(frame.cube, mask);
        }
        if let Some(colours) = &self.colours {
            return colours.compute_similarity(frame, mask);
        }
        let Some(map) = frame.signature_map.as_ref().filter(|_| self.has_materials(config)) else {
            return 1.0;
        };
        let pairs = map.compute_material_fractions(mask).into_iter().zip(&self.material_fractions);
        let coefficient: f64 = pairs.map(|(current, initial)| (current * initial).sqrt()).sum();
        (coefficient / self.material_fractions.iter().sum::<f64>()).min(1.0)
    }
}
