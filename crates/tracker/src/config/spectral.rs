//! The parameters of `bands` and `spectral`.

use super::section::*;

config_section! {
    /// LBSM's joint choice of three bands, and their use by the image encoder. Separability is on a log scale.
    BandConfig {
        /// A triple scores its separability plus this multiple of its bands' similarities to the description.
        text_weight: f32 = 1.0, WEIGHT;
        /// The encoder sees the three bands if their separability exceeds the false colour's by this much.
        min_gain: f32 = 0.1, -100.0..=100.0;
        /// Their weight in its input if the target has a signature, whose cubes have narrow and noisy bands. The rest
        /// is the false colour.
        signature_blend: f32 = 0.5, FRACTION;
    }
}

config_section! {
    /// The spectral signature. A residual is a log spectrum minus its least-squares parabola, and a tint is that
    /// parabola's slope and curvature.
    SpectralConfig {
        /// With fewer bands there is no signature, as the residual has too few degrees of freedom.
        min_bands: usize = 6, 4.0..=1025.0;
        /// Cells along the target's side: enough to resolve its outline, and few enough to average out noise.
        cells_across_target: f64 = 10.0, 1.0..=100.0;
        /// The minimum side of a cell, in pixels.
        min_cell_size: f64 = 1.2, 0.5..=100.0;
        /// The maximum number of cells along a map's side.
        max_grid_size: usize = 320, 2.0..=1024.0;
        /// Added to each normalised value before the logarithm, so that a dark band's noise does not dominate.
        log_offset: f32 = 0.05, POSITIVE;
        /// The number of k-means clusters in the first box.
        material_count: usize = 6, 1.0..=64.0;
        /// A cluster with a smaller fraction of the box or mask is an edge or noise, and is ignored.
        min_material_fraction: f32 = 0.06, FRACTION;
        /// The quantile of a material's squared residual distances that is its spread.
        spread_quantile: f32 = 0.6, FRACTION;
        /// The deviation that shading and mixing cause without noise. Its square is added to the spread.
        min_deviation: f32 = 0.02, POSITIVE;
        /// A cell matches a material within this multiple of its spread.
        match_tolerance: f32 = 3.0, POSITIVE;
        /// The maximum factor by which a cell with a lower signal level widens that tolerance.
        max_noise_gain: f32 = 3.0, SCALE;
        /// The inner edge of the background ring around the first box, as a multiple of the box.
        surround_inner_scale: f64 = 1.2, SCALE;
        /// The outer edge of that ring.
        surround_outer_scale: f64 = 2.2, SCALE;
        /// A material is foreground if its frequency in the ring is below this multiple of that in the box.
        max_surround_ratio: f32 = 0.4, WEIGHT;
        /// Background materials are dropped only if the foreground covers this fraction of the box.
        min_foreground_fraction: f64 = 0.35, FRACTION;
        /// The rate of a material's tint, which changes with the illumination.
        tint_rate: f32 = 0.3, FRACTION;
        /// The rate of its residual. At a higher one, mixed edge cells draw it towards a camouflaging background.
        residual_rate: f32 = 0.05, FRACTION;
        /// The tint distance at which a cell counts half as having the target's colour.
        tint_tolerance: f32 = 0.12, POSITIVE;
        /// The factor from a mixed edge cell's estimated target abundance to its target score.
        edge_gain: f32 = 1.5, WEIGHT;
        /// Over the whole frame, a cell also needs a material's tint. It half matches at this multiple of the tint's spread.
        tint_match_tolerance: f32 = 6.0, POSITIVE;
        /// It half matches at this difference in log level, relative to the scene's.
        level_tolerance: f32 = 0.5, POSITIVE;
        /// The lowest match that the level alone causes, since a target may be in shade.
        min_level_match: f32 = 0.25, FRACTION;
        /// In re-detection, a material has half weight if it is this many times as frequent in the target as in the frame.
        rarity_ratio: f32 = 10.0, WEIGHT;
        /// Added to each material's fraction of the target in that weighting.
        fraction_prior: f64 = 0.02, POSITIVE;
    }
}

config_section! {
    /// The spectral model of cubes that have no signature. Distances are Mahalanobis distances between log spectra.
    WhitenedConfig {
        /// Added to each value, relative to its band's median, before the logarithm.
        log_offset: f32 = 0.05, POSITIVE;
        /// Cells along the target's side in the grid over the frame.
        cells_across_target: f64 = 3.0, 1.0..=100.0;
        /// The standard deviation of the log brightness that is added to the scene's covariance, for shade.
        shading_deviation: f32 = 0.3, 0.0..=10.0;
        /// The standard deviation of independent noise that is added to it.
        noise_deviation: f32 = 0.01, POSITIVE;
        /// The minimum distance at which a mask counts half as the target.
        min_tolerance: f32 = 3.0, POSITIVE;
        /// That distance as a fraction of the target's distance from the first frame's mean.
        relative_tolerance: f32 = 0.5, WEIGHT;
        /// The similarity of a mask at an infinite distance. From `detection.min_spectral_similarity` up, a mismatch
        /// lowers the evidence but does not alone make a distractor of a target that has turned.
        min_similarity: f64 = 0.5, FRACTION;
        /// The rate of the target's spectrum.
        spectrum_rate: f32 = 0.1, FRACTION;
        /// The number of nearest spectra that re-detection ranks by appearance.
        proposal_count: usize = 6, 1.0..=100.0;
    }
}

config_section! {
    /// The colour histogram of a target that has neither spectral model, such as one in colour video.
    ColourConfig {
        /// A mask's similarity is 1 minus this multiple of its mismatch, which is 1 minus the Bhattacharyya coefficient.
        mismatch_weight: f64 = 1.5, WEIGHT;
        /// The minimum of that similarity. See `whitened.min_similarity`.
        min_similarity: f64 = 0.5, FRACTION;
        /// The rate of the running histogram.
        histogram_rate: f32 = 0.05, FRACTION;
    }
}
