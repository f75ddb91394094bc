//! Writes tracking results in other tools' formats, and reads labels from them. It touches no file system.
//!
//! | Module | Job |
//! |---|---|
//! | `project`, `mask` | The results of one sequence, as the page's project file stores them |
//! | `format` | Writes a [`Project`] in any [`Format`] |
//! | `labels` | MOT, COCO, YOLO and CVAT, in and out |
//! | `tables`, `images` | CSV tables, masks and annotated frames |
//! | [`comparison`] | Tables and plots of several trackers' scores |

pub mod comparison;
mod format;
mod images;
mod labels;
mod mask;
mod project;
mod tables;

pub use format::{Format, FrameSource};
pub use labels::{read_label_directory, read_label_file};
pub use mask::PackedMask;
pub use project::{FrameKind, FrameRecord, Keyframe, Project, Run, SequenceRecord, TargetRecord};
pub use tables::{format_spectra_header, format_spectra_rows};
