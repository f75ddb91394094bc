//! The camera model, which converts reflectance and illumination to sensor counts.

use ndarray::{Array1, Array2, Array3};
use rand::RngExt;
use rand_distr::StandardNormal;
use vlhtrack_core::cube::{Bands, Cube, FalseColour, MAX_BANDS, Sensor};
use vlhtrack_core::{Error, Result};

use crate::SeededRng;
use crate::illuminant::{Illuminant, compute_radiance};

/// Standard deviation of a band's Gaussian filter. Its full width at half maximum is about 14 nm.
const FILTER_SIGMA_NM: f32 = 6.0;
/// The fraction of a band's signal that comes from the other bands' wavelengths.
const CROSSTALK: f32 = 0.12;

/// The gain and noise of one video.
pub struct Exposure {
    /// Counts in each band for a white surface at intensity 1.
    gains: Array1<f32>,
    /// A factor on the standard deviation of the noise.
    noise_scale: f32,
}

impl Exposure {
    /// Samples gains like those of real frames, which peak at 25 to 400 counts and differ threefold between bands.
    pub fn new(camera: &Camera, noise_scale: f32, rng: &mut SeededRng) -> Self {
        let white_level = 60.0 * 10f32.powf(rng.random::<f32>().sqrt());
        let gains = camera.wavelengths_nm.iter().map(|_| white_level * rng.random_range(0.4..1.2)).collect();
        Self { gains, noise_scale }
    }
}

/// A simulated camera: its bands and its mosaic.
#[derive(Clone, Debug)]
pub struct Camera {
    wavelengths_nm: Vec<f32>,
    /// The side of a mosaic cell; 1 if every band samples the same point.
    period: usize,
}

impl From<Sensor> for Camera {
    fn from(sensor: Sensor) -> Self {
        Self { wavelengths_nm: sensor.wavelengths_nm(), period: sensor.period() }
    }
}

impl Camera {
    /// Creates a camera without a mosaic. `wavelengths_nm` must have 1 to 1,024 values between 380 and 1,100.
    pub fn new(wavelengths_nm: Vec<f32>) -> Result<Self> {
        if !(1..=MAX_BANDS).contains(&wavelengths_nm.len())
            || !wavelengths_nm.iter().all(|nm| (380.0..=1100.0).contains(nm))
        {
            let message = format!("a simulated camera has 1 to {MAX_BANDS} bands, between 380 and 1100 nm");
            return Err(Error::Invalid(message));
        }
        Ok(Self { wavelengths_nm, period: 1 })
    }

    pub(crate) fn band_count(&self) -> usize {
        self.wavelengths_nm.len()
    }

    /// Returns each band's response to `spectrum`, a function of the wavelength in nanometres.
    pub(crate) fn integrate_spectrum(&self, spectrum: impl Fn(f32) -> f32) -> Array1<f32> {
        /// Three-point Gauss-Hermite quadrature: `(offset in standard deviations, weight)`.
        const QUADRATURE: [(f32, f32); 3] = [(-1.732, 1.0 / 6.0), (0.0, 2.0 / 3.0), (1.732, 1.0 / 6.0)];
        let apply_filter = |nm: &f32| {
            QUADRATURE.iter().map(|(offset, weight)| weight * spectrum(nm + offset * FILTER_SIGMA_NM)).sum()
        };
        let bands: Array1<f32> = self.wavelengths_nm.iter().map(apply_filter).collect();
        &bands * (1.0 - CROSSTALK) + bands.mean().unwrap_or_default() * CROSSTALK
    }

    fn create_cube(&self, values: Array3<f32>) -> Cube {
        Cube::new(values, Bands::Wavelengths(self.wavelengths_nm.clone()))
            .expect("`values` has the camera's bands")
    }

    /// Returns each band's weight in the false-colour channels, `[bands, 3]`.
    pub(crate) fn compute_colour_weights(&self) -> Array2<f32> {
        FalseColour::new(&self.create_cube(Array3::ones((1, 1, self.band_count())))).weights()
    }

    /// Converts `reflectance`, `[height, width, bands]`, to noisy counts. The bands of a mosaic sample slightly
    /// different points, which gives every edge a false spectrum, as in real frames.
    pub(crate) fn capture_frame(
        &self,
        reflectance: &Array3<f32>,
        illuminant: &Illuminant,
        exposure: &Exposure,
        rng: &mut SeededRng,
    ) -> Cube {
        let (height, width, _) = reflectance.dim();
        let radiance = self.integrate_spectrum(|nm| compute_radiance(nm, illuminant.kelvin));
        let gains = &exposure.gains * &radiance * (illuminant.intensity / radiance.mean().unwrap_or(1.0));
        let compute_offset =
            |index: usize| (index % self.period) as f32 / self.period as f32 - 0.5 + 0.5 / self.period as f32;
        let offsets: Vec<[f32; 2]> =
            (0..gains.len()).map(|band| [compute_offset(band), compute_offset(band / self.period)]).collect();
        let find_neighbour = |index: usize, offset: f32, size: usize| {
            if offset < 0.0 { index.saturating_sub(1) } else { (index + 1).min(size - 1) }
        };
        self.create_cube(Array3::from_shape_fn(reflectance.dim(), |(y, x, band)| {
            let ([dx, dy], centre) = (offsets[band], reflectance[[y, x, band]]);
            let x_term = dx.abs() * (reflectance[[y, find_neighbour(x, dx, width), band]] - centre);
            let y_term = dy.abs() * (reflectance[[find_neighbour(y, dy, height), x, band]] - centre);
            let counts = (centre + x_term + y_term).max(0.0) * gains[band];
            // Shot noise at ten electrons per count, and half a count of read noise.
            let sigma = exposure.noise_scale * (0.1 * counts + 0.25).sqrt();
            (counts + sigma * rng.sample::<f32, _>(StandardNormal)).round().max(0.0)
        }))
    }
}
