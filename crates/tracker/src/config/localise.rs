//! The parameters of `localise`.

use super::section::*;
use crate::model::DEFAULT_ALPHA;

config_section! {
    /// The choice of the first mask, and of each mask's connected components.
    MaskConfig {
        /// If no mask's bounds reach this IoU with the user's box, the box itself is the first mask.
        min_initial_iou: f64 = 0.4, FRACTION;
        /// First masks are ranked by that IoU plus this multiple of their predicted IoU.
        initial_iou_weight: f64 = 0.5, WEIGHT;
        /// The first mask is clipped to this multiple of the user's box.
        initial_clip_scale: f64 = 1.1, SCALE;
        /// Components are ranked by their cells within this multiple of the expected box.
        component_box_scale: f64 = 1.2, SCALE;
        /// The weight of a component's total area in that ranking.
        component_area_weight: f32 = 0.2, WEIGHT;
        /// Another component is kept if it has this fraction of the best one's area, and the next key's overlap.
        min_component_fraction: f32 = 0.1, FRACTION;
        /// The fraction of that component that must lie within the enlarged box.
        min_component_overlap: f32 = 0.7, FRACTION;
    }
}

config_section! {
    /// The scoring of a detection. The object score and the predicted IoU are the model's outputs, so their
    /// thresholds depend on the model; the defaults are for SAM 2.1 tiny. An overlap is an IoU with the expected box.
    DetectionConfig {
        /// The masks of one pass are ranked by predicted IoU plus this multiple of spectral similarity.
        rank_spectral_weight: f64 = 1.0, WEIGHT;
        /// The weight of the overlap in that ranking.
        rank_overlap_weight: f64 = 0.3, WEIGHT;
        /// The penalty per unit of size distance in that ranking.
        rank_resize_weight: f64 = 0.5, WEIGHT;
        /// The weight of the object score in a detection's evidence.
        evidence_object_weight: f64 = 0.06, WEIGHT;
        /// A higher object score adds no more evidence.
        evidence_max_object_score: f64 = 9.0, LOGIT;
        /// The weight of the predicted IoU in the evidence.
        evidence_iou_weight: f64 = 0.5, WEIGHT;
        /// The weight of the correlation filter's similarity in the evidence.
        evidence_appearance_weight: f64 = 0.8, WEIGHT;
        /// The weight of the spectral similarity in the evidence.
        evidence_spectral_weight: f64 = 1.0, WEIGHT;
        /// Above this object score and `plausible_iou`, a detection is accepted anywhere.
        plausible_object_score: f64 = 2.0, LOGIT;
        /// The predicted IoU for that.
        plausible_iou: f64 = 0.3, FRACTION;
        /// Above this object score and `strong_iou`, a detection may update the template and the signature.
        strong_object_score: f64 = 5.0, LOGIT;
        /// The predicted IoU for that.
        strong_iou: f64 = 0.6, FRACTION;
        /// Above this object score and `supported_overlap`, a detection at the filter's peak is accepted.
        supported_object_score: f64 = 0.0, LOGIT;
        /// The overlap for that.
        supported_overlap: f64 = 0.5, FRACTION;
        /// A detection with a lower spectral similarity is a distractor, and is never confirmed.
        min_spectral_similarity: f64 = 0.5, FRACTION;
        /// A distractor moves the box only above this overlap.
        distractor_overlap: f64 = 0.3, FRACTION;
        /// The spectral similarity is used only if the signature covers this fraction of the first mask.
        min_material_coverage: f64 = 0.2, FRACTION;
        /// For this many frames after a confirmation, the filter can veto a detection that resembles the target less.
        veto_frames: usize = 3, COUNT;
        /// The filter's relative similarity above which it can.
        veto_relative_similarity: f64 = 0.8, WEIGHT;
        /// The overlap below which it can.
        veto_overlap: f64 = 0.1, FRACTION;
    }
}

config_section! {
    /// The template update (DTUM).
    TemplateConfig {
        /// The paper's alpha: the fraction of the previous template that each step keeps.
        alpha: f32 = DEFAULT_ALPHA, FRACTION;
        /// The mask is clipped to this multiple of the target's box, which leaves the target room to grow.
        clip_scale: f64 = 1.15, SCALE;
        /// A detection at a larger size distance from the predicted box does not update the template.
        max_size_distance: f64 = 0.7, WEIGHT;
        /// Nor does one whose identity score is this far below the typical one.
        max_identity_deficit: f64 = 0.2, WEIGHT;
    }
}

