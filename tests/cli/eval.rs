//! `eval`.

use crate::command::{expect_error, expect_json, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

#[test]
fn eval_scores_ground_truth_as_perfect_and_rejects_incomplete_results() {
    let fixture = Fixture::simulate(1, 2);
    let (arguments, result) = ("eval --results results --truth .", "results/sim-plain-0.txt");
    fixture.write_file(result, fixture.read_bytes(&format!("{SEQUENCE}/groundtruth_rect.txt")));
    assert_eq!(expect_json(&fixture, "eval --results results --truth HSI-VIS")["auc"], 1.0);

    fixture.write_file(result, "1,1,5,5\n");
    expect_error(&fixture, arguments, 1, "the result has 1 boxes, but the ground truth has 2");
    fixture.remove_file(result);
    expect_error(&fixture, arguments, 1, "missing: sim-plain-0.txt");
}

#[test]
fn trackers_are_compared_from_box_files_alone_and_a_misnamed_one_is_mapped() {
    let fixture = Fixture::new();
    for (path, row) in [
        ("truth/HSI-VIS/trucker/groundtruth_rect.txt", "0,0,10,10"),
        ("truth/HSI-VIS/trucker/description.txt", "Fast <Motion>"),
        ("truth/HSI-NIR/bee/groundtruth_rect.txt", "0,0,10,10"),
        ("results/A/truck.txt", "0,0,10,10"),
        ("results/A/Bee.TXT", "0,0,10,10"),
        ("results/B/vis/trucker.txt", "0,0,20,10"),
        ("results/B/nir/bee.txt", "0,0,10,10"),
    ] {
        fixture.write_file(path, row);
    }
    let arguments = "eval --results results/A --results results/B --truth truth";
    expect_error(&fixture, arguments, 1, "trucker.txt (if that is truck.txt, pass --map trucker=truck)");
    let scores = expect_json(&fixture, &format!("{arguments} --map trucker=truck"));
    assert_eq!([&scores["trackers"]["A"]["auc"], &scores["trackers"]["B"]["auc"]], [1.0, 0.75]);

    let (table, _) =
        expect_success(&fixture, "eval --results results --truth truth --map trucker=truck --plots report");
    assert!(table.contains("| VIS (1) | **1.0000** | **1.0000** | 0.5000 |"), "{table}");
    assert_eq!(fixture.read_lines("report/scores.md").join("\n"), table.trim_end());
    assert!(
        fixture
            .read_lines("report/precision-attribute-fast--motion-.svg")
            .concat()
            .contains("Fast &lt;Motion&gt;")
    );
    let plot = image::open(fixture.resolve_path("report/success-sensor-nir.png")).unwrap().into_rgb8();
    assert!(plot.pixels().any(|pixel| pixel.0 == [0x00, 0x72, 0xB2]));
}
