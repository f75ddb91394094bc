//! One video, whose frames are read on demand.

use std::sync::Arc;

use ndarray::Axis;
use serde::Serialize;
use vlhtrack_core::cube::{Bands, Cube, Sensor, Shape};
use vlhtrack_core::error::{FileError, ShapeReference};
use vlhtrack_core::{Error, Rect, Result};

use crate::annotations::attributes::read_attributes;
use crate::annotations::boxes;
use crate::context::OpenContext;
use crate::decode::array::envi;
use crate::decode::{FrameReader, RawFrame};
use crate::discovery::SequenceLayout;
use crate::discovery::file_names::{Format, is_numbered_box_file};
use crate::error::with_path;
use crate::io::path::get_file_name;
use crate::sensor::CubeDecoder;
use crate::{ReadOptions, Source};

/// A sequence's metadata, which is known once its first frame has been read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct SequenceInfo {
    /// The name of its directory or its file.
    pub name: String,
    /// The file format, such as `ENVI`.
    pub format: String,
    /// The number of frames, including missing ones.
    pub frames: usize,
    /// Width in cube pixels.
    pub width: usize,
    /// Height in cube pixels.
    pub height: usize,
    /// The number of bands.
    pub bands: usize,
    /// The HOT camera, if one recorded it.
    pub sensor: Option<Sensor>,
    /// The side of the mosaic's cell, if the frames are stored as mosaics.
    pub mosaic: Option<usize>,
    /// Band centres; nominal for HOT's cameras.
    pub wavelengths_nm: Option<Vec<f32>>,
    /// The names that [`ReadOptions::band_names`] gives.
    pub band_names: Option<Vec<String>>,
    /// The challenge attributes that its benchmark lists in `description.txt`.
    pub attributes: Vec<String>,
    /// A sentence for each property that the files do not state and that was inferred.
    pub inferred: Vec<String>,
    /// A sentence for each problem that does not prevent reading.
    pub warnings: Vec<String>,
}

/// One video. It keeps no frames in memory.
pub struct Sequence {
    source: Arc<dyn Source>,
    frame_reader: FrameReader,
    options: ReadOptions,
    cube_decoder: CubeDecoder,
    /// The shape of the first frame as stored, before any mosaic is unpacked.
    raw_shape: Shape,
    box_file: Option<String>,
    box_rows: Vec<Result<Option<Rect>>>,
    info: SequenceInfo,
}

impl Sequence {
    pub(crate) fn open(
        source: Arc<dyn Source>,
        layout: &SequenceLayout,
        options: &ReadOptions,
    ) -> Result<Self> {
        let box_rows = layout.box_file.as_ref().map(|path| {
            let rows = source.read_text(path).and_then(|bytes| boxes::parse_rows(path, &bytes));
            rows.unwrap_or_else(|error| vec![Err(error)])
        });
        let mut context = OpenContext::new(options);
        for path in [&mut context.options.dark, &mut context.options.white].into_iter().flatten() {
            *path = envi::find_header(source.as_ref(), path);
        }
        let (frame_reader, first_frame) =
            FrameReader::open(source.as_ref(), layout, box_rows.as_ref().map(Vec::len), &mut context)?;
        let first_path = frame_reader.get_frame_path(0);
        let cube_decoder = CubeDecoder::new(source.as_ref(), &first_frame, first_path, layout, &mut context)?;
        let raw_shape = first_frame.shape();
        if !first_frame.bad_bands.is_empty() {
            let bands = &first_frame.bad_bands;
            context.inferred.push(format!(
                "the bands {bands:?} are marked as bad or have no wavelength, and are not used"
            ));
        }
        let first_cube =
            label_bands(cube_decoder.decode_frame(first_frame, first_path)?, options, first_path)?;
        let box_rows = frame_reader.select_rows(box_rows.unwrap_or_default());
        context.warnings.extend(box_rows.iter().find_map(|row| Some(row.as_ref().err()?.to_string())));
        if let Some(name) = layout.box_file.as_deref().map(get_file_name) {
            let (row_count, frame_count) = (box_rows.len(), frame_reader.frame_count());
            if (2..frame_count).contains(&row_count) {
                context.warnings.push(format!("{name} has only {row_count} rows for {frame_count} frames"));
            }
            if is_numbered_box_file(name) {
                context
                    .inferred
                    .push(format!("the boxes are from {name}, the first numbered box file that has any"));
            }
        }
        let info = SequenceInfo {
            name: layout.name.clone(),
            format: Format::from_path(frame_reader.list_files()[0]).map(Format::name).unwrap_or_default(),
            frames: frame_reader.frame_count(),
            width: first_cube.width(),
            height: first_cube.height(),
            bands: first_cube.band_count(),
            sensor: cube_decoder.sensor,
            mosaic: Some(cube_decoder.band_layout.period()).filter(|period| *period > 1),
            wavelengths_nm: first_cube.wavelengths().map(Vec::from),
            band_names: options.band_names.clone(),
            attributes: read_attributes(source.as_ref(), layout),
            inferred: context.inferred,
            warnings: context.warnings,
        };
        let (options, box_file) = (context.options, layout.box_file.clone());
        Ok(Self { source, frame_reader, options, cube_decoder, raw_shape, box_file, box_rows, info })
    }

