//! Renders the signature map of a whole frame.

use ndarray::Array3;
use vlhtrack_core::cube::{Bands, Cube, Shape, to_rgba8};
use vlhtrack_core::{Error, Rect, Result};

use super::Signature;
use crate::TrackerConfig;
use crate::localise::Mask;
use crate::preprocess::compute_search_region;

/// Side of the grid on which the box stands in for a mask.
const MASK_SIZE: usize = 56;

/// Renders where a target's materials occur.
pub struct SignatureView {
    signature: Signature,
    material_fractions: Vec<f64>,
    target: Rect,
    shape: Shape,
}

impl SignatureView {
    /// Finds the materials in `rect` of `first_frame`, as a tracker with the default configuration does.
    pub fn new(first_frame: &Cube, rect: &Rect) -> Result<Self> {
        let (config, target) = (TrackerConfig::default(), first_frame.clip_box(rect)?);
        let region = compute_search_region(&target, &config.preprocess);
        let signature = Signature::new(first_frame, &target, region, &config.spectral).ok_or_else(|| {
            let min_bands = config.spectral.min_bands;
            Error::Invalid(format!("a signature needs {min_bands} bands or more, and a box of a few pixels"))
        })?;
        let mask = Mask::from_rect(region, MASK_SIZE, &target);
        let material_fractions =
            signature.compute_map(first_frame, region, &target).compute_material_fractions(&mask);
        Ok(Self { signature, material_fractions, target, shape: first_frame.shape() })
    }

    /// Returns re-detection's match scores for `cube` as row-major 8-bit RGBA, white where it matches.
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        cube.check_shape(self.shape)?;
        let side = cube.width().max(cube.height());
        let square = Rect::new(0.0, 0.0, side as f64, side as f64);
        let scores = self
            .signature
            .compute_map(cube, square, &self.target)
            .compute_match_scores(cube, &self.material_fractions)
            .to_vec();
        let size = scores.len().isqrt();
        let scores = Array3::from_shape_vec((size, size, 1), scores).expect("the map is square");
        let scores = Cube::new(scores, Bands::Unlabelled)?;
        let scores = scores.sample(&scores.bounds(), side, |score| [score[0]]);
        let pixels = scores.chunks(side).take(cube.height()).flat_map(|row| &row[..cube.width()]);
        Ok(pixels.flat_map(|[score]| to_rgba8([*score; 3])).collect())
    }
}
