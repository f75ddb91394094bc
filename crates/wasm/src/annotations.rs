//! Box files and description files.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use vlhtrack_core::Rect;
use vlhtrack_formats::{Descriptions, boxes};
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::error::Result;

/// One box per frame, or `null` where the target is absent.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(transparent)]
#[tsify(missing_as_null)]
pub struct BoxRows(pub Vec<Option<Rect>>);

/// Formats a box file exactly as the command line does.
#[wasm_bindgen(js_name = formatBoxes)]
pub fn format_boxes(boxes: Vec<Ts<Rect>>) -> Result<String> {
    Ok(boxes::format(&boxes.into_iter().map(from_ts).collect::<Result<Vec<_>>>()?))
}

/// Parses a box file. `path` is used in error messages.
#[wasm_bindgen(js_name = parseBoxes)]
pub fn parse_boxes(path: &str, bytes: &[u8]) -> Result<Ts<BoxRows>> {
    Ok(to_ts(&BoxRows(boxes::parse(path, bytes)?)))
}

/// Parses a description file and returns the sentence of each sequence. `path` is used in error messages.
#[wasm_bindgen(js_name = parseDescriptions)]
pub fn parse_descriptions(path: &str, bytes: &[u8], sequence_names: Vec<String>) -> Result<Vec<String>> {
    let descriptions = Descriptions::parse(path, bytes, &sequence_names)?;
    Ok(sequence_names.iter().filter_map(|name| descriptions.get(name)).map(str::to_owned).collect())
}
