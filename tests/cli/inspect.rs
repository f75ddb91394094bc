//! `info`, `cube`, `describe` and `bands`.

use serde_json::json;

use crate::command::{expect_error, expect_json, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

#[test]
fn info_prints_the_metadata_of_one_sequence() {
    let fixture = Fixture::simulate(2, 2);
    let info = expect_json(&fixture, "info HSI-NIR");
    assert_eq!(
        ["frames", "width", "height", "bands", "sensor", "warnings"].map(|key| info[key].clone()),
        [json!(2), json!(160), json!(120), json!(25), json!("nir"), json!([])]
    );
    assert_eq!(info["wavelengths_nm"][24], 960.0);
    assert_eq!(expect_json(&fixture, "info HSI-VIS --sensor RedNIR")["sensor"], "rednir");
    expect_error(&fixture, "info .", 1, "several sequences");
    expect_error(&fixture, "info nowhere", 1, "nowhere");
}

#[test]
fn cube_saves_a_demosaiced_frame() {
    let fixture = Fixture::simulate(1, 2);
    expect_success(&fixture, &format!("cube {SEQUENCE} --frame 2 --out cube.npy"));
    let bytes = fixture.read_bytes("cube.npy");
    let cube = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(cube.shape(), [120, 160, 16]);

    let mosaic = image::open(fixture.resolve_path(SEQUENCE).join("0002.png")).unwrap().into_luma16();
    let (x, y, band) = (9, 7, 6);
    let expected = f32::from(mosaic[(4 * x + band % 4, 4 * y + band / 4)][0]);
    assert_eq!(cube.into_vec::<f32>().unwrap()[((y * 160 + x) * 16 + band) as usize], expected);
}

#[test]
fn describe_and_bands_print_the_description_and_the_best_candidates() {
    let fixture = Fixture::simulate(1, 2);
    let (description, _) = expect_success(&fixture, &format!("describe {SEQUENCE}"));
    assert!(description.ends_with(" surface.\n"), "{description}");
    let bands = expect_json(&fixture, &format!("bands {SEQUENCE} --text red"));
    let ranking: Vec<_> =
        bands["candidates"].as_array().unwrap().iter().map(|candidate| &candidate["band"]).collect();
    let ranks =
        [0, 1, 2].map(|index| ranking.iter().position(|band| **band == bands["selected"][index]).unwrap());
    assert!(ranks[0] < ranks[1] && ranks[1] < ranks[2], "{bands}");
}

#[test]
fn box_file_is_found_in_the_false_colour_directory() {
    let fixture = Fixture::simulate(1, 2);
    fixture.remove_file(&format!("{SEQUENCE}/groundtruth_rect.txt"));
    // The box is outside the frame, so the error shows which file was read.
    fixture.write_file("HSI-VIS-FalseColor/sim-plain-0/init_rect.txt", "900\t2\t30\t30\t\r\n");
    for path in [".", "HSI-VIS", SEQUENCE] {
        expect_error(&fixture, &format!("describe {path}"), 1, "the box 900,2,30,30");
    }
}
