//! Finding objects from words.

use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use vlhtrack_model::Network;
use vlhtrack_tracker::Model as _;
use vlhtrack_tracker::grounding::{self, FindOptions, FoundObject};
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::Result;
use crate::model::Model;

#[wasm_bindgen]
impl Model {
    /// Adds the grounding model, from the weights' parts `grounding` and `groundingTokenizer`.
    #[wasm_bindgen(js_name = loadGrounding)]
    pub fn load_grounding(&self, weights: &[u8], tokenizer: &[u8]) -> Result<()> {
        Ok(self.0.load_grounding(weights, tokenizer)?)
    }

    #[wasm_bindgen(getter, js_name = hasGrounding)]
    pub fn has_grounding(&self) -> bool {
        self.0.grounding().is_some()
    }
}

#[derive(Serialize, Tsify)]
#[serde(transparent)]
pub struct FoundObjects(Vec<FoundObject>);

/// The search of one frame. It copies `cube`, and keeps the frame's features for further phrases.
#[wasm_bindgen]
pub struct FrameSearch(grounding::FrameSearch<Network>);

#[wasm_bindgen]
impl FrameSearch {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &Model, cube: &Cube) -> Result<Self> {
        Ok(Self(grounding::FrameSearch::new(model.0.clone(), &cube.0, Arc::default())?))
    }

    /// Returns up to three objects that `text` describes, best first, or none if nothing fits. No other call may be
    /// pending. Rejects if grounding is not loaded, or if `text` has no English letter.
    pub async fn find(&mut self, text: &str, options: Ts<FindOptions>) -> Result<Ts<FoundObjects>> {
        Ok(to_ts(&FoundObjects(self.0.find_objects(text, &from_ts(options)?).await?)))
    }
}
