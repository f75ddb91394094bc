//! Label formats. A reader takes the boxes and the class names, and not the masks.

pub(crate) mod coco;
pub(crate) mod cvat;
pub(crate) mod mot;
pub(crate) mod yolo;

use std::collections::{BTreeMap, HashMap};

use vlhtrack_core::{Error, Rect, Result};
use vlhtrack_formats::decode_text;

use crate::format::get_frame_name;
use crate::project::{PROJECT_FORMAT, PROJECT_VERSION};
use crate::{FrameKind, FrameRecord, FrameSource, Project, TargetRecord};

/// The error of a reader, without the file's path.
type ReadResult<T> = std::result::Result<T, String>;

/// One box of a label file.
struct Label {
    /// The object's track or, in a file without tracks, its class.
    track_id: u64,
    class_name: String,
    /// From 1.
    frame: usize,
    rect: Rect,
}

/// Finds frames by their names in label files.
struct FrameIndex(HashMap<String, usize>);

fn get_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl FrameIndex {
    fn new(project: &Project, source: &dyn FrameSource) -> Self {
        let numbers = 1..=project.sequence.frames;
        Self(
            numbers
                .map(|number| (get_stem(&get_frame_name(project, source, number)).to_lowercase(), number))
                .collect(),
        )
    }

    /// Returns the number of the frame whose name has the stem of `path`. CVAT's `frame_000000` is frame 1.
    fn find_number(&self, path: &str) -> ReadResult<usize> {
        let stem = get_stem(path).to_lowercase();
        let from_cvat = || stem.strip_prefix("frame_")?.parse::<usize>().ok()?.checked_add(1);
        self.0
            .get(&stem)
            .copied()
            .or_else(from_cvat)
            .ok_or_else(|| format!("the sequence has no frame named {path}"))
    }
}

/// Returns a target for each track, with IDs from 1 in the order of the file's own.
fn group_labels(labels: Vec<Label>) -> Vec<TargetRecord> {
    let mut tracks: BTreeMap<u64, TargetRecord> = BTreeMap::new();
    for Label { track_id, class_name, frame, rect } in labels {
        let is_placeholder = class_name.strip_prefix("target ").is_some_and(|id| id.parse::<usize>().is_ok());
        let text = if is_placeholder { String::new() } else { class_name };
        let target =
            tracks.entry(track_id).or_insert_with(|| TargetRecord { text, ..TargetRecord::default() });
        target.frames.push(FrameRecord::new(frame, FrameKind::Correction, rect));
    }
    let targets = tracks.into_values().zip(1..).map(|(mut target, id)| {
        target.frames.sort_by_key(|record| record.frame);
        target.frames[0].kind = FrameKind::Start;
        TargetRecord { id, ..target }
    });
    targets.collect()
}

fn validate_targets(project: &Project, targets: Vec<TargetRecord>) -> ReadResult<Vec<TargetRecord>> {
    let frame_count = project.sequence.frames;
    for TargetRecord { id, frames, .. } in &targets {
        if let Some(record) = frames.iter().find(|record| !(1..=frame_count).contains(&record.frame)) {
            return Err(format!(
                "it has a box on frame {}, but the frames are 1 to {frame_count}",
                record.frame
            ));
        }
        if let Some(record) = frames.iter().find(|record| !record.rect.is_valid()) {
            return Err(format!("the box {} on frame {} has no area", record.rect, record.frame));
        }
        if let Some(pair) = frames.windows(2).find(|pair| pair[0].frame >= pair[1].frame) {
            let advice = "objects of one class need track IDs";
            return Err(format!("target {id} has several boxes on frame {}: {advice}", pair[1].frame));
        }
    }
    let has_boxes = targets.iter().any(|target| !target.frames.is_empty());
    if has_boxes { Ok(targets) } else { Err("it has no box".into()) }
}

fn parse_project(json: serde_json::Value, expected: &Project) -> ReadResult<Vec<TargetRecord>> {
    if json["version"] != PROJECT_VERSION {
        return Err(format!(
            "the project is of version {}, and this release reads {PROJECT_VERSION}",
            json["version"]
        ));
    }
    let project: Project =
        serde_json::from_value(json).map_err(|error| format!("the project is damaged: {error}"))?;
    let [actual, expected] = [&project, expected].map(|Project { sequence, .. }| {
        format!("{} frames of {}×{}", sequence.frames, sequence.width, sequence.height)
    });
    if actual != expected {
        return Err(format!("the project is of {actual}, but the sequence has {expected}"));
    }
    if project.targets.iter().any(|target| target.id == 0) {
        return Err("the project is damaged: a target's ID is 0".into());
    }
    Ok(project.targets)
}

/// Reads the targets of the sequence of `project` from a MOT, COCO, CVAT or project file. Errors name `path`.
pub fn read_label_file(
    path: &str,
    bytes: &[u8],
    project: &Project,
    source: &dyn FrameSource,
) -> Result<Vec<TargetRecord>> {
    let text = decode_text(bytes);
    let parse_targets = || match text.trim_start().chars().next() {
        Some('<') => cvat::parse_labels(text.trim_start()).map(group_labels),
        Some('{') => match serde_json::from_str::<serde_json::Value>(&text)
            .map_err(|error| format!("it is not JSON: {error}"))?
        {
            json if json["format"] == PROJECT_FORMAT => parse_project(json, project),
            json => coco::parse_labels(json, &FrameIndex::new(project, source)).map(group_labels),
        },
        _ => mot::parse_labels(&text).map(group_labels),
    };
    parse_targets()
        .and_then(|targets| validate_targets(project, targets))
        .map_err(|message| Error::io(path, message))
}

/// As [`read_label_file`], for a directory of YOLO labels. `files` has the contents of its text files, by path.
pub fn read_label_directory(
    path: &str,
    files: &BTreeMap<String, Vec<u8>>,
    project: &Project,
    source: &dyn FrameSource,
) -> Result<Vec<TargetRecord>> {
    let labels = yolo::parse_labels(files, &project.sequence, &FrameIndex::new(project, source));
    labels
        .and_then(|labels| validate_targets(project, group_labels(labels)))
        .map_err(|message| Error::io(path, message))
}
