//! Why a file cannot be read or written.
//!
//! A `message` field holds the text of a library or of the operating system. All other wording is in the `#[error]`
//! attributes here, and its Chinese translation is in `www/ui/i18n/zh/fileErrors.ts`.

use std::{fmt, io};

use serde::{Serialize, Serializer};

use crate::cube::{Sensor, Shape};

/// The cause of an [`Error::File`](super::Error::File).
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FileError {
    // Access.
    #[error("the file is missing")]
    Missing,
    #[error("the file is missing, or has changed since it was opened")]
    Changed,
    #[error("the file is empty")]
    Empty,
    #[error("the file is truncated")]
    Truncated,
    #[error("{message}")]
    Io { message: String },
    #[error("the file cannot be written: {message}")]
    Write { message: String },

    // Encoding.
    #[error("the file is not in {format} format, or it is truncated")]
    WrongFormat { format: FileFormat },
    #[error("the file is not in {format} format, or it is corrupt or truncated ({message})")]
    Corrupt { format: FileFormat, message: String },
    #[error("the file is corrupt: its checksum or its compressed data is invalid")]
    ChecksumMismatch,
    #[error("{input}")]
    Unsupported { input: UnsupportedInput },
    #[error("the file lacks the required {format} field `{name}`")]
    MissingField { format: FileFormat, name: String },
    #[error("line {line}: {cause}")]
    InvalidLine { line: usize, cause: LineError },
    #[error("{cause}")]
    Calibration { cause: CalibrationError },

    // Sizes.
    #[error("{limit} is {actual}, and the limit is {max}")]
    LimitExceeded {
        limit: Limit,
        #[serde(serialize_with = "serialize_as_f64")]
        actual: u64,
        max: usize,
    },
    #[error("a frame of {} values is too large: the limit is 1 GiB decoded", format_dimensions(dimensions))]
    FrameTooLarge { dimensions: Vec<usize> },
    #[error("the file declares a size that exceeds the limit of the {format} decoder")]
    DecoderLimitExceeded { format: FileFormat },
    #[error("there is not enough memory to allocate {mebibytes} MiB")]
    OutOfMemory { mebibytes: usize },
    #[error("the file declares {declared_bytes} bytes and stores {stored_bytes}, as a ZIP bomb does")]
    ZipBomb {
        #[serde(serialize_with = "serialize_as_f64")]
        declared_bytes: u64,
        #[serde(serialize_with = "serialize_as_f64")]
        stored_bytes: u64,
    },
    #[error("the file declares {declared_bytes} bytes, which {stored_bytes} compressed bytes cannot hold")]
    ImpossibleSize {
        #[serde(serialize_with = "serialize_as_f64")]
        declared_bytes: u64,
        #[serde(serialize_with = "serialize_as_f64")]
        stored_bytes: u64,
    },

    // Arrays.
    #[error(
        "{}the data is truncated: the header's {} values need {required_bytes} bytes, and there are {stored_bytes}",
        data_file.as_ref().map(|name| format!("{name}: ")).unwrap_or_default(),
        format_dimensions(dimensions)
    )]
    DataTruncated {
        /// The name of the data file, if the header is a separate file.
        #[serde(skip_serializing_if = "Option::is_none")]
        data_file: Option<String>,
        dimensions: Vec<usize>,
        #[serde(serialize_with = "serialize_as_f64")]
        required_bytes: u64,
        #[serde(serialize_with = "serialize_as_f64")]
        stored_bytes: u64,
    },
    #[error("the stored data does not match its dimensions, {}", format_dimensions(dimensions))]
    DataMismatch { dimensions: Vec<usize> },
    #[error("a frame of {} holds no values", format_dimensions(dimensions))]
    EmptyFrame { dimensions: Vec<usize> },
    #[error("the file declares {count} gains or offsets for {band_count} bands")]
    ScalingMismatch { count: usize, band_count: usize },
    #[error("the file holds no array of real numbers with two or more axes (cell arrays are not supported)")]
    NoArray,
    #[error("the file has no usable array named {name}; it has {}", format_variables(variables))]
    VariableNotFound { name: String, variables: Vec<VariableSummary> },
    #[error("the variable {name} is corrupt: its data type is invalid")]
    CorruptVariable { name: String },
    #[error("the array is {}, but frames need two to four axes", format_dimensions(dimensions))]
    InvalidRank { dimensions: Vec<usize> },
    #[error("the axes {axes} do not match the array's dimensions, {}", format_dimensions(dimensions))]
    AxesMismatch { axes: String, dimensions: Vec<usize> },
    #[error(
        "the ImageJ description declares {declared} pages, but there are {actual}: the file is truncated, \
        or is over 4 GB and not a BigTIFF"
    )]
    MissingPages { declared: usize, actual: usize },
    #[error("wrong size: page {page} differs from the first page in its dimensions or layout")]
    PageMismatch { page: usize },

    // Frames.
    #[error("wrong size: the image is {actual}, but {reference} is {expected}")]
    ShapeMismatch { actual: Shape, expected: Shape, reference: ShapeReference },
    #[error("the image is {shape}, but a mosaic or a single band must be greyscale")]
    NotGreyscale { shape: Shape },
    #[error("the frame is not a mosaic")]
    NotMosaic,
    #[error("the image is {shape}, which is neither a mosaic nor a cube of the {} sensor", sensor.display_name())]
    SensorMismatch { shape: Shape, sensor: Sensor },
    #[error("the file holds {frame_count} frames where one is expected: open it on its own")]
    MultipleFrames { frame_count: usize },
    #[error("there is no frame {number}: the frames are numbered 1 to {frame_count}")]
    FrameOutOfRange { number: usize, frame_count: usize },

    // Discovery.
    #[error("no frames were found: there is no PNG, JPEG, BMP, TIFF, ENVI, MAT, HDF5, NPY or NPZ file")]
    NoFrames,
    #[error("no frames were found: there are only dark or white references")]
    OnlyReferences,
    #[error("ENVI data needs its header: open it together with its .hdr file")]
    MissingEnviHeader,
    #[error(
        "the header's data file is missing: expected {stem}, or {stem} with an extension such as .raw, .img or \
        .dat, in the same directory"
    )]
    MissingEnviData { stem: String },

    // Annotations.
    #[error("no box file was found")]
    NoBoxFile,
    #[error("the file has no line of four numbers x, y, w, h")]
    NoBoxes,
    #[error("the file marks the target as absent in the first frame")]
    TargetAbsent,
    #[error("{other_path} is also the ground truth for {sequence}")]
    DuplicateGroundTruth { sequence: String, other_path: String },
    #[error("no row starts with the name of: {}", sequences.join(", "))]
    MissingDescriptions { sequences: Vec<String> },
}

