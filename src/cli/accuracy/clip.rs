//! Videos with ground truth: simulated, on disk or in memory.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ndarray::Array3;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Cube;
use vlhtrack_formats::{Folder, ReadOptions, Sequence};
use vlhtrack_simulator::{Scene, SceneConfig};

use crate::cli::fingerprint::fingerprint_sequence;

pub struct Clip {
    pub name: String,
    /// Identifies the frames and the ground truth, which `name` does not: two datasets can use the same names.
    pub fingerprint: String,
    pub source: FrameSource,
}

pub enum FrameSource {
    Scene(Box<Scene>),
    Sequence(Box<Sequence>),
    /// Each frame with its ground truth.
    Memory(Vec<(Cube, Option<Rect>)>),
    Windows(Vec<Window>),
}

/// A region of a frame of another clip. Outside that frame, its edge is repeated.
pub struct Window {
    pub clip: Arc<Clip>,
    pub number: usize,
    pub region: Rect,
    /// In the region's coordinates.
    pub ground_truth: Option<Rect>,
}

impl Window {
    fn read_frame(&self) -> vlhtrack_core::Result<Cube> {
        let (cube, Rect { x, y, w, h }) = (self.clip.read_frame(self.number)?, self.region);
        let values =
            Array3::from_shape_fn((h as usize, w as usize, cube.band_count()), |(row, column, band)| {
                cube.spectrum_at([x + column as f64, y + row as f64])[band]
            });
        Cube::new(values, cube.bands().clone())
    }
}

impl Clip {
    pub fn from_scene_config(name: String, config: SceneConfig) -> Result<Self> {
        let fingerprint = format!("{config:?}");
        Ok(Self { name, fingerprint, source: FrameSource::Scene(Box::new(Scene::new(config)?)) })
    }

    pub fn as_scene(&self) -> Option<&Scene> {
        if let FrameSource::Scene(scene) = &self.source { Some(scene) } else { None }
    }

    /// Reads frame `number`, counted from 1.
    pub fn read_frame(&self, number: usize) -> vlhtrack_core::Result<Cube> {
        match &self.source {
            FrameSource::Scene(scene) => Ok(scene.render_frame(number)),
            FrameSource::Sequence(sequence) => sequence.frame(number),
            FrameSource::Memory(frames) => Ok(frames[number - 1].0.clone()),
            FrameSource::Windows(windows) => windows[number - 1].read_frame(),
        }
    }

    /// Returns a row for every frame, `None` where the target is absent.
    pub fn read_ground_truth(&self) -> Result<Vec<Option<Rect>>> {
        match &self.source {
            FrameSource::Scene(scene) => Ok(scene.ground_truth_boxes()),
            FrameSource::Sequence(sequence) => {
                let (rows, frame_count) = (sequence.ground_truth(), sequence.info().frames);
                ensure!(
                    rows.len() == frame_count,
                    "the sequence needs a box for every frame, but has {} for {frame_count} frames",
                    rows.len()
                );
                Ok(rows)
            }
            FrameSource::Memory(frames) => Ok(frames.iter().map(|(_, rect)| *rect).collect()),
            FrameSource::Windows(windows) => Ok(windows.iter().map(|window| window.ground_truth).collect()),
        }
    }
}

/// Opens every sequence under `path`.
pub fn open_videos(path: &Path) -> Result<Vec<Clip>> {
    let dataset = Folder::at(path)?;
    let clips = dataset.names().into_iter().enumerate().map(|(index, name)| {
        let sequence = dataset.open(index, &ReadOptions::default())?;
        let fingerprint = fingerprint_sequence(&sequence);
        Ok(Clip { name, fingerprint, source: FrameSource::Sequence(Box::new(sequence)) })
    });
    clips.collect()
}
