//! Renders selected bands as an image.

use super::{Cube, finite_or_zero, quantile};
use crate::{Error, Result};

/// Pixels sampled to estimate a band's percentiles.
const MAX_SAMPLED_PIXELS: usize = 1 << 14;

/// One band as grey, or three as red, green and blue, each with its own contrast stretch.
pub struct BandView {
    /// `(band, black level, white level)` for each channel.
    channels: [(usize, f32, f32); 3],
}

impl BandView {
    /// Sets the levels so that `clipped_fraction` of `first_frame` is black, and the same fraction white.
    pub fn new(first_frame: &Cube, bands: &[usize], clipped_fraction: f32) -> Result<Self> {
        if !matches!(bands.len(), 1 | 3) {
            return Err(Error::Invalid(format!("an image shows 1 or 3 bands, got {}", bands.len())));
        }
        first_frame.check_bands(bands)?;
        let clipped_fraction = finite_or_zero(clipped_fraction).clamp(0.0, 0.5);
        // The stride is prime: a multiple of a raw mosaic's period would sample only one of its filters.
        let (width, pixel_count) = (first_frame.width(), first_frame.width() * first_frame.height());
        let pixel_indices = (0..MAX_SAMPLED_PIXELS.min(pixel_count))
            .map(|sample| (sample as u64 * 2_147_483_647 % pixel_count as u64) as usize);
        let channels = std::array::from_fn(|channel| {
            let band = bands[channel % bands.len()];
            let read_level = |index| finite_or_zero(first_frame.values[[index / width, index % width, band]]);
            let mut levels: Vec<f32> = pixel_indices.clone().map(read_level).collect();
            (band, quantile(&mut levels, clipped_fraction), quantile(&mut levels, 1.0 - clipped_fraction))
        });
        Ok(Self { channels })
    }

    /// Renders `cube` as row-major 8-bit RGBA.
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        cube.check_bands(&self.channels.map(|(band, ..)| band))?;
        Ok(cube.render_rgba(|spectrum| {
            self.channels
                .map(|(band, black, white)| (finite_or_zero(spectrum[band]) - black) / (white - black))
        }))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array3;

    use super::*;
    use crate::Rect;
    use crate::cube::{Bands, spectral_angle};

    /// A 10 × 10 square with spectrum `[9, 9]` on a background of `[2, 0]`.
    fn create_cube() -> Cube {
        let is_inside = |y: usize, x: usize| (10..20).contains(&x) && (10..20).contains(&y);
        let values = Array3::from_shape_fn((30, 30, 2), |(y, x, band)| {
            [[2.0, 0.0], [9.0, 9.0]][is_inside(y, x) as usize][band]
        });
        Cube::new(values, Bands::Unlabelled).unwrap()
    }

    #[test]
    fn band_is_stretched_from_black_to_white() {
        let cube = create_cube();
        let image = BandView::new(&cube, &[0], 0.02).unwrap().render_rgba(&cube).unwrap();
        assert_eq!((&image[..4], &image[4 * 465..][..4]), (&[0, 0, 0, 255][..], &[255; 4][..]));
        assert!(BandView::new(&cube, &[0, 1, 2], 0.0).is_err());
    }

    #[test]
    fn target_and_surround_spectra_do_not_mix() {
        let rect = Rect::new(10.0, 10.0, 10.0, 10.0);
        let [target, surround] = create_cube().compute_target_and_surround_spectra(&rect);
        assert!((spectral_angle(&target, &surround) - 45.0).abs() < 0.01 && (target[0] - 9.0).abs() < 0.01);
    }
}
