//! The flags that choose the targets: the frame, the box and the description from which each is tracked.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use vlhtrack::pretrained::Models;
use vlhtrack_core::Rect;
use vlhtrack_export::{Keyframe, Project};
use vlhtrack_formats::Sequence;
use vlhtrack_tracker::TrackerConfig;

use crate::cli::args::{find_keyframe, parse_box};
use crate::cli::labels::read_labels;
use crate::cli::search::find_in_sequence;

#[derive(Debug, clap::Args)]
pub struct StartArgs {
    /// A target; may be repeated [default: the line of the sequence's box file]
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    rects: Vec<Rect>,
    /// The target's colour, shape and texture, in English: once, or once for each --box [default: the measured
    /// description]
    #[arg(long = "text", id = "text", value_name = "SENTENCE", conflicts_with = "llm_address")]
    texts: Vec<String>,
    /// The frame that --box or --find refers to [default: 1, or the first on which the box file has the target]
    #[arg(long = "start", value_name = "N")]
    frame_number: Option<usize>,
    /// Start from the object that fits the description best, instead of from a box
    #[arg(long, conflicts_with_all = ["rects", "llm_address"])]
    pub find: bool,
    /// With --find: if nothing fits on that frame, start on the first frame on which something does
    #[arg(long, requires = "find")]
    scan: bool,
    /// Start each object of a project, MOT, COCO or CVAT file, or of a YOLO directory, from its first box
    #[arg(long = "labels", value_name = "PATH", conflicts_with_all = ["rects", "find", "frame_number"])]
    labels_path: Option<PathBuf>,
}

/// What one target is tracked from.
pub struct TargetStart {
    pub id: usize,
    pub keyframe: Keyframe,
    /// Empty for the measured description.
    pub text: String,
}

impl StartArgs {
    /// Returns the name of a given flag that cannot apply to several sequences.
    pub fn find_single_sequence_flag(&self) -> Option<&str> {
        self.rects.first().map(|_| "--box").or(self.labels_path.as_ref().map(|_| "--labels"))
    }

    /// `description` is the sequence's row of `--descriptions`.
    pub fn locate_targets(
        &self,
        sequence: &Sequence,
        project: &Project,
        description: Option<&str>,
        models: &Models,
        config: &Arc<TrackerConfig>,
    ) -> Result<Vec<TargetStart>> {
        let get_text = |index: usize| {
            let text = description.or(self.texts.get(index).or(self.texts.first()).map(String::as_str));
            text.filter(|text| !text.trim().is_empty())
        };
        let create_start = |(id, keyframe)| TargetStart { id, keyframe, text: String::new() };
        let mut starts: Vec<TargetStart> = if let Some(path) = &self.labels_path {
            let targets = read_labels(path, project, sequence)?.into_iter();
            targets
                .filter_map(|target| {
                    Some(TargetStart { id: target.id, keyframe: target.find_start()?, text: target.text })
                })
                .collect()
        } else if self.find {
            vec![create_start((1, self.find_object(sequence, get_text(0), models, config)?))]
        } else if self.rects.is_empty() {
            vec![create_start((1, find_keyframe(sequence, self.frame_number)?))]
        } else {
            let frame = self.frame_number.unwrap_or(1);
            (1..).zip(self.rects.iter().map(|&rect| Keyframe { frame, rect })).map(create_start).collect()
        };
        let (text_count, target_count) = (self.texts.len(), starts.len());
        ensure!(
            text_count <= 1 || text_count == target_count,
            "--text is given {text_count} times for {target_count} targets"
        );
        for (index, start) in starts.iter_mut().enumerate() {
            start.text = get_text(index).unwrap_or(&start.text).to_owned();
        }
        Ok(starts)
    }

    fn find_object(
        &self,
        sequence: &Sequence,
        text: Option<&str>,
        models: &Models,
        config: &Arc<TrackerConfig>,
    ) -> Result<Keyframe> {
        let name = &sequence.info().name;
        let text =
            text.with_context(|| format!("{name}: --find needs a phrase from --text or --descriptions"))?;
        let (frame, objects) =
            find_in_sequence(models, config, sequence, text, self.frame_number.unwrap_or(1), self.scan)?;
        let advice = if self.scan { " or later" } else { " (--scan searches the later frames)" };
        let best = objects
            .first()
            .with_context(|| format!("{name}: nothing fits \"{text}\" on frame {frame}{advice}"))?;
        Ok(Keyframe { frame, rect: best.rect })
    }
}
