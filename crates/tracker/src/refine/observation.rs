//! The tracker's measurements of one frame, before refinement.

use serde::{Deserialize, Serialize};
use vlhtrack_core::Rect;

use crate::localise::{Detection, Mask};

/// The logit above which a cell belongs to the core of a mask.
const CORE_LOGIT: f32 = 2.0;

/// The measurements of one frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Observation {
    /// The box that the tracker continues from.
    pub rect: Rect,
    /// The motion model's box.
    pub predicted_rect: Rect,
    /// The correlation filter's similarity at its peak, in `0..=1`.
    pub appearance_similarity: f64,
    /// `appearance_similarity` divided by its running mean.
    pub relative_similarity: f64,
    /// Whether the model ran.
    pub model_ran: bool,
    /// Whether the frame ended in the uncertain or the lost state.
    pub unconfirmed: bool,
    /// The detection, if there is one.
    pub mask: Option<MaskStats>,
}

/// A detection's scores and the geometry of its mask, in cube pixels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MaskStats {
    /// The detection's box.
    pub rect: Rect,
    /// The bounding box of the mask.
    pub bounds: Rect,
    /// The bounding box of the cells with high logits.
    pub core_bounds: Rect,
    /// The mask's area.
    pub area: f64,
    /// The mask's centre of mass.
    pub centroid: [f64; 2],
    /// The model's predicted IoU of the mask.
    pub predicted_iou: f64,
    /// The model's logit that the target is present.
    pub object_score: f64,
    /// The similarity of the mask's materials to the target's, in `0..=1`.
    pub spectral_similarity: f64,
    /// The correlation filter's similarity at the detection, in `0..=1`.
    pub appearance_similarity: f64,
    /// The running mean of the evidence minus this detection's.
    pub score_deficit: f64,
}

impl MaskStats {
    /// Measures `mask`, with the scores of a typical clear detection.
    fn from_mask(rect: Rect, mask: &Mask) -> Self {
        let bounds = mask.bounds().unwrap_or(rect);
        Self {
            rect,
            bounds,
            core_bounds: mask.threshold_at(CORE_LOGIT).bounds().unwrap_or(bounds),
            area: mask.area(),
            centroid: mask.centroid(),
            predicted_iou: 0.9,
            object_score: 9.0,
            spectral_similarity: 1.0,
            appearance_similarity: 0.8,
            score_deficit: 0.0,
        }
    }

    pub(crate) fn from_detection(detection: &Detection, score_deficit: f64) -> Self {
        Self {
            predicted_iou: detection.predicted_iou,
            object_score: detection.object_score,
            spectral_similarity: detection.spectral_similarity,
            appearance_similarity: detection.appearance_similarity,
            score_deficit,
            ..Self::from_mask(detection.rect, &detection.mask)
        }
    }
}

impl Observation {
    /// Returns the observation of the marked frame.
    pub(crate) fn from_initial_mask(rect: Rect, mask: &Mask) -> Self {
        Self {
            rect,
            predicted_rect: rect,
            appearance_similarity: 1.0,
            relative_similarity: 1.0,
            model_ran: true,
            unconfirmed: false,
            mask: Some(MaskStats::from_mask(rect, mask)),
        }
    }
}
