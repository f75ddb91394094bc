//! Tracking accuracy on real video, and the ablations of the spectrum, DTUM and quantisation.

use std::path::Path;

use anyhow::{Context, Result};
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::metrics::Score;
use vlhtrack_formats::{Folder, ReadOptions, boxes};
use vlhtrack_simulator::Challenge;
use vlhtrack_tracker::{Mode, Module, Options};

use super::clip::{Clip, FrameSource, open_videos};
use super::evaluator::{ClipResult, DEFAULT_FRAME_COUNT, Evaluator, Variant, format_confident_misses};
use super::table::{Table, format_mean_with_interval};
use crate::cli::fingerprint::{fingerprint_file, fingerprint_sequence};

/// The length of the scenes that test DTUM.
const LONG_FRAME_COUNT: usize = 120;
/// The number of times that toy1's frame 101 follows its frame 1.
const TOY_REPEAT_COUNT: usize = 5;

pub fn compare_modes(evaluator: &Evaluator, videos: &[Clip]) -> Result<Table> {
    let format_column = |variant: &Variant| -> Result<Vec<String>> {
        let results = evaluator.track_clips(videos, variant)?;
        let scores: Vec<Score> = results.iter().map(ClipResult::compute_score).collect::<Result<_>>()?;
        let (aucs, dp20s): (Vec<f64>, Vec<f64>) = scores.iter().map(|score| (score.auc, score.dp20)).unzip();
        let model_frame_count: usize = results.iter().map(|result| result.model_frame_count).sum();
        let frame_count: usize = results.iter().map(|result| result.boxes.len()).sum();
        let summary = [
            format_mean_with_interval(&aucs),
            format_mean_with_interval(&dp20s),
            format!("{:.0} %", 1e2 * model_frame_count as f64 / frame_count as f64),
            format_confident_misses(&results),
        ];
        Ok(aucs.iter().map(|auc| format!("{auc:.3}")).chain(summary).collect())
    };
    let (full_column, fast_column) = (format_column(&Variant::default())?, format_column(&Variant::fast())?);
    let summary_labels = [
        "**Mean** (95 % interval)",
        "Mean DP@20",
        "Frames on which the network ran",
        "Misses that are reported with confidence",
    ];
    let labels = videos.iter().map(|clip| clip.name.as_str()).chain(summary_labels);
    let mut table = Table::new(&["AUC", "Full", "Fast"]);
    for ((label, full), fast) in labels.zip(full_column).zip(fast_column) {
        table.add_row(&[label.into(), full, fast]);
    }
    Ok(table)
}

pub fn ablate_spectrum(evaluator: &Evaluator) -> Result<Table> {
    let compute_auc_pair = |challenge, scene_count| -> Result<[Vec<f64>; 2]> {
        let scenes = evaluator.simulate_clips(challenge, &Sensor::ALL, scene_count, DEFAULT_FRAME_COUNT)?;
        Ok([
            evaluator.compute_aucs(&scenes, &Variant::default())?,
            evaluator.compute_aucs(&scenes, &Variant::without(Module::Spectral))?,
        ])
    };
    let metamers = compute_auc_pair(Challenge::LookAlike, 15)?;
    let camouflage = compute_auc_pair(Challenge::Camouflage, 15)?;
    let pooled = [0, 1].map(|index| [&metamers[index][..], &camouflage[index]].concat());
    let mut table = Table::for_comparisons("Against `--without spectral`", "AUC");
    for (label, [aucs, ablated_aucs]) in [
        ("Look-alike", metamers),
        ("Camouflage", camouflage),
        ("Both of those", pooled),
        ("Plain", compute_auc_pair(Challenge::Plain, 9)?),
        ("Changing light", compute_auc_pair(Challenge::Light, 9)?),
    ] {
        table.add_comparison(label, &aucs, &ablated_aucs);
    }
    Ok(table)
}

