//! The parameters of `repair` and `preprocess`.

use super::section::*;

config_section! {
    /// The model's search region, and the exposure of its input.
    PreprocessConfig {
        /// The side of the search region, in target sides.
        search_scale: f64 = 3.0, SCALE;
        /// Its minimum side as a multiple of the box's longer edge, so that an elongated target fits.
        search_scale_long_side: f64 = 1.6, SCALE;
        /// Its minimum side in pixels. A smaller crop is mostly interpolation, and a target leaves it easily.
        min_search_size: f64 = 44.0, PIXELS;
        /// The side of the signature map, in search regions. It must also cover the correlation filter's region.
        signature_map_scale: f64 = 1.8, SCALE;
        /// The grey level of the crop outside the frame.
        padding_level: f32 = 0.45, FRACTION;
        /// How far a distractor is faded. It stays visible, in case it is a new side of the target.
        distractor_fade: f32 = 0.65, FRACTION;
        /// Distractors fade to black if the target is brighter than this, and otherwise to white.
        bright_target_level: f32 = 0.4, FRACTION;
        /// The quantile of the search region's values that the exposure maps to `white_level`.
        white_quantile: f32 = 0.99, FRACTION;
        /// The linear level of that quantile.
        white_level: f32 = 0.85, POSITIVE_FRACTION;
        /// The rate of the exposure gain, on a log scale.
        exposure_rate: f32 = 0.3, FRACTION;
    }
}

config_section! {
    /// The repair of sensor defects.
    RepairConfig {
        /// The quantile of a frame's values that is its bright level. Hot pixels must be rarer than one minus this.
        bright_quantile: f32 = 0.99, FRACTION;
        /// A value is hot if it exceeds this multiple of both the bright level and its third-highest neighbour.
        hot_pixel_ratio: f32 = 4.0, 1.0..=1e9;
        /// The number of nearest bands from which a band that has become constant is predicted.
        predictor_count: usize = 8, 1.0..=32.0;
    }
}
