//! Sensor defects and degenerate frames.

use std::borrow::Cow;

use super::*;
use crate::repair::FrameRepair;

fn create_repair(first_frame: &Cube) -> FrameRepair {
    FrameRepair::new(first_frame, &START, TrackerConfig::default().repair)
}

fn compute_max_error(actual: &Cube, expected: &Cube) -> f32 {
    (&actual.values() - &expected.values()).fold(0.0, |max, error| error.abs().max(max))
}

#[test]
fn hot_pixels_are_replaced_and_a_small_highlight_is_kept() {
    let clean = draw_frame(&[]);
    let with_highlight =
        map_values(&clean, |[y, x, _], value| if y / 2 == 5 && x / 2 == 40 { 50.0 } else { value });
    assert!(matches!(create_repair(&clean).repair_frame(&with_highlight), Cow::Borrowed(_)));

    let is_hot = |[y, x, band]: [usize; 3]| ((y * 144 + x) * 6 + band) % 499 == 0;
    let defective = map_values(&clean, |position, value| if is_hot(position) { 65535.0 } else { value });
    assert!(compute_max_error(&create_repair(&defective).repair_frame(&defective), &clean) < 0.05);
}

#[test]
fn a_band_that_dies_is_predicted_and_the_target_stays_confirmed() {
    let frame = draw_target(shift_right(START, 3.0));
    let defective = map_values(&frame, |[.., band], value| if band == 4 { 0.0 } else { value });
    assert!(compute_max_error(&create_repair(&draw_target(START)).repair_frame(&defective), &frame) < 0.01);
    assert!(!Fixture::new(Mode::Full, true).update(&defective).lost);
}

#[test]
fn all_negative_frames_are_tracked() {
    let moved = shift_right(START, 3.0);
    let [first, second] = [START, moved].map(|rect| map_values(&draw_target(rect), |_, value| value - 100.0));
    let estimate = Fixture::mark(&first, Mode::Full, true, TrackerConfig::default()).update(&second);
    assert!(estimate.rect.iou(&moved) > 0.8 && estimate.mask.is_some(), "{}", estimate.rect);
}

#[test]
fn a_blank_first_frame_never_gives_a_confident_box() {
    for (level, mode) in [(0.0, Mode::Full), (7.0, Mode::Fast), (f32::NAN, Mode::Full)] {
        let blank = map_values(&draw_frame(&[]), |_, _| level);
        let mut fixture = Fixture::mark(&blank, mode, true, TrackerConfig::default());
        fixture.model.set_script(Script { confidence: 0.9, ..Script::default() });
        let estimate = fixture.update(&draw_target(START));
        assert!(estimate.lost && estimate.confidence == 0.0, "level {level}");
    }
}
