//! The target's materials: clusters of the residual spectra in its box.

use ndarray::{Array1, Array2, Axis};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube, quantile};

use super::SignatureMap;
use super::spectra::Spectra;
use crate::config::SpectralConfig;
use crate::localise::Mask;
use crate::math::kmeans::{cluster_rows, squared_distance};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Material {
    pub residual: Array1<f32>,
    pub tint: Array1<f32>,
    pub log_level: f32,
    /// The `spread_quantile` of the squared distances from `residual` to the material's cells.
    pub spread: f32,
    /// The same for `tint`.
    pub tint_spread: f32,
    /// The signal level at which `spread` was measured.
    signal_level: f32,
}

impl Material {
    /// Returns `None` if `cells` is empty.
    fn from_cells(spectra: &Spectra, cells: &[usize], config: &SpectralConfig) -> Option<Self> {
        let residual = spectra.residuals.select(Axis(0), cells).mean_axis(Axis(0))?;
        let tint = spectra.tints.select(Axis(0), cells).mean_axis(Axis(0))?;
        let measure_spread = |rows: &Array2<f32>, mean: &Array1<f32>| {
            let mut distances: Vec<f32> =
                cells.iter().map(|cell| squared_distance(rows.row(*cell), mean.view())).collect();
            quantile(&mut distances, config.spread_quantile) + config.min_deviation.powi(2)
        };
        Some(Self {
            spread: measure_spread(&spectra.residuals, &residual),
            tint_spread: measure_spread(&spectra.tints, &tint),
            tint,
            log_level: spectra.log_levels.select(Axis(0), cells).mean()?,
            signal_level: cells.iter().map(|cell| spectra.signal_levels[*cell]).sum::<f32>()
                / cells.len() as f32,
            residual,
        })
    }

    /// Returns the normalised squared distance to `cell`. A value below 1 is a match.
    pub fn compute_distance(&self, spectra: &Spectra, cell: usize, config: &SpectralConfig) -> f32 {
        let noise_gain = (self.signal_level / spectra.signal_levels[cell]).clamp(1.0, config.max_noise_gain);
        squared_distance(spectra.residuals.row(cell), self.residual.view())
            / (config.match_tolerance * self.spread * noise_gain)
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Signature {
    pub(super) config: SpectralConfig,
    pub(super) materials: Vec<Material>,
    /// The scene's tint under the light in which the materials' tints were measured.
    pub(super) scene_tint: Array1<f32>,
    /// The same for the log level.
    pub(super) scene_log_level: f32,
}

impl Signature {
    /// Finds the materials in `rect`, sampling `region`. Returns `None` for a photo, too few bands or a tiny box.
    pub fn new(cube: &Cube, rect: &Rect, region: Rect, config: &SpectralConfig) -> Option<Self> {
        if *cube.bands() == Bands::Photo || cube.band_count() < config.min_bands {
            return None;
        }
        let spectra = Spectra::new(cube, region, rect, config);
        let [inner, outer] =
            [config.surround_inner_scale, config.surround_outer_scale].map(|scale| rect.scaled(scale));
        let box_cells = spectra.select_cells(|point| rect.contains(point));
        let surround_cells = spectra.select_cells(|point| outer.contains(point) && !inner.contains(point));
        if box_cells.len() < config.material_count {
            return None;
        }
        let mut clusters: Vec<(Material, usize)> =
            cluster_rows(spectra.residuals.select(Axis(0), &box_cells).view(), config.material_count)
                .into_iter()
                .filter(|rows| rows.len() as f32 >= config.min_material_fraction * box_cells.len() as f32)
                .filter_map(|rows| {
                    let cells: Vec<usize> = rows.into_iter().map(|row| box_cells[row]).collect();
                    Some((Material::from_cells(&spectra, &cells, config)?, cells.len()))
                })
                .collect();

        // A box includes some background. Its materials are dropped, unless they make up most of the box.
        let is_foreground = |material: &Material| {
            let [in_surround, in_box] = [&surround_cells, &box_cells].map(|cells| {
                let matches =
                    cells.iter().filter(|cell| material.compute_distance(&spectra, **cell, config) < 1.0);
                matches.count() as f32 / cells.len().max(1) as f32
            });
            in_surround < config.max_surround_ratio * in_box
        };
        let foreground_count: usize =
            clusters.iter().filter(|(material, _)| is_foreground(material)).map(|(_, count)| count).sum();
        if foreground_count as f64 >= config.min_foreground_fraction * box_cells.len() as f64 {
            clusters.retain(|(material, _)| is_foreground(material));
        }
        let (scene_tint, scene_log_level) = Spectra::measure_scene_light(cube, config);
        Some(Self {
            config: *config,
            scene_tint,
            scene_log_level,
            materials: clusters.into_iter().map(|(material, _)| material).collect(),
        })
    }

    /// Returns the map of the square `region`, at a resolution that suits the size of `target`.
    pub fn compute_map(&self, cube: &Cube, region: Rect, target: &Rect) -> SignatureMap {
        SignatureMap::new(self.clone(), Spectra::new(cube, region, target, &self.config))
    }

    /// Moves each material towards the cells under `mask` that match it.
    pub fn update(&mut self, cube: &Cube, map: &SignatureMap, mask: &Mask) {
        let SpectralConfig { residual_rate, tint_rate, min_material_fraction, .. } = self.config;
        let (scene_tint, scene_log_level) = Spectra::measure_scene_light(cube, &self.config);
        self.scene_log_level += tint_rate * (scene_log_level - self.scene_log_level);
        self.scene_tint = &self.scene_tint * (1.0 - tint_rate) + scene_tint * tint_rate;
        let mask_cells = map.spectra.select_cells(|point| mask.contains(point));
        for (index, material) in self.materials.iter_mut().enumerate() {
            let cells = map.filter_matching_cells(index, &mask_cells);
            if cells.len() as f32 >= min_material_fraction * mask_cells.len() as f32
                && let Some(measured) = Material::from_cells(&map.spectra, &cells, &self.config)
            {
                material.residual =
                    &material.residual * (1.0 - residual_rate) + measured.residual * residual_rate;
                material.tint = &material.tint * (1.0 - tint_rate) + measured.tint * tint_rate;
                material.log_level += tint_rate * (measured.log_level - material.log_level);
            }
        }
    }
}
