//! The spectrum's effect on real spectral images, and the effect of sensor defects.

use std::path::Path;

use anyhow::Result;
use vlhtrack_core::metrics::Protocol;
use vlhtrack_tracker::{Module, TrackerConfig};

use super::clip::{Clip, open_videos};
use super::defect::Defect;
use super::evaluator::{ClipResult, Evaluator, Variant, format_confident_misses};
use super::table::Table;

/// The IoU on the last frame from which a target counts as found.
const MIN_FOUND_IOU: f64 = 0.5;
/// Defects are added to one clip in this many.
const DEFECT_CLIP_STEP: usize = 6;

type Metric = fn(&ClipResult) -> Result<f64>;

/// Returns the AUC over the frames in which the target is visible.
fn compute_visible_auc(result: &ClipResult) -> Result<f64> {
    let pairs = result.boxes.iter().copied().zip(result.ground_truth.iter().copied());
    let (boxes, ground_truth): (Vec<_>, Vec<_>) = pairs.filter(|(_, expected)| expected.is_some()).unzip();
    Ok(Protocol::Hot.compute_score(&boxes, &ground_truth)?.auc)
}

/// Returns 1 if the last box is on the target, and otherwise 0.
fn score_last_frame(result: &ClipResult) -> Result<f64> {
    let last_pair = result.boxes.last().copied().flatten().zip(result.ground_truth.last().copied().flatten());
    Ok(last_pair.is_some_and(|(actual, expected)| actual.iou(&expected) >= MIN_FOUND_IOU).into())
}

fn compute_scores(
    evaluator: &Evaluator,
    clips: &[Clip],
    variant: &Variant,
    metric: Metric,
) -> Result<Vec<f64>> {
    evaluator.track_clips(clips, variant)?.iter().map(metric).collect()
}

/// Returns `config` with a camera z-score that no correlation reaches.
pub fn disable_camera_compensation(config: &TrackerConfig) -> TrackerConfig {
    let mut config = config.clone();
    config.camera.min_z_score = 100.0;
    config
}

/// Compares each set in `directory` with `--without spectral`. Clips whose names start with none of `tuning_prefixes`
/// are also reported apart. `fixed_camera` has no camera compensation, which alone can solve `redetect`.
pub fn ablate_spectrum(
    evaluator: &Evaluator,
    fixed_camera: &Evaluator,
    directory: &Path,
    tuning_prefixes: &[String],
) -> Result<Table> {
    let sets: [(&str, &str, &Evaluator, Metric); 4] = [
        ("redetect", "fraction found", evaluator, score_last_frame),
        ("redetect", "the same without camera compensation", fixed_camera, score_last_frame),
        ("camouflage", "AUC", evaluator, compute_visible_auc),
        ("twins", "AUC", evaluator, compute_visible_auc),
    ];
    let mut table = Table::for_comparisons("Real spectra, against `--without spectral`", "Score");
    for (name, metric_name, evaluator, metric) in sets {
        let clips = open_videos(&directory.join(name))?;
        let mut add_row = |label: String, clips: &[Clip]| -> Result<()> {
            let scores = compute_scores(evaluator, clips, &Variant::default(), metric)?;
            table.add_comparison(
                label,
                &scores,
                &compute_scores(evaluator, clips, &Variant::without(Module::Spectral), metric)?,
            );
            Ok(())
        };
        add_row(format!("{name}, {metric_name}"), &clips)?;
        let clip_count = clips.len();
        let clips = retain_held_out(clips, tuning_prefixes);
        if (1..clip_count).contains(&clips.len()) {
            add_row(format!("{name}, held out"), &clips)?;
        }
    }
    Ok(table)
}

/// Returns the `clips` whose names start with none of `tuning_prefixes`.
pub fn retain_held_out(mut clips: Vec<Clip>, tuning_prefixes: &[String]) -> Vec<Clip> {
    clips.retain(|clip| !tuning_prefixes.iter().any(|prefix| clip.name.starts_with(prefix)));
    clips
}

/// Counts the misses in all three sets that are reported with confidence.
pub fn count_confident_misses(evaluator: &Evaluator, directory: &Path) -> Result<Table> {
    let mut table = Table::new(&["Real spectra", "Misses that are reported with confidence"]);
    for name in ["redetect", "camouflage", "twins"] {
        let results = evaluator.track_clips(&open_videos(&directory.join(name))?, &Variant::default())?;
        table.add_row(&[name.into(), format_confident_misses(&results)]);
    }
    Ok(table)
}

/// Compares LBSM's bands with others on the held-out clips, without any model of the whole spectrum.
pub fn ablate_bands(evaluator: &Evaluator, directory: &Path, tuning_prefixes: &[String]) -> Result<Table> {
    let mut table = Table::for_comparisons("LBSM's bands alone, against", "AUC");
    let selected = Variant::without(Module::Signature);
    for name in ["camouflage", "twins"] {
        let clips = retain_held_out(open_videos(&directory.join(name))?, tuning_prefixes);
        let aucs = compute_scores(evaluator, &clips, &selected, compute_visible_auc)?;
        for (label, baseline) in [
            ("evenly spaced bands", Variant { has_even_bands: true, ..selected.clone() }),
            ("false colour", Variant::without(Module::Spectral)),
        ] {
            let baseline_aucs = compute_scores(evaluator, &clips, &baseline, compute_visible_auc)?;
            table.add_comparison(format!("{name}: {label}"), &aucs, &baseline_aucs);
        }
    }
    Ok(table)
}

pub fn evaluate_defects(evaluator: &Evaluator, directory: &Path) -> Result<Table> {
    let mut clips = Vec::new();
    for name in ["camouflage", "twins"] {
        clips.extend(open_videos(&directory.join(name))?.into_iter().step_by(DEFECT_CLIP_STEP));
    }
    let mut table = Table::for_comparisons("With a defect, against without", "AUC");
    for (mode, clean) in [("full", Variant::default()), ("fast", Variant::fast())] {
        let clean_aucs = compute_scores(evaluator, &clips, &clean, compute_visible_auc)?;
        for (label, defect) in [("Hot pixels", Defect::HotPixels), ("A dead band", Defect::DeadBand)] {
            let defective = Variant { defect: Some(defect), ..clean.clone() };
            let aucs = compute_scores(evaluator, &clips, &defective, compute_visible_auc)?;
            table.add_comparison(format!("{label}, {mode} mode"), &aucs, &clean_aucs);
        }
    }
    Ok(table)
}
