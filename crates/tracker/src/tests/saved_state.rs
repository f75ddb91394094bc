//! A restored tracker gives exactly the results of the one that was saved.

use super::*;
use crate::TrackState;

impl Fixture {
    /// Replaces the tracker with one restored from its state.
    pub(super) fn save_and_restore(&mut self) {
        let bytes = block_on(self.tracker.save_state()).unwrap();
        self.tracker = Tracker::restore_state(self.model.clone(), &bytes).unwrap();
    }
}

/// Asserts that two estimates are equal in all but their timings.
pub(super) fn assert_same_estimate(actual: &Estimate, expected: &Estimate) {
    let list_fields = |Estimate { rect, mask, confidence, lost, model_ran, .. }: &Estimate| {
        (*rect, *confidence, *lost, *model_ran, mask.clone().map(|mask| (mask.region, mask.logits)))
    };
    assert!(list_fields(actual) == list_fields(expected), "{} differs from {}", actual.rect, expected.rect);
}

/// Restores a tracker before every frame of a run in which the target is lost, and then reappears far away.
fn assert_restored_run_matches(mode: Mode) {
    let visible = [3.0, 6.0].map(|offset| draw_target(shift_right(START, offset)));
    let reappeared = [0.0, -2.0].map(|offset| draw_target(shift_right(FAR, offset)));
    let empty = draw_frame(&[]);
    let [mut reference, mut restored] = [(); 2].map(|()| Fixture::new(mode, true));
    let mut lost_count = 0;
    for frame in visible.iter().chain([&empty; 2]).chain(&reappeared) {
        restored.save_and_restore();
        let expected = reference.update(frame);
        assert_same_estimate(&restored.update(frame), &expected);
        assert_eq!(restored.tracker.state(), reference.tracker.state());
        assert_eq!(restored.count_template_updates(), reference.count_template_updates());
        lost_count += usize::from(expected.lost);
    }
    assert!(lost_count > 0);
    assert_eq!(*reference.tracker.state(), TrackState::Tracking);
    assert!(
        block_on(restored.tracker.save_state()).unwrap() == block_on(reference.tracker.save_state()).unwrap()
    );
}

#[test]
fn a_tracker_restored_at_every_frame_matches_an_unbroken_run_in_full_mode() {
    assert_restored_run_matches(Mode::Full);
}

#[test]
fn a_tracker_restored_at_every_frame_matches_an_unbroken_run_in_fast_mode() {
    assert_restored_run_matches(Mode::Fast);
}

#[test]
fn a_state_includes_the_configuration_and_the_whitened_model() {
    let mut config = TrackerConfig::default();
    config.spectral.min_bands = 7;
    let mut fixture = Fixture::with_config(Mode::Full, true, config);
    let bytes = block_on(fixture.tracker.save_state()).unwrap();
    let mut restored = Tracker::restore_state(fixture.model.clone(), &bytes).unwrap();
    let frame = draw_target(shift_right(START, 3.0));
    assert_same_estimate(&block_on(restored.update(&frame)).unwrap(), &fixture.update(&frame));
    assert!(block_on(restored.save_state()).unwrap() == block_on(fixture.tracker.save_state()).unwrap());
}

#[test]
fn a_damaged_or_foreign_state_is_refused() {
    let fixture = Fixture::new(Mode::Full, true);
    let bytes = block_on(fixture.tracker.save_state()).unwrap();
    let expect_error = |model: &Arc<ScriptedModel>, bytes: &[u8], expected: &str| {
        let message =
            Tracker::restore_state(model.clone(), bytes).err().expect("expected an error").to_string();
        assert!(message.contains(expected), "{message}");
    };
    let flip_bit = |index: usize| {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        flipped
    };
    let replace_checksum = |bytes: &[u8]| {
        let content = &bytes[..bytes.len() - 4];
        [content, &crc32fast::hash(content).to_le_bytes()].concat()
    };
    let model = &fixture.model;
    for length in 0..40 {
        expect_error(model, &bytes[..length], if length < 12 { "not a saved state" } else { "damaged" });
    }
    for index in (8..bytes.len()).step_by(997).chain([bytes.len() - 1]) {
        expect_error(model, &flip_bit(index), "damaged");
    }
    expect_error(model, &replace_checksum(&flip_bit(8)), "another build");
    expect_error(model, &replace_checksum(&bytes[..bytes.len() / 2]), "content is invalid");
    expect_error(&Arc::new(ScriptedModel::with_weights_checksum(1)), &bytes, "other weights");
}
