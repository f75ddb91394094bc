//! Each format, on a project of two targets. Other tools' readers check them in the Python package's tests.

use std::collections::BTreeMap;

use ndarray::Array3;
use serde_json::{Value, json};
use vlhtrack_core::cube::{Bands, Cube};
use vlhtrack_core::metrics::Protocol;
use vlhtrack_core::{Rect, Result};
use vlhtrack_export::comparison::{Comparison, ScoredSequence, TableFormat};
use vlhtrack_export::{Format, FrameSource, Project, TargetRecord, read_label_directory, read_label_file};

const MARKUP: &str = "=<b>\"red\" & 'round'; 50% </b>";
const RECT: Rect = Rect::new(4.0, 2.0, 4.0, 4.0);

/// Frames of 20 × 10 pixels, whose second band is the frame's number.
struct Frames;

impl FrameSource for Frames {
    fn read_frame(&self, number: usize) -> Result<Cube> {
        let values = Array3::from_shape_fn((10, 20, 2), |(.., band)| [9, number][band] as f32);
        Cube::new(values, Bands::Wavelengths(vec![500.0, 800.0]))
    }

    fn get_file_name(&self, number: usize) -> Option<&str> {
        Some(["a.png", "b.png", "c.png", "d.png"][number - 1])
    }

    fn read_ground_truth(&self) -> Vec<Option<Rect>> {
        vec![Some(RECT); 4]
    }
}

/// Target 1 is lost on frame 3, and has a mask of the top left quarter of its box on frame 2.
fn create_project() -> Project {
    let create_frame = |frame: usize, kind: &str, lost: bool, mask: Value| {
        let run = (kind == "tracked").then_some(0);
        json!({ "frame": frame, "kind": kind, "box": RECT, "confidence": run.map(|_| 0.5), "lost": lost, "network": true, "run": run, "mask": mask })
    };
    let run = json!({
        "release": "1", "weights": "built-in", "mode": "full", "text": MARKUP, "override": null, "sentence": MARKUP,
        "bands": [0, 1, 1], "from": { "frame": 1, "box": RECT }, "direction": 1,
    });
    let frames = [
        create_frame(1, "start", false, Value::Null),
        create_frame(2, "tracked", false, json!({ "region": RECT, "size": 2, "bits": "AQ==" })),
        create_frame(3, "tracked", true, Value::Null),
        create_frame(4, "tracked", false, Value::Null),
    ];
    let project = json!({
        "format": "vlhtrack-project", "version": 1, "mode": "full",
        "sequence": { "name": MARKUP, "frames": 4, "width": 20, "height": 10, "bands": 2, "read": {}, "scene": null },
        "targets": [
            { "id": 1, "text": MARKUP, "override": null, "runs": [run], "frames": frames },
            { "id": 2, "text": "", "override": null, "runs": [], "frames": [create_frame(2, "start", false, Value::Null)] },
        ],
    });
    serde_json::from_value(project).unwrap()
}

fn export_files(format: Format) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut write_file = |path: &str, bytes: &[u8]| {
        files.insert(path.to_owned(), bytes.to_vec());
        Ok(())
    };
    format.export(&create_project(), &Frames, &mut write_file).unwrap();
    files
}

fn export_text(format: Format) -> String {
    String::from_utf8(export_files(format).remove("").unwrap()).unwrap()
}

fn read_text(text: &str) -> Result<Vec<TargetRecord>> {
    read_label_file("labels", text.as_bytes(), &create_project(), &Frames)
}

