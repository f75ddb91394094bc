//! Sequences on disk.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray3};
use pyo3::prelude::*;
use vlhtrack::cube::Bands;
use vlhtrack::formats;

use crate::{BoxTuple, format_json, parse_json, to_exception, to_tuple};

#[pyclass(frozen)]
pub struct Folder(formats::Folder);

#[pymethods]
impl Folder {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| formats::Folder::at(&path)).map(Self).map_err(to_exception)
    }

    fn list_names(&self) -> Vec<String> {
        self.0.names()
    }

    fn open_sequence(&self, py: Python, index: usize, options: &str) -> PyResult<Sequence> {
        let options = parse_json(options)?;
        py.detach(|| self.0.open(index, &options)).map(Sequence).map_err(to_exception)
    }
}

#[pyclass(frozen)]
pub struct Sequence(formats::Sequence);

#[pymethods]
impl Sequence {
    fn format_info(&self) -> String {
        format_json(self.0.info())
    }

    fn get_ground_truth(&self) -> Vec<Option<BoxTuple>> {
        self.0.ground_truth().into_iter().map(|row| row.map(to_tuple)).collect()
    }

    fn get_frame_path(&self, number: usize) -> PyResult<&str> {
        self.0.frame_path(number).map_err(to_exception)
    }

    /// Returns the values, and whether they are a photo's.
    fn read_frame<'py>(&self, py: Python<'py>, number: usize) -> PyResult<(Bound<'py, PyArray3<f32>>, bool)> {
        let read =
            || self.0.frame(number).map(|cube| (cube.values().to_owned(), *cube.bands() == Bands::Photo));
        let (values, is_photo) = py.detach(read).map_err(to_exception)?;
        Ok((values.into_pyarray(py), is_photo))
    }
}
