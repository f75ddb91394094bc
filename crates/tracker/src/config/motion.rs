//! The parameters of `motion`.

use super::section::*;

config_section! {
    /// The correlation filter, which works on a 40 x 40 grid of cells.
    FilterConfig {
        /// The rate of the appearance model.
        learning_rate: f32 = 0.08, FRACTION;
        /// Each edge of the filter's region is this multiple of the box's edge, plus the padding.
        region_scale: f64 = 1.5, SCALE;
        /// That padding, in target sides.
        region_padding: f64 = 2.5, 0.0..=16.0;
        /// The region's minimum edge in pixels: a tiny target moves many times its own size.
        min_region_size: f64 = 56.0, PIXELS;
        /// The minimum edge of the filter's support, in cells.
        min_support_cells: f64 = 4.0, 1.0..=40.0;
        /// The sigma of the Gaussian label is the target's side divided by this.
        label_sigma_divisor: f32 = 14.0, POSITIVE;
        /// The minimum of that sigma, in cells.
        min_label_sigma: f32 = 0.6, POSITIVE;
        /// The penalty of the first ADMM iteration.
        admm_penalty: f32 = 0.3, POSITIVE;
        /// The factor by which the second iteration raises it.
        admm_penalty_growth: f32 = 10.0, POSITIVE;
        /// The weight of the dual variable in the second iteration's prior.
        admm_dual_weight: f32 = 0.1, FRACTION;
        /// Normalised gradients are clipped to this magnitude.
        max_gradient: f32 = 0.7, POSITIVE;
        /// The weight of the standardised brightness channel, relative to the gradients.
        brightness_weight: f32 = 0.3, WEIGHT;
        /// The weight of the standardised colour channels.
        colour_weight: f32 = 0.4, WEIGHT;
        /// The weight of the signature map's channel.
        signature_weight: f32 = 2.0, WEIGHT;
        /// Added to a channel's variance before it is standardised.
        variance_floor: f32 = 0.05, POSITIVE;
    }
}

config_section! {
    /// The predicted box. The similarity is the filter's normalised correlation, and the relative similarity is that
    /// divided by its running mean.
    MotionConfig {
        /// The rate of the velocity.
        velocity_rate: f64 = 0.5, FRACTION;
        /// The fraction of its velocity that an unobserved target keeps on each frame.
        coast_decay: f64 = 0.8, FRACTION;
        /// Frames of velocity by which the box is extrapolated if the filter does not locate the target.
        fallback_step: f64 = 0.5, FRACTION;
        /// A detection further than this from the extrapolated box, in target sides, is a jump.
        jump_distance: f64 = 1.2, WEIGHT;
        /// A peak further than this from the region's centre, in target sides, is measured a second time.
        remeasure_distance: f64 = 0.15, WEIGHT;
        /// Below this relative similarity the filter also searches at the previous box.
        retry_relative_similarity: f64 = 0.85, WEIGHT;
        /// The minimum speed for that search, in target sides per frame.
        retry_min_speed: f64 = 0.2, WEIGHT;
        /// The initial running mean of the similarity.
        initial_similarity: f64 = 0.8, POSITIVE_FRACTION;
        /// The rate of that mean.
        similarity_rate: f64 = 0.15, FRACTION;
        /// A lower similarity enters that mean as this value.
        min_mean_similarity: f64 = 0.45, POSITIVE_FRACTION;
        /// The rate of the running mean of the target's side.
        side_rate: f64 = 0.02, FRACTION;
        /// Above this similarity and the next key's threshold, the filter's peak is the predicted box.
        located_similarity: f64 = 0.3, FRACTION;
        /// The relative similarity for that.
        located_relative_similarity: f64 = 0.6, WEIGHT;
        /// Above this similarity and the next key's threshold, fast mode may skip the model.
        reliable_similarity: f64 = 0.5, FRACTION;
        /// The relative similarity for that.
        reliable_relative_similarity: f64 = 0.85, WEIGHT;
        /// Above this similarity and the next key's threshold, the box stays confirmed if the model detects nothing.
        certain_similarity: f64 = 0.6, FRACTION;
        /// The relative similarity for that.
        certain_relative_similarity: f64 = 0.9, WEIGHT;
    }
}

config_section! {
    /// The compensation of camera jumps. It is tried on frames where the filter's prediction is not reliable.
    CameraConfig {
        /// The minimum fraction of the frame that is still in view after the jump.
        min_overlap: f64 = 0.2, POSITIVE_FRACTION;
        /// The minimum z-score of the correlation between the two frames. Unrelated frames reach about 4.5.
        min_z_score: f64 = 7.0, WEIGHT;
        /// The minimum shift, in target sides. The filter and the model follow a smaller one by themselves.
        min_shift: f64 = 1.5, WEIGHT;
        /// The filter's similarity must be higher by this much at the shifted box.
        min_similarity_gain: f64 = 0.1, FRACTION;
    }
}
