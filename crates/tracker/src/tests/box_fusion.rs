//! The box's size under a change of scale, partial occlusion and a mask leak.

use super::*;

/// Returns the box's width after `frame` has been tracked three times.
fn track_width(frame: &Cube, script: Script, config: TrackerConfig) -> f64 {
    let mut fixture = Fixture::with_config(Mode::Full, false, config);
    fixture.model.set_script(script);
    fixture.repeat(frame, 3)[2].rect.w
}

#[test]
fn the_box_follows_a_real_change_of_scale() {
    for scale in [0.85, 1.15] {
        let width =
            track_width(&draw_target(START.scaled(scale)), Script::default(), TrackerConfig::default());
        assert!((width - scale * START.w).abs() < 1.0, "scale {scale}: width {width}");
    }
}

#[test]
fn the_box_keeps_its_size_under_partial_occlusion() {
    let wall = Rect::new(START.x + 10.0, 0.0, 20.0, 48.0);
    let frame = draw_frame(&[(START, Material::Target), (wall, Material::Wall)]);
    let mut disabled = TrackerConfig::default();
    disabled.box_fusion.occlusion_max_area = 0.0;
    let widths =
        [TrackerConfig::default(), disabled].map(|config| track_width(&frame, Script::default(), config));
    assert!(widths[0] > 15.5 && widths[1] < 14.0, "{widths:?}");
}

#[test]
fn the_box_resists_a_mask_that_leaks_onto_the_background() {
    let script = Script { leak: Some(Rect::new(0.6, 0.4, 0.22, 0.2)), ..Script::default() };
    let mut disabled = TrackerConfig::default();
    disabled.box_fusion.leak_min_similarity = 1.0;
    let widths =
        [TrackerConfig::default(), disabled].map(|config| track_width(&draw_target(START), script, config));
    assert!(widths[0] < 17.5 && widths[1] > 19.0, "{widths:?}");
}
