//! The search for a target that has left the search region.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::*;

#[test]
fn the_correlation_filter_finds_a_target_across_the_frame() {
    let mut fixture = Fixture::new(Mode::Full, false);
    let estimate = fixture.update(&draw_target(FAR));
    assert!(estimate.rect.iou(&FAR) > 0.7, "{}", estimate.rect);
    assert_eq!(fixture.model.take_pass_count(), 2);
}

#[test]
fn the_signature_prefers_the_distant_target_to_a_nearer_look_alike() {
    let look_alike = shift_right(START, 45.0);
    let frame = draw_frame(&[(look_alike, Material::LookAlike), (FAR, Material::Target)]);
    assert!(Fixture::new(Mode::Full, true).update(&frame).rect.iou(&FAR) > 0.7);
    assert!(Fixture::new(Mode::Full, false).update(&frame).rect.iou(&look_alike) > 0.7);
}

#[test]
fn a_look_alike_at_the_predicted_box_is_confirmed_only_without_the_signature() {
    let frame = draw_frame(&[(START, Material::LookAlike)]);
    for uses_spectrum in [true, false] {
        let mut fixture = Fixture::new(Mode::Full, uses_spectrum);
        assert_eq!(fixture.update(&frame).lost, uses_spectrum);
        assert_eq!(fixture.count_template_updates(), usize::from(!uses_spectrum));
    }
}

#[test]
fn a_region_that_failed_is_not_searched_again_on_the_next_frame() {
    let (mut fixture, frame) = (Fixture::new(Mode::Full, true), draw_target(FAR));
    fixture.model.set_script(Script { object_score: -5.0, ..Script::default() });
    fixture.repeat(&frame, 2);
    let [second, first] = fixture.tracker.state().absence().failed_regions[..] else {
        panic!("expected 2 regions")
    };
    assert!(first.iou(&FAR) > 0.6 && second.iou(&first) < 0.2, "{first} {second}");
}

#[test]
fn the_whitened_model_prefers_the_distant_target_when_there_is_no_signature() {
    let look_alike = shift_right(START, 45.0);
    let frame = draw_frame(&[(look_alike, Material::LookAlike), (FAR, Material::Target)]);
    let mut config = TrackerConfig::default();
    (config.spectral.min_bands, config.whitened.proposal_count) = (7, 1);
    // The scripted model needs the false colour.
    config.bands.min_gain = 1.0;
    // A change of exposure and of the light's colour.
    let relit = map_values(&frame, |[.., band], value| value * [0.9, 0.9, 0.8, 0.8, 0.85, 0.85][band]);
    assert!(Fixture::with_config(Mode::Full, true, config.clone()).update(&relit).rect.iou(&FAR) > 0.7);
    assert!(Fixture::with_config(Mode::Full, false, config).update(&relit).rect.iou(&look_alike) > 0.7);
}

#[test]
fn the_track_moves_with_a_camera_jump_and_not_to_an_identical_neighbour() {
    // Aperiodic texture on the background, `shift` pixels to the right.
    let draw_scene = |shift: usize, objects: &[(Rect, Material)]| {
        map_values(&draw_frame(objects), |[y, x, _], value| {
            let is_object = objects.iter().any(|(rect, _)| rect.contains([x as f64, y as f64]));
            let hash =
                BuildHasherDefault::<DefaultHasher>::new().hash_one(((x + 999 - shift) / 3, y / 2)) % 1009;
            if is_object { value } else { 0.3 + 0.3 * hash as f32 / 1009.0 }
        })
    };
    let (moved, neighbour) = (shift_right(START, 84.0), shift_right(START, 45.0));
    let after_jump = draw_scene(84, &[(neighbour, Material::Target), (moved, Material::Target)]);
    let mut disabled = TrackerConfig::default();
    disabled.camera.min_z_score = 100.0;
    let [compensated, uncompensated] = [TrackerConfig::default(), disabled].map(|config| {
        Fixture::mark(&draw_scene(0, &[(START, Material::Target)]), Mode::Fast, false, config)
            .update(&after_jump)
    });
    assert!(compensated.rect.iou(&moved) > 0.7 && !compensated.lost, "{}", compensated.rect);
    assert!(uncompensated.rect.iou(&neighbour) > 0.7, "{}", uncompensated.rect);
}
