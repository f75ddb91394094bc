//! Simulated scenes.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Sensor;
use vlhtrack_simulator::{self as simulator, Camera, Challenge, SceneOverrides, Split};
use wasm_bindgen::prelude::*;

use crate::annotations::BoxRows;
use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::Result;

/// A HOT sensor, or the band centres of any camera in nanometres.
#[derive(Deserialize, Tsify)]
#[serde(untagged)]
enum SceneCamera {
    Sensor(Sensor),
    Wavelengths(Vec<f32>),
}

/// The parameters that determine a scene. Project files store these keys.
#[derive(Deserialize, Tsify)]
pub struct SceneConfig {
    challenge: Challenge,
    camera: SceneCamera,
    seed: u32,
    #[serde(rename = "frames")]
    frame_count: usize,
    /// Width and height.
    size: [usize; 2],
    #[serde(rename = "tweaks")]
    #[tsify(optional)]
    overrides: Option<SceneOverrides>,
}

#[derive(Serialize, Tsify)]
#[serde(transparent)]
#[tsify(missing_as_null)]
pub struct NullableRect(Option<Rect>);

/// A simulated sequence. Frame numbers start at 1.
#[wasm_bindgen]
pub struct Scene(simulator::Scene);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new(config: Ts<SceneConfig>) -> Result<Self> {
        let SceneConfig { challenge, camera, seed, frame_count, size, overrides } = from_ts(config)?;
        let camera = match camera {
            SceneCamera::Sensor(sensor) => sensor.into(),
            SceneCamera::Wavelengths(wavelengths_nm) => Camera::new(wavelengths_nm)?,
        };
        let config = simulator::SceneConfig {
            challenge,
            camera,
            split: Split::Train,
            seed: seed.into(),
            frame_count,
            size,
        };
        Ok(Self(simulator::Scene::with_overrides(config, &overrides.unwrap_or_default())?))
    }

    /// A model-written sentence that describes the target.
    pub fn description(&self) -> String {
        self.0.description().to_owned()
    }

    /// The box of the distractor or occluder on `frame`, if the scene has one.
    #[wasm_bindgen(js_name = other)]
    pub fn distractor_box(&self, frame: usize) -> Ts<NullableRect> {
        to_ts(&NullableRect(self.0.distractor_box(frame)))
    }

    /// Renders `frame`.
    #[wasm_bindgen(js_name = frame)]
    pub fn render_frame(&self, frame: usize) -> Cube {
        Cube(self.0.render_frame(frame))
    }

    /// The initial box, followed by the target's box on each later frame.
    #[wasm_bindgen(js_name = truth)]
    pub fn ground_truth(&self) -> Ts<BoxRows> {
        to_ts(&BoxRows(self.0.ground_truth_boxes()))
    }
}

/// Relights `cube`, which was lit at 5000 K, with colour temperature `kelvin` and intensity factor `strength`.
#[wasm_bindgen(js_name = relightCube)]
pub fn relight_cube(cube: &Cube, kelvin: f32, strength: f32) -> Result<Cube> {
    Ok(Cube(simulator::relight_cube(&cube.0, kelvin, strength)?))
}
