//! Measured data that a scene can use in addition to its parametric materials. None ships with the program.

use ndarray::{Array3, Axis};
use vlhtrack_core::cube::{Cube, finite_or_zero};

/// Measured materials and backgrounds.
#[derive(Default)]
pub struct Assets {
    /// Materials for objects and background patches.
    pub spectra: Vec<MeasuredSpectrum>,
    /// Real frames to use as backgrounds.
    pub backgrounds: Vec<Cube>,
}

/// A measured spectrum, as `(nanometres, reflectance)` in ascending order of wavelength.
#[derive(Clone)]
pub struct MeasuredSpectrum(Vec<(f32, f32)>);

impl MeasuredSpectrum {
    /// Takes `(nanometres, reflectance)` samples in any order, and drops those whose reflectance is not in
    /// `(0, 1.2]`. Returns `None` unless the rest span 450 to 950 nm.
    pub fn new(samples: impl IntoIterator<Item = (f32, f32)>) -> Option<Self> {
        let mut samples: Vec<_> = samples
            .into_iter()
            .filter(|(_, reflectance)| *reflectance > 0.0 && *reflectance <= 1.2)
            .collect();
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        samples.dedup_by_key(|(nm, _)| *nm);
        (samples.first()?.0 <= 450.0 && samples.last()?.0 >= 950.0).then_some(Self(samples))
    }

    /// Interpolates linearly between samples, and is constant outside their range.
    pub fn reflectance_at(&self, nm: f32) -> f32 {
        let upper = self.0.partition_point(|(sample_nm, _)| *sample_nm < nm).clamp(1, self.0.len() - 1);
        let ((start_nm, start), (end_nm, end)) = (self.0[upper - 1], self.0[upper]);
        start + (end - start) * ((nm - start_nm) / (end_nm - start_nm)).clamp(0.0, 1.0)
    }
}

/// Resamples the bands of `cube` to `band_count` bands, and scales each to a mean of 0.3. This preserves real
/// texture and spectral variation, but not the wavelengths.
pub fn convert_to_reflectance(cube: &Cube, band_count: usize) -> Array3<f32> {
    let source_bands: Vec<usize> =
        (0..band_count).map(|band| band * cube.band_count() / band_count).collect();
    let mut values =
        cube.values().select(Axis(2), &source_bands).mapv(finite_or_zero).as_standard_layout().into_owned();
    for mut band in values.axis_iter_mut(Axis(2)) {
        band *= 0.3 / band.mean().unwrap_or_default().max(f32::MIN_POSITIVE);
    }
    values
}
