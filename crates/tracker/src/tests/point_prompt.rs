//! The boxes for clicked points.

use vlhtrack_core::Result;

use super::*;
use crate::model::PromptPoint;
use crate::{find_box_at, find_boxes_at};

/// Wider than every crop but the whole frame, and than any mask for a point alone.
const WIDE: Rect = Rect::new(27.0, 10.5, 90.0, 27.0);

/// Each point is `(x, y, foreground)`.
fn find_boxes(frame: &Cube, points: &[(f64, f64, bool)]) -> Result<Vec<Rect>> {
    let points: Vec<_> = points.iter().map(|&(x, y, foreground)| PromptPoint { x, y, foreground }).collect();
    block_on(find_boxes_at(&ScriptedModel::default(), frame, &points, &TrackerConfig::default()))
}

#[test]
fn the_whole_object_is_first_and_distinct_parts_follow() {
    let boxes = find_boxes(&draw_target(WIDE), &[(70.0, 24.0, true)]).unwrap();
    assert!(boxes[0].iou(&WIDE) > 0.8, "{boxes:?}");
    assert!(boxes.iter().any(|rect| rect.area() < 0.3 * WIDE.area()), "{boxes:?}");
    let max_iou = TrackerConfig::default().point_prompt.duplicate_box_iou;
    for (index, rect) in boxes.iter().enumerate() {
        assert!(rect.contains([70.0, 24.0]) && boxes[..index].iter().all(|other| other.iou(rect) <= max_iou));
    }
}

#[test]
fn the_edge_of_the_frame_does_not_count_as_truncation() {
    let corner = Rect::new(0.0, 0.0, 18.0, 18.0);
    let (model, config) = (ScriptedModel::default(), TrackerConfig::default());
    let rect = block_on(find_box_at(&model, &draw_target(corner), [6.0, 6.0], &config)).unwrap();
    assert!(rect.iou(&corner) > 0.8, "{rect}");
}

#[test]
fn a_foreground_point_adds_a_component_and_a_background_point_removes_a_part() {
    let frame = draw_frame(&[(START, Material::Target), (FAR, Material::Target)]);
    assert!(find_boxes(&frame, &[(20.0, 24.0, true)]).unwrap()[0].iou(&START) > 0.7);
    let boxes = find_boxes(&frame, &[(20.0, 24.0, true), (124.0, 28.0, true)]).unwrap();
    assert!(boxes[0].iou(&START.union(&FAR)) > 0.7, "{boxes:?}");

    let boxes = find_boxes(&draw_target(WIDE), &[(50.0, 24.0, true), (94.0, 24.0, false)]).unwrap();
    assert!(boxes[0].iou(&Rect { w: 45.0, ..WIDE }) > 0.7, "{boxes:?}");
}

#[test]
fn no_object_gives_no_box_and_invalid_points_are_errors() {
    let frame = draw_frame(&[]);
    assert_eq!(find_boxes(&frame, &[(70.0, 24.0, true)]).unwrap(), []);
    let expect_error = |points: &[_]| find_boxes(&frame, points).unwrap_err().to_string();
    assert_eq!(expect_error(&[(70.0, 24.0, false)]), "points must include a foreground point");
    assert_eq!(expect_error(&[(f64::NAN, 24.0, true)]), "point (NaN, 24) is outside the 144×48 frame");
}
