//! Opens one file of any format as a single frame or as a video.

use vlhtrack_core::error::FileError;
use vlhtrack_core::{Error, Result};

use super::RawFrame;
use super::frame_array::FrameArray;
use super::image_file::decode_image;
use crate::context::OpenContext;
use crate::discovery::file_names::is_image_file;
use crate::error::with_path;
use crate::{ReadOptions, Source};

/// The contents of one file.
pub enum FrameFile {
    Single(RawFrame),
    Video(Box<FrameArray>),
}

impl FrameFile {
    pub fn open(source: &dyn Source, path: &str, context: &mut OpenContext) -> Result<Self> {
        if is_image_file(path) {
            let file = source.open(path).map_err(with_path(path))?;
            return decode_image(&file).map(Self::Single).map_err(with_path(path));
        }
        let array = FrameArray::open(source, path, context)?;
        match array.frame_count() {
            1 => array.read_frame(0).map(Self::Single),
            _ => Ok(Self::Video(array.into())),
        }
    }

    /// Fails if the file is a video.
    pub fn into_single_frame(self) -> Result<RawFrame> {
        match self {
            Self::Single(frame) => Ok(frame),
            Self::Video(array) => {
                Err(Error::file(&array.path, FileError::MultipleFrames { frame_count: array.frame_count() }))
            }
        }
    }
}

/// Reads the file at `path`, which must hold exactly one frame.
pub fn read_single_frame(source: &dyn Source, path: &str, options: &ReadOptions) -> Result<RawFrame> {
    FrameFile::open(source, path, &mut OpenContext::new(options))?.into_single_frame()
}
