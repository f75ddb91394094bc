//! The false-colour image `F`: a spectrum as red, green and blue.

use super::{Bands, Cube, finite_or_zero, quantile};

/// Pixels sampled to set the exposure and white balance.
const MAX_SAMPLED_PIXELS: usize = 1 << 14;
/// Default fraction of the first frame that is clipped to white.
const DEFAULT_CLIPPED_FRACTION: f32 = 0.005;

/// Turns spectra into display colours, with the exposure and white balance of a first frame.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct FalseColour {
    /// Each band's weight in red, green and blue. The fourth lane is zero, and pads a band to one SIMD vector.
    weights: Vec<[f32; 4]>,
    /// Whether values are linear in light, and so need a display curve.
    linear: bool,
    /// See [`FalseColour::is_natural`].
    natural: bool,
}

impl FalseColour {
    /// Sets exposure and white balance from `first_frame`, because counts have no fixed range and each band has
    /// its own gain.
    pub fn new(first_frame: &Cube) -> Self {
        Self::with_clipping(first_frame, DEFAULT_CLIPPED_FRACTION)
    }

    /// Like `new`, with `clipped_fraction` of `first_frame` white. A photo keeps its camera's exposure.
    pub fn with_clipping(first_frame: &Cube, clipped_fraction: f32) -> Self {
        let count = first_frame.band_count();
        let (weights, natural) = match first_frame.bands() {
            Bands::Photo => return Self::for_photo(first_frame),
            Bands::Wavelengths(nm) => match compute_cie_weights(nm) {
                Some(weights) => (weights, true),
                None => (compute_thirds_weights(nm), false),
            },
            Bands::Unlabelled => {
                (compute_thirds_weights(&(0..count).map(|band| band as f32).collect::<Vec<_>>()), false)
            }
        };
        Self::from_weights(first_frame, weights, natural, clipped_fraction)
    }

    /// Like `new`, but shows the three `bands` as blue, green and red.
    pub fn from_bands(first_frame: &Cube, [blue, green, red]: [usize; 3]) -> Self {
        let weights = (0..first_frame.band_count())
            .map(|band| [band == red, band == green, band == blue, false].map(f32::from))
            .collect();
        Self::from_weights(first_frame, weights, false, DEFAULT_CLIPPED_FRACTION)
    }

    fn from_weights(
        first_frame: &Cube,
        mut weights: Vec<[f32; 4]>,
        natural: bool,
        clipped_fraction: f32,
    ) -> Self {
        let white_levels = compute_white_levels(first_frame);
        // A band without light, such as one on a bad-band list, leaves its weight to the channel's other bands.
        let live_sums: [f32; 4] = std::array::from_fn(|lane| {
            let pairs = weights.iter().zip(&white_levels);
            pairs.filter(|(_, white)| **white > 0.0).map(|(weight, _)| weight[lane]).sum()
        });
        for (weight, white) in weights.iter_mut().zip(white_levels) {
            *weight = std::array::from_fn(|lane| finite_or_zero(weight[lane] / (white * live_sums[lane])));
        }
        let balanced = Self { weights, linear: true, natural };
        let mut levels: Vec<f32> = first_frame
            .subsample_spectra(MAX_SAMPLED_PIXELS)
            .flat_map(|pixel| balanced.linear_rgb(pixel))
            .collect();
        let white = quantile(&mut levels, 1.0 - finite_or_zero(clipped_fraction).clamp(0.0, 1.0));
        if white > 0.0 { balanced.with_gain(1.0 / white) } else { balanced }
    }

    fn for_photo(first_frame: &Cube) -> Self {
        let scale = 1.0 / first_frame.values().fold(255.0, |max: f32, value| max.max(finite_or_zero(*value)));
        let weights = match first_frame.band_count() {
            1 => vec![[scale, scale, scale, 0.0]],
            _ => vec![[scale, 0.0, 0.0, 0.0], [0.0, scale, 0.0, 0.0], [0.0, 0.0, scale, 0.0]],
        };
        Self { natural: weights.len() == 3, weights, linear: false }
    }

    /// Returns a copy whose linear output is multiplied by `gain`.
    pub fn with_gain(&self, gain: f32) -> Self {
        let weights = self.weights.iter().map(|weight| weight.map(|lane| lane * gain)).collect();
        Self { weights, ..*self }
    }

    /// Returns the mixture whose linear output is `fraction` of the way from this one's to `other`'s.
    pub fn blend(&self, other: &Self, fraction: f32) -> Self {
        let pairs = self.weights.iter().zip(&other.weights);
        let weights =
            pairs.map(|(a, b)| std::array::from_fn(|lane| (1.0 - fraction) * a[lane] + fraction * b[lane]));
        Self { weights: weights.collect(), linear: self.linear, natural: self.natural && other.natural }
    }

    /// Returns true if the output approximates human colour vision, so that colour names apply.
    #[inline]
    pub fn is_natural(&self) -> bool {
        self.natural
    }

    /// `[bands, 3]`: each band's weight in red, green and blue.
    pub fn weights(&self) -> ndarray::Array2<f32> {
        ndarray::Array2::from_shape_fn((self.weights.len(), 3), |(band, channel)| self.weights[band][channel])
    }

    /// Red, green and blue before clipping and the display curve.
    #[inline]
    pub fn linear_rgb(&self, spectrum: &[f32]) -> [f32; 3] {
        let mut sum = [0.0; 4];
        for (value, weight) in spectrum.iter().zip(&self.weights) {
            let value = finite_or_zero(*value);
            sum = std::array::from_fn(|lane| sum[lane] + value * weight[lane]);
        }
        [sum[0], sum[1], sum[2]]
    }

