//! Compares trackers from their box files.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use vlhtrack_core::Error;
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::metrics::Curves;
use vlhtrack_export::comparison::{self, TableFormat};
use vlhtrack_formats as formats;
use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::annotations::BoxRows;
use crate::convert::{from_ts, to_ts};
use crate::error::Result;
use crate::file_source::FileSource;

/// One sequence's ground truth.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct GroundTruth {
    /// The stems that its result file may have: the most specific first, and the sequence's own name last.
    names: Vec<String>,
    sensor: Option<Sensor>,
    attributes: Vec<String>,
    rows: BoxRows,
}

/// Reads a benchmark's ground truth, with or without its frames. `paths[i]` is the relative path of `files[i]`. Works
/// only in a worker.
#[wasm_bindgen(js_name = readGroundTruths)]
pub fn read_ground_truths(files: Vec<File>, paths: Vec<String>) -> Result<Vec<Ts<GroundTruth>>> {
    let source = FileSource::new(files, paths);
    let name = source.get_name();
    let convert = |formats::GroundTruth { names, sensor, attributes, rows, .. }| {
        to_ts(&GroundTruth { names, sensor, attributes, rows: BoxRows(rows) })
    };
    Ok(formats::GroundTruth::find_in_source(source, "", &name)?.into_iter().map(convert).collect())
}

/// Returns the one of `unused_stems` that is most likely a misspelt result file of `sequence_name`, if any is close.
#[wasm_bindgen(js_name = suggestResultName)]
pub fn suggest_result_name(sequence_name: &str, unused_stems: Vec<String>) -> Option<String> {
    comparison::suggest_result_name(sequence_name, unused_stems.iter()).cloned()
}

/// One sequence, and each tracker's curves on it.
#[derive(Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ScoredSequence {
    name: String,
    sensor: Option<Sensor>,
    attributes: Vec<String>,
    curves: Vec<Curves>,
}

/// A success or precision plot.
#[derive(Serialize, Tsify)]
pub struct SvgPlot {
    /// A unique file name, without an extension.
    name: String,
    svg: String,
}

/// Several trackers' results on one benchmark.
#[wasm_bindgen]
pub struct Comparison(comparison::Comparison);

#[wasm_bindgen]
impl Comparison {
    #[wasm_bindgen(constructor)]
    pub fn new(tracker_names: Vec<String>, sequences: Vec<Ts<ScoredSequence>>) -> Result<Self> {
        let sequences = sequences.into_iter().map(|sequence| {
            let ScoredSequence { name, sensor, attributes, curves } = from_ts(sequence)?;
            Ok(comparison::ScoredSequence { name, sensor, attributes, curves })
        });
        Ok(Self(comparison::Comparison::new(tracker_names, &sequences.collect::<Result<Vec<_>>>()?)?))
    }

    #[wasm_bindgen(js_name = formatTable)]
    pub fn format_table(
        &self,
        #[wasm_bindgen(unchecked_param_type = r#""csv" | "md" | "tex""#)] extension: &str,
    ) -> Result<String> {
        let entry = TableFormat::ALL.into_iter().find(|(_, name)| *name == extension);
        let (format, _) =
            entry.ok_or_else(|| Error::Invalid(format!("there is no table format {extension}")))?;
        Ok(self.0.format_table(format))
    }

    #[wasm_bindgen(js_name = listPlots)]
    pub fn list_plots(&self) -> Vec<Ts<SvgPlot>> {
        self.0.list_plots().into_iter().map(|(name, svg)| to_ts(&SvgPlot { name, svg })).collect()
    }
}
