//! Orders the candidates of all crops, and removes duplicates.

use vlhtrack_core::Rect;

use super::proposal::{Candidate, CropProposals};
use crate::config::PointPromptConfig;

/// Returns the candidates' boxes in descending order of score, after non-maximum suppression.
pub fn rank_boxes(crops: &[CropProposals], config: &PointPromptConfig) -> Vec<Rect> {
    let mut scored: Vec<(f64, Rect)> = Vec::new();
    for crop in crops {
        for candidate in &crop.candidates {
            scored.push((compute_score(candidate, crop.crop_side, crops, config), candidate.rect));
        }
    }
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut boxes: Vec<Rect> = Vec::new();
    for (_, rect) in scored {
        if boxes.len() < config.max_box_count
            && boxes.iter().all(|kept| kept.iou(&rect) <= config.duplicate_box_iou)
        {
            boxes.push(rect);
        }
    }
    boxes
}

fn compute_score(
    candidate: &Candidate,
    crop_side: f64,
    crops: &[CropProposals],
    config: &PointPromptConfig,
) -> f64 {
    let rect = candidate.rect;
    // The mean, over crops, of the maximum of `measure` over their point masks, each weighted by its predicted IoU.
    let average_over_crops = |measure: &dyn Fn(&Rect) -> f64| {
        let maxima = crops.iter().map(|crop| {
            crop.point_boxes
                .iter()
                .map(|other| other.predicted_iou * measure(&other.rect))
                .fold(0.0, f64::max)
        });
        maxima.sum::<f64>() / crops.len() as f64
    };
    let point_iou = average_over_crops(&|other| other.iou(&rect));
    let uncovered_fraction = average_over_crops(&|other| {
        other.intersection(&rect).map_or(1.0, |part| 1.0 - part.area() / other.area())
    });
    // At least 1, as the candidate is among them.
    let vote_count: f64 =
        crops.iter().flat_map(|crop| &crop.candidates).map(|other| other.rect.iou(&rect).powi(2)).sum();
    candidate.predicted_iou
        + config.stability_weight * candidate.stability
        + config.point_iou_weight * point_iou
        - config.uncovered_weight * uncovered_fraction
        + config.vote_weight * vote_count.ln()
        + config.resolution_weight * (rect.side() / crop_side).log2()
}
