//! Short labelled videos, on which the tracker is run to generate training data.

use std::borrow::Borrow;

use rand::RngExt;
use rand::seq::IndexedRandom;
use vlhtrack_core::cube::{Cube, Sensor};
use vlhtrack_core::{Rect, Result};
use vlhtrack_simulator::{Assets, Camera, Challenge, Scene, SceneConfig, Split};

use crate::SeededRng;

/// A predicate that is true at the points where the target is visible.
pub type MaskPredicate<'a> = Box<dyn Fn([f64; 2]) -> bool + Send + 'a>;

/// One frame and its ground truth.
pub struct LabelledFrame<'a> {
    pub cube: Cube,
    /// `None` if no part of the target is visible.
    pub rect: Option<Rect>,
    /// `None` if only the box is known.
    pub mask: Option<MaskPredicate<'a>>,
}

impl Borrow<Cube> for LabelledFrame<'_> {
    fn borrow(&self) -> &Cube {
        &self.cube
    }
}

pub trait Clip: Sync {
    fn frame_count(&self) -> usize;
    /// Frame numbers start at 1.
    fn read_frame(&self, number: usize) -> Result<LabelledFrame<'_>>;
    /// `None` selects the measured description.
    fn description(&self) -> Option<&str>;
}

impl Clip for Scene {
    fn frame_count(&self) -> usize {
        Scene::frame_count(self)
    }

    fn read_frame(&self, number: usize) -> Result<LabelledFrame<'_>> {
        let mask: MaskPredicate = Box::new(self.target_mask(number));
        Ok(LabelledFrame {
            cube: self.render_frame(number),
            rect: self.ground_truth(number).rect,
            mask: Some(mask),
        })
    }

    fn description(&self) -> Option<&str> {
        Some(Scene::description(self))
    }
}

/// Returns one of HOT's three cameras or, with probability 1/4, a camera with random bands.
pub fn sample_camera(rng: &mut SeededRng) -> Camera {
    if let Some(sensor) = Sensor::ALL.get(rng.random_range(0..4u32) as usize) {
        return (*sensor).into();
    }
    let (first_nm, last_nm) = (rng.random_range(400.0..480.0), rng.random_range(650.0..1000.0));
    let wavelengths = ndarray::Array1::linspace(first_nm, last_nm, rng.random_range(8..32u32) as usize);
    Camera::new(wavelengths.to_vec()).expect("the bands are within the simulator's range")
}

/// Returns a scene from the training split, whose length is proportional to `clip_length`. The harder challenges
/// have twice the probability.
pub fn sample_scene(assets: &Assets, clip_length: usize, rng: &mut SeededRng) -> Result<Scene> {
    use Challenge::*;
    let challenges = [
        Plain, LookAlike, LookAlike, Camouflage, Occlusion, Occlusion, Exit, Light, Change, Tiny, Morph,
        Morph,
    ];
    let challenge = *challenges.choose(rng).expect("`challenges` is not empty");
    let config = SceneConfig {
        challenge,
        camera: sample_camera(rng),
        split: Split::Train,
        seed: rng.random(),
        frame_count: if challenge == Morph { 2 * clip_length } else { (3 * clip_length / 4).max(2) },
        size: [320, 192],
    };
    Scene::with_assets(config, assets)
}
