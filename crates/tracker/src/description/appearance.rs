//! An object's colour statistics, as a vector that a trained projection maps to text space, as LBSM maps a band's
//! descriptor.

use std::f32::consts::TAU;

use ndarray::Array1;

const HUE_BIN_COUNT: usize = 8;
/// Length of an appearance vector: a weight and a lightness for each hue bin; the weights of black, grey and
/// white; the saturation; and a constant 1.
pub const APPEARANCE_DIM: usize = 2 * HUE_BIN_COUNT + 5;
/// The saturation at which a pixel's weight is split equally between the hue bins and the grey bins.
const HALF_WEIGHT_SATURATION: f32 = 0.15;

/// Returns the mean appearance vector of an object's `pixels`, which are RGB in `0..=1`.
pub fn compute_appearance(pixels: impl Iterator<Item = [f32; 3]>) -> Array1<f32> {
    let mut sum = Array1::zeros(APPEARANCE_DIM);
    for [r, g, b] in pixels {
        let (lightness, chroma_x, chroma_y) = ((r + g + b) / 3.0, r - 0.5 * (g + b), 0.866 * (g - b));
        let (saturation, hue) = (chroma_x.hypot(chroma_y) / (lightness + 0.1), chroma_y.atan2(chroma_x));
        let hue_weight = saturation.powi(2) / (saturation.powi(2) + HALF_WEIGHT_SATURATION.powi(2));
        let hue_bins = (0..HUE_BIN_COUNT).flat_map(|bin| {
            let weight =
                hue_weight * (4.0 * ((hue - TAU * bin as f32 / HUE_BIN_COUNT as f32).cos() - 1.0)).exp();
            [weight, weight * 2.0 * (lightness - 0.55)]
        });
        let grey_bins =
            [0.2, 0.55, 0.9].map(|level| (1.0 - hue_weight) * (-((lightness - level) / 0.25).powi(2)).exp());
        let features = hue_bins.chain(grey_bins).chain([saturation, 1.0]);
        sum.iter_mut().zip(features).for_each(|(sum, value)| *sum += value);
    }
    let pixel_count: f32 = sum[APPEARANCE_DIM - 1];
    sum / pixel_count.max(1.0)
}
