//! The JavaScript form of the tracker's output.

use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use vlhtrack_core::Rect;
use vlhtrack_export::PackedMask;
use vlhtrack_tracker::{self as tracker, StageTimings};
use wasm_bindgen::prelude::*;

use crate::convert::from_ts;
use crate::error;

/// The result of tracking one frame.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Estimate {
    #[serde(rename = "box")]
    rect: Rect,
    mask: Option<Mask>,
    /// The expected IoU between `box` and the ground truth.
    confidence: f64,
    lost: bool,
    /// Whether the network ran on this frame.
    #[serde(rename = "network")]
    model_ran: bool,
    /// The duration of each stage, in milliseconds.
    #[serde(rename = "stages_ms", serialize_with = "serialise_timings")]
    #[tsify(type = "Record<string, number>")]
    timings: StageTimings,
}

impl From<tracker::Estimate> for Estimate {
    fn from(estimate: tracker::Estimate) -> Self {
        let tracker::Estimate { rect, mask, confidence, lost, model_ran, timings } = estimate;
        Self { rect, mask: mask.as_ref().map(Mask::from), confidence, lost, model_ran, timings }
    }
}

fn serialise_timings<S: Serializer>(timings: &StageTimings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(timings.0.iter().copied())
}

/// A binary mask that is scaled to cover `region`.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Mask {
    region: Rect,
    size: usize,
    /// `size` × `size` values, row-major: 255 on the target and 0 elsewhere.
    pixels: ByteBuf,
}

impl From<&tracker::Mask> for Mask {
    fn from(mask: &tracker::Mask) -> Self {
        let pixels: Vec<u8> = mask.logits.iter().map(|logit| if *logit > 0.0 { 255 } else { 0 }).collect();
        Self { region: mask.region, size: mask.size(), pixels: pixels.into() }
    }
}

/// Resamples `mask` to a `width` × `height` frame: row-major, 255 on the target and 0 elsewhere.
#[wasm_bindgen(js_name = renderMask)]
pub fn render_mask(mask: Ts<Mask>, width: usize, height: usize) -> error::Result<Vec<u8>> {
    let Mask { region, pixels, .. } = from_ts(mask)?;
    let mask =
        PackedMask::from_logits(region, &pixels.iter().map(|level| f32::from(*level)).collect::<Vec<_>>());
    Ok(mask.render_pixels(width, height).into_iter().map(|is_set| 255 * u8::from(is_set)).collect())
}