pub fn evaluate_toy(evaluator: &Evaluator, hot_directory: &Path) -> Result<Table> {
    let jump_clip = [build_toy_jump_clip(hot_directory)?];
    let toy_clips = open_videos(&hot_directory.join("toy1"))?;
    let mut table = Table::new(&["toy1", "Its first frames: AUC", "Frame 1, then frame 101 five times: IoU"]);
    for (label, variant) in
        [("With the spectrum", Variant::default()), ("Without", Variant::without(Module::Spectral))]
    {
        let auc = evaluator.compute_aucs(&toy_clips, &variant)?[0];
        let result = evaluator.track_clips(&jump_clip, &variant)?.remove(0);
        let pairs = result.boxes.iter().flatten().zip(result.ground_truth.iter().flatten()).skip(1);
        let ious: Vec<String> =
            pairs.map(|(actual, expected)| format!("{:.2}", actual.iou(expected))).collect();
        table.add_row(&[label.into(), format!("{auc:.3}"), ious.join(", ")]);
    }
    Ok(table)
}

/// Builds a clip of toy1's frame 1, followed by `TOY_REPEAT_COUNT` copies of its frame 101.
fn build_toy_jump_clip(hot_directory: &Path) -> Result<Clip> {
    let box_path = hot_directory.join("toy1/HSI/groundtruth_rect.txt");
    let display_path = box_path.display().to_string();
    let ground_truth = boxes::parse(&display_path, &std::fs::read(&box_path).context(display_path.clone())?)?;
    let later_box = *ground_truth.get(100).context("toy1 has no box for frame 101")?;

    let options = ReadOptions { sensor: Some(Sensor::Vis), ..ReadOptions::default() };
    let open_sequence = |name: &str| Folder::at(&hot_directory.join(name))?.open(0, &options);
    let (first, later) = (open_sequence("toy1")?, open_sequence("toy1-frame-0101.png")?);
    let mut frames = vec![(first.frame(1)?, ground_truth[0])];
    frames.resize(1 + TOY_REPEAT_COUNT, (later.frame(1)?, later_box));
    let fingerprints =
        [fingerprint_sequence(&first), fingerprint_sequence(&later), fingerprint_file(&box_path)];
    Ok(Clip {
        name: "toy1-jump".into(),
        fingerprint: fingerprints.concat(),
        source: FrameSource::Memory(frames),
    })
}

/// Real video runs in fast mode, because it has ten times the frames.
pub fn ablate_dtum(evaluator: &Evaluator, videos: &[Clip]) -> Result<Table> {
    let scenes = evaluator.simulate_clips(Challenge::Morph, &Sensor::ALL, 6, LONG_FRAME_COUNT)?;
    let mut table = Table::for_comparisons("DTUM against", "AUC");
    for (label, clips, mode) in [("long scenes", &scenes[..], Mode::Full), ("real video", videos, Mode::Fast)]
    {
        if clips.is_empty() {
            continue;
        }
        let compute_aucs = |without: Option<Module>| {
            let options = Options { mode, without: without.into_iter().collect(), ..Options::default() };
            evaluator.compute_aucs(clips, &Variant { options, ..Variant::default() })
        };
        for (baseline, module) in [("A running average", Module::Mamba), ("A fixed template", Module::Dtum)] {
            table.add_comparison(
                format!("{baseline}, on {label}"),
                &compute_aucs(None)?,
                &compute_aucs(Some(module))?,
            );
        }
    }
    Ok(table)
}

pub fn compare_precisions(evaluator: &Evaluator, f32_evaluator: &Evaluator) -> Result<Table> {
    let mut scenes = Vec::new();
    for challenge in [Challenge::LookAlike, Challenge::Camouflage, Challenge::Occlusion] {
        scenes.extend(evaluator.simulate_clips(challenge, &Sensor::ALL, 3, DEFAULT_FRAME_COUNT)?);
    }
    let mut table = Table::for_comparisons("Against `--f32`", "AUC");
    let [aucs, f32_aucs] =
        [evaluator, f32_evaluator].map(|evaluator| evaluator.compute_aucs(&scenes, &Variant::default()));
    table.add_comparison("Look-alike, camouflage and occlusion", &aucs?, &f32_aucs?);
    Ok(table)
}
