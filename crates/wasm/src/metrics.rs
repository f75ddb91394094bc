//! Tracking metrics.

use serde::Serialize;
use tsify::{Ts, Tsify};
use vlhtrack_core::metrics::{self, Curves, Protocol};
use wasm_bindgen::prelude::*;

use crate::annotations::BoxRows;
use crate::convert::{from_ts, to_ts};
use crate::error::Result;

/// One IoU per frame, or `null` where either box is absent.
#[derive(Serialize, Tsify)]
#[serde(transparent)]
#[tsify(missing_as_null)]
pub struct IouRows(Vec<Option<f64>>);

/// Computes the success and precision curves of one sequence. Throws if the row counts differ.
#[wasm_bindgen(js_name = score)]
pub fn compute_curves(
    results: Ts<BoxRows>,
    ground_truth: Ts<BoxRows>,
    protocol: Option<Ts<Protocol>>,
) -> Result<Ts<Curves>> {
    let protocol = protocol.map(from_ts).transpose()?.unwrap_or_default();
    Ok(to_ts(&protocol.compute_curves(&from_ts(results)?.0, &from_ts(ground_truth)?.0)?))
}

/// Averages the curves of several sequences.
#[wasm_bindgen(js_name = meanCurves)]
pub fn compute_mean_curves(sequences: Vec<Ts<Curves>>) -> Result<Ts<Curves>> {
    Ok(to_ts(&Curves::mean(&sequences.into_iter().map(from_ts).collect::<Result<Vec<_>>>()?)?))
}

/// Computes the IoU of each frame.
#[wasm_bindgen(js_name = overlaps)]
pub fn compute_ious(results: Ts<BoxRows>, ground_truth: Ts<BoxRows>) -> Result<Ts<IouRows>> {
    Ok(to_ts(&IouRows(metrics::compute_ious(&from_ts(results)?.0, &from_ts(ground_truth)?.0))))
}
