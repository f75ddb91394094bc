//! Samples the materials, objects and positions of a scene.

use std::f32::consts::TAU;
use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::assets::convert_to_reflectance;
use crate::background::Background;
use crate::material::{self, Material, PIGMENTS, Pigment};
use crate::object::{Pattern, SceneObject, Trajectory};
use crate::shape::OUTLINES;
use crate::{Assets, SceneConfig, SeededRng};

/// The probabilities of taking a material and a background from the assets, if those have any.
const MEASURED_MATERIAL_PROBABILITY: f32 = 0.3;
const MEASURED_BACKGROUND_PROBABILITY: f32 = 0.2;

pub struct SceneSampler<'a> {
    pub config: &'a SceneConfig,
    assets: &'a Assets,
    pub rng: SeededRng,
}

impl<'a> SceneSampler<'a> {
    pub fn new(config: &'a SceneConfig, assets: &'a Assets) -> Self {
        let rng = SeededRng::seed_from_u64(config.seed.wrapping_mul(64) + config.challenge as u64);
        Self { config, assets, rng }
    }

    pub fn sample_uniform(&mut self, range: Range<f32>) -> f32 {
        self.rng.random_range(range)
    }

    /// Returns a position in pixels. The ranges are fractions of the frame's width and height.
    pub fn sample_position(&mut self, x_range: Range<f32>, y_range: Range<f32>) -> [f32; 2] {
        let [width, height] = self.config.size.map(|side| side as f32);
        [self.sample_uniform(x_range) * width, self.sample_uniform(y_range) * height]
    }

    /// Returns one of `entries` with the given `probability`. Makes no draw if `entries` is empty.
    fn choose_asset<T>(&mut self, probability: f32, entries: &'a [T]) -> Option<&'a T> {
        entries.choose(&mut self.rng).filter(|_| self.sample_uniform(0.0..1.0) < probability)
    }

    /// Returns a material, and the pigment that names its colour. `purity` applies to parametric materials only.
    fn sample_material(&mut self, purity: f32) -> (Material, &'static Pigment) {
        let SceneConfig { camera, split, .. } = self.config;
        if let Some(spectrum) = self.choose_asset(MEASURED_MATERIAL_PROBABILITY, &self.assets.spectra) {
            let reflectance = |nm| spectrum.reflectance_at(nm);
            let distance = |pigment: &Pigment| pigment.colour_distance(reflectance);
            let nearest = split.filter_entries(&PIGMENTS).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            return (camera.integrate_spectrum(reflectance), nearest.expect("each split has pigments"));
        }
        let pigment = split.choose_entry(&PIGMENTS, &mut self.rng);
        (pigment.sample_material(camera, purity, &mut self.rng), pigment)
    }

    /// Returns a material that has the false colour of `original` in front of `background`.
    pub fn sample_metamer(&mut self, original: &Material, background: &Background) -> Material {
        material::sample_metamer(
            original,
            &background.estimate_white_point(),
            &self.config.camera,
            &mut self.rng,
        )
    }

    pub fn sample_background(&mut self) -> Background {
        let materials = [(); 3].map(|()| self.sample_material(0.4).0);
        let cube = self.choose_asset(MEASURED_BACKGROUND_PROBABILITY, &self.assets.backgrounds);
        Background {
            image: cube.map(|cube| convert_to_reflectance(cube, self.config.camera.band_count())),
            materials,
            roughness: self.sample_uniform(0.08..0.25),
            seed: self.rng.random::<u16>().into(),
        }
    }

    /// Returns a static object at a random position, and the pigment of its primary material.
    pub fn sample_object(&mut self, radius_range: Range<f32>) -> (SceneObject, &'static Pigment) {
        let (primary, pigment) = self.sample_material(1.0);
        let patterns = [Pattern::Plain, Pattern::Plain, Pattern::Striped, Pattern::Spotted, Pattern::TwoTone];
        let object = SceneObject {
            outline: self.config.split.choose_entry(&OUTLINES, &mut self.rng),
            radius: self.sample_uniform(radius_range),
            materials: [primary, self.sample_material(1.0).0],
            pattern: patterns[self.rng.random_range(0..patterns.len() as u32) as usize],
            roughness: self.sample_uniform(0.02..0.2),
            shading: self.sample_uniform(0.1..0.4),
            seed: self.rng.random::<u16>().into(),
            trajectory: vec![(0.0, self.sample_position(0.0..1.0, 0.0..1.0))],
            initial_angle: self.sample_uniform(0.0..TAU),
            angular_velocity: 0.0,
            final_scale: 1.0,
            deformation: 0.0,
            morph_target: None,
        };
        (object, pigment)
    }

    /// Returns a random walk of about `speed` pixels per frame that turns every 20 frames and stays in the frame.
    pub fn sample_random_walk(&mut self, speed: f32) -> Trajectory {
        let SceneConfig { frame_count, size, .. } = *self.config;
        let segment_count = frame_count.div_ceil(20);
        let mut position = self.sample_position(0.25..0.75, 0.3..0.7);
        let mut heading = self.sample_uniform(0.0..TAU);
        let length =
            (speed * frame_count as f32 / segment_count as f32).min(0.4 * size[0].min(size[1]) as f32);
        let mut trajectory = vec![(0.0, position)];
        for segment in 1..=segment_count {
            heading += self.sample_uniform(-1.2..1.2);
            position = [(0, heading.cos()), (1, heading.sin())].map(|(axis, component)| {
                let stays_inside =
                    (0.18..0.82).contains(&((position[axis] + length * component) / size[axis] as f32));
                position[axis] + if stays_inside { length * component } else { -0.7 * length * component }
            });
            trajectory.push((segment as f32 / segment_count as f32, position));
        }
        trajectory
    }
}
