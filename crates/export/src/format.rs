//! The formats in which a project can be written.

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Error, Rect, Result};
use vlhtrack_formats::{Sequence, boxes};

use crate::labels::{coco, cvat, mot, yolo};
use crate::{Project, images, tables};

/// The sequence of a project.
pub trait FrameSource {
    /// Reads the frame with the 1-based `number`.
    fn read_frame(&self, number: usize) -> Result<Cube>;

    /// Returns the name of the file that holds that frame and no other, if there is one.
    fn get_file_name(&self, number: usize) -> Option<&str>;

    /// Returns a row for each frame of the first target, or none.
    fn read_ground_truth(&self) -> Vec<Option<Rect>>;
}

impl FrameSource for Sequence {
    fn read_frame(&self, number: usize) -> Result<Cube> {
        self.frame(number)
    }

    fn get_file_name(&self, number: usize) -> Option<&str> {
        let get_name = |number: usize| self.frame_path(number).ok()?.rsplit('/').next();
        let name = get_name(number)?;
        [number - 1, number + 1].into_iter().all(|other| get_name(other) != Some(name)).then_some(name)
    }

    fn read_ground_truth(&self) -> Vec<Option<Rect>> {
        self.ground_truth()
    }
}

/// Receives each file of an export: its path and its contents.
pub(crate) type WriteFile<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Result<()>;

/// Returns the name of frame `number` in a label file: that of its file, or else the number.
pub(crate) fn get_frame_name(project: &Project, source: &dyn FrameSource, number: usize) -> String {
    source.get_file_name(number).map_or_else(|| format_image_name(project, number), str::to_owned)
}

/// Returns a PNG file's name that sorts by `number`.
pub(crate) fn format_image_name(project: &Project, number: usize) -> String {
    format!("{number:0width$}.png", width = project.sequence.frames.to_string().len().max(4))
}

/// A file format, or a directory layout.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "`Format::ALL` documents each variant")]
pub enum Format {
    Boxes,
    Csv,
    Mot,
    Coco,
    Yolo,
    Cvat,
    Project,
    Spectra,
    Masks,
    Frames,
}

impl Format {
    /// Each format, its name and a summary.
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Boxes, "boxes", "x,y,w,h of one target on each frame"),
        (Self::Csv, "csv", "Every box, with its confidence and lost flag"),
        (Self::Mot, "mot", "MOTChallenge"),
        (Self::Coco, "coco", "COCO, with RLE masks"),
        (Self::Yolo, "yolo", "A directory of YOLO labels"),
        (Self::Cvat, "cvat", "CVAT for video 1.1"),
        (Self::Project, "project", "A project file that the page opens"),
        (Self::Spectra, "spectra", "Each target's mean spectrum on each frame"),
        (Self::Masks, "masks", "A directory of PNG masks"),
        (Self::Frames, "frames", "A directory of false-colour frames with boxes and masks"),
    ];

    /// Returns what follows a sequence's name in the name of the file or directory.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Boxes => ".txt",
            Self::Csv => ".csv",
            Self::Mot => ".mot",
            Self::Coco => "-coco.json",
            Self::Yolo => "-yolo",
            Self::Cvat => "-cvat.xml",
            Self::Project => ".vlhtrack.json",
            Self::Spectra => "-spectra.csv",
            Self::Masks => "-masks",
            Self::Frames => "-frames",
        }
    }

    /// Returns true if the format is a directory of files.
    pub fn is_directory(self) -> bool {
        matches!(self, Self::Yolo | Self::Masks | Self::Frames)
    }

    /// Fails if the format cannot hold `target_count` targets.
    pub fn check_target_count(self, target_count: usize) -> Result<()> {
        if self == Self::Boxes && target_count > 1 {
            let message =
                format!("a box file holds one target, not {target_count}: use a format such as csv or mot");
            return Err(Error::Invalid(message));
        }
        Ok(())
    }

    /// Passes each file to `write_file`, with its path in the directory. A format of one file gives an empty path.
    pub fn export(self, project: &Project, source: &dyn FrameSource, write_file: WriteFile) -> Result<()> {
        self.check_target_count(project.targets.len())?;
        let text = match self {
            Self::Boxes => format_boxes(project),
            Self::Csv => tables::format_boxes(project, &source.read_ground_truth()),
            Self::Mot => mot::format_labels(project),
            Self::Coco => coco::format_labels(project, source),
            Self::Cvat => cvat::format_labels(project),
            Self::Project => serde_json::to_string(project).expect("a project is plain data"),
            Self::Spectra => tables::format_spectra(project, source)?,
            Self::Yolo => return yolo::write_labels(project, source, write_file),
            Self::Masks => return images::write_masks(project, write_file),
            Self::Frames => return images::write_frames(project, source, write_file),
        };
        write_file("", text.as_bytes())
    }
}

/// A frame without a box gets a row of zeros.
fn format_boxes(project: &Project) -> String {
    let get_rect =
        |number| project.list_results(number).next().map_or_else(Rect::default, |(.., record)| record.rect);
    boxes::format(&(1..=project.sequence.frames).map(get_rect).collect::<Vec<_>>())
}
