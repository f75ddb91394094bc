//! Devices and the network.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use vlhtrack_core::Rect;
use vlhtrack_model::{self as model, Network, Precision, benchmark};
use vlhtrack_tracker::model::PromptPoint;
use vlhtrack_tracker::{self as tracker, TrackerConfig};
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::Result;
use crate::tracker::Target;

#[wasm_bindgen]
pub struct Device(model::Device);

#[wasm_bindgen]
impl Device {
    pub fn cpu() -> Self {
        Self(model::cpu())
    }

    /// Rejects with the cause if WebGPU fails to initialise or fails a known-answer test.
    pub async fn webgpu() -> Result<Self> {
        Ok(Self(model::webgpu().await?))
    }

    /// Runs each kernel on random operands from `seed`, and rejects if one differs from the reference.
    #[wasm_bindgen(js_name = check)]
    pub async fn check_kernels(&self, seed: u32) -> Result<()> {
        Ok(model::check_kernels(&self.0, seed.into()).await?)
    }
}

#[wasm_bindgen]
pub struct Model(pub(crate) Arc<Network>);

#[wasm_bindgen]
impl Model {
    /// `adapters` is a file from `vlhtrack train`. It defaults to the built-in adapters.
    #[wasm_bindgen(constructor)]
    pub fn new(device: &Device, weights: &[u8], adapters: Option<Vec<u8>>) -> Result<Self> {
        let adapters = adapters.as_deref().unwrap_or(model::SHIPPED);
        Ok(Self(Arc::new(Network::load(weights, adapters, &device.0, Precision::Integer)?)))
    }

    /// Runs one synthetic frame, so that a GPU compiles its shaders.
    #[wasm_bindgen(js_name = warmUp)]
    pub async fn warm_up(&self) -> Result<()> {
        let mut warmup = self.create_warmup().await?;
        warmup.run_frame().await?;
        warmup.read_template().await.map(drop)
    }

    /// Returns the median milliseconds of a network frame, over `duration_ms` after a warm-up.
    #[wasm_bindgen(js_name = measureFrame)]
    pub async fn measure_frame(&self, duration_ms: u32) -> Result<f64> {
        Ok(benchmark::measure_frame(
            &mut self.create_warmup().await?.0,
            Duration::from_millis(duration_ms.into()),
        )
        .await?)
    }

    /// Returns Markdown with the time of a frame, of grounding if it is loaded, and of each kernel on a GPU.
    #[wasm_bindgen(js_name = runBenchmark)]
    pub async fn run_benchmark(&self, duration_ms: u32) -> Result<String> {
        Ok(benchmark::Report::measure(self.0.clone(), Duration::from_millis(duration_ms.into()))
            .await?
            .to_string())
    }

    #[wasm_bindgen(js_name = createWarmup)]
    pub async fn create_warmup(&self) -> Result<Warmup> {
        Ok(Warmup(model::Warmup::new(self.0.clone()).await?))
    }

    /// Segments and measures the object in `rect`.
    #[wasm_bindgen(js_name = mark)]
    pub async fn mark_target(&self, cube: &Cube, rect: Ts<Rect>) -> Result<Target> {
        Ok(Target(tracker::Target::mark(self.0.clone(), &cube.0, &from_ts(rect)?).await?))
    }

    /// Returns the first result of `boxesAt` for the foreground point (`x`, `y`). Rejects if there is none.
    #[wasm_bindgen(js_name = boxAt)]
    pub async fn find_box_at(&self, cube: &Cube, x: f64, y: f64) -> Result<Ts<Rect>> {
        Ok(to_ts(&tracker::find_box_at(&*self.0, &cube.0, [x, y], &TrackerConfig::default()).await?))
    }

    /// Returns the boxes of the object at `points` and of its parts, with the most probable whole object first. The
    /// list may be empty. Rejects if a point is outside `cube`, or if none is foreground.
    #[wasm_bindgen(js_name = boxesAt)]
    pub async fn find_boxes_at(&self, cube: &Cube, points: Ts<PromptPoints>) -> Result<Ts<CandidateBoxes>> {
        let PromptPoints(points) = from_ts(points)?;
        let boxes = tracker::find_boxes_at(&*self.0, &cube.0, &points, &TrackerConfig::default()).await?;
        Ok(to_ts(&CandidateBoxes(boxes)))
    }
}

#[derive(Deserialize, Tsify)]
#[serde(transparent)]
pub struct PromptPoints(Vec<PromptPoint>);

#[derive(Serialize, Tsify)]
#[serde(transparent)]
pub struct CandidateBoxes(Vec<Rect>);

/// The image, the spectral input and the modulation, each flattened.
#[derive(Serialize, Tsify)]
#[serde(transparent)]
pub struct WarmupInputs([Vec<f32>; 3]);

/// The network's work for one frame, on a synthetic crop, for warm-up and timing.
#[wasm_bindgen]
pub struct Warmup(model::Warmup);

#[wasm_bindgen]
impl Warmup {
    /// Runs a forward pass and a template update, and returns the decoder's outputs.
    #[wasm_bindgen(js_name = runFrame)]
    pub async fn run_frame(&mut self) -> Result<Vec<f32>> {
        Ok(self.0.run_frame().await?)
    }

    /// Reads the template back, which waits for all queued work on the device.
    #[wasm_bindgen(js_name = readTemplate)]
    pub async fn read_template(&self) -> Result<Vec<f32>> {
        Ok(self.0.read_template().await?)
    }

    #[wasm_bindgen(js_name = readInputs)]
    pub async fn read_inputs(&self) -> Result<Ts<WarmupInputs>> {
        Ok(to_ts(&WarmupInputs(self.0.read_inputs().await?)))
    }
}
