//! The parameters of `policy`.

use super::section::*;

config_section! {
    /// How often fast mode runs the model, in frames. With a signature the `spectral_` keys apply: the filter then
    /// sees the target's materials, and spectral scans watch for an absent target.
    ScheduleConfig {
        /// The initial and minimum interval while the filter is reliable.
        min_interval: usize = 2, POSITIVE_COUNT;
        /// The maximum of that interval.
        max_interval: usize = 8, POSITIVE_COUNT;
        /// The interval grows by this much after a run that agrees with the filter, and halves after any other.
        interval_step: usize = 2, COUNT;
        /// A run agrees if the final box exceeds this IoU with the predicted box.
        min_agreement: f64 = 0.88, FRACTION;
        /// The interval while the filter locates a target that is unconfirmed or unreliable.
        uncertain_interval: usize = 1, POSITIVE_COUNT;
        /// The target is absent after this many unconfirmed frames, if the filter does not locate it.
        absent_after: usize = 2, POSITIVE_COUNT;
        /// The interval while the target is absent.
        absent_interval: usize = 2, POSITIVE_COUNT;
        /// `max_interval` with a signature.
        spectral_max_interval: usize = 12, POSITIVE_COUNT;
        /// `min_agreement` with a signature.
        spectral_min_agreement: f64 = 0.8, FRACTION;
        /// `uncertain_interval` with a signature.
        spectral_uncertain_interval: usize = 3, POSITIVE_COUNT;
        /// `absent_interval` with a signature.
        spectral_absent_interval: usize = 10, POSITIVE_COUNT;
        /// A target at the frame's edge is leaving above this outward speed, in target sides per frame. The model then
        /// runs on every frame.
        min_exit_speed: f64 = 0.02, WEIGHT;
        /// The interval between spectral scans of the whole frame while the target is absent.
        scan_interval: usize = 2, POSITIVE_COUNT;
    }
}

config_section! {
    /// Whether a detection is confirmed. Its deficit is the running mean of the evidence minus its own evidence, and
    /// its cost is the deficit plus penalties for distance and for a change of size.
    ConfirmationConfig {
        /// The mean evidence before the first detection: that of a clear one.
        initial_evidence: f64 = 2.4, WEIGHT;
        /// The rate of the mean evidence.
        evidence_rate: f64 = 0.1, FRACTION;
        /// While tracking, a detection is confirmed below this deficit.
        max_deficit: f64 = 0.6, WEIGHT;
        /// A detection is not confirmed if its identity score, the evidence without the filter's term, is this far below
        /// the typical one. This grows as `max_cost` does.
        max_identity_deficit: f64 = 0.4, WEIGHT;
        /// After a jump or an unconfirmed frame, the identity deficit plus this replaces the deficit, if it is lower.
        identity_margin: f64 = 0.1, WEIGHT;
        /// The rate at which the typical identity score follows a lower one.
        identity_decay: f64 = 0.015, FRACTION;
        /// After a jump or an unconfirmed frame, a detection is confirmed below this cost.
        max_cost: f64 = 0.3, WEIGHT;
        /// `max_cost` grows by this much on each unconfirmed frame, as the target's appearance may have changed.
        max_cost_growth: f64 = 0.005, WEIGHT;
        /// The penalty per distance unit from the last confirmed box. The unit is the target's side.
        distance_weight: f64 = 0.07, WEIGHT;
        /// The minimum of that unit, in pixels.
        min_distance_unit: f64 = 16.0, PIXELS;
        /// The fraction by which that unit grows on each unconfirmed frame.
        distance_unit_growth: f64 = 0.5, WEIGHT;
        /// The maximum distance penalty.
        max_distance_penalty: f64 = 0.4, WEIGHT;
        /// The penalty per unit of size distance.
        resize_weight: f64 = 0.15, WEIGHT;
        /// The rate at which the estimate of the unoccluded size follows a shrinking box.
        full_size_decay: f64 = 0.08, FRACTION;
        /// An unconfirmed frame with a lower confidence is reported as lost.
        min_confidence: f64 = 0.35, FRACTION;
        /// The maximum confidence of an unconfirmed frame on which neither the filter nor the identity score supports the box.
        max_unsupported_confidence: f32 = 0.3, FRACTION;
    }
}

