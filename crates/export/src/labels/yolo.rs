//! YOLO's text files, in Darknet's directory layout. A row is a class and a box's centre and size, as fractions of the
//! frame's. It has no track ID, so each target is written as a class of its own.

use std::collections::BTreeMap;

use vlhtrack_core::{Rect, Result};
use vlhtrack_formats::decode_text;

use super::{FrameIndex, Label, ReadResult, get_stem};
use crate::format::{WriteFile, get_frame_name};
use crate::{FrameSource, Project, SequenceRecord};

const LABEL_DIRECTORY: &str = "obj_train_data";
/// The stems of the text files that list classes or images.
const LIST_STEMS: [&str; 5] = ["classes", "train", "val", "valid", "test"];

/// Writes a file for each frame. It is empty if every target is lost.
pub fn write_labels(project: &Project, source: &dyn FrameSource, write_file: WriteFile) -> Result<()> {
    let SequenceRecord { frames, width, height, .. } = project.sequence;
    let (mut image_list, mut image_sizes) = (String::new(), String::new());
    for number in 1..=frames {
        let rows = project.list_labels(number).map(|(index, _, record)| {
            let rect = record
                .rect
                .remap(&Rect::new(0.0, 0.0, width as f64, height as f64), &Rect::new(0.0, 0.0, 1.0, 1.0));
            let [x, y] = rect.centre();
            format!("{index} {x:.6} {y:.6} {:.6} {:.6}\n", rect.w, rect.h)
        });
        let name = get_frame_name(project, source, number);
        write_file(
            &format!("{LABEL_DIRECTORY}/{}.txt", get_stem(&name)),
            rows.collect::<String>().as_bytes(),
        )?;
        image_list += &format!("data/{LABEL_DIRECTORY}/{name}\n");
        image_sizes += &format!("{} {height} {width}\n", get_stem(&name));
    }
    let labels: Vec<String> = project.targets.iter().map(|target| target.format_label()).collect();
    let class_names = labels.iter().zip(&project.targets).map(|(label, target)| {
        let is_repeated = labels.iter().filter(|other| *other == label).count() > 1;
        if is_repeated { format!("{label} {}\n", target.id) } else { format!("{label}\n") }
    });
    let summary = format!("classes = {}\ntrain = data/train.txt\nnames = data/obj.names\n", labels.len());
    [
        ("obj.data", summary),
        ("obj.names", class_names.collect()),
        ("train.txt", image_list),
        ("images.meta", image_sizes),
    ]
    .iter()
    .try_for_each(|(name, text)| write_file(name, text.as_bytes()))
}

/// A row may end with a confidence, with the track ID that Ultralytics writes, or with both.
pub(super) fn parse_labels(
    files: &BTreeMap<String, Vec<u8>>,
    sequence: &SequenceRecord,
    frame_index: &FrameIndex,
) -> ReadResult<Vec<Label>> {
    let names_file = files.iter().find(|(path, _)| path.ends_with(".names") || get_stem(path) == "classes");
    let names = names_file.map(|(_, bytes)| decode_text(bytes)).unwrap_or_default();
    let names: Vec<&str> = names.lines().map(str::trim).collect();
    let bounds = Rect::new(0.0, 0.0, sequence.width as f64, sequence.height as f64);
    let mut labels = Vec::new();
    for (path, bytes) in
        files.iter().filter(|(path, _)| path.ends_with(".txt") && !LIST_STEMS.contains(&get_stem(path)))
    {
        for line in decode_text(bytes).lines().filter(|line| !line.trim().is_empty()) {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let numbers: Option<Vec<f64>> = fields.iter().map(|field| field.parse().ok()).collect();
            let Some(&[class @ (0.0..), x @ 0.0..=1.0, y @ 0.0..=1.0, w, h, ..]) =
                numbers.as_deref().filter(|row| row.len() <= 7)
            else {
                return Err(format!("{path}: \"{line:.60}\" is not a class and four fractions"));
            };
            labels.push(Label {
                track_id: fields[5..].last().and_then(|id| id.parse().ok()).unwrap_or(class as u64 | 1 << 63),
                class_name: names.get(class as usize).copied().unwrap_or_default().into(),
                frame: frame_index.find_number(path)?,
                rect: Rect::from_centre([x, y], [w, h]).remap(&Rect::new(0.0, 0.0, 1.0, 1.0), &bounds),
            });
        }
    }
    Ok(labels)
}
