//! Cubes, the models and the tracker.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray3};
use pollster::block_on;
use pyo3::prelude::*;
use vlhtrack::cube::{self, Bands};
use vlhtrack::export::PackedMask;
use vlhtrack::network::{self, Precision};
use vlhtrack::pretrained::{self, Hub};
use vlhtrack::tracker::grounding::{FindOptions, FrameSearch};
use vlhtrack::tracker::{self, Options, Target};

use crate::{BoxTuple, parse_json, to_exception, to_rect, to_tuple};

#[pyfunction]
pub fn is_probably_foreign(text: &str) -> bool {
    tracker::description::is_probably_foreign(text)
}

#[pyclass(frozen)]
pub struct Cube(cube::Cube);

#[pymethods]
impl Cube {
    /// Copies `values`, so that Python may change them while the GIL is released.
    #[new]
    fn new(values: PyReadonlyArray3<f32>, wavelengths: Option<Vec<f32>>, is_photo: bool) -> PyResult<Self> {
        let bands =
            wavelengths.map_or(if is_photo { Bands::Photo } else { Bands::Unlabelled }, Bands::Wavelengths);
        cube::Cube::new(values.as_array().to_owned(), bands).map(Self).map_err(to_exception)
    }
}

#[pyclass(frozen)]
pub struct Models(pretrained::Models);

#[pymethods]
impl Models {
    #[new]
    fn new(weights_path: Option<PathBuf>) -> PyResult<Self> {
        let models = pretrained::Models::new(
            Hub::new(None),
            network::cpu(),
            Precision::Integer,
            weights_path.as_deref(),
        );
        models.map(Self).map_err(to_exception)
    }

    fn start_tracker(
        &self,
        py: Python,
        cube: &Cube,
        rect: BoxTuple,
        text: Option<&str>,
        options: &str,
    ) -> PyResult<Tracker> {
        let options: Options = parse_json(options)?;
        let start = async || {
            let target = Target::mark(self.0.load_network()?, &cube.0, &to_rect(rect)).await?;
            self.0.start_tracker(&target, text, &options).await
        };
        let tracker = py.detach(|| block_on(start())).map_err(to_exception)?;
        Ok(Tracker { description: tracker.description().to_owned(), tracker: Mutex::new(tracker) })
    }

    /// Returns the box and the score of each candidate.
    fn find_objects(&self, py: Python, cube: &Cube, text: &str) -> PyResult<Vec<(BoxTuple, f64)>> {
        let objects = py.detach(|| {
            let mut search =
                FrameSearch::new(self.0.load_network_with_grounding()?, &cube.0, Arc::default())?;
            block_on(search.find_objects(text, &FindOptions::default()))
        });
        Ok(objects
            .map_err(to_exception)?
            .into_iter()
            .map(|object| (to_tuple(object.rect), object.score))
            .collect())
    }
}

#[pyclass(frozen)]
pub struct Tracker {
    #[pyo3(get)]
    description: String,
    tracker: Mutex<tracker::Tracker>,
}

/// The box, the confidence, the lost flag and the mask.
type Estimate<'py> = (BoxTuple, f64, bool, Option<Bound<'py, PyArray2<bool>>>);

#[pymethods]
impl Tracker {
    fn update<'py>(&self, py: Python<'py>, cube: &Cube) -> PyResult<Estimate<'py>> {
        let estimate =
            py.detach(|| block_on(self.tracker.lock().expect("tracking does not panic").update(&cube.0)));
        let (estimate, [width, height]) =
            (estimate.map_err(to_exception)?, [cube.0.width(), cube.0.height()]);
        let mask = estimate.mask.map(|mask| {
            let pixels = PackedMask::from_logits(mask.region, &mask.logits).render_pixels(width, height);
            Array2::from_shape_vec((height, width), pixels)
                .expect("the pixels fill the frame")
                .into_pyarray(py)
        });
        Ok((to_tuple(estimate.rect), estimate.confidence, estimate.lost, mask))
    }
}
