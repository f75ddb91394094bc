//! Finds the candidate boxes of the object under one or more clicks.
//!
//! On a small crop, SAM's masks for a point seldom cover a large object, and their predicted IoUs favour its parts.
//! Its masks for a box are reliable, and a decoder pass costs about 4 % of an encoder pass. So `proposal` encodes three
//! crops and grows each point's masks by box prompts, and `ranking` orders the results.

mod proposal;
mod ranking;

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Error, Rect, Result};

use super::EncodedCrop;
use crate::TrackerConfig;
use crate::config::PointPromptConfig;
use crate::model::{Model, PromptPoint};
use crate::preprocess::{Preprocessor, SpectrumUse};
use proposal::CropPrompter;

/// Returns distinct boxes that contain every foreground point, and whose masks contain no background point. The most
/// probable whole object is first. The list is empty if no object is found. `points` and the boxes are in cube pixels.
///
/// Fails if a point is outside `cube`, or if none is foreground.
pub async fn find_boxes_at<M: Model>(
    model: &M,
    cube: &Cube,
    points: &[PromptPoint],
    config: &TrackerConfig,
) -> Result<Vec<Rect>> {
    let frame_bounds = cube.bounds();
    if let Some(PromptPoint { x, y, .. }) =
        points.iter().find(|point| !frame_bounds.contains(point.position()))
    {
        let (width, height) = (cube.width(), cube.height());
        return Err(Error::Invalid(format!("point ({x}, {y}) is outside the {width}×{height} frame")));
    }
    let foreground_bounds = points
        .iter()
        .filter(|point| point.foreground)
        .map(|point| Rect::new(point.x, point.y, 0.0, 0.0))
        .reduce(|a, b| a.union(&b))
        .ok_or_else(|| Error::Invalid("points must include a foreground point".into()))?;
    let mut proposals = Vec::new();
    for region in select_regions(&frame_bounds, &foreground_bounds, &config.point_prompt) {
        let expected = region.scaled(1.0 / config.preprocess.search_scale);
        let frame = Preprocessor::new(cube, &expected, SpectrumUse::NONE, config)
            .prepare_region(cube, region, &expected);
        let crop = EncodedCrop::new(model, &frame, region);
        let prompter = CropPrompter {
            model,
            crop,
            points,
            frame_bounds,
            foreground_bounds,
            config: &config.point_prompt,
        };
        proposals.push(prompter.propose_boxes().await?);
    }
    Ok(ranking::rank_boxes(&proposals, &config.point_prompt))
}

/// Returns the first result of [`find_boxes_at`] for one foreground `point`. Fails if there is none.
pub async fn find_box_at<M: Model>(
    model: &M,
    cube: &Cube,
    [x, y]: [f64; 2],
    config: &TrackerConfig,
) -> Result<Rect> {
    let boxes = find_boxes_at(model, cube, &[PromptPoint { x, y, foreground: true }], config).await?;
    boxes.first().copied().ok_or_else(|| {
        Error::Invalid("no object was found at that point: draw a box around the target".into())
    })
}

/// Returns up to three squares around `foreground_bounds`, each moved as far inside the frame as it fits. The last
/// covers the whole frame, so that it truncates no object.
fn select_regions(frame_bounds: &Rect, foreground_bounds: &Rect, config: &PointPromptConfig) -> Vec<Rect> {
    let max_side = frame_bounds.w.max(frame_bounds.h);
    let min_side = config.point_span_scale * foreground_bounds.w.max(foreground_bounds.h);
    let sides = [config.small_crop * frame_bounds.side(), config.medium_crop * frame_bounds.side(), max_side];
    let mut regions = Vec::from(sides.map(|side| {
        let side = side.max(min_side).min(max_side);
        let [x, y] = [0, 1].map(|axis| {
            let slack = frame_bounds.size()[axis] - side;
            if slack > 0.0 {
                (foreground_bounds.centre()[axis] - side / 2.0).clamp(0.0, slack)
            } else {
                slack / 2.0
            }
        });
        Rect::new(x, y, side, side)
    }));
    regions.dedup();
    regions
}
