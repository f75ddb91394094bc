//! A detector for which every coloured object is a ball.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array1, Array2};
use vlhtrack_core::{Rect, Result};

use crate::grounding::{GroundingModel, ObjectProposals};

const SIZE: usize = 144;
/// It misses an object that covers less of the image than this.
const MIN_AREA: f64 = 0.01;

#[derive(Default)]
pub struct ScriptedDetector {
    pass_count: AtomicUsize,
}

impl ScriptedDetector {
    /// Returns the number of calls to `propose_objects` since the last call to this method.
    pub fn take_pass_count(&self) -> usize {
        self.pass_count.swap(0, Ordering::Relaxed)
    }
}

impl GroundingModel for ScriptedDetector {
    fn image_size(&self) -> usize {
        SIZE
    }

    /// An object is a run of columns that have a coloured pixel.
    async fn propose_objects(&self, image: &[[f32; 3]]) -> Result<ObjectProposals> {
        self.pass_count.fetch_add(1, Ordering::Relaxed);
        let side = 1.0 / SIZE as f64;
        let enclose_column = |x: usize| {
            let rows = (0..SIZE).filter(|y| (image[y * SIZE + x][0] - image[y * SIZE + x][2]).abs() > 0.2);
            rows.map(|y| Rect::new(x as f64 * side, y as f64 * side, side, side)).reduce(|a, b| a.union(&b))
        };
        let columns: Vec<Option<Rect>> = (0..SIZE).map(enclose_column).collect();
        let runs = columns.split(Option::is_none);
        let rects = runs.filter_map(|run| run.iter().flatten().copied().reduce(|a, b| a.union(&b)));
        let rects: Vec<Rect> = rects.filter(|rect| rect.area() >= MIN_AREA).collect();
        Ok(ObjectProposals {
            embeddings: Array2::ones((rects.len(), 1)),
            logit_shifts: Array1::from_elem(rects.len(), -1.0),
            logit_scales: Array1::from_elem(rects.len(), 5.0),
            rects,
        })
    }

    fn embed_phrase(&self, phrase: &str) -> Result<Arc<[f32]>> {
        Ok([if phrase.split(' ').any(|word| word == "ball") { 1.0 } else { -1.0 }].into())
    }
}
