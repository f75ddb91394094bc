//! MOTChallenge's text format. Its frames and its pixels count from 1.

use vlhtrack_core::Rect;

use super::{Label, ReadResult};
use crate::Project;

/// Omits the frames on which a target is lost.
pub fn format_labels(project: &Project) -> String {
    let labels = (1..=project.sequence.frames).flat_map(|number| project.list_labels(number));
    let rows = labels.map(|(_, target, record)| {
        let Rect { x, y, w, h } = record.rect;
        // In a ground truth, a confidence of 0 marks a box that is ignored.
        let confidence = record.confidence.unwrap_or(1.0).max(1e-4);
        format!(
            "{},{},{:.2},{:.2},{w:.2},{h:.2},{confidence:.4},-1,-1,-1\n",
            record.frame,
            target.id,
            x + 1.0,
            y + 1.0
        )
    });
    rows.collect()
}

/// Skips blank lines, a header before the first row, and boxes with a confidence of 0.
pub(super) fn parse_labels(text: &str) -> ReadResult<Vec<Label>> {
    if text.starts_with("sequence,target,") {
        return Err("it is a table of boxes, which is not read back: use the project file".into());
    }
    let text = text.replace('"', "");
    let lines =
        (1usize..).zip(text.lines().map(str::trim)).filter(|(_, line)| line.contains(char::is_alphanumeric));
    let mut labels = Vec::new();
    for (line_number, line) in lines.skip_while(|(_, line)| !line.starts_with(|c: char| c.is_ascii_digit())) {
        // The comma comes late, as it may be a decimal mark.
        let fields: Vec<&str> = match [';', '\t', ','].into_iter().find(|separator| line.contains(*separator))
        {
            Some(separator) => line.split(separator).collect(),
            None => line.split_whitespace().collect(),
        };
        let numbers = fields.iter().map_while(|field| field.trim().replace(',', ".").parse().ok());
        match numbers.collect::<Vec<f64>>()[..] {
            [_, _, _, _, _, _, 0.0, ..] => {}
            [frame, id, x, y, w, h, ..] if frame.fract() == 0.0 && id.fract() == 0.0 && id >= 0.0 => {
                let rect = Rect::new(x - 1.0, y - 1.0, w, h);
                labels.push(Label {
                    track_id: id as u64,
                    class_name: String::new(),
                    frame: frame as usize,
                    rect,
                });
            }
            _ => {
                return Err(format!(
                    "line {line_number} is not a MOT row of frame, track ID, x, y, width and height"
                ));
            }
        }
    }
    Ok(labels)
}
