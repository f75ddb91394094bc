//! `accuracy`.

use crate::command::{expect_error, expect_json, expect_success};
use crate::config::CHANGED_CONFIG;
use crate::fixture::{Fixture, SEQUENCE};

/// Returns the full mode's AUC in the row of `table` that starts with `label`.
fn parse_auc(table: &str, label: &str) -> f64 {
    let row = table.lines().find(|row| row.starts_with(&format!("| {label}"))).expect(table);
    row.split(" | ").nth(1).unwrap()[.."0.000".len()].parse().unwrap()
}

#[test]
fn accuracy_agrees_with_eval_and_its_cache_depends_on_the_files_and_the_config() {
    let fixture = Fixture::simulate(2, 2);
    expect_success(&fixture, "track . --out results");
    let expected_auc = expect_json(&fixture, "eval --results results --truth .")["auc"].as_f64().unwrap();
    let (table, _) = expect_success(&fixture, "accuracy --only video --work work --video .");
    assert!((parse_auc(&table, "**Mean**") - expected_auc).abs() < 0.005, "{expected_auc}: {table}");
    assert!(parse_auc(&table, "sim-plain-0") > 0.8, "{table}");

    // A second dataset has a sequence of the same name, whose box in frame 2 does not overlap the target.
    for file_name in ["0001.png", "0002.png"] {
        let path = format!("{SEQUENCE}/{file_name}");
        fixture.write_file(&format!("other/{path}"), fixture.read_bytes(&path));
    }
    let box_path = format!("{SEQUENCE}/groundtruth_rect.txt");
    fixture
        .write_file(&format!("other/{box_path}"), format!("{}\n1,1,2,2\n", fixture.read_lines(&box_path)[0]));
    let arguments = "accuracy --only video --work work --video other";
    let (table, _) = expect_success(&fixture, arguments);
    assert_eq!(parse_auc(&table, "sim-plain-0"), 0.5, "{table}");

    let count_cache_directories = || std::fs::read_dir(fixture.resolve_path("work")).unwrap().count();
    assert_eq!(count_cache_directories(), 1);
    fixture.write_file("changed.toml", CHANGED_CONFIG);
    expect_success(&fixture, &format!("{arguments} --config changed.toml"));
    assert_eq!(count_cache_directories(), 2);

    expect_error(&fixture, "accuracy --only toy --work work", 1, "--hot");
}
