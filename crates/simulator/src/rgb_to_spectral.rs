//! Synthesises spectra for real RGB video that has masks.

use ndarray::{Array2, Array3, Axis, stack};
use rand::{RngExt, SeedableRng};
use vlhtrack_core::cube::{Cube, FalseColour};

use crate::camera::Exposure;
use crate::illuminant::Illuminant;
use crate::material::sample_metamer;
use crate::{Camera, SeededRng};

/// Converts each RGB pixel to a mixture of three primaries: materials whose false colours are red, green and blue.
/// The target's primaries are metamers of the background's, so it keeps its real shape and texture and gains a
/// distinct spectrum.
pub struct SpectralUpsampler {
    camera: Camera,
    /// `[3, bands]`, for the background and for the target.
    primaries: [Array2<f32>; 2],
    illuminant: Illuminant,
    exposure: Exposure,
    seed: u64,
}

impl SpectralUpsampler {
    /// `seed` determines the primaries, the illuminant and the noise.
    pub fn new(camera: Camera, seed: u64) -> Self {
        let mut rng = SeededRng::seed_from_u64(seed);
        let (weights, white_point) = (camera.compute_colour_weights(), camera.integrate_spectrum(|_| 1.0));
        let totals = weights.sum_axis(Axis(1)) + 1e-3;
        let background =
            [0, 1, 2].map(|channel| (&weights.column(channel) + 1e-3 / 3.0) / &totals * 0.7 + 0.05);
        let target =
            background.each_ref().map(|primary| sample_metamer(primary, &white_point, &camera, &mut rng));
        Self {
            primaries: [background, target].map(|[red, green, blue]| stack![Axis(0), red, green, blue]),
            illuminant: Illuminant { intensity: 1.0, kelvin: rng.random_range(3000.0..6500.0) },
            exposure: Exposure::new(&camera, 1.0, &mut rng),
            camera,
            seed,
        }
    }

    /// Converts `photo` to a cube. The frame `number` seeds the noise, and `is_target` is the target's mask.
    pub fn render_frame(&self, number: usize, photo: &Cube, is_target: impl Fn([f64; 2]) -> bool) -> Cube {
        let colour = FalseColour::new(photo);
        let mut reflectance = Array3::zeros((photo.height(), photo.width(), self.camera.band_count()));
        for (index, mut spectrum) in reflectance.rows_mut().into_iter().enumerate() {
            let point =
                [index % photo.width(), index / photo.width()].map(|coordinate| coordinate as f64 + 0.5);
            let primaries = &self.primaries[usize::from(is_target(point))];
            for (level, primary) in colour.rgb(photo.spectrum_at(point)).into_iter().zip(primaries.rows()) {
                // Squaring approximately inverts the photo's display curve.
                spectrum.scaled_add(level * level, &primary);
            }
        }
        let mut rng = SeededRng::seed_from_u64(self.seed.rotate_left(32) ^ number as u64);
        self.camera.capture_frame(&reflectance, &self.illuminant, &self.exposure, &mut rng)
    }
}
