//! Classifies a file by its name.

use vlhtrack_core::error::{FileError, UnsupportedInput};

use crate::io::path::{get_extension, get_file_name, strip_extension};

/// The names of box files, in order of priority: the most complete first.
const BOX_FILE_NAMES: [&str; 3] = ["groundtruth_rect.txt", "groundtruth.txt", "init_rect.txt"];
/// The file in which HOT lists a sequence's challenge attributes.
const ATTRIBUTES_FILE_NAME: &str = "description.txt";
/// The common extensions of an ENVI data file, which may also have none.
pub const ENVI_DATA_EXTENSIONS: [&str; 11] =
    ["raw", "img", "dat", "cue", "bsq", "bil", "bip", "bin", "spec", "cube", "envi"];

/// A file format that holds frames. Of two files with the same stem, the greater format is the data and the lesser is
/// its preview.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Jpeg,
    Bmp,
    Png,
    Tiff,
    Hdf5,
    Mat,
    Npz,
    Npy,
    Envi,
}

impl Format {
    pub fn from_path(path: &str) -> Option<Self> {
        Some(match get_extension(path).as_str() {
            "jpg" | "jpeg" => Self::Jpeg,
            "bmp" => Self::Bmp,
            "png" => Self::Png,
            "tif" | "tiff" => Self::Tiff,
            "h5" | "hdf5" | "he5" | "nc" | "nc4" => Self::Hdf5,
            "mat" => Self::Mat,
            "npz" => Self::Npz,
            "npy" => Self::Npy,
            "hdr" => Self::Envi,
            _ => return None,
        })
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }

    /// Returns true if the format holds exactly one image, and never a cube or a video.
    pub fn is_image(self) -> bool {
        self <= Self::Png
    }
}

/// Returns true for JPEG, BMP and PNG.
pub fn is_image_file(path: &str) -> bool {
    Format::from_path(path).is_some_and(Format::is_image)
}

/// Returns true for the formats that can hold a cube or a video.
pub fn is_array_file(path: &str) -> bool {
    Format::from_path(path).is_some_and(|format| !format.is_image())
}

pub fn is_zip(path: &str) -> bool {
    get_extension(path) == "zip" && !is_ignored(path)
}

pub fn is_attributes_file(path: &str) -> bool {
    get_file_name(path).eq_ignore_ascii_case(ATTRIBUTES_FILE_NAME)
}

/// Returns the index of the file's name in `BOX_FILE_NAMES`, a higher one if it is numbered, or `None` if it is not a box
/// file.
pub fn get_box_file_priority(path: &str) -> Option<usize> {
    find_box_file_name(get_file_name(path))
}

fn find_box_file_name(name: &str) -> Option<usize> {
    let position = BOX_FILE_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known));
    position.or_else(|| is_numbered_box_file(name).then_some(BOX_FILE_NAMES.len()))
}

/// Returns true for a file `name` such as `groundtruth_rect.2.txt`. OTB has one for each target, and some are empty.
pub fn is_numbered_box_file(name: &str) -> bool {
    let name = name.to_lowercase();
    let number = name.strip_prefix("groundtruth_rect.").and_then(|suffix| suffix.strip_suffix(".txt"));
    number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Returns true if `path` is the box file of the single-file video at `video_path`: `NAME.txt`, `NAME_gt.txt` or
/// `NAME_groundtruth.txt` in the same directory.
pub fn is_box_file_of(video_path: &str, path: &str) -> bool {
    let suffix = path.strip_prefix(strip_extension(video_path)).unwrap_or_default().to_lowercase();
    let suffix = suffix.strip_prefix(['.', '_', '-']).unwrap_or_default();
    matches!(suffix, "txt" | "gt.txt") || find_box_file_name(suffix).is_some()
}

/// Returns true if `path` has the name of a JPEG, BMP or PNG image, or of a sequence's box file.
pub fn is_input_file_name(path: &str) -> bool {
    is_image_file(path) || get_box_file_priority(path).is_some()
}

/// Returns true if `path` may be the data file of the ENVI header at `header_path`, whatever its extension.
pub fn may_be_data_file_of(header_path: &str, path: &str) -> bool {
    const METADATA_EXTENSIONS: [&str; 10] =
        ["txt", "csv", "xml", "json", "log", "sta", "aux", "prj", "enp", "zip"];
    strip_extension(path).eq_ignore_ascii_case(strip_extension(header_path))
        && Format::from_path(path).is_none()
        && !METADATA_EXTENSIONS.contains(&get_extension(path).as_str())
}

/// Returns true for the files that operating systems and benchmarks add and that are neither frames nor boxes.
pub fn is_ignored(path: &str) -> bool {
    let name = get_file_name(path).to_lowercase();
    name.starts_with('.')
        || name.ends_with("_frames.txt")
        || ["readme.txt", ATTRIBUTES_FILE_NAME, "list.txt"].contains(&name.as_str())
        || path.split('/').any(|component| ["__MACOSX", ".ipynb_checkpoints", "@eaDir"].contains(&component))
}

/// Returns true if `path` is named as a reference frame of this `kind`, which is `dark` or `white`.
pub fn is_reference_of_kind(path: &str, kind: &str) -> bool {
    let name = get_file_name(strip_extension(path)).to_lowercase().replace(['_', '-', ' '], "");
    name.strip_prefix(kind)
        .is_some_and(|suffix| matches!(suffix, "" | "field" | "frame") || suffix.starts_with("ref"))
}

/// Returns true if `path` is named as a dark or a white reference frame.
pub fn is_reference(path: &str) -> bool {
    ["dark", "white"].iter().any(|kind| is_reference_of_kind(path, kind))
}

/// Returns true if `path` may describe the frames in its directory: attributes, a calibration or a reference frame.
pub fn is_sidecar(path: &str) -> bool {
    is_attributes_file(path)
        || !is_ignored(path)
            && (get_extension(path) == "xml" || is_reference(path) && Format::from_path(path).is_some())
}

/// Returns why `path` cannot be read, if its extension suggests that the user meant it as frames.
pub fn explain_unreadable(path: &str) -> Option<FileError> {
    Some(match get_extension(path).as_str() {
        "cu3" | "cu3s" => UnsupportedInput::Cubert.into(),
        "mp4" | "m4v" | "mov" | "mkv" | "webm" | "avi" => UnsupportedInput::Video.into(),
        "7z" | "rar" | "tar" | "gz" | "tgz" | "xz" => UnsupportedInput::Archive.into(),
        extension if ENVI_DATA_EXTENSIONS.contains(&extension) => FileError::MissingEnviHeader,
        _ => return None,
    })
}
