//! A failed update leaves the tracker unchanged.

use super::scripted_model::Call;
use super::*;

#[test]
fn failed_updates_do_not_change_later_results() {
    let frames = [
        draw_target(shift_right(START, 3.0)),
        draw_target(shift_right(START, 6.0)),
        draw_frame(&[]),
        draw_target(FAR),
    ];
    let wrong_shape = Cube::new(Array3::zeros((2, 2, 6)), Bands::Unlabelled).unwrap();
    let [mut reference, mut fixture] = [(); 2].map(|()| Fixture::new(Mode::Full, true));
    fixture.tracker.set_tracing(true);
    for frame in &frames {
        fixture.tracker.take_trace();
        assert!(block_on(fixture.tracker.update(&wrong_shape)).is_err());
        for call in [Call::PredictMasks, Call::RefineBox] {
            fixture.model.set_script(Script { failing_call: Some(call), ..Script::default() });
            assert!(block_on(fixture.tracker.update(frame)).is_err(), "{call:?}");
        }
        assert!(fixture.tracker.take_trace().is_empty());

        fixture.model.set_script(Script::default());
        assert_eq!(fixture.update(frame).rect, reference.update(frame).rect);
        assert_eq!(fixture.tracker.state(), reference.tracker.state());
        assert_eq!(fixture.count_template_updates(), reference.count_template_updates());
    }
    assert!(reference.count_template_updates() >= 2);
}
