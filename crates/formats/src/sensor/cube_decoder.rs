//! Converts a stored frame to a cube: unpacks the mosaic, then applies the references, then the calibration.

use ndarray::{Array3, Axis, Slice, Zip};
use vlhtrack_core::cube::{Bands, Cube, Sensor, mosaic};
use vlhtrack_core::error::{CalibrationError, FileError, ShapeReference};
use vlhtrack_core::{Error, Result};

use super::calibration::{BandMatrix, Calibration};
use super::mosaic_detection::{BandLayout, resolve_band_layout};
use crate::context::OpenContext;
use crate::decode::{RawFrame, SampleType, read_single_frame};
use crate::discovery::SequenceLayout;
use crate::discovery::file_names::is_reference_of_kind;
use crate::error::{FileResult, with_path};
use crate::io::path::{get_extension, get_file_name};
use crate::{Source, decode_text};

/// A directory with more XML files than this has one for each frame, and those are not calibrations.
const MAX_XML_FILES: usize = 16;

pub struct CubeDecoder {
    pub band_layout: BandLayout,
    pub sensor: Option<Sensor>,
    /// The calibration, and whichever of its matrices applies.
    calibration: Option<(Calibration, BandMatrix)>,
    dark: Option<Array3<f32>>,
    /// The white reference minus the dark reference.
    white: Option<Array3<f32>>,
    bands: Bands,
    /// The paths of the references and of the calibration.
    pub files: Vec<String>,
}

impl CubeDecoder {
    /// Configures the decoder from `first_frame`, which is in the file at `path`.
    pub fn new(
        source: &dyn Source,
        first_frame: &RawFrame,
        path: &str,
        layout: &SequenceLayout,
        context: &mut OpenContext,
    ) -> Result<Self> {
        let calibration = find_calibration(source, first_frame, layout, context)?;
        let band_layout = match &calibration {
            Some(calibration) => BandLayout::Mosaic(calibration.period),
            None => resolve_band_layout(first_frame, path, layout, context)?,
        };
        let (sensor, bands) =
            resolve_bands(band_layout, first_frame, layout, context).map_err(with_path(path))?;

        let [dark_path, white_path] =
            [("dark", context.options.dark.clone()), ("white", context.options.white.clone())].map(
                |(kind, requested)| {
                    requested.or_else(|| find_reference(kind, calibration.is_some(), layout, context))
                },
            );
        let calibration = calibration.map(|calibration| {
            let correction = calibration.correction.as_ref().filter(|_| white_path.is_some());
            let matrix = correction.unwrap_or(&calibration.sorting).clone();
            (calibration, matrix)
        });
        let bands =
            calibration.as_ref().map_or(bands, |(_, matrix)| Bands::Wavelengths(matrix.wavelengths.clone()));
        let files =
            [&dark_path, &white_path, &context.options.calibration].into_iter().flatten().cloned().collect();
        let mut decoder = Self { band_layout, sensor, calibration, dark: None, white: None, bands, files };

        let read_reference = |path: &String| {
            let reference = read_single_frame(source, path, &context.options)?;
            decoder.unpack_reference(reference, first_frame).map_err(with_path(path))
        };
        let dark = dark_path.as_ref().map(read_reference).transpose()?;
        let mut white = white_path.as_ref().map(read_reference).transpose()?;
        if let Some((white, dark)) = white.as_mut().zip(dark.as_ref()) {
            *white = &*white - dark;
        }
        if white.is_some() && decoder.bands == Bands::Photo {
            decoder.bands = Bands::Unlabelled;
        }
        Ok(Self { dark, white, ..decoder })
    }

    /// A line-scan camera's `reference` has its own height, and is reduced to the mean of its rows.
    fn unpack_reference(&self, reference: RawFrame, first_frame: &RawFrame) -> FileResult<Array3<f32>> {
        let (actual, expected) = (reference.shape(), first_frame.shape());
        let is_line_scan = self.band_layout == BandLayout::Channels
            && actual.height != expected.height
            && (actual.width, actual.bands) == (expected.width, expected.bands);
        if is_line_scan {
            let mean_row =
                self.unpack_bands(reference)?.mean_axis(Axis(0)).expect("a frame has at least one row");
            return Ok(mean_row.insert_axis(Axis(0)));
        }
        reference.check_shape(expected, ShapeReference::FirstFrame)?;
        self.unpack_bands(reference)
    }

    /// Returns height × width × bands.
    fn unpack_bands(&self, frame: RawFrame) -> FileResult<Array3<f32>> {
        // The sixteenth pixel of a RedNIR cell has no band.
        let band_count = self.sensor.map(|sensor| sensor.wavelengths_nm().len());
        if self.band_layout == BandLayout::Channels {
            let mut samples = frame.samples;
            samples.slice_axis_inplace(Axis(2), Slice::from(..band_count.unwrap_or(samples.dim().2)));
            return Ok(samples);
        }
        if frame.as_grey().is_none() {
            return Err(FileError::NotGreyscale { shape: frame.shape() });
        }
        let mut grey = frame.samples.index_axis_move(Axis(2), 0);
        if let Some((calibration, _)) = &self.calibration {
            grey = calibration.crop_to_filter_area(grey)?;
        }
        let period = self.band_layout.period();
        Ok(mosaic::unpack(grey, period, band_count.unwrap_or(period * period)))
    }

