//! COCO's instances format, with masks as compressed run lengths. A track's ID is an attribute, as CVAT writes it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use vlhtrack_core::Rect;

use super::{FrameIndex, Label, ReadResult};
use crate::format::get_frame_name;
use crate::tables::round_number;
use crate::{FrameSource, Project, SequenceRecord};

/// Returns the run lengths of the row-major `pixels` in column-major order, from a run of false, as COCO's string.
fn encode_run_lengths(pixels: &[bool], width: usize) -> String {
    let (mut counts, mut previous) = (vec![0i64], false);
    for pixel in (0..width).flat_map(|x| pixels[x..].iter().step_by(width)) {
        if std::mem::replace(&mut previous, *pixel) != *pixel {
            counts.push(0);
        }
        *counts.last_mut().expect("there is a first run") += 1;
    }
    // From the fourth, a count is relative to the one two before it. It is written as signed groups of five bits, least
    // significant first, with a sixth bit on all but the last.
    let mut text = String::new();
    for (index, count) in counts.iter().enumerate() {
        let mut value = if index > 2 { count - counts[index - 2] } else { *count };
        while !(-16..16).contains(&value) {
            text.push(char::from(b'0' + 0x20 + (value & 0x1F) as u8));
            value >>= 5;
        }
        text.push(char::from(b'0' + (value & 0x1F) as u8));
    }
    text
}

/// Omits the frames on which a target is lost. Targets with the same description share a category.
pub fn format_labels(project: &Project, source: &dyn FrameSource) -> String {
    let SequenceRecord { frames, width, height, .. } = project.sequence;
    let labels: Vec<String> = project.targets.iter().map(|target| target.format_label()).collect();
    let get_category_id =
        |index: usize| 1 + labels.iter().take_while(|label| **label != labels[index]).count();
    let categories = (0..labels.len()).filter(|index| get_category_id(*index) == index + 1);
    let categories =
        categories.map(|index| json!({ "id": index + 1, "name": labels[index], "supercategory": "" }));
    let images = (1..=frames).map(|number| {
        json!({ "id": number, "file_name": get_frame_name(project, source, number), "width": width, "height": height })
    });
    let results = (1..=frames).flat_map(|number| project.list_labels(number));
    let annotations = results.zip(1u64..).map(|((index, target, record), id)| {
        let Rect { x, y, w, h } = record.rect;
        let (segmentation, area) = record.mask.as_ref().map_or((json!([]), round_number(w * h, 2)), |mask| {
            let pixels = mask.render_pixels(width, height);
            let area = pixels.iter().filter(|is_set| **is_set).count() as f64;
            (json!({ "size": [height, width], "counts": encode_run_lengths(&pixels, width) }), area)
        });
        let bbox = [x, y, w, h].map(|value| round_number(value, 2));
        json!({
            "id": id,
            "image_id": record.frame,
            "category_id": get_category_id(index),
            "bbox": bbox,
            "area": area,
            "segmentation": segmentation,
            "iscrowd": 0,
            "score": round_number(record.confidence.unwrap_or(1.0), 4),
            "attributes": { "track_id": target.id },
        })
    });
    let json = json!({
        "info": { "description": project.sequence.name },
        "licenses": [],
        "categories": categories.collect::<Value>(),
        "images": images.collect::<Value>(),
        "annotations": annotations.collect::<Value>(),
    });
    json.to_string()
}

#[derive(Deserialize)]
struct Dataset {
    images: Vec<Image>,
    annotations: Vec<Annotation>,
    #[serde(default)]
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Image {
    id: u64,
    file_name: String,
}

#[derive(Deserialize)]
struct Category {
    id: u64,
    name: String,
}

#[derive(Deserialize)]
struct Annotation {
    image_id: u64,
    category_id: u64,
    bbox: [f64; 4],
    #[serde(alias = "instance_id")]
    track_id: Option<u64>,
    #[serde(default)]
    attributes: Value,
}

pub(super) fn parse_labels(json: Value, frame_index: &FrameIndex) -> ReadResult<Vec<Label>> {
    let Dataset { images, annotations, categories } =
        serde_json::from_value(json).map_err(|error| format!("it is not a COCO file: {error}"))?;
    let file_names: HashMap<_, _> = images.into_iter().map(|image| (image.id, image.file_name)).collect();
    let class_names: HashMap<_, _> =
        categories.into_iter().map(|category| (category.id, category.name)).collect();
    let labels = annotations.into_iter().map(|annotation| {
        let Annotation { image_id, category_id, bbox: [x, y, w, h], track_id, attributes } = annotation;
        let file_name =
            file_names.get(&image_id).ok_or_else(|| format!("it has no image with the ID {image_id}"))?;
        // The IDs of categories must not collide with those of tracks.
        let track_id = track_id.or(attributes["track_id"].as_u64()).unwrap_or(category_id | 1 << 63);
        let class_name = class_names.get(&category_id).cloned().unwrap_or_default();
        Ok(Label {
            track_id,
            class_name,
            frame: frame_index.find_number(file_name)?,
            rect: Rect::new(x, y, w, h),
        })
    });
    labels.collect()
}
