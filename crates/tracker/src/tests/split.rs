//! A first box that holds two objects, which then separate.

use super::saved_state::assert_same_estimate;
use super::*;

const LEFT: Rect = Rect::new(44.0, 16.0, 14.0, 16.0);
const RIGHT: Rect = Rect::new(62.0, 16.0, 14.0, 16.0);

/// After step 0, band 0 has noise, whose entropy changes LBSM's ranking.
fn draw_pair(step: u32) -> Cube {
    let offset = 3.0 * f64::from(step);
    let objects =
        [(shift_right(LEFT, -offset), Material::Target), (shift_right(RIGHT, offset), Material::Orange)];
    map_values(&draw_frame(&objects), |[y, x, band], value| {
        if step > 0 && band == 0 { value + 0.002 * ((17 * x + 29 * y) % 31) as f32 } else { value }
    })
}

#[test]
fn a_split_reports_the_confidence_of_a_detection_and_new_bands_and_survives_a_restore() {
    let [mut fixture, mut restored] = [(); 2].map(|()| {
        let model = Arc::new(ScriptedModel::default());
        model.set_script(Script { predicted_iou: 0.95, confidence: 0.625, ..Script::default() });
        let target = block_on(Target::mark(model.clone(), &draw_pair(0), &LEFT.union(&RIGHT))).unwrap();
        let mut tracker = block_on(Tracker::init(&target, &TEXT, &Options::default())).unwrap();
        tracker.set_description("a pair".into());
        Fixture { model, tracker }
    });
    let initial_bands = fixture.tracker.bands().clone();
    let initial_region = fixture.tracker.initial_mask().region;
    let (frame, estimate) = (1..8)
        .map(draw_pair)
        .find_map(|frame| {
            restored.save_and_restore();
            let estimate = fixture.update(&frame);
            assert_same_estimate(&restored.update(&frame), &estimate);
            (fixture.tracker.initial_mask().region != initial_region).then_some((frame, estimate))
        })
        .expect("expected a split");

    assert_eq!(estimate.confidence, 0.625);
    // Feature 0 is the detection's predicted IoU minus 0.8.
    assert!((fixture.model.get_last_refiner_features()[0] - 0.15).abs() < 1e-6);
    assert_eq!(restored.tracker.description(), "a pair");

    // The pass that measured the confidence has left the tracker as if the user had marked the object.
    let target = block_on(Target::mark(fixture.model.clone(), &frame, &estimate.rect)).unwrap();
    let mut marked = block_on(Tracker::init(&target, &TEXT, &Options::default())).unwrap();
    assert_eq!(fixture.tracker.bands(), marked.bands());
    assert_ne!(*marked.bands(), initial_bands);
    assert_same_estimate(&fixture.update(&frame), &block_on(marked.update(&frame)).unwrap());
}