/// Recovers a `FileError` that was wrapped in `error` to pass through a library's `Read` calls.
impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Io { message: error.to_string() },
        })
    }
}

impl From<FileError> for io::Error {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Missing => io::ErrorKind::NotFound.into(),
            FileError::Truncated => io::ErrorKind::UnexpectedEof.into(),
            error => Self::other(error),
        }
    }
}

impl From<UnsupportedInput> for FileError {
    fn from(input: UnsupportedInput) -> Self {
        Self::Unsupported { input }
    }
}

impl From<CalibrationError> for FileError {
    fn from(cause: CalibrationError) -> Self {
        Self::Calibration { cause }
    }
}

/// Input that is recognised but cannot be read. Most messages say how to convert it.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum UnsupportedInput {
    #[error("Cubert's format needs its SDK: export the frames from Cuvis as ENVI or multi-channel TIFF")]
    Cubert,
    #[error(
        "a video file opens only in the page, and only if it is selected alone. Otherwise, extract its frames \
        first, as `ffmpeg -i VIDEO %04d.png` does"
    )]
    Video,
    #[error("ZIP is the only supported archive format: unpack this archive first")]
    Archive,
    #[error("the file is password-protected: unpack the ZIP first")]
    ZipEncryption,
    #[error("the file uses a compression method other than Deflate: unpack the ZIP first")]
    ZipCompression,
    #[error("ZIPs are nested more than {max_depth} levels deep: unpack the outer one first")]
    ZipNesting { max_depth: usize },
    #[error("the file is an ESRI header, not an ENVI header: convert it, as `gdal_translate -of ENVI` does")]
    EsriHeader,
    #[error("the file is binary, not an ENVI header")]
    BinaryHeader,
    #[error("the file is not a MAT file of version 5 to 7.3, or it is truncated: save it again with -v7")]
    MatVersion,
    #[error("the array does not hold plain real numbers, but complex numbers, objects, text or records")]
    NpyDataType,
    #[error("the TIFF uses an unsupported feature ({message})")]
    TiffFeature { message: String },
    #[error("the TIFF's samples have {bits} bits or are complex: save it with 8, 16, 32 or 64 bits")]
    TiffSampleType { bits: u32 },
    #[error("the TIFF's colour space is YCbCr or Lab: save it as RGB")]
    TiffColourSpace,
    #[error("the TIFF holds only overviews or masks")]
    TiffOverviews,
}

