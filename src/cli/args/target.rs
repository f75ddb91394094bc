//! The flags that specify the target: its box and its description.

use anyhow::{Context, Result, anyhow};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Cube;
use vlhtrack_export::Keyframe;
use vlhtrack_formats::{Sequence, boxes};
use vlhtrack_tracker::description::is_probably_foreign;

use crate::cli::output::print_diagnostic;

#[derive(clap::Args)]
pub struct BoxArgs {
    /// The target in frame 1 [default: the first box of the sequence's box file]
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    rect: Option<Rect>,
}

impl BoxArgs {
    /// Returns the target's first frame and the box in it. Fails if the box does not overlap the frame.
    pub fn read_marked_frame(&self, sequence: &Sequence) -> Result<(Cube, Rect)> {
        let Keyframe { frame, rect } = match self.rect {
            Some(rect) => Keyframe { frame: 1, rect },
            None => find_keyframe(sequence, None)?,
        };
        let cube = sequence.frame(frame)?;
        cube.clip_box(&rect).context(sequence.frame_path(frame)?.to_owned())?;
        Ok((cube, rect))
    }
}

/// Returns the box file's box on frame `number` or, if that is `None`, on the first frame that has one.
pub fn find_keyframe(sequence: &Sequence, number: Option<usize>) -> Result<Keyframe> {
    let rows = sequence.ground_truth();
    let frame = number.or_else(|| Some(1 + rows.iter().position(Option::is_some)?)).unwrap_or(1);
    let path = sequence.frame_path(frame)?;
    let rect = match frame {
        1 => sequence.first_box()?.context("groundtruth_rect.txt or init_rect.txt"),
        _ => rows.get(frame - 1).copied().flatten().with_context(|| format!("box for frame {frame}")),
    };
    let rect =
        rect.map_err(|missing| anyhow!("{path}: the sequence has no {missing}. Pass --box X,Y,W,H"))?;
    Ok(Keyframe { frame, rect })
}

pub fn parse_box(text: &str) -> Result<Rect, &'static str> {
    boxes::parse_row(text)
        .filter(|rect| rect.is_valid() && rect.w.min(rect.h) >= 1.0)
        .ok_or("expected four numbers X,Y,W,H, with W and H at least 1")
}

#[derive(clap::Args)]
pub struct TextArgs {
    /// The target's colour, shape and texture, in English [default: the measured description]
    #[arg(long, value_name = "SENTENCE", conflicts_with = "llm_address")]
    text: Option<String>,
}

impl TextArgs {
    /// Returns the value of `--text`, unless it is absent or blank.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref().filter(|text| !text.trim().is_empty())
    }
}

/// Prints a warning if `text` is probably not in English.
pub fn warn_if_foreign(text: &str) {
    if is_probably_foreign(text) {
        print_diagnostic(format_args!(
            "warning: \"{text}\" does not look like English, the only language that the models know"
        ));
    }
}
