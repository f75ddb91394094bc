//! The Python package's extension module. The package's own files document it, and convert NumPy's types.
//!
//! Options and metadata cross the boundary as JSON. Every call that computes or reads releases the GIL.

mod sequence;
mod tracker;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use vlhtrack::metrics::Protocol;
use vlhtrack::{Error, Rect};

/// `x, y, w, h`.
type BoxTuple = (f64, f64, f64, f64);

fn to_rect((x, y, w, h): BoxTuple) -> Rect {
    Rect::new(x, y, w, h)
}

fn to_tuple(Rect { x, y, w, h }: Rect) -> BoxTuple {
    (x, y, w, h)
}

fn to_exception(error: Error) -> PyErr {
    match error {
        Error::File { .. } => PyOSError::new_err(error.to_string()),
        Error::Device(_) | Error::Weights(_) => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

fn parse_json<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    let value: serde_json::Result<serde_json::Value> = serde_json::from_str(json);
    // From a value, so that the message has no position in a text that the user never saw.
    value.and_then(serde_json::from_value).map_err(|error| PyValueError::new_err(error.to_string()))
}

fn format_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the value is plain data")
}

#[pyfunction]
fn compute_curves(
    results: Vec<Option<BoxTuple>>,
    ground_truth: Vec<Option<BoxTuple>>,
    protocol: &str,
) -> PyResult<String> {
    let [results, ground_truth] = [results, ground_truth]
        .map(|rows| rows.into_iter().map(|row| row.map(to_rect).filter(Rect::is_valid)).collect::<Vec<_>>());
    let curves = parse_json::<Protocol>(protocol)?.compute_curves(&results, &ground_truth);
    Ok(format_json(&curves.map_err(to_exception)?))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::compute_curves;
    #[pymodule_export]
    use super::sequence::{Folder, Sequence};
    #[pymodule_export]
    use super::tracker::{Cube, Models, Tracker, is_probably_foreign};
}
