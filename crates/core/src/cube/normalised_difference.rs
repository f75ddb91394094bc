//! The normalised difference of two bands, of which NDVI is one.

use super::{Cube, to_rgba8};
use crate::Result;

/// The colours of -1, 0 and 1: brown, near white and teal, which differ under every common colour vision deficiency.
const COLOURS: [[f32; 3]; 3] = [[0.5, 0.28, 0.03], [0.96, 0.96, 0.94], [0.0, 0.38, 0.34]];
/// The range and the ideal centre, in nanometres, of NDVI's near-infrared band and of its red band.
const NDVI_WINDOWS: [(std::ops::RangeInclusive<f32>, f32); 2] =
    [(760.0..=960.0, 840.0), (620.0..=690.0, 665.0)];

/// `(A - B) / (A + B)`, for the band indices `[A, B]`.
pub struct NormalisedDifference(pub [usize; 2]);

impl NormalisedDifference {
    /// Returns NDVI, if `wavelengths_nm` has a near-infrared and a red band.
    pub fn find_ndvi(wavelengths_nm: &[f32]) -> Option<Self> {
        let [infrared, red] = NDVI_WINDOWS.map(|(range, centre)| {
            let candidates = wavelengths_nm.iter().enumerate().filter(|(_, nm)| range.contains(nm));
            Some(candidates.min_by(|a, b| (a.1 - centre).abs().total_cmp(&(b.1 - centre).abs()))?.0)
        });
        Some(Self([infrared?, red?]))
    }

    /// Returns a value from -1 to 1, with negative samples taken as 0. It is NaN if a sample is missing or both are 0.
    pub fn compute_value(&self, spectrum: &[f32]) -> f32 {
        let [a, b] =
            self.0.map(|band| spectrum.get(band).map_or(f32::NAN, |value| value.clamp(0.0, f32::INFINITY)));
        (a - b) / (a + b)
    }

    /// Renders `cube` as row-major 8-bit RGBA. An undefined value is black.
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        cube.check_bands(&self.0)?;
        Ok(cube.render_rgba(|spectrum| compute_colour(self.compute_value(spectrum))))
    }

    /// Renders the values from -1 to 1 as one RGBA row of `width` pixels.
    pub fn render_legend(width: usize) -> Vec<u8> {
        (0..width).flat_map(|x| to_rgba8(compute_colour((2 * x + 1) as f32 / width as f32 - 1.0))).collect()
    }
}

fn compute_colour(value: f32) -> [f32; 3] {
    let (middle, end) = (COLOURS[1], COLOURS[if value < 0.0 { 0 } else { 2 }]);
    [0, 1, 2].map(|channel| middle[channel] + value.abs() * (end[channel] - middle[channel]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cube::{Bands, Sensor};

    #[test]
    fn ndvi_takes_the_near_infrared_and_red_bands_in_any_order() {
        let ndvi = NormalisedDifference::find_ndvi(&[475.0, 560.0, 668.0, 842.0, 717.0]).unwrap();
        assert_eq!(ndvi.0, [3, 2]);
        assert_eq!(ndvi.compute_value(&[9.0, 9.0, 1.0, 3.0, 9.0]), 0.5);
        assert!(NormalisedDifference::find_ndvi(&Sensor::Vis.wavelengths_nm()).is_none());
    }

    #[test]
    fn undefined_values_are_black_and_negative_samples_stay_in_range() {
        let values = ndarray::array![[[0.0, 0.0], [f32::NAN, 1.0], [2.0, -1.0]]];
        let image = NormalisedDifference([0, 1]).render_rgba(&Cube::new(values, Bands::Unlabelled).unwrap());
        assert_eq!(image.unwrap(), [[0, 0, 0, 255], [0, 0, 0, 255], to_rgba8(COLOURS[2])].concat());
    }
}
