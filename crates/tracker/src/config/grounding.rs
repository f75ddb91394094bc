//! The parameters of `grounding`.

use super::section::*;

config_section! {
    /// Finding an object from a phrase. Scores are on the scale of the detector's logits; the defaults are for OWL-ViT.
    /// A phrase's head is its first noun without colours: "a dancer" in "a dancer in a blue dress".
    GroundingConfig {
        /// The maximum number of objects that are returned.
        max_count: usize = 3, POSITIVE_COUNT;
        /// Nothing fits unless the best object has this logit for the phrase or for its head.
        min_presence: f64 = -3.6, LOGIT;
        /// The weight of the head's logit in the score. The rest is the whole phrase's.
        head_weight: f64 = 0.5, FRACTION;
        /// The weight of the logarithm of the fraction of the box that has the phrase's colour.
        colour_weight: f64 = 0.9, WEIGHT;
        /// Added to that fraction.
        colour_floor: f64 = 0.05, POSITIVE_FRACTION;
        /// A higher fraction scores no better: the rest of an object is often highlights and shadow.
        full_colour_fraction: f64 = 0.6, POSITIVE_FRACTION;
        /// This multiple of that fraction counts towards `min_presence`.
        colour_presence_weight: f64 = 0.7, WEIGHT;
        /// The weight of the logarithm of the box's side relative to the frame's.
        size_weight: f64 = 0.4, WEIGHT;
        /// A box that covers this fraction of the frame is the scene, and not an object in it.
        max_area: f64 = 0.85, POSITIVE_FRACTION;
        /// Two boxes with a higher IoU are one object.
        merge_iou: f64 = 0.5, FRACTION;
        /// A box is a part of a better one that covers more than this fraction of it.
        part_overlap: f64 = 0.85, FRACTION;
        /// Subtracted from the score of such a part.
        part_penalty: f64 = 1.5, WEIGHT;
        /// A box is a group if it covers two separate boxes whose scores are less than this below its own.
        group_score_gap: f64 = 1.5, WEIGHT;
        /// Each of the two needs this logit, which the parts of one object seldom have.
        min_member_presence: f64 = -2.8, LOGIT;
        /// Subtracted from the score of a group.
        group_penalty: f64 = 2.0, WEIGHT;
        /// An object is not returned if its score is further than this below the best one's.
        max_score_gap: f64 = 2.5, WEIGHT;
        /// Words of position and size decide among the objects within this gap.
        like_score_gap: f64 = 1.2, WEIGHT;
        /// The width and height of a tile, as a fraction of the frame's.
        tile_size: f64 = 0.6, 0.5..=1.0;
        /// Subtracted from the logits in a tile, which is a further chance of a false positive.
        tile_penalty: f64 = 0.5, WEIGHT;
        /// A box is tightened to a mask whose bounds have at least this IoU with it.
        min_mask_iou: f64 = 0.6, FRACTION;
        /// The fraction of the way that it moves to those bounds.
        mask_weight: f64 = 0.5, FRACTION;
        /// The minimum logit of the noun in a description.
        min_naming_logit: f32 = -1.75, LOGIT;
        /// That noun is taken from the proposals whose IoU with the box is within this gap of the highest.
        naming_iou_gap: f64 = 0.15, FRACTION;
        /// A tracker that has a phrase searches for it once its target has been unconfirmed for this many frames.
        redetection_delay: usize = 3, POSITIVE_COUNT;
        /// The number of frames between such searches. Each costs about twelve forward passes.
        redetection_interval: usize = 12, POSITIVE_COUNT;
    }
}
