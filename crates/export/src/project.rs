//! Version 1 of the project file, as docs/page.md describes it. The serialised names are stored.

use serde::{Deserialize, Serialize};
use vlhtrack_core::Rect;
use vlhtrack_formats::{ReadOptions, SequenceInfo};

use crate::PackedMask;

pub(crate) const PROJECT_FORMAT: &str = "vlhtrack-project";
pub(crate) const PROJECT_VERSION: u32 = 1;

/// The results of one sequence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    format: String,
    pub(crate) version: u32,
    /// The sequence that the targets are in.
    pub sequence: SequenceRecord,
    /// `full` or `fast`.
    pub mode: String,
    /// The targets, with distinct IDs.
    pub targets: Vec<TargetRecord>,
}

/// Identifies a sequence and the options that it was read with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are those of `SequenceInfo`")]
pub struct SequenceRecord {
    pub name: String,
    pub frames: usize,
    pub width: usize,
    pub height: usize,
    pub bands: usize,
    pub read: ReadOptions,
    /// The configuration of a scene that the page simulates.
    pub scene: Option<serde_json::Value>,
}

/// One object and its results.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TargetRecord {
    /// From 1.
    pub id: usize,
    /// The description as typed; empty for the measured one.
    pub text: String,
    /// Bands to use instead of those that the description selects.
    #[serde(rename = "override")]
    pub band_override: Option<[usize; 3]>,
    /// The provenance of `frames`.
    pub runs: Vec<Run>,
    /// In ascending order of frame number.
    pub frames: Vec<FrameRecord>,
}

/// The provenance of a range of tracked frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The version of vlhtrack.
    pub release: String,
    /// `built-in`, or the name of a file of fine-tuned weights.
    pub weights: String,
    /// `full` or `fast`.
    pub mode: String,
    /// As in [`TargetRecord`].
    pub text: String,
    /// As in [`TargetRecord`].
    #[serde(rename = "override")]
    pub band_override: Option<[usize; 3]>,
    /// The description in use.
    pub sentence: String,
    /// The bands in use.
    pub bands: [usize; 3],
    /// The box that tracking started from.
    pub from: Keyframe,
    /// 1 for forwards, and -1 for backwards.
    pub direction: i8,
    /// Whether re-detection also searched for `sentence`.
    #[serde(rename = "usesGrounding", default, skip_serializing_if = "std::ops::Not::not")]
    pub uses_grounding: bool,
}

/// A box that the user gave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Keyframe {
    /// From 1.
    pub frame: usize,
    /// In cube pixels.
    #[serde(rename = "box")]
    pub rect: Rect,
}

/// The origin of a frame's box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FrameKind {
    /// The user's first box.
    Start,
    /// Any other box from the user or from a label file.
    Correction,
    /// The tracker's box.
    Tracked,
    /// The previous box, repeated for a frame that could not be read.
    Skipped,
}

/// One target's result on one frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameRecord {
    /// From 1.
    pub frame: usize,
    /// The origin of the box.
    pub kind: FrameKind,
    /// In cube pixels.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// `None` unless the frame was tracked.
    pub confidence: Option<f64>,
    /// Whether the box is only a guess.
    pub lost: bool,
    /// Whether the network ran.
    pub network: bool,
    /// An index into the target's runs. `None` for a box that the user gave.
    pub run: Option<usize>,
    /// `None` unless the network ran and found the target.
    pub mask: Option<PackedMask>,
}

impl Project {
    /// Creates a project of the sequence that has `info` when it is read with `read`.
    pub fn new(info: &SequenceInfo, read: ReadOptions, mode: &str, targets: Vec<TargetRecord>) -> Self {
        let SequenceInfo { frames, width, height, bands, .. } = *info;
        let sequence =
            SequenceRecord { name: info.name.clone(), frames, width, height, bands, read, scene: None };
        Self { format: PROJECT_FORMAT.into(), version: PROJECT_VERSION, sequence, mode: mode.into(), targets }
    }

    /// Yields the index of each target that has a result on frame `number`, that target and the result.
    pub(crate) fn list_results(
        &self,
        number: usize,
    ) -> impl Iterator<Item = (usize, &TargetRecord, &FrameRecord)> {
        let targets = self.targets.iter().enumerate();
        targets.filter_map(move |(index, target)| Some((index, target, target.get_frame(number)?)))
    }

    /// As `list_results`, without the results that are not evidence of where the target is.
    pub(crate) fn list_labels(
        &self,
        number: usize,
    ) -> impl Iterator<Item = (usize, &TargetRecord, &FrameRecord)> {
        self.list_results(number).filter(|(.., record)| record.is_visible())
    }
}

impl TargetRecord {
    /// Returns the result on frame `number`.
    pub fn get_frame(&self, number: usize) -> Option<&FrameRecord> {
        Some(&self.frames[self.frames.binary_search_by_key(&number, |record| record.frame).ok()?])
    }

    /// Returns the box from which the target is tracked.
    pub fn find_start(&self) -> Option<Keyframe> {
        let record = self.frames.iter().find(|record| record.kind == FrameKind::Start)?;
        Some(Keyframe { frame: record.frame, rect: record.rect })
    }

    /// Returns the target's class in a label file: its description on one line, or else `target ID`.
    pub(crate) fn format_label(&self) -> String {
        let words = self
            .text
            .split(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'));
        let label = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        if label.is_empty() { format!("target {}", self.id) } else { label }
    }
}

impl FrameRecord {
    /// Creates the result of a frame that was not tracked.
    pub fn new(frame: usize, kind: FrameKind, rect: Rect) -> Self {
        Self { frame, kind, rect, confidence: None, lost: false, network: false, run: None, mask: None }
    }

    pub(crate) fn is_visible(&self) -> bool {
        !self.lost && self.kind != FrameKind::Skipped
    }
}
