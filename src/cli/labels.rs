//! Creates a project of a sequence, and reads its targets from labels on disk.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use vlhtrack_export::{Project, TargetRecord, read_label_directory, read_label_file};
use vlhtrack_formats::{DiskSource, Sequence, Source};

use super::args::InputArgs;

/// Returns a project without targets. It has no path of this machine, so its calibration and references are omitted.
pub fn create_project(input: &InputArgs, sequence: &Sequence, mode: &str) -> Project {
    let mut read_options = input.read_options.to_options();
    (read_options.calibration, read_options.dark, read_options.white) = (None, None, None);
    Project::new(sequence.info(), read_options, mode, Vec::new())
}

/// Reads a MOT, COCO, CVAT or project file, or a directory of YOLO labels.
pub fn read_labels(path: &Path, project: &Project, sequence: &Sequence) -> Result<Vec<TargetRecord>> {
    let name = path.display().to_string();
    if !path.is_dir() {
        return Ok(read_label_file(&name, &std::fs::read(path).context(name.clone())?, project, sequence)?);
    }
    let source = DiskSource::open(path)?;
    let paths = source.list_paths().into_iter().filter(|path| {
        Path::new(path).starts_with(source.root()) && (path.ends_with(".txt") || path.ends_with(".names"))
    });
    let files = paths.map(|path| Ok((path.clone(), std::fs::read(&path).context(path)?)));
    Ok(read_label_directory(&name, &files.collect::<Result<BTreeMap<_, _>>>()?, project, sequence)?)
}
