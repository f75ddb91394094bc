//! Targets and trackers.

use tsify::Ts;
use vlhtrack_model::Network;
use vlhtrack_tracker::bands::Selection;
use vlhtrack_tracker::{self as tracker, Options};
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::Result;
use crate::estimate::{Estimate, Mask};
use crate::inspection::InspectedEstimate;
use crate::model::Model;

/// A segmented object on the initial frame, created by `Model.mark`.
#[wasm_bindgen]
pub struct Target(pub(crate) tracker::Target<Network>);

#[wasm_bindgen]
impl Target {
    /// The measured colour, shape and texture, as a sentence.
    pub fn description(&self) -> String {
        self.0.description().to_string()
    }

    /// A sentence that names the object if grounding is loaded and recognises it, and otherwise `description()`.
    pub async fn describe(&self) -> Result<String> {
        Ok(self.0.describe().await?)
    }

    /// Selects the bands for a sentence's `embedding`, without running the network.
    #[wasm_bindgen(js_name = bands)]
    pub fn select_bands(&self, embedding: Option<Vec<f32>>) -> Result<Ts<Selection>> {
        Ok(to_ts(&self.0.select_bands(embedding.as_deref())?))
    }

    /// Whether the frame is uniform around the box. A tracker then reports every frame as lost.
    #[wasm_bindgen(js_name = isBlank)]
    pub fn is_blank(&self) -> bool {
        self.0.is_blank()
    }

    pub fn mask(&self) -> Ts<Mask> {
        to_ts(&self.0.mask().into())
    }
}

#[wasm_bindgen]
pub struct Tracker(tracker::Tracker<Network>);

#[wasm_bindgen]
impl Tracker {
    pub async fn init(target: &Target, embedding: Vec<f32>, options: Ts<Options>) -> Result<Self> {
        Ok(Self(tracker::Tracker::init(&target.0, &embedding, &from_ts(options)?).await?))
    }

    /// Rebuilds a tracker from the result of `saveState`. Throws if `state` is damaged, or is from another build or
    /// other adapters.
    #[wasm_bindgen(js_name = restoreState)]
    pub fn restore_state(model: &Model, state: &[u8]) -> Result<Self> {
        Ok(Self(tracker::Tracker::restore_state(model.0.clone(), state)?))
    }

    /// Returns all that the tracker carries to the next frame. No `update` may be pending.
    #[wasm_bindgen(js_name = saveState)]
    pub async fn save_state(&self) -> Result<Vec<u8>> {
        Ok(self.0.save_state().await?)
    }

    /// A sentence that is saved with the state. It is empty until it is set, and changes no result.
    #[wasm_bindgen(getter)]
    pub fn description(&self) -> String {
        self.0.description().into()
    }

    #[wasm_bindgen(setter)]
    pub fn set_description(&mut self, description: String) {
        self.0.set_description(description);
    }

    /// Makes re-detection also search for the object that `text` names. Does nothing unless grounding is loaded.
    #[wasm_bindgen(js_name = setPhrase)]
    pub fn set_phrase(&mut self, text: &str) {
        self.0.set_phrase(text);
    }

    /// The bands in use. They change if the target is marked again: its box splits, or more of it enters the frame.
    pub fn bands(&self) -> Ts<Selection> {
        to_ts(self.0.bands())
    }

    /// Locates the target in the next frame.
    pub async fn update(&mut self, cube: &Cube) -> Result<Ts<Estimate>> {
        Ok(to_ts(&self.0.update(&cube.0).await?.into()))
    }

    /// Like `update`, but also returns the network's intermediate values.
    pub async fn inspect(&mut self, cube: &Cube) -> Result<Ts<InspectedEstimate>> {
        let (estimate, inspection) = vlhtrack_model::inspect(&mut self.0, &cube.0).await?;
        Ok(to_ts(&InspectedEstimate { estimate: estimate.into(), inspection: inspection.map(Into::into) }))
    }
}
