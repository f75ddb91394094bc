//! Seeded property tests: a mutated file opens or gives an error, and a truncated file never gives different values.

#[path = "../../../../fuzz/targets.rs"]
mod targets;

use ndarray::{Axis, s};
use rand::RngExt;

use crate::support::{create_cube, create_rng, open_files};
use crate::writers::{
    DEFAULT_TIFF, TiffOptions, encode_calibration, encode_envi, encode_mat, encode_mat73, encode_npy,
    encode_zip,
};

/// Returns valid inputs, each with the name of its fuzz target.
fn create_corpus() -> Vec<(&'static str, Vec<u8>)> {
    let cube = create_cube().slice_move(s![..3, ..4, ..2]);
    let array = cube.view().into_dyn();
    let encode_pages =
        |description| TiffOptions { description, ..DEFAULT_TIFF }.encode(cube.axis_chunks_iter(Axis(2), 1));
    let [header, _] =
        encode_envi(cube.view(), "bil", ">u2", "; note\nwavelength = {0.5,\n0.6}\ndata ignore value = 0\n");
    let scaling = "data gain values = {1, 2}\ndata offset values = {0, 1}\nbbl = {1, 0}\nmajor frame offsets = {0, 0}\n\
        band names = {B1 (450 nm), 0.6 um}\nwavelength units = nm\n";
    let [scaled_header, _] = encode_envi(cube.view(), "bsq", "<u2", scaling);
    let text_tags =
        &[(700, "<C:CentralWavelength>475<"), (42112, r#"<G><Item name="SCALE" sample="0">2</Item></G>"#)];
    let wavelengths = array.slice(s![0, ..1, ..]).into_dyn();
    let tiled = TiffOptions { big_tiff: true, planar: true, tiled: true, dtype: "|u1", ..DEFAULT_TIFF };
    let npy = encode_npy(array.view(), "<u2", false);
    let paths = "HSI-VIS/a/01/band_1.png\nHSI-VIS/a/02/band_1.png\nHSI-VIS/a/init_rect.txt\nb/f1_450nm.png\n\
        b/f1_460.5nm.png\nc/1.npy\nc/3.npy\nc/dark.npy\nc/x.xml\nd/帧1.hdr\nd/帧2.raw\ne.zip\n\
        f/IMG_0001_1.tif\nf/IMG_0001_2.tif\ng/red/1.png\ng/nir/1.png\nh/1_red_edge.png\nh/groundtruth_rect.2.txt";
    vec![
        ("envi", header),
        ("envi", scaled_header),
        ("mat", encode_mat(&[("c", array.view()), ("s.wl", wavelengths)], ">i2", false)),
        ("mat", encode_mat(&[("s.cube", array.view())], "<f8", true)),
        ("mat", encode_mat73(&[("c", array.view())])),
        ("mat", include_bytes!("fixtures/float16-layout-5.h5").into()),
        ("npy", encode_npy(array.view(), "<u2", true)),
        ("tiff", tiled.encode([cube.view()])),
        ("tiff", TiffOptions { text_tags, orientation: 6, ..DEFAULT_TIFF }.encode([cube.view()])),
        ("tiff", encode_pages("ImageJ=1\nimages=2\nchannels=2")),
        ("tiff", encode_pages(r#"{"shape": [2, 3, 4], "axes": "CYX"}"#)),
        ("tiff", encode_pages(r#"<O><Pixels DimensionOrder="XYTCZ" SizeT="2"/></O>"#)),
        ("zip", encode_zip([("s/1.npy", npy.clone())], true)),
        ("zip", encode_zip([("1.npz", encode_zip([("c.npy", npy)], true))], false)),
        ("calibration", encode_calibration()),
        ("text", "\u{feff}x;y;w;h\r\n1,5;2;3;4\r\nNaN\r\n\"car\",\"a \"\"red\"\" car\"\n".into()),
        ("text", "cx,cy,w,h\n1,2,3,4".into()),
        ("text", "1,1,9,1,9,9,1,9".into()),
        ("names", paths.into()),
    ]
}

/// `fuzz/run` sets `VLHTRACK_CORPUS` to have this test write the fuzzer's initial corpus.
#[test]
fn mutated_file_never_panics() {
    let mut rng = create_rng();
    for (index, (target_name, original)) in create_corpus().into_iter().enumerate() {
        if let Some(corpus_directory) = std::env::var_os("VLHTRACK_CORPUS") {
            let directory = std::path::Path::new(&corpus_directory).join(target_name);
            std::fs::create_dir_all(&directory).unwrap();
            std::fs::write(directory.join(index.to_string()), &original).unwrap();
        }
        let run_target = targets::get_target(target_name);
        assert!(run_target(&original), "unmodified input {index} of {target_name} must open");
        for _ in 0..400 {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let offset = rng.random_range(0..bytes.len());
                let other_byte = original[rng.random_range(0..original.len())];
                match rng.random_range(0..5) {
                    0 => bytes[offset] = rng.random(),
                    1 => bytes[offset] = [0, 0x7F, 0xFF, b'9'][rng.random_range(0..4)],
                    2 => bytes[offset] = other_byte,
                    3 => bytes.insert(offset, other_byte),
                    _ => drop(bytes.remove(offset)),
                }
            }
            run_target(&bytes);
        }
    }
}

#[test]
fn truncated_file_fails_or_gives_the_same_values() {
    let try_read = |name: &str, bytes: &[u8]| {
        Some(open_files([(name, bytes.to_vec())]).ok()?.frame(1).ok()?.values().to_owned())
    };
    for (extension, original) in create_corpus() {
        if !["mat", "npy", "tiff", "zip"].contains(&extension) {
            continue;
        }
        let name = format!("a.{extension}");
        let expected = try_read(&name, &original).unwrap();
        for length in 0..original.len() {
            let actual = try_read(&name, &original[..length]);
            assert!(actual.is_none_or(|actual| actual == expected), "{name} truncated to {length} bytes");
        }
    }
}
