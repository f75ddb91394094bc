//! A generated scene: its frames and its ground truth.

use ndarray::{Array1, Array3};
use rand::SeedableRng;
use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Rect, Result};

use crate::background::Background;
use crate::camera::Exposure;
use crate::illuminant::Illuminant;
use crate::object::{FrameTime, SceneObject};
use crate::{Assets, SceneConfig, SceneOverrides, SeededRng, scenarios};

/// A video whose frames can be rendered in any order. Frame numbers start at 1.
pub struct Scene {
    pub(crate) config: SceneConfig,
    pub(crate) background: Background,
    /// In drawing order, back to front: the clutter, the target, then the foreground objects.
    pub(crate) objects: Vec<SceneObject>,
    pub(crate) target_index: usize,
    /// Amplitude of the camera's sinusoidal pan, in pixels.
    pub(crate) pan_amplitude: [f32; 2],
    /// The illuminant at the start and end of the video, and at its midpoint.
    pub(crate) illuminants: [Illuminant; 2],
    pub(crate) exposure: Exposure,
    pub(crate) description: String,
    pub(crate) distractor_description: Option<String>,
}

/// The target's true state in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundTruth {
    /// The target's box, including occluded parts, clipped to the frame. `None` if no part is visible.
    pub rect: Option<Rect>,
    /// The fraction of the target that is neither occluded nor outside the frame.
    pub visible_fraction: f64,
}

impl Scene {
    /// Generates the scene's objects and trajectories, without rendering.
    pub fn new(config: SceneConfig) -> Result<Self> {
        Self::with_assets(config, &Assets::default())
    }

    /// Like `new`, but samples some materials and backgrounds from `assets`.
    pub fn with_assets(config: SceneConfig, assets: &Assets) -> Result<Self> {
        config.validate()?;
        Ok(scenarios::build_scene(config, assets, &SceneOverrides::default()))
    }

    /// Like `new`, but applies `overrides`.
    pub fn with_overrides(config: SceneConfig, overrides: &SceneOverrides) -> Result<Self> {
        overrides.validate()?;
        config.validate()?;
        Ok(scenarios::build_scene(config, &Assets::default(), overrides))
    }

    /// A caption of the target, as a person or a language model might phrase it.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// A caption of the second object in the initial box. Only a `Challenge::Pair` scene has one.
    pub fn distractor_description(&self) -> Option<&str> {
        self.distractor_description.as_deref()
    }

    /// Number of frames.
    pub fn frame_count(&self) -> usize {
        self.config.frame_count
    }

    /// The reflectance of the target's primary material in each band, in frame 1.
    pub fn target_reflectance(&self) -> &Array1<f32> {
        &self.objects[self.target_index].materials[0]
    }

    /// The box that a user would draw in frame 1. In a `Challenge::Pair` scene it contains both objects.
    pub fn initial_box(&self) -> Rect {
        let get_bounds = |index: usize| self.objects[index].pose_at(&self.time_at(1), 0.0).bounds();
        let last_index = self.target_index + usize::from(self.distractor_description.is_some());
        get_bounds(self.target_index).union(&get_bounds(last_index))
    }

    /// The box of the first foreground object (a distractor or an occluder), if one is inside frame `number`.
    pub fn distractor_box(&self, number: usize) -> Option<Rect> {
        let object = self.objects.get(self.target_index + 1)?;
        object.pose_at(&self.time_at(number), 0.0).bounds().intersection(&self.bounds())
    }

    /// The rows of the scene's box file: [`Scene::initial_box`], then the ground-truth box of each later frame.
    pub fn ground_truth_boxes(&self) -> Vec<Option<Rect>> {
        let later_boxes = (2..=self.frame_count()).map(|number| self.ground_truth(number).rect);
        std::iter::once(Some(self.initial_box())).chain(later_boxes).collect()
    }

    /// Returns a predicate that is true at the points of frame `number` where the target is visible.
    pub fn target_mask(&self, number: usize) -> impl Fn([f64; 2]) -> bool {
        let time = self.time_at(number);
        let poses: Vec<_> =
            self.objects[self.target_index..].iter().map(|object| object.pose_at(&time, 0.0)).collect();
        move |point| {
            self.bounds().contains(point)
                && poses[0].contains(point)
                && !poses[1..].iter().any(|pose| pose.contains(point))
        }
    }

    /// The ground truth of frame `number`.
    pub fn ground_truth(&self, number: usize) -> GroundTruth {
        const GRID_SIZE: usize = 32;
        let pose = self.objects[self.target_index].pose_at(&self.time_at(number), 0.0);
        let (bounds, is_visible) = (pose.bounds(), self.target_mask(number));
        let grid = (0..GRID_SIZE * GRID_SIZE).map(|cell| bounds.cell_centre(GRID_SIZE, cell));
        let points: Vec<_> = grid.filter(|point| pose.contains(*point)).collect();
        let visible_fraction =
            points.iter().filter(|point| is_visible(**point)).count() as f64 / points.len() as f64;
        GroundTruth {
            rect: bounds.intersection(&self.bounds()).filter(|_| visible_fraction > 0.0),
            visible_fraction,
        }
    }

    /// Renders frame `number`. Its values are integer sensor counts.
    pub fn render_frame(&self, number: usize) -> Cube {
        let ([width, height], time) = (self.config.size, self.time_at(number));
        let mut reflectance = Array3::zeros((height, width, self.config.camera.band_count()));
        self.background.draw(&mut reflectance, time.pan);
        self.objects.iter().for_each(|object| object.draw(&mut reflectance, &time));
        let [initial, midpoint] = &self.illuminants;
        let illuminant = initial.interpolate(midpoint, (time.progress * std::f32::consts::PI).sin().powi(2));
        let mut rng = SeededRng::seed_from_u64(self.config.seed.rotate_left(32) ^ number as u64);
        self.config.camera.capture_frame(&reflectance, &illuminant, &self.exposure, &mut rng)
    }

    fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.config.size[0] as f64, self.config.size[1] as f64)
    }

    fn time_at(&self, number: usize) -> FrameTime {
        let interval_count = (self.config.frame_count - 1) as f32;
        let pan_fraction = (number as f32 * 0.07).sin();
        FrameTime {
            frame_number: number as f32,
            progress: number.saturating_sub(1) as f32 / interval_count,
            progress_per_frame: 1.0 / interval_count,
            pan: self.pan_amplitude.map(|amplitude| amplitude * pan_fraction),
        }
    }
}
