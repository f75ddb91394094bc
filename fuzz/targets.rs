//! One fuzz target for each parser. Each takes arbitrary bytes, and returns true if they were accepted.

use std::collections::BTreeMap;

use vlhtrack_formats::{Descriptions, Folder, ReadOptions, boxes};

/// A 2 × 2 × 2 cube.
const NPY: &[u8] =
    b"\x93NUMPY\x01\0\x3d\0{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2, 2)}\n12345678";
const MOSAIC_HEADER: &[u8] = b"samples = 12\nlines = 10\nbands = 1\ndata type = 1";

pub fn get_target(name: &str) -> fn(&[u8]) -> bool {
    match name {
        "envi" => |bytes| try_open([("a.hdr", bytes), ("a.raw", &[7; 48])], None),
        "mat" => |bytes| try_open([("a.mat", bytes)], None),
        "npy" => |bytes| try_open([("a.npy", bytes)], None),
        "tiff" => |bytes| try_open([("a.tif", bytes)], None),
        "zip" => |bytes| try_open([("a.zip", bytes)], None),
        "calibration" => |bytes| {
            try_open([("a.hdr", MOSAIC_HEADER), ("a.raw", &[7; 120]), ("c.xml", bytes)], Some("c.xml"))
        },
        "text" => {
            |bytes| boxes::parse("", bytes).is_ok() | Descriptions::parse("", bytes, &["car".into()]).is_ok()
        }
        "names" => |bytes| try_open(String::from_utf8_lossy(bytes).lines().map(|path| (path, NPY)), None),
        _ => panic!("unknown fuzz target {name}"),
    }
}

/// Reads the first and the last frame of every sequence in `files`, and returns true if that succeeds for any.
fn try_open<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>, calibration: Option<&str>) -> bool {
    let files: BTreeMap<String, Vec<u8>> =
        files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect();
    let Ok(sequences) = Folder::new(files, "") else { return false };
    let options = ReadOptions { calibration: calibration.map(Into::into), ..ReadOptions::default() };
    let opened = (0..sequences.names().len()).filter_map(|index| sequences.open(index, &options).ok());
    opened.filter(|sequence| sequence.frame(sequence.info().frames).is_ok()).count() > 0
}