config_section! {
    /// The detection of two objects in the first box. Distances are in the two objects' mean side.
    SplitConfig {
        /// The box is split along an axis only if that edge exceeds this multiple of the other.
        min_aspect_ratio: f64 = 0.8, WEIGHT;
        /// The fraction of the box, from each end, that prompts for the object there.
        prompt_fraction: f64 = 0.52, POSITIVE_FRACTION;
        /// The fraction of the box, from each end, that limits that object.
        limit_fraction: f64 = 0.75, POSITIVE_FRACTION;
        /// The factor by which that limit is enlarged.
        limit_scale: f64 = 1.1, SCALE;
        /// The fraction of an object's box that must lie within its limit.
        min_within_limit: f64 = 0.85, FRACTION;
        /// The minimum IoU of an object's box with its prompt.
        min_prompt_iou: f64 = 0.25, FRACTION;
        /// Masks are ranked by predicted IoU plus this multiple of that IoU.
        prompt_iou_weight: f32 = 0.5, WEIGHT;
        /// The maximum fraction of the smaller mask that the two masks have in common.
        max_mask_overlap: f64 = 0.2, FRACTION;
        /// The minimum IoU of the user's box with the box around both objects.
        min_union_iou: f32 = 0.55, FRACTION;
        /// The minimum distance between the two appearance vectors.
        min_appearance_distance: f32 = 0.3, WEIGHT;
        /// The first mask fills the user's box if its bounds exceed this IoU with it.
        filled_iou: f64 = 0.7, FRACTION;
        /// Two objects that stay together for this many frames are one.
        max_frames: usize = 100, POSITIVE_COUNT;
        /// The detector also stops after this many failures. An unconfirmed split is one failure.
        max_failures: usize = 8, POSITIVE_COUNT;
        /// The failures counted when a filter loses its object, after which its peak is arbitrary.
        filter_loss_failures: usize = 4, COUNT;
        /// A split is suspected when the objects' distance has grown by this much.
        min_drift: f64 = 0.25, WEIGHT;
        /// The fraction by which each failure raises that threshold.
        drift_backoff: f64 = 0.5, WEIGHT;
        /// The tracked mask is intact if it keeps this fraction of the marked area without covering both filters.
        intact_area_fraction: f64 = 0.8, FRACTION;
        /// The pair is intact if an object's similarity at its initial offset exceeds this multiple of that at its filter.
        intact_similarity_ratio: f64 = 0.75, WEIGHT;
        /// To confirm a split, each object is segmented within this multiple of its filter's box.
        match_limit_scale: f64 = 1.3, SCALE;
        /// The minimum IoU of that segment with the filter's box.
        match_iou: f64 = 0.45, FRACTION;
        /// The maximum ratio of its appearance distances to its own object and to the other.
        match_distance_ratio: f32 = 0.6, WEIGHT;
        /// The minimum gap between the two segments.
        min_gap: f64 = 0.25, WEIGHT;
    }
}

config_section! {
    /// The boxes of the object under a click. A candidate's score is its predicted IoU plus the weighted terms.
    PointPromptConfig {
        /// The first crop, as a fraction of the frame's side.
        small_crop: f64 = 0.2, POSITIVE_FRACTION;
        /// The second crop, as a fraction of the frame's side. The third is the whole frame.
        medium_crop: f64 = 0.5, POSITIVE_FRACTION;
        /// A crop is at least this multiple of the span of the foreground points.
        point_span_scale: f64 = 2.0, SCALE;
        /// The side of a first box prompt around the points, as a fraction of the crop's.
        seed_box: f64 = 0.5, POSITIVE_FRACTION;
        /// To find a larger candidate, each edge of a box moves outwards by this fraction of its side.
        growth_margin: f64 = 0.4, FRACTION;
        /// The same margin, for the prompt that measures a candidate's stability.
        stability_margin: f64 = 0.15, FRACTION;
        /// The maximum number of boxes tried in one crop. Each costs up to three decoder passes.
        max_prompt_count: usize = 10, POSITIVE_COUNT;
        /// A box is not tried if its IoU with an earlier one in the same crop exceeds this.
        duplicate_prompt_iou: f64 = 0.75, FRACTION;
        /// Masks with a lower predicted IoU are ignored.
        min_predicted_iou: f32 = 0.5, FRACTION;
        /// The weight of stability: how little the box changes when its prompt is enlarged.
        stability_weight: f64 = 1.8, WEIGHT;
        /// The weight of the box's IoU with the masks for the points alone.
        point_iou_weight: f64 = 1.85, WEIGHT;
        /// The penalty for the fraction of those masks' bounds outside the box, which is high for a part.
        uncovered_weight: f64 = 5.4, WEIGHT;
        /// The weight of the logarithm of the number of similar candidates.
        vote_weight: f64 = 0.48, WEIGHT;
        /// The score that doubling the box's side relative to its crop is worth.
        resolution_weight: f64 = 0.18, WEIGHT;
        /// A box is not listed if its IoU with a better one exceeds this.
        duplicate_box_iou: f64 = 0.6, FRACTION;
        /// The maximum number of boxes listed.
        max_box_count: usize = 8, POSITIVE_COUNT;
    }
}
