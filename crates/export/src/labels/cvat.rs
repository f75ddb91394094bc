//! CVAT for video 1.1. Its frames count from 0.

use std::collections::BTreeSet;

use quick_xml::escape::escape;
use roxmltree::{Document, Node};
use vlhtrack_core::Rect;

use super::{Label, ReadResult};
use crate::{Project, SequenceRecord, TargetRecord};

/// CVAT shows a track until a box that is `outside`, so the first frame without the target gets one.
fn format_track(index: usize, target: &TargetRecord, frame_count: usize) -> String {
    let format_box = |number: usize, Rect { x, y, w, h }: Rect, is_outside: bool| {
        let corners = format!(r#"xtl="{x:.2}" ytl="{y:.2}" xbr="{:.2}" ybr="{:.2}""#, x + w, y + h);
        let flags = format!(r#"outside="{}" occluded="0" keyframe="1""#, u8::from(is_outside));
        format!("    <box frame=\"{}\" {flags} {corners} z_order=\"0\"/>\n", number - 1)
    };
    let mut xml =
        format!("  <track id=\"{index}\" label=\"{}\" source=\"auto\">\n", escape(target.format_label()));
    for record in target.frames.iter().filter(|record| record.is_visible()) {
        xml += &format_box(record.frame, record.rect, false);
        let next_number = record.frame + 1;
        if next_number <= frame_count && target.get_frame(next_number).is_none_or(|next| !next.is_visible()) {
            xml += &format_box(next_number, record.rect, true);
        }
    }
    xml + "  </track>\n"
}

pub fn format_labels(project: &Project) -> String {
    let SequenceRecord { frames, width, height, .. } = project.sequence;
    let labels: BTreeSet<String> = project.targets.iter().map(TargetRecord::format_label).collect();
    let labels: String =
        labels.iter().map(|label| format!("<label><name>{}</name></label>", escape(label))).collect();
    let tracks: String = project
        .targets
        .iter()
        .enumerate()
        .map(|(index, target)| format_track(index, target, frames))
        .collect();
    let name = escape(project.sequence.name.replace(char::is_control, " "));
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta>
    <task>
      <name>{name}</name>
      <size>{frames}</size>
      <mode>interpolation</mode>
      <labels>{labels}</labels>
      <original_size><width>{width}</width><height>{height}</height></original_size>
    </task>
  </meta>
{tracks}</annotations>
"#
    )
}

fn parse_attribute<T: std::str::FromStr>(node: Node, name: &str) -> ReadResult<T> {
    let value = node.attribute(name).and_then(|text| text.trim().parse().ok());
    value.ok_or_else(|| format!("a <{}> has no valid {name}", node.tag_name().name()))
}

pub(super) fn parse_labels(text: &str) -> ReadResult<Vec<Label>> {
    let xml = Document::parse(text).map_err(|error| format!("it is not XML: {error}"))?;
    let tracks: Vec<Node> = xml.descendants().filter(|node| node.has_tag_name("track")).collect();
    if tracks.is_empty() {
        return Err("it has no <track>: export it as CVAT for video 1.1".into());
    }
    let mut labels = Vec::new();
    for track in tracks {
        for node in
            track.children().filter(|node| node.has_tag_name("box") && node.attribute("outside") != Some("1"))
        {
            let [left, top, right, bottom] =
                ["xtl", "ytl", "xbr", "ybr"].map(|name| parse_attribute::<f64>(node, name));
            let (x, y) = (left?, top?);
            labels.push(Label {
                track_id: parse_attribute(track, "id")?,
                class_name: track.attribute("label").unwrap_or_default().into(),
                frame: parse_attribute::<usize>(node, "frame")?.saturating_add(1),
                rect: Rect::new(x, y, right? - x, bottom? - y),
            });
        }
    }
    Ok(labels)
}