/// What is invalid in one line of a box file, an ENVI header or a descriptions file.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum LineError {
    #[error("the line is empty: delete it, or write 0,0,0,0 if the target is absent in that frame")]
    Blank,
    #[error("\"{text}\" is not four numbers x, y, w, h")]
    InvalidBox { text: String },
    #[error("the columns must be a corner and a size, a centre and a size, or two corners")]
    ColumnOrder,
    #[error("the list is never closed, so the header may be truncated")]
    UnclosedList,
    #[error("line {other_line} gives a different value for {key}")]
    ConflictingValue { key: String, other_line: usize },
    #[error("{key} = {value} is invalid or unsupported")]
    InvalidValue { key: String, value: String },
    #[error("{sequence} has no sentence")]
    MissingSentence { sequence: String },
    #[error("{sequence} already has a different sentence")]
    ConflictingSentence { sequence: String },
    #[error("the quote is not closed; keep each sentence on one line")]
    UnclosedQuote,
}

/// Why an imec calibration file is invalid, or does not apply to the frames.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CalibrationError {
    #[error("<{element}> holds a value that is not a number")]
    InvalidNumber { element: String },
    #[error("the calibration describes a sensor that is not a square mosaic")]
    NotSquareMosaic,
    #[error("the calibration's filter area extends beyond its sensor")]
    AreaOutsideSensor,
    #[error("the calibration's bands do not match a mosaic cell of {pixel_count} pixels")]
    InvalidBands { pixel_count: usize },
    #[error("the calibration does not give exactly one band for each of a cell's {pixel_count} pixels")]
    InvalidBandIndices { pixel_count: usize },
    #[error("the calibration is for a mosaic period of {period}, not {requested}")]
    PeriodMismatch { period: usize, requested: usize },
    /// Each size is `[width, height]`.
    #[error(
        "the frame is {}, but the calibration is for a sensor of {} with a filter area of {}",
        format_dimensions(frame_size),
        format_dimensions(sensor_size),
        format_dimensions(area_size)
    )]
    SizeMismatch { frame_size: [usize; 2], sensor_size: [usize; 2], area_size: [usize; 2] },
}

/// The format that a file was expected to have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the `Display` implementation documents each variant")]
pub enum FileFormat {
    Image,
    Tiff,
    Envi,
    Hdf5,
    Npy,
    Zip,
    Gzip,
    Xml,
    Calibration,
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Image => "PNG, JPEG or BMP",
            Self::Tiff => "TIFF",
            Self::Envi => "ENVI header",
            Self::Hdf5 => "HDF5",
            Self::Npy => "NPY",
            Self::Zip => "ZIP",
            Self::Gzip => "gzip",
            Self::Xml => "XML",
            Self::Calibration => "imec calibration",
        })
    }
}

/// The quantity in a [`FileError::LimitExceeded`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the `Display` implementation documents each variant")]
pub enum Limit {
    Bands,
    Frames,
    ZipEntries,
    TextBytes,
    JpegBytes,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bands => "the number of bands",
            Self::Frames => "the number of frames",
            Self::ZipEntries => "the number of files in the ZIPs",
            Self::TextBytes => "the text file's size in bytes",
            Self::JpegBytes => "the JPEG's size in bytes",
        })
    }
}

/// The image that has the `expected` shape of a [`FileError::ShapeMismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ShapeReference {
    /// The first frame of the sequence.
    FirstFrame,
    /// The first band of a frame that has an image for each band.
    FirstBand,
}

impl fmt::Display for ShapeReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FirstFrame => "the first frame",
            Self::FirstBand => "the first band",
        })
    }
}

/// One array of a MAT, NPZ or HDF5 file. Displays as `cube (256×512×16)`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct VariableSummary {
    /// The variable's name.
    pub name: String,
    /// The length of each axis.
    pub dimensions: Vec<usize>,
}

impl fmt::Display for VariableSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, format_dimensions(&self.dimensions))
    }
}

/// Formats the lengths of an array's axes as `256×512×16`.
pub fn format_dimensions(dimensions: &[usize]) -> String {
    dimensions.iter().map(usize::to_string).collect::<Vec<_>>().join("×")
}

pub(super) fn format_variables(variables: &[VariableSummary]) -> String {
    match variables {
        [] => "none".into(),
        _ => variables.iter().map(VariableSummary::to_string).collect::<Vec<_>>().join(", "),
    }
}

/// A corrupt header can declare any size, and `serde-wasm-bindgen` fails on an integer above 2⁵³.
fn serialize_as_f64<S: Serializer>(value: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(*value as f64)
}