    /// Converts `frame`, which must have the first frame's shape. Errors name `path`.
    pub fn decode_frame(&self, frame: RawFrame, path: &str) -> Result<Cube> {
        let mut values = self.unpack_bands(frame).map_err(with_path(path))?;
        // A mosaic may be smaller than one cell.
        if values.is_empty() {
            let (height, width, band_count) = values.dim();
            return Err(Error::file(
                path,
                FileError::EmptyFrame { dimensions: vec![width, height, band_count] },
            ));
        }
        if let Some(dark) = &self.dark {
            values -= dark;
        }
        if let Some(white) = &self.white {
            Zip::from(&mut values)
                .and_broadcast(white)
                .for_each(|value, white| *value = if *white > 0.0 { *value / white } else { 0.0 });
        }
        if let Some((_, BandMatrix { weights, .. })) = &self.calibration {
            const SAME_LENGTH: &str = "reshaping keeps the number of values";
            let (height, width, pixel_count) = values.dim();
            let spectra = values.to_shape((height * width, pixel_count)).expect(SAME_LENGTH).dot(weights);
            values = spectra.to_shape((height, width, weights.ncols())).expect(SAME_LENGTH).into_owned();
        }
        Cube::new(values, self.bands.clone())
    }
}

/// Returns the sidecar file that is named as the reference of this `kind`, but only if the sequence `is_calibrated`:
/// beside a calibration file, it clearly belongs to the camera. Otherwise values stay as stored, with a warning.
fn find_reference(
    kind: &str,
    is_calibrated: bool,
    layout: &SequenceLayout,
    context: &mut OpenContext,
) -> Option<String> {
    let path = layout.sidecar_files.iter().find(|path| is_reference_of_kind(path, kind))?;
    let name = get_file_name(path);
    match is_calibrated {
        true => context.inferred.push(format!("{name} is the {kind} reference")),
        false => context.warnings.push(format!("{name} is used only if it is given as the {kind} reference")),
    }
    is_calibrated.then(|| path.clone())
}

/// Returns the calibration that the options name, or else the only sidecar calibration that matches `first_frame`.
fn find_calibration(
    source: &dyn Source,
    first_frame: &RawFrame,
    layout: &SequenceLayout,
    context: &mut OpenContext,
) -> Result<Option<Calibration>> {
    let read_calibration = |path: &str| Calibration::parse(&source.read_text(path)?).map_err(with_path(path));
    let requested_period = BandLayout::from_options(&context.options)?.map(BandLayout::period);
    if let Some(path) = &context.options.calibration {
        let calibration = read_calibration(path)?;
        let period = calibration.period;
        return match requested_period.filter(|requested| *requested != period) {
            Some(requested) => Err(Error::file(path, CalibrationError::PeriodMismatch { period, requested })),
            None => Ok(Some(calibration)),
        };
    }
    let Some(grey) = first_frame.as_grey().filter(|_| requested_period.is_none()) else { return Ok(None) };
    let mut matches = Vec::new();
    for path in layout.sidecar_files.iter().filter(|path| get_extension(path) == "xml").take(MAX_XML_FILES) {
        let prefix = source.open(path).ok().and_then(|file| file.read_prefix(1024).ok()).unwrap_or_default();
        if !decode_text(&prefix).contains("<sensor_calibration") {
            continue;
        }
        let calibration = read_calibration(path)?;
        let matches_pattern = BandLayout::detect_mosaic(first_frame)
            .is_none_or(|detected| calibration.period.is_multiple_of(detected.period()));
        if matches_pattern && calibration.crop_to_filter_area(grey).is_ok() {
            matches.push((path, calibration));
        } else {
            let name = get_file_name(path);
            context
                .warnings
                .push(format!("{name} does not match the frames' size or pattern, and is not used"));
        }
    }
    if let [(first_path, _), (second_path, _), ..] = &matches[..] {
        context.warnings.push(format!(
            "both {first_path} and {second_path} match the frames, so neither is used unless it is given as the \
            calibration"
        ));
        return Ok(None);
    }
    Ok(matches.pop().map(|(path, calibration)| {
        context.inferred.push(format!("{} is the calibration", get_file_name(path)));
        context.options.calibration = Some(path.clone());
        calibration
    }))
}

/// Returns the HOT camera that recorded the frames, if any, and what their bands are.
fn resolve_bands(
    band_layout: BandLayout,
    first_frame: &RawFrame,
    layout: &SequenceLayout,
    context: &mut OpenContext,
) -> FileResult<(Option<Sensor>, Bands)> {
    let channel_count = first_frame.channel_count();
    let sensor = match (band_layout, context.options.sensor) {
        (BandLayout::Sensor(sensor), _) => Some(sensor),
        (BandLayout::Mosaic(_), _) => return Ok((None, Bands::Unlabelled)),
        (_, Some(sensor)) if !sensor.has_bands(channel_count) => {
            return Err(FileError::SensorMismatch { shape: first_frame.shape(), sensor });
        }
        (_, Some(sensor)) => Some(sensor),
        _ => layout
            .named_sensor
            .filter(|sensor| sensor.has_bands(channel_count) && first_frame.wavelengths.is_none())
            .inspect(|sensor| {
                let name = sensor.display_name();
                context.inferred.push(format!("the bands are the {name} sensor's, by the directory name"));
            }),
    };
    let is_photo = matches!(channel_count, 1 | 3) && first_frame.sample_type != SampleType::Other;
    let default_bands = if is_photo { Bands::Photo } else { Bands::Unlabelled };
    let wavelengths = sensor.map(Sensor::wavelengths_nm).or(first_frame.wavelengths.clone());
    Ok((sensor, wavelengths.map_or(default_bands, Bands::Wavelengths)))
}
