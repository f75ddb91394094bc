//! The match between a signature and each cell of one region of one frame.
//!
//! Where the spectrum separates nothing, every cell matches and the map has no effect.

use ndarray::{Array1, Array2, Array3, Axis};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube};

use super::Signature;
use super::signature::Material;
use super::spectra::Spectra;
use crate::localise::{Mask, list_neighbours};
use crate::math::kmeans::squared_distance;

/// Two scores in `0..=1` for each cell. The *target score* is high for the target's materials, and the *distractor
/// score* for their tint with another residual.
pub struct SignatureMap {
    pub(super) spectra: Spectra,
    signature: Signature,
    /// For each cell, the index of the nearest material and the distance to it.
    nearest: Vec<(usize, f32)>,
    /// `[target score, distractor score]`.
    scores: Cube,
}

impl SignatureMap {
    pub(super) fn new(signature: Signature, spectra: Spectra) -> Self {
        let (Signature { config, materials, .. }, size) = (&signature, spectra.size);
        let find_nearest = |cell| {
            let distances =
                materials.iter().map(|material| material.compute_distance(&spectra, cell, config));
            distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let nearest: Vec<(usize, f32)> = (0..size * size).map(find_nearest).collect();
        let matches: Vec<f32> = nearest.iter().map(|(_, distance)| 1.0 / (1.0 + distance.powi(4))).collect();
        let scores = (0..size * size).flat_map(|cell| {
            let local_max =
                |value: &dyn Fn(usize) -> f32| list_neighbours(size, cell).map(value).fold(0.0, f32::max);
            // A cell on the target's edge is a mixture: its distance lies between those of its neighbours.
            let abundance = 1.0 - (nearest[cell].1 / local_max(&|other| nearest[other].1).max(1e-6)).sqrt();
            let edge_score = local_max(&|other| matches[other]) * (config.edge_gain * abundance).min(1.0);
            let target_score = matches[cell].max(edge_score);
            let tint_distance = materials
                .iter()
                .map(|material| squared_distance(spectra.tints.row(cell), material.tint.view()))
                .fold(f32::MAX, f32::min);
            let tint_match = 1.0 / (1.0 + (tint_distance / config.tint_tolerance.powi(2)).powi(2));
            [target_score, (1.0 - target_score) * tint_match]
        });
        let scores =
            Array3::from_shape_vec((size, size, 2), scores.collect()).expect("two scores for each cell");
        let scores = Cube::new(scores, Bands::Unlabelled).expect("size is at least 2");
        Self { spectra, signature, nearest, scores }
    }

    /// Returns `[target score, distractor score]` over `region` of the frame, resampled to `size × size`.
    pub fn sample_scores(&self, region: &Rect, size: usize) -> Vec<[f32; 2]> {
        let region = region.remap(&self.spectra.region, &self.scores.bounds());
        self.scores.sample(&region, size, |scores| [scores[0], scores[1]])
    }

    /// Returns each cell's best weighted match to a material, for a map of all of `cube`. `target_fractions` are the
    /// materials' fractions of the target, over which the mean weight is 1.
    ///
    /// A material's weight falls with its frequency in the frame: a signature may include background, and part of a
    /// target may be a common material.
    pub(super) fn compute_match_scores(&self, cube: &Cube, target_fractions: &[f64]) -> Array1<f32> {
        let config = &self.signature.config;
        let frame_cells = self.spectra.select_cells(|point| cube.bounds().contains(point));
        let mut scores = Array1::zeros(self.nearest.len());
        let (mut weight_sum, mut fraction_sum) = (0.0, 0.0);
        for (matches, fraction) in self.compute_material_matches(cube).iter().zip(target_fractions) {
            let fraction = (fraction + config.fraction_prior) as f32;
            let frequency = matches.select(Axis(0), &frame_cells).mean().unwrap_or_default();
            let weight = fraction / (fraction + config.rarity_ratio * frequency);
            scores.zip_mut_with(matches, |score: &mut f32, value| *score = score.max(weight * value));
            (weight_sum, fraction_sum) = (weight_sum + weight * fraction, fraction_sum + fraction);
        }
        scores * (fraction_sum / weight_sum.max(f32::MIN_POSITIVE))
    }

    /// Returns each material's match to each cell. The residual alone suffices near the target, but over a whole frame
    /// many smooth spectra have the same one, so the tint and the level count too.
    fn compute_material_matches(&self, cube: &Cube) -> Vec<Array1<f32>> {
        let Signature { config, materials, scene_tint, scene_log_level } = &self.signature;
        let (tint, log_level) = Spectra::measure_scene_light(cube, config);
        let tints = &self.spectra.tints - (tint - scene_tint);
        let log_levels = &self.spectra.log_levels - (log_level - scene_log_level);
        let match_material = |material: &Material| {
            Array1::from_shape_fn(log_levels.len(), |cell| {
                let tint_distance =
                    squared_distance(tints.row(cell), material.tint.view()) / material.tint_spread;
                let level_distance = (log_levels[cell] - material.log_level) / config.level_tolerance;
                let level_match = (1.0 / (1.0 + level_distance.powi(4))).max(config.min_level_match);
                level_match
                    / (1.0 + material.compute_distance(&self.spectra, cell, config).powi(4))
                    / (1.0 + (tint_distance / config.tint_match_tolerance).powi(2))
            })
        };
        materials.iter().map(match_material).collect()
    }

    /// Returns the fraction of `mask` that each material covers.
    pub fn compute_material_fractions(&self, mask: &Mask) -> Vec<f64> {
        let mask_cells = self.spectra.select_cells(|point| mask.contains(point));
        let fractions = self.signature.materials.iter().enumerate().map(|(index, material)| {
            let cells = self.filter_matching_cells(index, &mask_cells);
            // The mean has less noise than a cell, so it separates materials that single cells cannot.
            let Some(mean) = self.spectra.residuals.select(Axis(0), &cells).mean_axis(Axis(0)) else {
                return 0.0;
            };
            let bias = squared_distance(mean.view(), material.residual.view()) / material.spread;
            cells.len() as f64 / mask_cells.len() as f64 / f64::from(1.0 + bias.powi(3))
        });
        fractions.collect()
    }

    /// Returns those of `cells` that match the material with index `material`.
    pub(super) fn filter_matching_cells(&self, material: usize, cells: &[usize]) -> Vec<usize> {
        let is_match = |cell: &usize| self.nearest[*cell].0 == material && self.nearest[*cell].1 < 1.0;
        cells.iter().copied().filter(is_match).collect()
    }

    /// Returns the box of `size` in `cube` that has the highest centre-surround contrast of weighted match
    /// scores, and that contrast, which is at most about 1. Only boxes that satisfy `is_allowed` are considered.
    pub fn find_best_box(
        &self,
        size: [f64; 2],
        target_fractions: &[f64],
        cube: &Cube,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Option<(Rect, f64)> {
        let (region, grid_size) = (self.spectra.region, self.spectra.size);
        let (bounds, match_scores) = (&cube.bounds(), self.compute_match_scores(cube, target_fractions));
        let frame_cells = self.spectra.select_cells(|point| bounds.contains(point));
        let mut integral = Array2::<f64>::zeros((grid_size + 1, grid_size + 1));
        for cell in frame_cells {
            let (row, column) = (cell / grid_size, cell % grid_size);
            integral[[row + 1, column + 1]] = f64::from(match_scores[cell]);
        }
        (0..2)
            .for_each(|axis| integral.accumulate_axis_inplace(Axis(axis), |previous, sum| *sum += previous));
        let compute_mean = |rect: Rect| {
            // Counting the area outside `bounds` as 0 would give any background at the edge a high contrast.
            let rect = rect.intersection(bounds).unwrap_or(rect).remap(&region, &self.scores.bounds());
            let [left, top] = [rect.x, rect.y].map(|start| (start.round() as usize).min(grid_size - 1));
            let [right, bottom] = [(rect.x + rect.w, left), (rect.y + rect.h, top)]
                .map(|(end, start)| (end.round() as usize).clamp(start + 1, grid_size));
            (integral[[bottom, right]] - integral[[top, right]] - integral[[bottom, left]]
                + integral[[top, left]])
                / ((right - left) * (bottom - top)) as f64
        };
        // The surround is three quarters of the box of twice the size.
        let compute_contrast = |rect: Rect| (compute_mean(rect) - compute_mean(rect.scaled(2.0))) / 0.75;
        (0..grid_size * grid_size)
            .map(|cell| Rect::from_centre(region.cell_centre(grid_size, cell), size))
            .filter(is_allowed)
            .map(|rect| (rect, compute_contrast(rect)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
