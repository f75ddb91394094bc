//! Scene parameters that a lesson can set. Overriding one leaves the random draws for the others unchanged.

use std::ops::RangeInclusive;

use rand::SeedableRng;
use vlhtrack_core::{Error, Result};

use crate::background::Background;
use crate::illuminant::Illuminant;
use crate::material::{Pigment, find_pigment};
use crate::object::{Pattern, SceneObject};
use crate::scenarios::CROSSING_PROGRESS;
use crate::shape::WALL;
use crate::{Camera, Challenge, SceneConfig, SeededRng};

/// Changes to a generated scene. The default changes nothing.
// Project files store the serialised keys.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct SceneOverrides {
    /// The target's colour name, such as `red` or `light blue`.
    #[serde(rename = "target")]
    pub target_colour: Option<String>,
    /// The background's colour name.
    #[serde(rename = "ground")]
    pub background_colour: Option<String>,
    /// The initial colour temperature, from 2,000 to 10,000 K.
    pub kelvin: Option<f32>,
    /// A factor on the illumination, from 0.05 to 4.
    #[serde(rename = "strength")]
    pub intensity: Option<f32>,
    /// A factor on the camera's noise, from 0 to 10.
    pub noise: Option<f32>,
    /// A factor on the target's displacement, from 0 to 2.
    pub motion: Option<f32>,
    /// If true, a wall occludes the target in the middle of the video.
    pub occluder: bool,
}

impl SceneOverrides {
    pub(crate) fn validate(&self) -> Result<()> {
        let ranges: [(&str, Option<f32>, RangeInclusive<f32>); 4] = [
            ("kelvin", self.kelvin, 2000.0..=10000.0),
            ("strength", self.intensity, 0.05..=4.0),
            ("noise", self.noise, 0.0..=10.0),
            ("motion", self.motion, 0.0..=2.0),
        ];
        for (key, value, range) in ranges {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                let (min, max) = range.into_inner();
                return Err(Error::Invalid(format!("{key} must be from {min} to {max}, got {value}")));
            }
        }
        let mut names = self.target_colour.iter().chain(&self.background_colour);
        match names.find(|name| find_pigment(name).is_none()) {
            Some(name) => Err(Error::Invalid(format!("there is no colour called \"{name}\""))),
            None => Ok(()),
        }
    }

    /// Replaces the materials of `target` and `background`. Returns the target's pigment if it was overridden.
    pub(crate) fn apply_colours(
        &self,
        target: &mut SceneObject,
        background: &mut Background,
        camera: &Camera,
    ) -> Option<&'static Pigment> {
        // A separate generator, so that the scene's later draws are unchanged.
        let mut rng = SeededRng::seed_from_u64(target.seed.into());
        let target_pigment = self.target_colour.as_deref().and_then(find_pigment);
        if let Some(pigment) = target_pigment {
            target.materials[0] = pigment.sample_material(camera, 1.0, &mut rng);
        }
        if let Some(pigment) = self.background_colour.as_deref().and_then(find_pigment) {
            background.materials =
                [1.0, 0.8, 0.6].map(|purity| pigment.sample_material(camera, purity, &mut rng));
        }
        target_pigment
    }

    /// Scales both illuminants by the same factors, so that a change of illumination keeps its ratio.
    pub(crate) fn apply_illumination(&self, illuminants: [Illuminant; 2]) -> [Illuminant; 2] {
        let kelvin_scale = self.kelvin.map_or(1.0, |kelvin| kelvin / illuminants[0].kelvin);
        illuminants.map(|illuminant| Illuminant {
            intensity: illuminant.intensity * self.intensity.unwrap_or(1.0),
            kelvin: illuminant.kelvin * kelvin_scale,
        })
    }

    /// Scales the target's trajectory about its start, and moves the `foreground` objects so that they still cross it.
    pub(crate) fn apply_motion(
        &self,
        target: &mut SceneObject,
        foreground: &mut [SceneObject],
        challenge: Challenge,
    ) {
        let Some(factor) = self.motion else { return };
        let scale_trajectory = |object: &mut SceneObject| {
            let start = object.position_at(0.0);
            for (_, position) in &mut object.trajectory {
                *position = [0, 1].map(|axis| start[axis] + factor * (position[axis] - start[axis]));
            }
        };
        let original_crossing = target.position_at(CROSSING_PROGRESS);
        scale_trajectory(target);
        let shift = [0, 1].map(|axis| target.position_at(CROSSING_PROGRESS)[axis] - original_crossing[axis]);
        match challenge {
            Challenge::Pair => foreground.iter_mut().for_each(scale_trajectory),
            // This wall is static, so moving it could occlude the target in frame 1.
            Challenge::Occlusion => {}
            _ => {
                for (_, position) in foreground.iter_mut().flat_map(|object| &mut object.trajectory) {
                    *position = [0, 1].map(|axis| position[axis] + shift[axis]);
                }
            }
        }
    }

    /// If `occluder` is set, returns a wall that moves down the frame and pauses in front of `target`.
    pub(crate) fn create_occluder(&self, target: &SceneObject, config: &SceneConfig) -> Option<SceneObject> {
        let radius = 3.0 * target.radius;
        let ([x, y], travel) = (target.position_at(0.5), config.size[1] as f32 + 4.0 * radius);
        self.occluder.then(|| SceneObject {
            outline: &WALL,
            radius,
            materials: std::array::repeat(ndarray::Array1::from_elem(config.camera.band_count(), 0.4)),
            pattern: Pattern::Plain,
            trajectory: vec![(0.0, [x, y - travel]), (0.42, [x, y]), (0.58, [x, y]), (1.0, [x, y + travel])],
            initial_angle: 0.0,
            angular_velocity: 0.0,
            final_scale: 1.0,
            deformation: 0.0,
            morph_target: None,
            ..*target
        })
    }
}
