//! The serialised form of errors, which the page translates, and the options that resolve an ambiguity.

use ndarray::{Array2, Axis, s};
use serde_json::{Value, json};
use vlhtrack_core::{Error, Result};
use vlhtrack_formats::ReadOptions;

use crate::support::{create_cube, open_files, open_with_options, scan_files};
use crate::writers::{DEFAULT_TIFF, encode_npy, encode_npy_header, encode_png, encode_zip};

fn serialise_error<T>(result: Result<T>) -> Value {
    serde_json::to_value(result.err().expect("expected an error")).unwrap()
}

#[test]
fn cause_keeps_its_type_when_it_passes_through_an_io_error() {
    let mut zip = encode_zip([("1.npy", encode_npy(create_cube().view().into_dyn(), "<f4", false))], false);
    zip[2000] ^= 1;
    let expected =
        json!({ "kind": "file", "data": { "path": "a.zip/1.npy", "cause": { "code": "checksumMismatch" } } });
    assert_eq!(serialise_error(open_files([("a.zip", zip)])), expected);
}

#[test]
fn byte_count_above_2_to_the_53_is_serialised_as_a_float() {
    let detail = serialise_error(open_files([("a.npy", encode_npy_header(&[1 << 20; 3], "|u1", false))]));
    let dimensions = [1 << 20; 3];
    let expected = json!({ "code": "dataTruncated", "dimensions": dimensions, "requiredBytes": 2f64.powi(60), "storedBytes": 0.0 });
    assert_eq!(detail["data"]["cause"], expected);
}

#[test]
fn error_in_one_frame_of_a_video_has_the_frame_number() {
    let cube = create_cube();
    let file = DEFAULT_TIFF.encode([cube.view(), cube.slice(s![1.., .., ..])]);
    let error = open_files([("v.tif", file)]).unwrap().frame(2).unwrap_err();
    assert!(error.to_string().starts_with("v.tif, frame 2: wrong size: page 2"), "{error}");
    let expected = json!({ "path": "v.tif", "frame": 2, "cause": { "code": "pageMismatch", "page": 2 } });
    assert_eq!(serde_json::to_value(error).unwrap()["data"], expected);
}

#[test]
fn mosaic_that_is_smaller_than_one_cell_names_its_file() {
    let files = [("1.png", encode_png(create_cube().index_axis(Axis(2), 0)))];
    let expected = json!({ "path": "1.png", "cause": { "code": "emptyFrame", "dimensions": [1, 0, 400] } });
    assert_eq!(serialise_error(open_with_options(files, r#"{"mosaic": 20}"#))["data"], expected);
}

#[test]
fn each_choice_of_an_ambiguity_opens_the_sequence_as_its_label_says() {
    let period_3 = Array2::from_shape_fn((60, 60), |(y, x)| (100 * (y % 3 * 3 + x % 3)) as f32);
    let sequences = scan_files([("1.png", encode_png(period_3.view()))]).unwrap();
    let options = ReadOptions::default();
    let Some(Error::Ambiguous(ambiguity)) = sequences.open(0, &options).err() else {
        panic!("expected an ambiguity")
    };
    assert_eq!(
        serde_json::to_value(&ambiguity.cause).unwrap(),
        json!({ "code": "unknownPeriod", "period": 3 })
    );

    let outcomes = ambiguity.choices.iter().map(|choice| {
        let sequence = sequences.open(0, &options.with_answer(ambiguity.topic, &choice.answer)).unwrap();
        (choice.label.to_string(), sequence.info().bands)
    });
    let expected = [
        ("3×3 mosaic, 9 bands", 9),
        ("VIS: 4×4 mosaic, 16 bands", 16),
        ("NIR: 5×5 mosaic, 25 bands", 25),
        ("RedNIR: 4×4 mosaic, 15 bands", 15),
        ("Not a mosaic", 1),
    ];
    assert_eq!(
        outcomes.collect::<Vec<_>>(),
        expected.map(|(label, band_count)| (label.to_owned(), band_count))
    );
}
