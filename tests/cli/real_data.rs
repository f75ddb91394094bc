//! Tests of the `vlhtrack` command on real data, in the directory that `VLHTRACK_DATA` names.
//!
//! They are reported as ignored if the variable is unset. `#[ignore]` cannot depend on the environment, so this
//! target has its own `main`.

mod command;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use vlhtrack::formats::Folder;
use vlhtrack::tracker::SignatureView;

use command::{expect_error, expect_json, expect_success};

fn main() -> ExitCode {
    let trials = vec![
        create_trial("eval_reproduces_the_published_scores", eval_reproduces_the_published_scores),
        create_trial("toy_is_redetected_after_100_frames", toy_is_redetected_after_100_frames),
        create_trial("signature_map_marks_the_toy", signature_map_marks_the_toy),
        create_trial("cube_agrees_with_other_readers", cube_agrees_with_other_readers),
        create_trial("info_opens_real_cubes", info_opens_real_cubes),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn create_trial(name: &str, run_test: fn(&Path)) -> Trial {
    let data_directory = std::env::var_os("VLHTRACK_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    let is_ignored = data_directory.is_none();
    let trial = Trial::test(name, move || {
        // `--include-ignored` runs the test even without the variable.
        run_test(&data_directory.ok_or("VLHTRACK_DATA is not set")?);
        Ok(())
    });
    trial.with_ignored_flag(is_ignored)
}

fn eval_reproduces_the_published_scores(data_directory: &Path) {
    let compute_scores = |tracker: &str, protocol: &str| {
        let arguments = format!("eval --results results/{tracker} --truth truth --protocol {protocol}");
        let scores = expect_json(data_directory.join("hot/scoring"), &arguments);
        ["auc", "dp20"].map(|key| format!("{:.4}", scores[key].as_f64().unwrap()))
    };
    assert_eq!(compute_scores("SEE-Net", "hot"), ["0.6657", "0.9327"]);
    assert_eq!(compute_scores("MHT", "hot"), ["0.5860", "0.8818"]);
    assert_eq!(compute_scores("CNHT", "hot"), ["0.1713", "0.3351"]);
    assert_eq!(compute_scores("MHT", "otb")[0], "0.5872");
    assert_eq!(compute_scores("CNHT", "otb")[0], "0.1781");
}

fn toy_is_redetected_after_100_frames(data_directory: &Path) {
    let (frames_directory, working_directory) = (data_directory.join("hot/frames"), TempDir::new().unwrap());
    let sequence_directory = working_directory.path().join("toy");
    fs::create_dir(&sequence_directory).unwrap();
    for (source, destination) in [("toy1/HSI/0001.png", "1.png"), ("toy1-frame-0101.png", "2.png")] {
        fs::copy(frames_directory.join(source), sequence_directory.join(destination)).unwrap();
    }
    let ground_truth = fs::read_to_string(frames_directory.join("toy1/HSI/groundtruth_rect.txt")).unwrap();
    let rows: Vec<&str> = ground_truth.lines().collect();
    fs::write(sequence_directory.join("groundtruth_rect.txt"), [rows[0], rows[100]].join("\n")).unwrap();
    expect_success(&working_directory, "track . --out results");
    // Frame 1 scores 1, so an AUC of 0.75 is an IoU of 0.5 on frame 2.
    let auc = expect_json(&working_directory, "eval --results results --truth .")["auc"].as_f64().unwrap();
    assert!(auc >= 0.75, "AUC {auc}");
}

fn signature_map_marks_the_toy(data_directory: &Path) {
    let sequence =
        Folder::at(&data_directory.join("hot/frames/toy1")).unwrap().open(0, &Default::default()).unwrap();
    let (cube, rect) = (sequence.frame(1).unwrap(), sequence.first_box().unwrap().unwrap());
    let rgba = SignatureView::new(&cube, &rect).unwrap().render_rgba(&cube).unwrap();
    let marked = rgba.chunks(4).enumerate().filter(|(_, pixel)| pixel[0] > 127);
    let points: Vec<[f64; 2]> = marked
        .map(|(index, _)| [index % cube.width(), index / cube.width()].map(|value| value as f64))
        .collect();
    let inside_count = points.iter().filter(|point| rect.contains(**point)).count();
    let fractions = [points.len() as f64 / cube.bounds().area(), inside_count as f64 / rect.area()];
    assert!(fractions[0] < 0.1 && fractions[1] > 0.4, "{fractions:?}");
}

/// `formats/expected.json` has each file's shape, sum and some values, as other libraries read them.
fn cube_agrees_with_other_readers(data_directory: &Path) {
    let (formats_directory, output_directory) = (data_directory.join("formats"), TempDir::new().unwrap());
    let output_path = output_directory.path().join("cube.npy");
    let expected_cubes: Map<String, Value> =
        serde_json::from_slice(&fs::read(formats_directory.join("expected.json")).unwrap()).unwrap();
    assert!(!expected_cubes.is_empty());
    for (name, expected) in expected_cubes {
        let assert_close = |actual: f64, expected: &Value, tolerance: f64| {
            assert!(
                (actual - expected.as_f64().unwrap()).abs() < tolerance,
                "{name}: expected {expected}, got {actual}"
            );
        };
        expect_success(&formats_directory, &format!("cube {name} --out {}", output_path.display()));
        let file = npyz::NpyFile::new(fs::File::open(&output_path).unwrap()).unwrap();
        assert_eq!(json!(file.shape()), expected["shape"], "{name}");
        let (strides, values) = (file.strides().to_vec(), file.into_vec::<f32>().unwrap());
        assert_close(values.iter().copied().map(f64::from).sum(), &expected["sum"], 1e-3);
        for sample in expected["samples"].as_array().unwrap() {
            let indices = ["y", "x", "band"].map(|axis| sample[axis].as_u64().unwrap());
            let offset: u64 = indices.iter().zip(&strides).map(|(index, stride)| index * stride).sum();
            assert_close(values[offset as usize].into(), &sample["value"], 1e-6);
        }
    }
    expect_error(&formats_directory, "info envi_header_only/resonon_pika.bip.hdr", 1, "data file is missing");
}

fn info_opens_real_cubes(data_directory: &Path) {
    let calibrated_mosaic =
        "photonfocus_5x5_raw.bmp --calibration ../calibration/CMV2K-SSM5x5-665_975-13.8.15.1_HS02-NIR.xml";
    for (input, band_count) in [
        ("cave_chart_and_stuffed_toy", 31),
        ("muufl_targets.mat", 72),
        ("uav_forest_vis.tif", 16),
        (calibrated_mosaic, 25),
    ] {
        let info = expect_json(data_directory.join("cubes"), &format!("info {input}"));
        assert_eq!(info["bands"], band_count, "{input}");
    }
}
