//! Finds a benchmark's ground truth.

use vlhtrack_core::cube::Sensor;
use vlhtrack_core::error::FileError;
use vlhtrack_core::{Error, Rect, Result};

use super::attributes::read_attributes;
use super::boxes;
use crate::discovery::directory_roles::is_within;
use crate::discovery::file_names::{is_array_file, is_ignored};
use crate::discovery::frame_list::FrameList;
use crate::io::path::{get_extension, get_file_name, strip_extension};
use crate::{Folder, Source};

/// One sequence's ground truth.
pub struct GroundTruth {
    /// The stems that its result file may have: the most specific first, and the sequence's own name last.
    pub names: Vec<String>,
    /// The path of its box file.
    pub path: String,
    /// The HOT camera that its directory or its name states.
    pub sensor: Option<Sensor>,
    /// The challenge attributes that its `description.txt` lists.
    pub attributes: Vec<String>,
    /// The rows of its box file.
    pub rows: Vec<Option<Rect>>,
    frame_list: FrameList,
}

impl GroundTruth {
    /// As [`GroundTruth::find_in_source`], for the directory `root` on disk.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn find_all(root: &std::path::Path) -> Result<Vec<Self>> {
        let disk = crate::DiskSource::open(root)?;
        let root_path = disk.root().to_owned();
        Self::find_in_source(disk, &root_path, &root.display().to_string())
    }

    /// Reads the ground truth of each sequence under `root`, with or without its frames. If no sequence has a box file,
    /// it reads each `NAME.txt` under `root`. If only some have one, it fails, so that none is silently omitted.
    /// If there is none, the error's path is `name`.
    pub fn find_in_source(source: impl Source + 'static, root: &str, name: &str) -> Result<Vec<Self>> {
        let is_under_root = |path: &String| is_within(path, root);
        let Folder { source, mut layouts } = Folder::scan_source(source);
        if let Some(error) = layouts.iter().find_map(|layout| layout.error.clone()) {
            return Err(error);
        }
        layouts.retain(|layout| layout.frame_files.iter().chain(&layout.box_file).any(is_under_root));
        if layouts.iter().any(|layout| layout.box_file.is_some()) {
            let results = layouts.into_iter().map(|layout| {
                let (sensor, attributes) = (layout.named_sensor, read_attributes(source.as_ref(), &layout));
                let path = layout
                    .box_file
                    .ok_or_else(|| Error::file(&layout.root_directory, FileError::NoBoxFile))?;
                let prefixed_name =
                    layout.named_sensor.map(|sensor| format!("{}-{}", sensor.name(), layout.name));
                let names = prefixed_name.into_iter().chain([layout.name]).collect();
                Ok(Self {
                    sensor,
                    attributes,
                    ..Self::read(source.as_ref(), names, path, &layout.frame_files)?
                })
            });
            return results.collect();
        }

        let mut all: Vec<Self> = Vec::new();
        let is_text_file =
            |path: &String| is_under_root(path) && !is_ignored(path) && get_extension(path) == "txt";
        for path in source.list_paths().into_iter().filter(is_text_file) {
            let name = get_file_name(strip_extension(&path)).to_owned();
            if let Some(other) = all.iter().find(|other| other.names == [name.as_str()]) {
                let cause =
                    FileError::DuplicateGroundTruth { sequence: name, other_path: other.path.clone() };
                return Err(Error::file(&path, cause));
            }
            all.push(Self::read(source.as_ref(), vec![name], path, &[])?);
        }
        if all.is_empty() { Err(Error::file(name, FileError::NoBoxFile)) } else { Ok(all) }
    }

    fn read(source: &dyn Source, names: Vec<String>, path: String, frame_files: &[String]) -> Result<Self> {
        // One array file may be a whole video, and files named as bands may be frames, so neither gives a frame count.
        let frame_list = match (FrameList::from_band_files(frame_files), frame_files) {
            (Some(list), _) if list.frames.len() > 1 => list,
            (_, [file]) if is_array_file(file) => FrameList::new(&[]),
            _ => FrameList::new(frame_files),
        };
        let sensor =
            Sensor::ALL.into_iter().find(|sensor| names[0].starts_with(&format!("{}-", sensor.name())));
        let rows = boxes::parse(&path, &source.read_text(&path)?)?;
        Ok(Self { names, path, sensor, attributes: Vec::new(), rows, frame_list })
    }

    /// Returns the rows against which `result_count` results are scored. Some of HOT's box files have more rows than
    /// their sequences have frames.
    pub fn select_rows(&self, result_count: usize) -> Vec<Option<Rect>> {
        if result_count == self.frame_list.frames.len() {
            self.frame_list.select_rows(self.rows.clone())
        } else {
            self.rows.clone()
        }
    }
}