    /// Red, green and blue in `0..=1`.
    #[inline]
    pub fn rgb(&self, spectrum: &[f32]) -> [f32; 3] {
        let rgb = self.linear_rgb(spectrum).map(|level| level.clamp(0.0, 1.0));
        // A square root is close to the sRGB curve, and much cheaper.
        if self.linear { rgb.map(f32::sqrt) } else { rgb }
    }

    /// Renders `cube` as row-major 8-bit RGBA.
    pub fn render_rgba(&self, cube: &Cube) -> Vec<u8> {
        cube.render_rgba(|spectrum| self.rgb(spectrum))
    }
}

/// Estimates the white level of each band by "shades of grey": a power mean, which favours bright pixels.
pub fn compute_white_levels(cube: &Cube) -> Vec<f32> {
    let mut sums = vec![0.0; cube.band_count()];
    for pixel in cube.subsample_spectra(MAX_SAMPLED_PIXELS) {
        sums.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += f64::from(finite_or_zero(*value)).powi(4));
    }
    let count = cube.subsample_spectra(MAX_SAMPLED_PIXELS).count() as f64;
    sums.into_iter().map(|sum| (sum / count).sqrt().sqrt() as f32).collect()
}

/// Returns the CIE 1931 observer in sRGB primaries, or `None` if the bands do not cover all three.
fn compute_cie_weights(wavelengths_nm: &[f32]) -> Option<Vec<[f32; 4]>> {
    const SRGB_FROM_XYZ: [[f32; 3]; 3] =
        [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]];
    let weights = wavelengths_nm.iter().map(|nm| {
        let [x, y, z] = evaluate_observer(*nm);
        // Negative lobes would amplify noise on a sensor that sees only part of the visible range.
        SRGB_FROM_XYZ.map(|row| (row[0] * x + row[1] * y + row[2] * z).max(0.0))
    });
    let covers_primaries = (0..3).all(|channel| weights.clone().any(|weight| weight[channel] > 0.3));
    covers_primaries.then(|| normalise_weights(weights.collect()))
}

/// The multi-lobe Gaussian fit of Wyman, Sloan and Shirley (2013) to the CIE 1931 functions.
fn evaluate_observer(nm: f32) -> [f32; 3] {
    let lobe = |peak: f32, left_sigma: f32, right_sigma: f32| {
        (-0.5 * ((nm - peak) / if nm < peak { left_sigma } else { right_sigma }).powi(2)).exp()
    };
    [
        1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
    ]
}

/// Returns weights that average three equal groups of bands, with the longest wavelengths as red.
fn compute_thirds_weights(wavelengths: &[f32]) -> Vec<[f32; 4]> {
    let count = wavelengths.len();
    let mut longest_first: Vec<usize> = (0..count).collect();
    longest_first.sort_by(|a, b| wavelengths[*b].total_cmp(&wavelengths[*a]));
    let mut weights = vec![[0.0; 3]; count];
    for (rank, band) in longest_first.into_iter().enumerate() {
        // A band on the border of two groups is split between them.
        weights[band] = std::array::from_fn(|group| {
            (3 * (rank + 1)).min(count * (group + 1)).saturating_sub((3 * rank).max(count * group)) as f32
        });
    }
    normalise_weights(weights)
}

/// Scales each channel to sum to 1, so that a flat spectrum is grey.
fn normalise_weights(weights: Vec<[f32; 3]>) -> Vec<[f32; 4]> {
    let [r, g, b] = std::array::from_fn(|channel| weights.iter().map(|weight| weight[channel]).sum::<f32>());
    weights.iter().map(|weight| [weight[0] / r, weight[1] / g, weight[2] / b, 0.0]).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::Array3;

    use super::*;
    use crate::cube::Sensor;

    fn find_strongest_channel(sensor: Sensor, lit_band: usize, level: f32) -> usize {
        let nm = sensor.wavelengths_nm();
        let mut spectrum = vec![0.0; nm.len()];
        spectrum[lit_band] = level;
        let white = Cube::new(Array3::from_elem((2, 2, nm.len()), level), Bands::Wavelengths(nm)).unwrap();
        let colour = FalseColour::new(&white);
        assert!(colour.rgb(white.spectrum_at([0.0, 0.0])).iter().all(|v| (v - 1.0).abs() < 1e-4));
        let rgb = colour.rgb(&spectrum);
        (0..3).max_by(|a, b| rgb[*a].total_cmp(&rgb[*b])).unwrap()
    }

    #[test]
    fn short_middle_and_long_bands_are_blue_green_and_red_at_any_exposure() {
        for sensor in Sensor::ALL {
            for level in [25.0, 60000.0] {
                let last = sensor.wavelengths_nm().len() - 1;
                let channels = [0, last / 2, last].map(|band| find_strongest_channel(sensor, band, level));
                assert_eq!(channels, [2, 1, 0], "{sensor:?}");
            }
        }
    }

    #[test]
    fn a_bad_band_does_not_tint_a_grey_frame() {
        let values = Array3::from_shape_fn((2, 2, 6), |(.., band)| if band == 4 { f32::NAN } else { 7.0 });
        let cube = Cube::new(values, Bands::Unlabelled).unwrap();
        assert_eq!(FalseColour::new(&cube).render_rgba(&cube)[..4], [255; 4]);
    }

    #[test]
    fn black_and_dead_frames_are_black() {
        for value in [0.0, f32::NAN, f32::INFINITY] {
            let cube = Cube::new(Array3::from_elem((1, 1, 2), value), Bands::Unlabelled).unwrap();
            assert_eq!(FalseColour::new(&cube).render_rgba(&cube), [0, 0, 0, 255]);
        }
    }
}
