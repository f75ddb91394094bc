//! The tracker's policy, on a scripted model and small synthetic frames. No test here needs weights.

mod atomicity;
mod box_fusion;
mod config;
mod defects;
mod frame_edge;
mod grounding;
mod loss;
mod point_prompt;
mod redetection;
mod saved_state;
mod schedule;
mod scripted_detector;
mod scripted_model;
mod sequence;
mod split;

use std::sync::Arc;

use ndarray::Array3;
use pollster::block_on;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube};

use crate::{Estimate, Mode, Module, Options, Target, Tracker, TrackerConfig};
use scripted_model::{Script, ScriptedModel, TEXT};

const FRAME_SHAPE: (usize, usize, usize) = (48, 144, 6);
const START: Rect = Rect::new(12.0, 16.0, 16.0, 16.0);
/// Outside the search region around `START`, even a wide one.
const FAR: Rect = Rect::new(116.0, 20.0, 16.0, 16.0);

/// The last two bands are red in false colour. `Target` and `LookAlike` have the same false colour.
#[derive(Clone, Copy)]
enum Material {
    Target,
    LookAlike,
    Orange,
    Wall,
}

/// Draws textured `objects` over a grey background, later ones in front.
fn draw_frame(objects: &[(Rect, Material)]) -> Cube {
    let values = Array3::from_shape_fn(FRAME_SHAPE, |(y, x, band)| {
        let point = [x as f64 + 0.5, y as f64 + 0.5];
        let Some((rect, material)) = objects.iter().rfind(|(rect, _)| rect.contains(point)) else {
            return 0.4 + 0.01 * ((7 * x + 3 * y) % 5) as f32;
        };
        let [u, v] = [(point[0] - rect.x) / rect.w, (point[1] - rect.y) / rect.h].map(|value| value as f32);
        let texture = 1.0 + 0.35 * (14.0 * u * (1.0 + v)).sin() * (9.0 * v).cos();
        match material {
            Material::Target => texture * [0.05, 0.15, 0.05, 0.15, 0.5, 0.9][band],
            Material::LookAlike => texture * [0.15, 0.05, 0.15, 0.05, 0.9, 0.5][band],
            Material::Orange => texture * [0.05, 0.05, 0.8, 0.9, 0.9, 0.8][band],
            Material::Wall => 0.45,
        }
    });
    Cube::new(values, Bands::Unlabelled).unwrap()
}

fn draw_target(rect: Rect) -> Cube {
    draw_frame(&[(rect, Material::Target)])
}

/// Returns `cube` with `map([y, x, band], value)` in place of each value.
fn map_values(cube: &Cube, map: impl Fn([usize; 3], f32) -> f32) -> Cube {
    let values =
        Array3::from_shape_fn(FRAME_SHAPE, |(y, x, band)| map([y, x, band], cube.values()[[y, x, band]]));
    Cube::new(values, Bands::Unlabelled).unwrap()
}

fn shift_right(rect: Rect, pixels: f64) -> Rect {
    Rect { x: rect.x + pixels, ..rect }
}

/// A tracker that was marked at `START`, and its model.
struct Fixture {
    model: Arc<ScriptedModel>,
    tracker: Tracker<ScriptedModel>,
}

impl Fixture {
    fn new(mode: Mode, uses_spectrum: bool) -> Self {
        Self::with_config(mode, uses_spectrum, TrackerConfig::default())
    }

    fn with_config(mode: Mode, uses_spectrum: bool, config: TrackerConfig) -> Self {
        Self::mark(&draw_target(START), mode, uses_spectrum, config)
    }

    fn mark(first_frame: &Cube, mode: Mode, uses_spectrum: bool, config: TrackerConfig) -> Self {
        Self::mark_box(first_frame, &START, mode, uses_spectrum, config)
    }

    fn mark_box(
        first_frame: &Cube,
        rect: &Rect,
        mode: Mode,
        uses_spectrum: bool,
        config: TrackerConfig,
    ) -> Self {
        let model = Arc::new(ScriptedModel::default());
        let target = block_on(Target::mark_with_config(model.clone(), first_frame, rect, config.into()));
        let without = if uses_spectrum { vec![] } else { vec![Module::Spectral] };
        let options = Options { mode, without, ..Options::default() };
        Self { model, tracker: block_on(Tracker::init(&target.unwrap(), &TEXT, &options)).unwrap() }
    }

    fn update(&mut self, frame: &Cube) -> Estimate {
        block_on(self.tracker.update(frame)).unwrap()
    }

    /// Tracks `frame` repeatedly.
    fn repeat(&mut self, frame: &Cube, count: usize) -> Vec<Estimate> {
        (0..count).map(|_| self.update(frame)).collect()
    }

    fn count_template_updates(&self) -> usize {
        *self.tracker.memory()
    }
}
