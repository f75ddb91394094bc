//! Mean spectra, and the angle between two spectra.

use super::{Cube, finite_or_zero};
use crate::Rect;

/// Side of the sampling grid for a mean spectrum.
const GRID_SIZE: usize = 64;

impl Cube {
    /// Returns the mean spectra of the central 70 % of `rect` and of a ring around it. The border of `rect` is in
    /// neither, because its corners are seldom on the target.
    pub fn compute_target_and_surround_spectra(&self, rect: &Rect) -> [Vec<f32>; 2] {
        let compute_mean = |region: Rect, excluded: Rect| {
            let points = (0..GRID_SIZE * GRID_SIZE).map(|cell| region.cell_centre(GRID_SIZE, cell));
            let points: Vec<_> =
                points.filter(|point| self.bounds().contains(*point) && !excluded.contains(*point)).collect();
            let mut mean = vec![0.0; self.band_count()];
            for point in &points {
                let values = mean.iter_mut().zip(self.spectrum_at(*point));
                values.for_each(|(mean, value)| *mean += finite_or_zero(*value) / points.len() as f32);
            }
            mean
        };
        [compute_mean(rect.scaled(0.7), Rect::default()), compute_mean(rect.scaled(2.0), rect.scaled(1.2))]
    }
}

/// Returns the angle between two spectra in degrees. It is invariant to brightness.
pub fn spectral_angle(a: &[f32], b: &[f32]) -> f64 {
    let dot = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(a, b)| f64::from(finite_or_zero(*a)) * f64::from(finite_or_zero(*b))).sum()
    };
    let norm_product = (dot(a, a) * dot(b, b)).sqrt();
    if norm_product > 0.0 { (dot(a, b) / norm_product).clamp(-1.0, 1.0).acos().to_degrees() } else { 0.0 }
}
