//! The transitions between tracking, uncertain and lost.

use super::*;
use crate::TrackState;
use crate::state::FrameOutcome;

#[test]
fn a_visible_target_is_confirmed_with_one_pass_and_updates_the_template() {
    let mut fixture = Fixture::new(Mode::Full, true);
    for step in 1..=4 {
        let expected = shift_right(START, 3.0 * f64::from(step));
        let estimate = fixture.update(&draw_target(expected));
        assert!(estimate.rect.iou(&expected) > 0.8, "{}", estimate.rect);
        assert!(!estimate.lost && estimate.mask.is_some());
        assert_eq!(*fixture.tracker.state(), TrackState::Tracking);
    }
    assert_eq!((fixture.model.take_pass_count(), fixture.count_template_updates()), (4, 4));
}

#[test]
fn an_absent_target_is_uncertain_or_lost_according_to_the_confidence() {
    let mut config = TrackerConfig::default();
    config.confirmation.max_unsupported_confidence = 1.0;
    let (mut fixture, empty) = (Fixture::with_config(Mode::Full, true, config), draw_frame(&[]));
    fixture.model.set_script(Script { confidence: 0.36, ..Script::default() });
    assert!(!fixture.update(&empty).lost);
    assert!(matches!(fixture.tracker.state(), TrackState::Uncertain(_)));

    fixture.model.set_script(Script { confidence: 0.34, ..Script::default() });
    let estimate = fixture.update(&empty);
    assert!(estimate.lost && estimate.mask.is_none());
    assert_eq!((fixture.tracker.state().frames_since_seen(), fixture.count_template_updates()), (2, 0));

    assert!(!fixture.update(&draw_target(START)).lost);
    assert_eq!(*fixture.tracker.state(), TrackState::Tracking);
}

#[test]
fn a_cut_is_lost_at_once_however_confident_the_refiner_is() {
    for mode in [Mode::Full, Mode::Fast] {
        let mut fixture = Fixture::new(mode, false);
        fixture.model.set_script(Script { confidence: 0.9, ..Script::default() });
        fixture.repeat(&draw_target(START), 3);
        let estimate = fixture.update(&draw_frame(&[]));
        assert!(estimate.lost && estimate.confidence < 0.5, "{mode:?}");
    }
}

#[test]
fn an_object_of_another_colour_at_the_same_position_never_enters_the_template() {
    let mut fixture = Fixture::new(Mode::Full, false);
    fixture.repeat(&draw_target(START), 3);
    fixture.repeat(&draw_frame(&[(START, Material::Orange)]), 3);
    assert_eq!(fixture.count_template_updates(), 3);
}

#[test]
fn a_detection_with_low_scores_moves_the_box_without_updating_the_template() {
    let (mut fixture, moved) = (Fixture::new(Mode::Full, false), shift_right(START, 4.0));
    fixture.update(&draw_target(START));
    fixture.model.set_script(Script { object_score: 0.5, predicted_iou: 0.1, ..Script::default() });
    let estimate = fixture.update(&draw_target(moved));
    assert!(estimate.lost && estimate.rect.iou(&moved) > 0.8);
    assert_eq!(fixture.count_template_updates(), 1);
}

#[test]
fn a_certain_filter_keeps_the_target_when_the_model_reports_it_absent() {
    let mut fixture = Fixture::new(Mode::Full, false);
    fixture.model.set_script(Script { object_score: -5.0, ..Script::default() });
    let estimate = fixture.update(&draw_target(START));
    assert!(!estimate.lost && estimate.mask.is_none() && estimate.rect.iou(&START) > 0.9);
}

#[test]
fn the_state_keeps_only_the_newest_failed_regions_until_a_confirmation() {
    let mut config = TrackerConfig::default();
    config.redetection.max_failed_regions = 2;
    let regions = [0.0, 20.0, 40.0].map(|offset| shift_right(START, offset));
    let state = regions.iter().fold(TrackState::Tracking, |state, region| {
        let outcome =
            FrameOutcome { model_ran: true, failed_region: Some(*region), ..FrameOutcome::default() };
        state.apply_outcome(&outcome, &config)
    });
    let state = state.apply_outcome(&FrameOutcome::default(), &config);
    assert_eq!(state.absence().failed_regions, [regions[2], regions[1]]);
    assert_eq!((state.absence().frame_count, state.absence().search_count), (4, 3));
    let confirmed = FrameOutcome { is_confirmed: true, ..FrameOutcome::default() };
    assert_eq!(state.apply_outcome(&confirmed, &config), TrackState::Tracking);
}
