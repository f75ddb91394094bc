//! Sequences read from files.

use tsify::Ts;
use vlhtrack_export::FrameSource;
use vlhtrack_formats::{self as formats, ReadOptions, SequenceInfo};
use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::annotations::BoxRows;
use crate::convert::{from_ts, to_ts};
use crate::cube::Cube;
use crate::error::{Exception, Result};
use crate::file_source::FileSource;

/// A set of files that contains one or more sequences.
#[wasm_bindgen]
pub struct Folder(formats::Folder);

#[wasm_bindgen]
impl Folder {
    /// `paths[i]` is the relative path of `files[i]`. Works only in a worker.
    #[wasm_bindgen(constructor)]
    pub fn new(files: Vec<File>, paths: Vec<String>) -> Result<Self> {
        let source = FileSource::new(files, paths);
        let name = source.get_name();
        Ok(Self(formats::Folder::new(source, &name)?))
    }

    /// The names of the sequences, in the order of `open`'s `index`.
    pub fn names(&self) -> Vec<String> {
        self.0.names()
    }

    /// Throws an `AmbiguityError` if neither the files nor `options` determine how to read the sequence.
    pub fn open(&self, index: usize, options: Ts<ReadOptions>) -> Result<Sequence> {
        let options = from_ts(options)?;
        self.0
            .open(index, &options)
            .map(Sequence)
            .map_err(|error| Exception::from_open_error(&error, &options))
    }
}

/// An open sequence. Frame numbers start at 1.
#[wasm_bindgen]
pub struct Sequence(formats::Sequence);

#[wasm_bindgen]
impl Sequence {
    pub fn info(&self) -> Ts<SequenceInfo> {
        to_ts(self.0.info())
    }

    /// The rows of the box file, up to the first invalid one, which `info` reports as a warning.
    #[wasm_bindgen(js_name = truth)]
    pub fn ground_truth(&self) -> Ts<BoxRows> {
        to_ts(&BoxRows(self.0.ground_truth().to_vec()))
    }

    #[wasm_bindgen(js_name = frameName)]
    pub fn frame_name(&self, frame: usize) -> Result<String> {
        Ok(self.0.frame_path(frame)?.to_owned())
    }

    /// The name of each frame's file, or an empty string for a frame that shares its file.
    #[wasm_bindgen(js_name = listFrameNames)]
    pub fn list_frame_names(&self) -> Vec<String> {
        (1..=self.0.info().frames)
            .map(|number| self.0.get_file_name(number).unwrap_or_default().to_owned())
            .collect()
    }

    /// The path of every file that the frames are read from. The path of a ZIP entry starts with the ZIP's path.
    pub fn files(&self) -> Vec<String> {
        self.0.files()
    }

    /// Reads the stored mosaic of `frame` as a single-band cube.
    #[wasm_bindgen(js_name = raw)]
    pub fn read_raw_mosaic(&self, frame: usize) -> Result<Cube> {
        Ok(Cube(self.0.raw_mosaic(frame)?))
    }

    /// Reads and decodes `frame`.
    #[wasm_bindgen(js_name = frame)]
    pub fn read_frame(&self, frame: usize) -> Result<Cube> {
        Ok(Cube(self.0.frame(frame)?))
    }
}
