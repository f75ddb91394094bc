//! `track`: batches, resuming and bad input.

use crate::command::{expect_error, expect_json, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

#[test]
fn benchmark_directory_is_tracked_and_scored() {
    let fixture = Fixture::simulate(3, 5);
    expect_success(&fixture, "track . --out results");
    let scores = expect_json(&fixture, "eval --results results --truth .");
    assert_eq!(scores["sequences"].as_object().unwrap().len(), 3);
    assert!(scores["auc"].as_f64().unwrap() > 0.8 && scores["dp20"] == 1.0, "{scores}");
}

#[test]
fn bad_arguments_are_reported_and_no_output_is_written() {
    let fixture = Fixture::simulate(1, 2);
    fixture.write_file("models/sam2.1-hiera-tiny/model.safetensors", "other weights");
    fixture.write_file("descriptions.csv", "other,a small object\n");
    for (arguments, exit_code, message) in [
        ("--box 1,2,3", 2, "four numbers"),
        ("--box 500,2,30,30", 1, "0001.png: the box 500,2,30,30 lies outside"),
        ("--f32 --models models", 1, "SHA-256"),
        ("--weights descriptions.csv", 1, "descriptions.csv: the weights"),
        ("--descriptions descriptions.csv", 1, "name of: sim-plain-0"),
    ] {
        expect_error(&fixture, &format!("track {SEQUENCE} --out boxes.txt {arguments}"), exit_code, message);
        assert!(!fixture.resolve_path("boxes.txt").exists(), "{arguments}");
    }
    let arguments = format!("track {SEQUENCE} --out {SEQUENCE}/groundtruth_rect.txt");
    expect_error(&fixture, &arguments, 1, "would be overwritten");
}

#[test]
fn batch_continues_past_a_bad_frame_and_resumes() {
    let fixture = Fixture::simulate(2, 3);
    let (batch, result) = ("track . --out results", "results/sim-plain-1.txt");
    // The sequence with the bad frame is the first of the batch.
    let (bad_sequence, bad_result) = (SEQUENCE, "results/sim-plain-0.txt");
    let (frame_path, partial_result) = (format!("{bad_sequence}/0003.png"), format!("{bad_result}.partial"));
    let frame = fixture.read_bytes(&frame_path);
    fixture.write_file(&frame_path, "");
    expect_error(&fixture, batch, 1, "0003.png: the file is empty");
    assert!(!fixture.resolve_path(bad_result).exists());
    let partial_rows = fixture.read_lines(&partial_result);
    assert_eq!([partial_rows.len(), fixture.read_lines(result).len()], [2, 3]);

    expect_success(&fixture, &format!("track {bad_sequence} --out skipped.txt --skip-bad-frames"));
    assert_eq!(fixture.read_lines("skipped.txt"), [0, 1, 1].map(|row| partial_rows[row].clone()));

    fixture.write_file(&frame_path, &frame);
    assert_eq!(fixture.count_resumed_sequences(batch), 1);
    assert_eq!(fixture.count_resumed_sequences(batch), 2);
    let rows = fixture.read_lines(bad_result);
    assert!(rows.len() == 3 && rows.starts_with(&partial_rows), "{rows:?}");
    assert!(!fixture.resolve_path(&partial_result).exists());

    // The same bytes with a new modification time.
    fixture.write_file(&frame_path, &frame);
    assert_eq!(fixture.count_resumed_sequences(batch), 1);
    assert_eq!(fixture.count_resumed_sequences(&format!("{batch} --mode fast")), 0);
}

#[test]
fn uniform_first_frame_gives_a_warning_and_only_lost_frames() {
    let fixture = Fixture::new();
    for name in ["1.png", "2.png", "3.png"] {
        image::RgbImage::new(48, 48).save(fixture.resolve_path(name)).unwrap();
    }
    let (_, log) = expect_success(&fixture, "track . --box 10,10,20,20 --out boxes.txt");
    assert!(log.contains("frame 1 is uniform around the box") && log.contains("lost in 2"), "{log}");
}

#[test]
fn results_do_not_depend_on_the_thread_count_or_on_other_targets() {
    let fixture = Fixture::simulate(1, 5);
    let first_box =
        fixture.read_lines(&format!("{SEQUENCE}/groundtruth_rect.txt"))[0].replace(['\t', ' '], ",");
    let [serial, parallel] = ["--threads 1 --jobs 1", "--threads 3"].map(|flags| {
        let targets = format!("--box {first_box} --box 10,10,30,30");
        expect_success(&fixture, &format!("track {SEQUENCE} {targets} {flags} --format project --out -")).0
    });
    assert!(serial.contains("\"tracked\""), "{serial}");
    assert_eq!(serial, parallel);
}

#[test]
fn band_names_label_the_spectra_and_must_match_the_band_count() {
    let fixture = Fixture::simulate(1, 2);
    let command = format!("track {SEQUENCE} --format spectra --out - --band-names");
    let (table, _) = expect_success(&fixture, &format!("{command} blue{}", ",".repeat(15)));
    assert!(table.starts_with("target,frame,lost,band 0 blue (470 nm),band 1 (480 nm),"), "{table}");
    expect_error(&fixture, &format!("{command} blue,red"), 1, "2 band names for 16 bands");
}

#[test]
fn bench_reports_the_thread_count() {
    let (report, _) = expect_success(Fixture::new(), "bench --threads 2");
    assert!(report.starts_with("A network frame takes") && report.contains("on 2 CPU thread"), "{report}");
}
