//! The validation of `TrackerConfig`.

use serde_json::{Value, json};

use super::*;

#[test]
fn a_value_outside_its_range_is_refused_by_name() {
    assert!(TrackerConfig::default().validate().is_ok());
    let mut config = TrackerConfig::default();
    config.redetection.far_tile_count = 0;
    let message = config.validate().unwrap_err().to_string();
    assert_eq!(message, "redetection.far_tile_count must be from 1 to 100000, got 0");
    config = TrackerConfig::default();
    config.filter.learning_rate = f32::NAN;
    assert!(config.validate().unwrap_err().to_string().starts_with("filter.learning_rate must be"));
}

/// Sets each key to the minimum of its range if the matching bit of `pattern` is 0, and otherwise to the maximum.
fn create_extreme_config(pattern: u64) -> TrackerConfig {
    let (mut config, mut bits) = (json!({}), pattern);
    for section in TrackerConfig::default().list_sections() {
        for parameter in section.parameters {
            let bound = if bits & 1 == 0 { *parameter.range.start() } else { *parameter.range.end() };
            let is_integer = parameter.literal.parse::<usize>().is_ok();
            config[section.name][parameter.name] =
                if is_integer { Value::from(bound as u64) } else { bound.into() };
            bits = bits.rotate_right(1);
        }
    }
    serde_json::from_value(config).unwrap()
}

#[test]
fn values_at_the_ends_of_their_ranges_give_valid_boxes() {
    let frames = [draw_target(shift_right(START, 3.0)), draw_frame(&[]), draw_target(FAR)];
    for pattern in [0, u64::MAX, 0x9e37_79b9_7f4a_7c15, !0x9e37_79b9_7f4a_7c15] {
        let mut config = create_extreme_config(pattern);
        // The cost of these keys' maxima is legitimate, but too high for a unit test.
        config.spectral.max_grid_size = config.spectral.max_grid_size.min(24);
        (config.redetection.near_tile_count, config.redetection.far_tile_count) = (1, 1);
        let mut fixture = Fixture::with_config(Mode::Full, true, config);
        for frame in &frames {
            let rect = fixture.update(frame).rect;
            assert!(rect.is_valid(), "pattern {pattern:x}: {rect}");
        }
    }
}
