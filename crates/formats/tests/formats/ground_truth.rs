//! Ground truth on disk. No frame is decoded, so the frame files are empty.

use std::fs;

use tempfile::TempDir;
use vlhtrack_core::Rect;
use vlhtrack_formats::{GroundTruth, boxes};

use crate::support::{encode_photo, expect_error, open_files};

fn write_files(files: &[(&str, &str)]) -> TempDir {
    let directory = TempDir::with_prefix("benchmark").unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}

#[test]
fn box_file_is_found_outside_the_root_in_the_false_colour_directory() {
    let directory = write_files(&[
        ("HSI-NIR/bee/2.png", ""),
        ("HSI-NIR/bee/3.png", ""),
        ("HSI-NIR-FalseColor/bee/groundtruth_rect.txt", "1,1,1,1\n2,2,2,2\n3,3,3,3"),
    ]);
    let all = GroundTruth::find_all(&directory.path().join("HSI-NIR/bee")).unwrap();
    assert_eq!(all.iter().map(|entry| &entry.names[..]).collect::<Vec<_>>(), [["nir-bee", "bee"]]);
    assert_eq!(all[0].select_rows(2), [2.0, 3.0].map(|value| Some(Rect::new(value, value, value, value))));
    assert_eq!(all[0].select_rows(3).len(), 3);
}

#[test]
fn missing_or_duplicate_box_file_is_an_error() {
    let incomplete = write_files(&[("a/1.png", ""), ("a/groundtruth.txt", "1,1,1,1"), ("b/1.png", "")]);
    assert!(expect_error(GroundTruth::find_all(incomplete.path())).ends_with("/b: no box file was found"));
    let duplicated = write_files(&[("x/car.txt", "1,1,1,1"), ("y/car.txt", "1,1,1,1")]);
    let message = expect_error(GroundTruth::find_all(duplicated.path()));
    assert!(message.ends_with("x/car.txt is also the ground truth for car"), "{message}");
}

#[test]
fn corners_centres_and_polygons_give_the_same_box() {
    for text in [
        "x1,y1,x2,y2\n10,20,40,60",
        "xmin;xmax;ymin;ymax\n10;40;20;60",
        "cx,cy,w,h\n25,40,30,40",
        "10,40,25,20,40,40,25,60",
    ] {
        assert_eq!(
            boxes::parse("f", text.as_bytes()).unwrap(),
            [Some(Rect::new(10.0, 20.0, 30.0, 40.0))],
            "{text}"
        );
    }
}

#[test]
fn numbered_box_files_are_found_and_a_short_one_gives_a_warning() {
    let frames =
        (1..=3).map(|number| (format!("s/img/{number}.jpg"), encode_photo(image::ImageFormat::Jpeg)));
    let box_files = [("s/groundtruth_rect.1.txt", ""), ("s/groundtruth_rect.2.txt", "1,2,3,4\n1,2,3,4")];
    let sequence =
        open_files(frames.chain(box_files.map(|(name, text)| (name.into(), text.into())))).unwrap();
    assert_eq!(sequence.first_box().unwrap(), Some(Rect::new(1.0, 2.0, 3.0, 4.0)));
    assert!(
        sequence.info().warnings.iter().any(|warning| warning.contains('2') && warning.contains('3')),
        "{:?}",
        sequence.info().warnings
    );
}
