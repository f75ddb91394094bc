//! Black-body illumination.

use ndarray::Array1;
use vlhtrack_core::Result;
use vlhtrack_core::cube::{Bands, Cube};

use crate::SceneOverrides;

/// A black-body light source.
#[derive(Clone, Copy, Debug)]
pub struct Illuminant {
    /// Mean intensity over the camera's bands, relative to the nominal exposure.
    pub intensity: f32,
    /// Colour temperature.
    pub kelvin: f32,
}

impl Illuminant {
    /// Interpolates geometrically from `self` at `fraction` 0 to `other` at 1.
    pub fn interpolate(&self, other: &Self, fraction: f32) -> Self {
        let mix = |a: f32, b: f32| a * (b / a).powf(fraction);
        Self { intensity: mix(self.intensity, other.intensity), kelvin: mix(self.kelvin, other.kelvin) }
    }
}

/// Planck's law at wavelength `nm` and temperature `kelvin`, up to a constant factor.
pub fn compute_radiance(nm: f32, kelvin: f32) -> f32 {
    (600.0 / nm).powi(5) / (1.4388e7 / (nm * kelvin)).exp_m1()
}

/// Converts `cube`, assumed to be lit at 5000 K, to an illuminant of `kelvin` with `intensity` times the light.
/// Bands of unknown wavelength are assumed to span the visible range.
pub fn relight_cube(cube: &Cube, kelvin: f32, intensity: f32) -> Result<Cube> {
    SceneOverrides { kelvin: Some(kelvin), intensity: Some(intensity), ..SceneOverrides::default() }
        .validate()?;
    let nm = match cube.bands() {
        Bands::Wavelengths(nm) => Array1::from(nm.clone()),
        Bands::Photo => Array1::linspace(610.0, 460.0, cube.band_count()),
        Bands::Unlabelled => Array1::linspace(400.0, 700.0, cube.band_count()),
    };
    let ratios = nm.mapv(|nm| compute_radiance(nm, kelvin) / compute_radiance(nm, 5000.0));
    let gains = &ratios * (intensity / ratios.mean().unwrap_or(1.0));
    // A photo's levels are approximately the square root of the radiance.
    let gains = if *cube.bands() == Bands::Photo { gains.sqrt() } else { gains };
    Cube::new(&cube.values() * &gains, cube.bands().clone())
}
