//! `track` with several targets, other directions and formats, and `convert`.

use std::process::{Command, Stdio};

use crate::command::{expect_error, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

const ZERO_ROW: &str = "0.00,0.00,0.00,0.00";

#[test]
fn tracking_starts_where_the_box_file_has_the_target_and_can_go_backwards() {
    let (fixture, box_path) = (Fixture::simulate(1, 3), format!("{SEQUENCE}/groundtruth_rect.txt"));
    let rows = fixture.read_lines(&box_path);
    fixture.write_file(&box_path, format!("0,0,0,0\n{}\n{}\n", rows[1], rows[2]));
    let track = |direction: &str| {
        let (stdout, _) = expect_success(
            &fixture,
            &format!("track {SEQUENCE} --mode fast --direction {direction} --out -"),
        );
        stdout.lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let (forwards, both) = (track("forwards"), track("both"));
    assert_eq!((forwards[0].as_str(), &forwards[1..]), (ZERO_ROW, &both[1..]));
    let [actual, expected] =
        [&both[0], &rows[0]].map(|row| vlhtrack::formats::boxes::parse_row(row).unwrap());
    assert!(actual.iou(&expected) > 0.7, "{actual} {expected}");
}

#[test]
fn several_targets_are_written_in_every_format_and_converted_from_the_project() {
    let fixture = Fixture::simulate(1, 3);
    let first_box = fixture.read_lines(&format!("{SEQUENCE}/groundtruth_rect.txt")).remove(0);
    let track = format!("track {SEQUENCE} --box {first_box} --box 5,5,30,20 --mode fast");
    expect_error(&fixture, &format!("{track} --out boxes.txt"), 1, "a box file holds one target");
    let formats = "csv,mot,coco,yolo,cvat,project,spectra,masks,frames";
    expect_success(&fixture, &format!("{track} --format {formats} --out tracked"));
    assert_eq!(fixture.read_lines("tracked/sim-plain-0.csv").len(), 1 + 2 * 3);
    expect_error(
        &fixture,
        &format!("{track} --format masks --out tracked/sim-plain-0-masks"),
        1,
        "not an empty directory",
    );

    let convert = format!("convert {SEQUENCE} --labels tracked/sim-plain-0");
    expect_success(&fixture, &format!("{convert}.vlhtrack.json --format {formats} --out converted"));
    for suffix in [".csv", "-coco.json", "-spectra.csv", "-masks/target-1/0001.png", "-frames/0003.png"] {
        let [tracked, converted] =
            ["tracked", "converted"].map(|name| fixture.read_bytes(&format!("{name}/sim-plain-0{suffix}")));
        assert!(tracked == converted, "{suffix}");
    }
    let first_row = fixture.read_lines("tracked/sim-plain-0.mot").remove(0);
    for suffix in ["-coco.json", "-cvat.xml", "-yolo"] {
        assert!(
            expect_success(&fixture, &format!("{convert}{suffix} --format mot --out -"))
                .0
                .starts_with(&first_row),
            "{suffix}"
        );
    }
    let (stdout, _) = expect_success(
        &fixture,
        &format!("track {SEQUENCE} --labels tracked/sim-plain-0.mot --mode fast --format mot --out -"),
    );
    assert!(stdout.starts_with(&first_row) && stdout.contains("\n3,1,"), "{stdout}");
}

#[test]
fn the_result_is_written_although_standard_error_is_closed() {
    let fixture = Fixture::simulate(1, 2);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_vlhtrack"));
    command.args(["track", SEQUENCE, "--out", "boxes.txt"]).current_dir(&fixture).stderr(Stdio::from(writer));
    assert!(command.status().unwrap().success());
    assert_eq!(fixture.read_lines("boxes.txt").len(), 2);
}
