//! CSV tables, with the columns that docs/exports.md describes.

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Rect, Result};

use crate::{FrameKind, FrameSource, Project};

const BOX_COLUMNS: &str =
    "sequence,target,frame,x,y,width,height,confidence,lost,source,network,iou,mode,model,sentence,bands";

/// Returns `value` with at most `decimals` decimals.
pub fn round_number(value: f64, decimals: i32) -> f64 {
    // Adding 0 turns -0 into 0.
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

/// Puts an apostrophe before text that a spreadsheet would evaluate.
pub fn escape_formula(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(|c| "=+-@＝＋－＠".contains(c));
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Returns CSV text. It starts with a byte order mark unless it is ASCII, because Excel needs one to detect UTF-8.
pub fn format_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Spreadsheets in some locales split a cell at a semicolon or a tab unless it is quoted.
    let format_row = |row: Vec<String>| {
        let has_separator = row.iter().any(|cell| cell.contains([';', '\t']));
        let style = if has_separator { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        writer.write_record(row).expect("the writer is in memory");
        String::from_utf8(writer.into_inner().expect("the writer is in memory")).expect("the cells are UTF-8")
    };
    let text: String = rows.into_iter().map(format_row).collect();
    if text.is_ascii() { text } else { format!("\u{FEFF}{text}") }
}

/// Returns a row for each box. `ground_truth` is that of the target with ID 1.
pub fn format_boxes(project: &Project, ground_truth: &[Option<Rect>]) -> String {
    let format_fraction =
        |value: Option<f64>| value.map(|value| round_number(value, 4).to_string()).unwrap_or_default();
    let results = (1..=project.sequence.frames).flat_map(|number| project.list_results(number));
    let rows = results.map(|(_, target, record)| {
        let Rect { x, y, w, h } = record.rect;
        let is_scored = target.id == 1 && record.kind == FrameKind::Tracked;
        let expected = ground_truth.get(record.frame - 1).copied().flatten().filter(|_| is_scored);
        let run = record.run.and_then(|index| target.runs.get(index));
        let provenance = run.map_or_else(Default::default, |run| {
            let model = format!("vlhtrack {}, {}", run.release, run.weights);
            [
                escape_formula(&run.mode),
                model,
                escape_formula(&run.sentence),
                run.bands.map(|band| band.to_string()).join(" "),
            ]
        });
        [
            &[escape_formula(&project.sequence.name), target.id.to_string(), record.frame.to_string()][..],
            &[x, y, w, h].map(|value| round_number(value, 2).to_string()),
            &[format_fraction(record.confidence), u8::from(record.lost).to_string()],
            &[format!("{:?}", record.kind).to_lowercase(), u8::from(record.network).to_string()],
            &[format_fraction(expected.map(|expected| expected.iou(&record.rect)))],
            &provenance,
        ]
        .concat()
    });
    format_csv([BOX_COLUMNS.split(',').map(str::to_owned).collect()].into_iter().chain(rows))
}

/// Returns the header of the spectra table.
pub fn format_spectra_header(project: &Project, first_frame: &Cube) -> String {
    let band_labels = (0..first_frame.band_count()).map(|band| {
        let name = project.sequence.read.band_names.as_ref().and_then(|names| names.get(band));
        let name = name.filter(|name| !name.is_empty()).map(|name| format!(" {name}"));
        let wavelength =
            first_frame.wavelengths().map(|nm| format!(" ({} nm)", round_number(nm[band].into(), 1)));
        format!("band {band}{}{}", name.unwrap_or_default(), wavelength.unwrap_or_default())
    });
    format_csv([["target", "frame", "lost"].map(str::to_owned).into_iter().chain(band_labels).collect()])
}

/// Returns each band's mean over the middle of each box on frame `number`. The cells are empty if `cube` is `None`.
pub fn format_spectra_rows(project: &Project, number: usize, cube: Option<&Cube>) -> String {
    format_csv(project.list_results(number).map(|(_, target, record)| {
        let mut row = [target.id, number, record.lost.into()].map(|value| value.to_string()).to_vec();
        if let Some(cube) = cube.filter(|cube| cube.bounds().contains(record.rect.centre())) {
            let [spectrum, _] = cube.compute_target_and_surround_spectra(&record.rect);
            row.extend(
                spectrum
                    .iter()
                    .map(|value| if value.is_finite() { value.to_string() } else { String::new() }),
            );
        }
        row.resize(3 + project.sequence.bands, String::new());
        row
    }))
}

/// Returns the spectra table. A frame on which every target was skipped is not read.
pub fn format_spectra(project: &Project, source: &dyn FrameSource) -> Result<String> {
    let mut text = format_spectra_header(project, &source.read_frame(1)?);
    for number in 1..=project.sequence.frames {
        let is_read = project.list_results(number).any(|(.., record)| record.kind != FrameKind::Skipped);
        text += &format_spectra_rows(
            project,
            number,
            is_read.then(|| source.read_frame(number)).transpose()?.as_ref(),
        );
    }
    Ok(text)
}
