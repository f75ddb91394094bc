//! A project's exports, and the label files that can be read into one.

use js_sys::{Function, Uint8Array};
use tsify::Ts;
use vlhtrack_core::{Error, Rect, cube};
use vlhtrack_export::{self as export, Format, FrameSource, TargetRecord};
use wasm_bindgen::prelude::*;

use crate::annotations::BoxRows;
use crate::convert::{call_writer, from_ts};
use crate::cube::Cube;
use crate::error::Result;

/// The results of one sequence. It holds no frames, because a video's are decoded asynchronously.
#[wasm_bindgen]
pub struct Project {
    record: export::Project,
    frame_names: Vec<String>,
    ground_truth: Vec<Option<Rect>>,
}

impl FrameSource for Project {
    fn read_frame(&self, number: usize) -> vlhtrack_core::Result<cube::Cube> {
        Err(Error::Invalid(format!("this format needs frame {number}, and a Project holds no frames")))
    }

    fn get_file_name(&self, number: usize) -> Option<&str> {
        self.frame_names.get(number - 1).map(String::as_str).filter(|name| !name.is_empty())
    }

    fn read_ground_truth(&self) -> Vec<Option<Rect>> {
        self.ground_truth.clone()
    }
}

fn format_targets(targets: &[TargetRecord]) -> String {
    serde_json::to_string(targets).expect("a target is plain data")
}

#[wasm_bindgen]
impl Project {
    /// `json` is the text of a project file, and `frame_names` is from `Sequence.listFrameNames`, or empty.
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str, frame_names: Vec<String>, ground_truth: Ts<BoxRows>) -> Result<Self> {
        let record = serde_json::from_str(json)
            .map_err(|error| Error::Invalid(format!("json is not a project: {error}")))?;
        Ok(Self { record, frame_names, ground_truth: from_ts(ground_truth)?.0 })
    }

    /// Passes each file to `write_file`, with an empty path if `format` is one file. Returns the suffix of the name of
    /// that file or directory.
    #[wasm_bindgen(js_name = export)]
    pub fn export_files(
        &self,
        #[wasm_bindgen(
            unchecked_param_type = r#""boxes" | "csv" | "mot" | "coco" | "yolo" | "cvat" | "masks""#
        )]
        format: &str,
        #[wasm_bindgen(unchecked_param_type = "(path: string, bytes: Uint8Array<ArrayBuffer>) => void")]
        write_file: &Function,
    ) -> Result<String> {
        let entry = Format::ALL.into_iter().find(|(_, name, _)| *name == format);
        let (format, ..) = entry.ok_or_else(|| Error::Invalid(format!("there is no format {format}")))?;
        format.export(&self.record, self, &mut |path, bytes| call_writer(write_file, path, bytes))?;
        Ok(format.suffix().into())
    }

    #[wasm_bindgen(js_name = formatSpectraHeader)]
    pub fn format_spectra_header(&self, first_frame: &Cube) -> String {
        export::format_spectra_header(&self.record, &first_frame.0)
    }

    #[wasm_bindgen(js_name = formatSpectraRows)]
    pub fn format_spectra_rows(&self, frame: usize, cube: &Cube) -> String {
        export::format_spectra_rows(&self.record, frame, Some(&cube.0))
    }

    /// Returns the rows of a frame that cannot be read.
    #[wasm_bindgen(js_name = formatSkippedSpectraRows)]
    pub fn format_skipped_spectra_rows(&self, frame: usize) -> String {
        export::format_spectra_rows(&self.record, frame, None)
    }

    /// Returns the targets of a MOT, COCO or CVAT file, as the JSON of a project file's `targets`.
    #[wasm_bindgen(js_name = readLabelFile)]
    pub fn read_label_file(&self, path: &str, bytes: &[u8]) -> Result<String> {
        Ok(format_targets(&export::read_label_file(path, bytes, &self.record, self)?))
    }

    /// As `readLabelFile`, for YOLO labels. `contents[i]` is the text file at `paths[i]`.
    #[wasm_bindgen(js_name = readLabelDirectory)]
    pub fn read_label_directory(
        &self,
        path: &str,
        paths: Vec<String>,
        contents: Vec<Uint8Array>,
    ) -> Result<String> {
        let files = paths.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
        Ok(format_targets(&export::read_label_directory(path, &files, &self.record, self)?))
    }
}
