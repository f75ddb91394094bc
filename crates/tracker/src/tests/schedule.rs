//! The frames on which the model runs.

use super::*;

/// Returns the 1-based indices of the estimates for which the model ran.
fn list_model_frames(estimates: &[Estimate]) -> Vec<usize> {
    (1..=estimates.len()).filter(|number| estimates[number - 1].model_ran).collect()
}

#[test]
fn the_interval_grows_to_its_maximum_while_the_model_agrees_with_the_filter() {
    let mut config = TrackerConfig::default();
    config.schedule.max_interval = 5;
    let mut fixture = Fixture::with_config(Mode::Fast, false, config);
    assert_eq!(list_model_frames(&fixture.repeat(&draw_target(START), 16)), [2, 6, 11, 16]);
}

#[test]
fn the_model_runs_at_once_when_the_filter_loses_the_target() {
    let mut fixture = Fixture::new(Mode::Fast, false);
    fixture.repeat(&draw_target(START), 2);
    assert_eq!(list_model_frames(&fixture.repeat(&draw_frame(&[]), 4)), [1, 2, 4]);
}

#[test]
fn a_spectral_scan_runs_the_model_when_an_absent_target_returns() {
    let mut fixture = Fixture::new(Mode::Fast, true);
    assert_eq!(list_model_frames(&fixture.repeat(&draw_frame(&[]), 5)), [1, 2]);
    fixture.model.take_pass_count();
    let estimates = fixture.repeat(&draw_target(FAR), 2);
    assert_eq!((list_model_frames(&estimates), fixture.model.take_pass_count()), (vec![2], 1));
    assert!(!estimates[1].lost && estimates[1].rect.iou(&FAR) > 0.7);
}
