//! A model that segments the red pixels of a crop, with scores and failures that a test sets.

use std::sync::{Arc, Mutex};

use ndarray::{ArrayView2, aview2};
use vlhtrack_core::{Error, Rect, Result};

use super::scripted_detector::ScriptedDetector;
use crate::description::APPEARANCE_DIM;
use crate::model::{MaskProposals, Model, ModelSpec, Prompt, SPECTRAL_CHANNELS, TemplateUpdate};
use crate::refine::{FEATURE_COUNT, Refinement, RefinerInput};

const SIZE: usize = 32;
/// The radius of a mask for a point alone, in crop pixels. Like SAM's, it covers only part of a large object.
const POINT_REACH: f64 = 7.0;
pub const TEXT: [f32; 1] = [1.0];

/// A fallible method of [`Model`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    PredictMasks,
    RefineBox,
}

#[derive(Clone, Copy)]
pub struct Script {
    pub object_score: f32,
    pub predicted_iou: f32,
    pub confidence: f32,
    /// A box, in fractions of the crop, that is added to every mask.
    pub leak: Option<Rect>,
    pub failing_call: Option<Call>,
}

impl Default for Script {
    fn default() -> Self {
        Self { object_score: 9.0, predicted_iou: 0.9, confidence: 0.2, leak: None, failing_call: None }
    }
}

#[derive(Default)]
pub struct ScriptedModel {
    script: Mutex<Script>,
    pass_count: Mutex<usize>,
    last_refiner_features: Mutex<[f32; FEATURE_COUNT]>,
    weights_checksum: u32,
    detector: ScriptedDetector,
}

impl ScriptedModel {
    pub fn with_weights_checksum(weights_checksum: u32) -> Self {
        Self { weights_checksum, ..Self::default() }
    }

    pub fn set_script(&self, script: Script) {
        *self.script.lock().unwrap() = script;
    }

    /// Returns the number of calls to `predict_masks` since the last call to this method.
    pub fn take_pass_count(&self) -> usize {
        std::mem::take(&mut self.pass_count.lock().unwrap())
    }

    pub fn get_last_refiner_features(&self) -> [f32; FEATURE_COUNT] {
        *self.last_refiner_features.lock().unwrap()
    }

    fn get_script(&self, call: Option<Call>) -> Result<Script> {
        let script = *self.script.lock().unwrap();
        if call.is_some() && call == script.failing_call {
            Err(Error::Device("scripted".into()))
        } else {
            Ok(script)
        }
    }
}

fn propose_masks(image: &[[f32; 3]], script: Script) -> MaskProposals {
    let unit = Rect::new(0.0, 0.0, 1.0, 1.0);
    let logits = image.iter().enumerate().map(|(cell, [red, _, blue])| {
        let is_leak = script.leak.is_some_and(|leak| leak.contains(unit.cell_centre(SIZE, cell)));
        if is_leak { 8.0 } else { 20.0 * (red - blue - 0.2) }
    });
    MaskProposals {
        masks: vec![logits.collect(); 2],
        predicted_ious: vec![script.predicted_iou; 2],
        object_score: script.object_score,
    }
}

/// Returns true if a mask for `prompt` may contain `[x, y]`. With points, the nearest must be foreground, and
/// `[x, y]` must be in the prompt's box or, without one, within `POINT_REACH` of that point.
fn is_in_reach(prompt: Prompt, [x, y]: [f64; 2]) -> bool {
    let (rect, points) = match prompt {
        Prompt::Box(_) => return true,
        Prompt::Points(points) => (None, points),
        Prompt::BoxAndPoints(rect, points) => (Some(rect), points),
    };
    let distances = points.iter().map(|point| ((point.x - x).hypot(point.y - y), point.foreground));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(distance, foreground)| {
        foreground && rect.map_or(distance < POINT_REACH, |rect| rect.contains([x, y]))
    })
}

impl Model for ScriptedModel {
    type Features = Arc<[[f32; 3]]>;
    type SpectralInput = ();
    /// The number of calls to `update_memory`.
    type Memory = usize;
    type Grounding = ScriptedDetector;

    fn spec(&self) -> ModelSpec {
        ModelSpec { crop_size: SIZE, mask_size: SIZE, text_dim: TEXT.len() }
    }

    fn grounding(&self) -> Option<&ScriptedDetector> {
        Some(&self.detector)
    }

    fn encode(&self, image: &[[f32; 3]]) -> Self::Features {
        image.into()
    }

    async fn segment(&self, features: &Self::Features, prompt: Prompt<'_>) -> Result<MaskProposals> {
        let mut proposals = propose_masks(features, self.get_script(None)?);
        for cell in (0..SIZE * SIZE)
            .filter(|cell| !is_in_reach(prompt, self.spec().crop_bounds().cell_centre(SIZE, *cell)))
        {
            for mask in &mut proposals.masks {
                mask[cell] = -8.0;
            }
        }
        Ok(proposals)
    }

    fn init_memory(&self, _: &Self::Features, _: &[f32], _: Option<&[f32]>, _: TemplateUpdate) -> usize {
        0
    }

    fn upload_spectral(&self, _: &[[f32; SPECTRAL_CHANNELS]]) {}

    async fn predict_masks(&self, _: &usize, features: &Self::Features, _: &()) -> Result<MaskProposals> {
        *self.pass_count.lock().unwrap() += 1;
        Ok(propose_masks(features, self.get_script(Some(Call::PredictMasks))?))
    }

    fn update_memory(&self, memory: &mut usize, _: &Self::Features, _: &[f32]) {
        *memory += 1;
    }

    async fn read_memory(&self, memory: &usize) -> Result<Vec<Vec<f32>>> {
        Ok(vec![vec![*memory as f32]])
    }

    fn rebuild_memory(&self, tensors: Vec<Vec<f32>>, _: TemplateUpdate) -> Result<usize> {
        Ok(tensors[0][0] as usize)
    }

    fn weights_checksum(&self) -> Option<u32> {
        Some(self.weights_checksum)
    }

    /// The correction is tiny but depends on every feature, so that a change in the refiner's history shows in the box.
    async fn refine_box(&self, input: &RefinerInput) -> Result<Refinement> {
        let confidence = self.get_script(Some(Call::RefineBox))?.confidence;
        *self.last_refiner_features.lock().unwrap() = input.features;
        Ok(Refinement { delta: [1e-5 * input.features.iter().sum::<f32>(), 0.0, 0.0, 0.0], confidence })
    }

    fn band_projection(&self) -> ArrayView2<'_, f32> {
        aview2(&[[1.0; crate::bands::DESCRIPTOR_DIM]])
    }

    fn appearance_projection(&self) -> ArrayView2<'_, f32> {
        aview2(&[[1.0; APPEARANCE_DIM]])
    }
}
