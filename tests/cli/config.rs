//! `config` and `--config`.

use crate::command::{expect_error, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

/// A config whose boxes differ from the defaults'.
pub const CHANGED_CONFIG: &str = "[preprocess]\nsearch_scale = 4.5\n";

#[test]
fn printed_defaults_give_the_same_boxes_and_a_changed_value_invalidates_them() {
    let fixture = Fixture::simulate(2, 2);
    let (defaults, _) = expect_success(&fixture, "config");
    fixture.write_file("defaults.toml", &defaults);
    fixture.write_file("changed.toml", CHANGED_CONFIG);
    assert_eq!(expect_success(&fixture, "config --config defaults.toml").0, defaults);

    let (batch, result) = ("track . --out results", "results/sim-plain-0.txt");
    expect_success(&fixture, batch);
    let default_rows = fixture.read_lines(result);
    expect_success(&fixture, &format!("track {SEQUENCE} --config defaults.toml --out boxes.txt"));
    assert_eq!(fixture.read_lines("boxes.txt"), default_rows);

    assert_eq!(fixture.count_resumed_sequences(&format!("{batch} --config defaults.toml")), 2);
    assert_eq!(fixture.count_resumed_sequences(&format!("{batch} --config changed.toml")), 0);
    assert_ne!(fixture.read_lines(result), default_rows);
}

#[test]
fn a_subset_of_keys_is_read_in_every_syntax_and_encoding() {
    let fixture = Fixture::new();
    let (defaults, _) = expect_success(&fixture, "config");
    let expected = defaults.replace("\nsearch_scale = 3.0 ", "\nsearch_scale = 4.5 ");
    assert_ne!(expected, defaults);
    let windows_text = format!("\u{feff}{}", CHANGED_CONFIG.replace('\n', "\r\n"));
    for (file_name, bytes) in [
        ("plain.toml", CHANGED_CONFIG.into()),
        ("utf8-bom.toml", windows_text.clone().into_bytes()),
        ("utf16.toml", windows_text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf8-bom.JSON", "\u{feff}{\"preprocess\": {\"search_scale\": 4.5}}".into()),
    ] {
        fixture.write_file(file_name, bytes);
        assert_eq!(
            expect_success(&fixture, &format!("config --config {file_name}")).0,
            expected,
            "{file_name}"
        );
    }
}

#[test]
fn errors_name_the_file_the_key_and_the_cause() {
    let fixture = Fixture::new();
    for (file_name, text, key, cause) in [
        ("key.toml", "preprocess.serch_scale = 4", "`serch_scale`", "unknown field"),
        ("section.toml", "[preproces]", "`preproces`", "unknown field"),
        ("range.toml", "template.alpha = 1.5", "template.alpha", "from 0 to 1, got 1.5"),
        ("nan.toml", "template.alpha = nan", "template.alpha", "from 0 to 1, got NaN"),
        ("syntax.toml", "[template]\nalpha = = 1", "alpha", "line 2"),
        ("type.json", r#"{"template": {"alpha": "high"}}"#, "template.alpha", "invalid type: string"),
    ] {
        fixture.write_file(file_name, text);
        let stderr = expect_error(&fixture, &format!("config --config {file_name}"), 1, cause);
        assert!(stderr.starts_with(&format!("error: {file_name}: ")) && stderr.contains(key), "{stderr}");
    }
    expect_error(&fixture, "config --config absent.toml", 1, "absent.toml: the file is missing");
}

#[test]
fn every_command_validates_the_config_before_it_loads_a_model() {
    let fixture = Fixture::simulate(1, 2);
    fixture.write_file("range.toml", "template.alpha = 1.5");
    for command in ["track . --out results", "accuracy --work work", "bands .", "describe ."] {
        // Loading the model would fail with another message: `--f32` bypasses the cache, and `absent` does not exist.
        let arguments = format!("{command} --config range.toml --f32 --models absent");
        expect_error(&fixture, &arguments, 1, "range.toml: template.alpha");
    }
}
