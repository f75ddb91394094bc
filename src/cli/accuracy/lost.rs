//! Precision and recall of the tracker's `lost` flag. A frame is positive if no part of the target is visible.

use anyhow::Result;
use vlhtrack_core::cube::Sensor;
use vlhtrack_simulator::{Challenge, Scene};

use super::clip::Clip;
use super::evaluator::{DEFAULT_FRAME_COUNT, Evaluator, Variant};
use super::table::{Table, format_mean_with_interval};

/// For each precision column, the visible fraction of the target above which `lost` is a false positive.
const VISIBILITY_THRESHOLDS: [f64; 2] = [0.0, 0.5];

pub fn evaluate_lost_flag(evaluator: &Evaluator) -> Result<Table> {
    let mut table = Table::new(&[
        "Scenes",
        "Count",
        "Recall",
        "Precision",
        "Precision, leaving out frames where under half shows",
    ]);
    for (label, challenge, scene_count) in
        [("Behind a wall", Challenge::Occlusion, 15), ("Out of the frame", Challenge::Exit, 6)]
    {
        let clips = evaluator.simulate_clips(challenge, &Sensor::ALL, scene_count, DEFAULT_FRAME_COUNT)?;
        let results = evaluator.track_clips(&clips, &Variant::default())?;
        let scenes = clips.iter().filter_map(Clip::as_scene);
        let scores: Vec<[f64; 3]> =
            scenes.zip(&results).map(|(scene, result)| score_lost_flags(scene, &result.lost)).collect();
        let [recall, strict_precision, lenient_precision] = [0, 1, 2].map(|column| {
            format_mean_with_interval(&scores.iter().map(|scene| scene[column]).collect::<Vec<_>>())
        });
        table.add_row(&[label.into(), scene_count.to_string(), recall, strict_precision, lenient_precision]);
    }
    Ok(table)
}

/// Returns the recall, and the precision at each of `VISIBILITY_THRESHOLDS`. `lost_flags` has an entry for every frame.
fn score_lost_flags(scene: &Scene, lost_flags: &[bool]) -> [f64; 3] {
    let frames: Vec<(bool, f64)> = (1..)
        .zip(lost_flags)
        .map(|(number, &lost)| (lost, scene.ground_truth(number).visible_fraction))
        .collect();
    let count_frames = |predicate: &dyn Fn(bool, f64) -> bool| {
        frames.iter().filter(|&&(lost, visible_fraction)| predicate(lost, visible_fraction)).count() as f64
    };
    let positives = count_frames(&|_, visible_fraction| visible_fraction == 0.0);
    let true_positives = count_frames(&|lost, visible_fraction| lost && visible_fraction == 0.0);
    let [strict_precision, lenient_precision] = VISIBILITY_THRESHOLDS.map(|threshold| {
        let false_positives = count_frames(&|lost, visible_fraction| lost && visible_fraction > threshold);
        true_positives / (true_positives + false_positives).max(1.0)
    });
    [true_positives / positives.max(1.0), strict_precision, lenient_precision]
}
