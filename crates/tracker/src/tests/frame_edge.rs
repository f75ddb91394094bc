//! Targets that enter or leave the frame.

use super::*;

fn create_rect(x: f64) -> Rect {
    Rect { x, ..START }
}

#[test]
fn a_fast_target_that_is_marked_while_entering_gets_its_whole_box() {
    for (mode, uses_spectrum) in [(Mode::Full, true), (Mode::Fast, true), (Mode::Fast, false)] {
        let (first_frame, visible) = (draw_target(create_rect(-11.0)), Rect { w: 5.0, ..create_rect(0.0) });
        let mut fixture =
            Fixture::mark_box(&first_frame, &visible, mode, uses_spectrum, TrackerConfig::default());
        let estimates =
            [-6.0, -1.0, 4.0, 9.0, 14.0, 19.0].map(|x| fixture.update(&draw_target(create_rect(x))));
        let last = &estimates[5];
        assert!(!last.lost && last.rect.iou(&create_rect(19.0)) > 0.7, "{mode:?}: {}", last.rect);
    }
}

#[test]
fn a_leaving_target_has_a_box_inside_the_frame_and_is_lost_within_one_frame() {
    for mode in [Mode::Full, Mode::Fast] {
        let (mut fixture, bounds) = (Fixture::new(mode, true), draw_frame(&[]).bounds());
        let estimates = [8.0, 4.0, 0.0, -4.0, -8.0, -12.0, -16.0, -20.0]
            .map(|x| fixture.update(&draw_target(create_rect(x))));
        assert!(estimates.iter().all(|estimate| estimate.rect.union(&bounds) == bounds));
        assert!(!estimates[3].lost && estimates[7].lost, "{mode:?}");
    }
}