#[test]
fn label_formats_omit_lost_frames_and_are_read_back() {
    for format in [Format::Mot, Format::Coco, Format::Cvat, Format::Yolo] {
        let targets = match format {
            Format::Yolo => read_label_directory("labels", &export_files(format), &create_project(), &Frames),
            _ => read_text(&export_text(format)),
        };
        let targets = targets.unwrap();
        let numbers: Vec<Vec<usize>> =
            targets.iter().map(|target| target.frames.iter().map(|record| record.frame).collect()).collect();
        assert_eq!(numbers, [vec![1, 2, 4], vec![2]], "{format:?}");
        assert!(
            targets.iter().flat_map(|target| &target.frames).all(|record| record.rect.iou(&RECT) > 0.9999),
            "{format:?}"
        );
        assert_eq!(
            [&targets[0].text, &targets[1].text],
            [if format == Format::Mot { "" } else { MARKUP }, ""]
        );
    }
    assert!(export_text(Format::Cvat).contains(r#"<box frame="2" outside="1""#));
    assert!(export_text(Format::Mot).starts_with("1,1,5.00,3.00,4.00,4.00,1.0000,-1,-1,-1\n"));
    assert!(read_text(&export_text(Format::Project)).unwrap()[0].frames[2].lost);
}

#[test]
fn mot_rows_are_read_as_people_save_them_and_errors_name_the_cause() {
    let targets =
        read_text("\u{FEFF}frame;id;x;y;w;h\r\n\r\n\"2\";7;5,0;3;4;4\r\n3;7;1;1;1;1;0\r\n;;;\r\n").unwrap();
    assert_eq!((targets[0].id, targets[0].frames.len(), targets[0].frames[0].rect), (1, 1, RECT));
    for (text, message) in [
        ("1,2,3,4", "labels: line 1 is not a MOT row"),
        ("1,1,,1,2,2,1,-1", "line 1 is not a MOT row"),
        (&export_text(Format::Csv), "use the project file"),
        ("9,1,1,1,2,2", "frame 9, but the frames are 1 to 4"),
        ("1,1,1,1,2,2\n1,1,5,5,2,2", "several boxes on frame 1"),
        ("1,1,1,1,-2,2", "has no area"),
        ("<annotations><image/></annotations>", "CVAT for video"),
        ("{\"images\": []}", "not a COCO file"),
        ("", "no box"),
    ] {
        let error = read_text(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn masks_have_the_frame_size_in_png_and_in_coco() {
    let mask =
        image::load_from_memory(&export_files(Format::Masks)["target-1/0002.png"]).unwrap().into_luma8();
    let set_pixels: Vec<_> =
        mask.enumerate_pixels().filter(|(.., pixel)| pixel[0] == 255).map(|(x, y, _)| (x, y)).collect();
    assert_eq!((mask.dimensions(), set_pixels), ((20, 10), vec![(4, 2), (5, 2), (4, 3), (5, 3)]));
    // The runs are 42, 2, 8, 2 and 146.
    let json: Value = serde_json::from_str(&export_text(Format::Coco)).unwrap();
    assert_eq!(json["annotations"][1]["segmentation"], json!({ "size": [10, 20], "counts": "Z1280Z4" }));
    let frame = image::load_from_memory(&export_files(Format::Frames)["0001.png"]).unwrap().into_rgb8();
    assert_eq!([frame[(4, 2)].0 == [255, 176, 0], frame[(5, 3)] == frame[(0, 0)]], [true; 2]);
}

#[test]
fn csv_text_is_never_a_formula() {
    let text = export_text(Format::Csv);
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(text.as_bytes()).records().map(|row| row.unwrap()).collect();
    let escaped = format!("'{MARKUP}");
    let expected = [
        &escaped,
        "1",
        "3",
        "4",
        "2",
        "4",
        "4",
        "0.5",
        "1",
        "tracked",
        "1",
        "1",
        "full",
        "vlhtrack 1, built-in",
        &escaped,
        "0 1 1",
    ];
    assert_eq!((rows.len(), &rows[3]), (5, &expected[..].into()));
    assert!(
        export_text(Format::Spectra)
            .starts_with("target,frame,lost,band 0 (500 nm),band 1 (800 nm)\n1,1,0,9,1\n1,2,0,9,2\n")
    );
    assert!(Format::Boxes.export(&create_project(), &Frames, &mut |_, _| Ok(())).is_err());
}

#[test]
fn a_comparison_averages_each_group_and_escapes_names() {
    let compute_curves = |rect| Protocol::Hot.compute_curves(&[Some(rect)], &[Some(RECT)]).unwrap();
    let create_sequence = |name: &str, attributes: Vec<String>, rect| ScoredSequence {
        name: name.into(),
        sensor: None,
        attributes,
        curves: vec![compute_curves(RECT), compute_curves(rect)],
    };
    let sequences = [
        create_sequence("a", vec![], RECT),
        create_sequence("b", vec![MARKUP.into()], Rect { w: 8.0, ..RECT }),
    ];
    let comparison = Comparison::new(vec!["A_1".into(), "B|2".into()], &sequences).unwrap();
    let markdown = comparison.format_table(TableFormat::Markdown);
    assert!(
        markdown.contains("| All (2) | **1.0000** | **1.0000** | 0.7500 | **1.0000** |")
            && markdown.contains(r"B\|2"),
        "{markdown}"
    );
    let latex = comparison.format_table(TableFormat::Latex);
    assert!(latex.contains(r"A\_1 AUC") && latex.contains(r"\& 'round'; 50\%"), "{latex}");
    assert!(comparison.format_table(TableFormat::Csv).contains("B|2,sequence,b,1,0.5000,1.0000\n"));
    let (_, svg) = comparison.list_plots().swap_remove(2);
    let texts: Vec<String> = roxmltree::Document::parse(&svg)
        .unwrap()
        .descendants()
        .filter_map(|node| node.text().map(str::to_owned))
        .collect();
    assert!(texts.contains(&format!("{MARKUP} (1)")) && texts.contains(&"0.500 B|2".into()), "{texts:?}");
}
