//! Real clips that are cropped or cut, so that the target enters the frame, leaves it or vanishes.

use std::sync::Arc;

use anyhow::{Context, Result};
use statrs::statistics::Statistics;
use vlhtrack_core::Rect;

use super::clip::{Clip, FrameSource, Window};
use super::evaluator::{ClipResult, Evaluator, Variant};
use super::table::Table;

const ENTRY_FRAME_COUNT: usize = 20;
/// Clips take each fraction of the target that is inside the first frame in turn, and likewise each speed.
const INITIAL_FRACTIONS: [f64; 3] = [0.2, 0.4, 0.6];
/// In target widths per frame.
const ENTRY_SPEEDS: [f64; 2] = [0.08, 0.35];
const EXIT_SPEED: f64 = 0.22;
const EXIT_FRAME_COUNT: usize = 13;
/// A whole target's distance from the window's edge, in its own widths.
const MARGIN: f64 = 0.6;
const FRAMES_BEFORE_CUT: usize = 6;
const FRAMES_AFTER_CUT: usize = 3;

/// Returns the first `frame_count` frames of `clip` through a window that pans. `get_offset` gives the position of its
/// nearer edge on each frame: 0 at the target's near side, and 1 at its far side.
fn pan_clip(
    clip: &Arc<Clip>,
    label: &str,
    frame_count: usize,
    get_offset: impl Fn(f64) -> f64,
) -> Result<Clip> {
    let (ground_truth, bounds) = (clip.read_ground_truth()?, clip.read_frame(1)?.bounds());
    let first = ground_truth[0].context("frame 1 has no box")?;
    let is_left = first.centre()[0] < bounds.centre()[0];
    let width = (if is_left { bounds.w - first.x - first.w } else { first.x }).max(3.0 * first.w).round();
    let windows =
        ground_truth.iter().take(frame_count).map_while(|rect| *rect).zip(0..).map(|(rect, index)| {
            let offset = get_offset(index as f64) * rect.w;
            let x = if is_left { rect.x + offset } else { rect.x + rect.w - offset - width };
            let region = Rect::new(x.round(), 0.0, width, bounds.h);
            let ground_truth = rect.intersection(&region).map(|part| Rect { x: part.x - region.x, ..part });
            Window { clip: clip.clone(), number: index + 1, region, ground_truth }
        });
    Ok(create_clip(clip, label, windows.collect()))
}

/// Returns the first frames of `clip`, and then those of `other`.
fn cut_clip(clip: &Arc<Clip>, other: &Arc<Clip>) -> Result<Clip> {
    let region = clip.read_frame(1)?.bounds();
    let before = clip.read_ground_truth()?.into_iter().take(FRAMES_BEFORE_CUT).zip(1..);
    let before =
        before.map(|(ground_truth, number)| Window { clip: clip.clone(), number, region, ground_truth });
    let after = (1..=FRAMES_AFTER_CUT).map(|number| Window {
        clip: other.clone(),
        number,
        region,
        ground_truth: None,
    });
    Ok(create_clip(clip, "cut", before.chain(after).collect()))
}

fn create_clip(original: &Clip, label: &str, windows: Vec<Window>) -> Clip {
    let fingerprint =
        windows.iter().map(|window| format!("{} {}", window.clip.fingerprint, window.region)).collect();
    Clip { name: format!("{}-{label}", original.name), fingerprint, source: FrameSource::Windows(windows) }
}

/// Returns 1 if the first or the second frame without the target is reported as lost.
fn score_loss_latency(result: &ClipResult) -> f64 {
    let flags = result.ground_truth.iter().zip(&result.lost).skip_while(|(rect, _)| rect.is_some());
    flags.take(2).any(|(_, lost)| *lost).into()
}

pub fn evaluate_frame_edges(evaluator: &Evaluator, videos: Vec<Clip>) -> Result<Table> {
    let videos: Vec<Arc<Clip>> = videos.into_iter().map(Arc::new).collect();
    let (mut entering, mut whole, mut leaving, mut cut) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, clip) in videos.iter().enumerate() {
        let (fraction, speed) = (INITIAL_FRACTIONS[index % 3], ENTRY_SPEEDS[index % 2]);
        entering.push(pan_clip(clip, "entry", ENTRY_FRAME_COUNT, |time| {
            (1.0 - fraction - speed * time).max(-MARGIN)
        })?);
        whole.push(pan_clip(clip, "whole", ENTRY_FRAME_COUNT, |_| -MARGIN)?);
        leaving.push(pan_clip(clip, "exit", EXIT_FRAME_COUNT, |time| {
            (EXIT_SPEED * time - 2.0 * MARGIN).max(-MARGIN)
        })?);
        cut.push(cut_clip(clip, &videos[(index + 1) % videos.len()])?);
    }
    let mut table = Table::for_comparisons("At the frame's edge", "Score");
    for (mode, variant) in [("full", Variant::default()), ("fast", Variant::fast())] {
        let [aucs, whole_aucs] = [&entering, &whole].map(|clips| evaluator.compute_aucs(clips, &variant));
        table.add_comparison(
            format!("AUC when marked 20 to 60 % inside, against whole, {mode} mode"),
            &aucs?,
            &whole_aucs?,
        );
        for (label, clips) in [("leaving", &leaving), ("a cut", &cut)] {
            let scores: Vec<f64> =
                evaluator.track_clips(clips, &variant)?.iter().map(score_loss_latency).collect();
            let label = format!("Fraction lost within one frame of {label}, {mode} mode");
            table.add_row(&[
                label,
                scores.len().to_string(),
                format!("{:.3}", scores.mean()),
                "".into(),
                "".into(),
            ]);
        }
    }
    Ok(table)
}