    /// The sequence's shape, sensor and warnings.
    pub fn info(&self) -> &SequenceInfo {
        &self.info
    }

    /// The path of the frame with the 1-based `number`.
    pub fn frame_path(&self, number: usize) -> Result<&str> {
        let frame_count = self.info.frames;
        match (1..=frame_count).contains(&number) {
            true => Ok(self.frame_reader.get_frame_path(number - 1)),
            false => Err(Error::file(&self.info.name, FileError::FrameOutOfRange { number, frame_count })),
        }
    }

    /// The path of every file that the frames are computed from: data, headers, references and calibration.
    pub fn files(&self) -> Vec<String> {
        let frame_files = self.frame_reader.list_files();
        let headers = frame_files.iter().filter(|path| Format::from_path(path) == Some(Format::Envi));
        let data_files = headers.filter_map(|header| envi::find_data_file(self.source.as_ref(), header));
        data_files.chain(frame_files.iter().copied().chain(&self.cube_decoder.files).cloned()).collect()
    }

    /// The path of the box file.
    pub fn box_file(&self) -> Option<&str> {
        self.box_file.as_deref()
    }

    /// Returns the path and the stored samples of frame `number`, if it has the first frame's shape.
    fn read_raw_frame(&self, number: usize) -> Result<(&str, RawFrame)> {
        let path = self.frame_path(number)?;
        let frame = self.frame_reader.read_frame(self.source.as_ref(), number - 1, &self.options)?;
        frame.check_shape(self.raw_shape, ShapeReference::FirstFrame).map_err(with_path(path))?;
        Ok((path, frame))
    }

    /// Reads the frame with the 1-based `number`. A sample that has the file's no-data value or is in a bad band
    /// becomes NaN.
    pub fn frame(&self, number: usize) -> Result<Cube> {
        let (path, mut frame) = self.read_raw_frame(number)?;
        if let Some(no_data) = frame.no_data_value {
            frame.samples.mapv_inplace(|value| if value == no_data { f32::NAN } else { value });
        }
        for band in &frame.bad_bands {
            frame.samples.index_axis_mut(Axis(2), *band).fill(f32::NAN);
        }
        label_bands(self.cube_decoder.decode_frame(frame, path)?, &self.options, path)
    }

    /// As [`Sequence::frame`], but keeps bad bands and, unless the file declares a gain or an offset, the no-data value.
    pub fn stored_frame(&self, number: usize) -> Result<Cube> {
        let (path, frame) = self.read_raw_frame(number)?;
        label_bands(self.cube_decoder.decode_frame(frame, path)?, &self.options, path)
    }

    /// Reads the mosaic of frame `number` as stored, as a cube with one band.
    pub fn raw_mosaic(&self, number: usize) -> Result<Cube> {
        let (path, frame) = self.read_raw_frame(number)?;
        let mosaic = frame.as_grey().filter(|_| self.info.mosaic.is_some());
        let mosaic = mosaic.ok_or_else(|| Error::file(path, FileError::NotMosaic))?;
        Cube::new(mosaic.insert_axis(Axis(2)).to_owned(), Bands::Unlabelled)
    }

    /// The box file's row for each frame, with `None` where the target is absent. It ends before the first invalid
    /// row, which [`SequenceInfo::warnings`] reports.
    pub fn ground_truth(&self) -> Vec<Option<Rect>> {
        self.box_rows.iter().cloned().map_while(Result::ok).collect()
    }

    /// The box of frame 1, or `None` if there is no box file. Fails if that row is invalid or marks an absent target.
    pub fn first_box(&self) -> Result<Option<Rect>> {
        let (Some(path), Some(row)) = (&self.box_file, self.box_rows.first()) else { return Ok(None) };
        row.clone()?.map(Some).ok_or_else(|| Error::file(path, FileError::TargetAbsent))
    }
}

/// Gives `cube`, which is from the file at `path`, the wavelengths of `options` if it has any. Fails unless
/// they and the band names have one entry for each band.
fn label_bands(cube: Cube, options: &ReadOptions, path: &str) -> Result<Cube> {
    if let Some(names) = options.band_names.as_ref().filter(|names| names.len() != cube.band_count()) {
        return Err(Error::io(
            path,
            format!("there are {} band names for {} bands", names.len(), cube.band_count()),
        ));
    }
    let Some(wavelengths) = &options.wavelengths else { return Ok(cube) };
    cube.with_bands(Bands::Wavelengths(wavelengths.clone())).map_err(|error| Error::io(path, error))
}
