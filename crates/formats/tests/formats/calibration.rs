//! Raw mosaics with an imec calibration file and reference frames.

use ndarray::{Array2, array, s};
use vlhtrack_core::cube::Shape;

use crate::support::{expect_error, open_files, open_with_options, read_first_frame};
use crate::writers::{encode_calibration, encode_png};

fn encode_flat_frame(value: f32) -> Vec<u8> {
    encode_png(Array2::from_elem((10, 12), value).view())
}

fn encode_raw_frame() -> Vec<u8> {
    encode_png(Array2::from_shape_fn((10, 12), |(y, x)| (100 + 20 * y + x) as f32).view())
}

#[test]
fn calibration_crops_to_the_filter_area_and_sorts_the_bands() {
    let files = [
        ("s/1.png", encode_raw_frame()),
        ("s/camera.xml", encode_calibration()),
        ("s/old/white.png", encode_flat_frame(9.0)),
    ];
    let sequence = open_files(files).unwrap();
    assert_eq!(sequence.info().wavelengths_nm, Some(vec![500.0, 550.0, 600.0, 650.0]));
    let cube = sequence.frame(1).unwrap();
    assert_eq!(cube.shape(), Shape { width: 4, height: 3, bands: 4 });
    assert_eq!(cube.spectrum_at([0.0, 0.0]), [162.0, 182.0, 161.0, 181.0]);
    assert_eq!(sequence.raw_mosaic(1).unwrap().shape(), Shape { width: 12, height: 10, bands: 1 });

    let options = r#"{"calibration": "c.xml"}"#;
    let cropped = [("1.png", encode_png(Array2::zeros((9, 12)).view())), ("c.xml", encode_calibration())];
    assert_eq!(
        expect_error(open_with_options(cropped, options)),
        "1.png: the frame is 12×9, but the calibration is for a sensor of 12×10 with a filter area of 8×6"
    );
    assert_eq!(
        expect_error(open_with_options([("1.png", encode_raw_frame()), ("c.xml", b"<a/>".into())], options)),
        "c.xml: the file lacks the required imec calibration field `sensor_info`"
    );
}

#[test]
fn references_are_applied_before_the_correction_matrix() {
    let files = [
        ("1.png", encode_raw_frame()),
        ("Dark.png", encode_flat_frame(100.0)),
        ("white_ref.png", encode_flat_frame(228.0)),
    ];
    let corrected =
        read_first_frame(open_files(files.clone().into_iter().chain([("camera.xml", encode_calibration())])));
    assert_eq!(corrected.slice(s![0, 0, ..]), array![123.0 / 128.0, -1.0 / 128.0]);

    let without_references = open_with_options(files.clone(), r#"{"mosaic": 2}"#).unwrap();
    assert_eq!((without_references.info().frames, without_references.info().warnings.len()), (1, 2));
    assert_eq!(without_references.frame(1).unwrap().values()[[0, 0, 1]], 101.0);
    let with_references =
        open_with_options(files, r#"{"mosaic": 2, "dark": "Dark.png", "white": "white_ref.png"}"#);
    assert_eq!(read_first_frame(with_references)[[0, 0, 1]], 1.0 / 128.0);
}

#[test]
fn line_scan_reference_is_averaged_over_its_rows_and_must_have_the_frame_width() {
    let open_with_dark = |dark: Array2<f32>| {
        let files = [("1.png", encode_raw_frame()), ("dark.png", encode_png(dark.view()))];
        open_with_options(files, r#"{"mosaic": 1, "dark": "dark.png"}"#)
    };
    let frame =
        read_first_frame(open_with_dark(Array2::from_shape_fn((2, 12), |(y, x)| (20 * y + x) as f32)));
    assert_eq!(frame[[3, 5, 0]], 165.0 - 15.0);
    assert_eq!(
        expect_error(open_with_dark(Array2::zeros((2, 11)))),
        "dark.png: wrong size: the image is 11×2×1, but the first frame is 12×10×1"
    );
}

#[test]
fn a_peak_beyond_the_nominal_range_counts_if_the_blocking_filter_passes_it() {
    let filter = "<optical_component><transmission_range_start_nm>450</transmission_range_start_nm>\
        <transmission_range_end_nm>700</transmission_range_end_nm></optical_component></sensor_calibration>";
    let calibration = String::from_utf8(encode_calibration()).unwrap().replacen(">900<", ">690<", 1);
    let files = [
        ("1.png", encode_raw_frame()),
        ("c.xml", calibration.replace("</sensor_calibration>", filter).into()),
    ];
    assert_eq!(open_files(files).unwrap().info().wavelengths_nm, Some(vec![500.0, 550.0, 650.0, 690.0]));
}