config_section! {
    /// The second forward pass, which searches elsewhere in the frame.
    RedetectionConfig {
        /// It also runs after a confirmed detection whose deficit is at least this.
        trigger_deficit: f64 = 0.35, WEIGHT;
        /// If the first pass found nothing, the second's detection is accepted below this cost.
        max_cost: f64 = 0.7, WEIGHT;
        /// Otherwise it must cost this much less than the first's.
        min_cost_gain: f64 = 0.1, WEIGHT;
        /// The factor by which a wide search enlarges the search region.
        wide_zoom: f64 = 2.0, SCALE;
        /// While the filter does not locate the target, one first pass in this many is wide.
        wide_interval: usize = 2, POSITIVE_COUNT;
        /// The minimum centre-surround contrast of a spectral proposal.
        min_contrast: f64 = 0.2, WEIGHT;
        /// The fraction of a spectral proposal that must lie in the frame. The contrast of a smaller part is mostly noise.
        min_visible_fraction: f64 = 0.6, FRACTION;
        /// In fast mode, a proposal needs this multiple of the contrast of the last rejected one.
        retry_contrast_ratio: f64 = 1.15, WEIGHT;
        /// This many failed regions are excluded. Older ones are searched again, as the target may have moved there.
        max_failed_regions: usize = 5, COUNT;
        /// The excluded radius around a failed region, in target sides.
        failed_region_radius: f64 = 0.8, WEIGHT;
        /// A proposal's maximum IoU with the first pass's detection.
        max_excluded_overlap: f64 = 0.2, FRACTION;
        /// The stride of the correlation filter's tiles, as a fraction of its region.
        tile_stride: f64 = 0.4, 0.1..=1.0;
        /// The tiles nearest the last confirmed box, which every tile scan covers.
        near_tile_count: usize = 9, COUNT;
        /// The further tiles that one scan covers, in rotation.
        far_tile_count: usize = 16, POSITIVE_COUNT;
        /// Tile peaks are ranked by similarity minus this multiple of the distance penalty.
        tile_distance_weight: f64 = 0.5, WEIGHT;
    }
}

config_section! {
    /// The fusion of the predicted box with the detected box.
    BoxFusionConfig {
        /// The rate of the size, on a log scale.
        resize_rate: f64 = 0.6, FRACTION;
        /// The rate of the centre at a filter similarity of 1. One minus the similarity is added to it.
        centre_rate: f64 = 0.5, FRACTION;
        /// The filter supports a detection above this IoU with its peak. Otherwise the detected centre is taken.
        supported_overlap: f64 = 0.3, FRACTION;
        /// The size distance at which a supported detection has half weight.
        supported_size_tolerance: f64 = 0.3, POSITIVE;
        /// The size distance at which any other detection has half weight.
        size_tolerance: f64 = 0.7, POSITIVE;
        /// The minimum of that weight in the size's rate.
        min_size_weight: f64 = 0.15, FRACTION;
        /// The factor on the size's rate for an unconfirmed detection.
        unconfirmed_weight: f64 = 0.3, FRACTION;
        /// The rate of the size while the mask leaks onto a neighbour.
        leak_resize_rate: f64 = 0.05, FRACTION;
        /// Leaks are detected only above this filter similarity, where the target is rigid.
        leak_min_similarity: f64 = 0.55, FRACTION;
        /// The size distance of the enlarged box with which the filter tests for real growth.
        leak_probe_step: f64 = 0.12, POSITIVE;
        /// A mask with a higher spectral similarity has not leaked.
        pure_spectral_similarity: f64 = 0.93, FRACTION;
        /// Above this spectral similarity, the signature has verified the mask, and the reported box moves towards it.
        verified_spectral_similarity: f64 = 0.75, FRACTION;
        /// The fraction of the way that it moves. At 1 it covers only the visible part of an occluded target.
        verified_weight: f64 = 0.8, FRACTION;
        /// The rate of the size under partial occlusion.
        occlusion_resize_rate: f64 = 0.005, FRACTION;
        /// Partial occlusion is tested if the detected area is below this fraction of the predicted area.
        occlusion_max_area: f64 = 0.94, FRACTION;
        /// The fraction of the detected box that must then lie within the predicted box.
        occlusion_min_overlap: f64 = 0.7, FRACTION;
        /// It is tested only from this mean filter similarity up, where the target is rigid.
        occlusion_min_mean_similarity: f64 = 0.65, FRACTION;
        /// It is not tested above this relative similarity.
        occlusion_max_relative_similarity: f64 = 0.97, WEIGHT;
        /// The similarity by which the full-size box must beat the detected box.
        occlusion_min_gain: f64 = 0.06, WEIGHT;
    }
}

config_section! {
    /// A target that is marked at the frame's edge. Growth is the ratio of its extent from that edge to the marked one.
    FrameEntryConfig {
        /// A box within this many pixels of an edge touches it.
        edge_margin: f64 = 1.5, 0.0..=4096.0;
        /// The number of confirmed frames after each marking on which the correlation filter is not followed.
        unfiltered_frames: usize = 3, COUNT;
        /// The growth at which a target that still touches the edge is marked again.
        min_growth: f64 = 1.15, SCALE;
        /// The fraction of the marked box that an unconfirmed detection must cover for that.
        min_coverage: f64 = 0.5, FRACTION;
        /// A target that has not grown for this many frames is not entering.
        max_frames: usize = 100, COUNT;
    }
}
