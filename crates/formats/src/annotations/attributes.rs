//! HOT's `description.txt`, which lists a sequence's challenge attributes.

use crate::discovery::SequenceLayout;
use crate::discovery::file_names::is_attributes_file;
use crate::{Source, decode_text};

const MAX_ATTRIBUTES: usize = 32;
/// A longer field is prose, not the name of an attribute.
const MAX_NAME_BYTES: usize = 60;

/// Returns the attribute names, or none if the file is missing or unreadable.
pub fn read_attributes(source: &dyn Source, layout: &SequenceLayout) -> Vec<String> {
    let path = layout.sidecar_files.iter().find(|path| is_attributes_file(path));
    let text = decode_text(&path.and_then(|path| source.read_text(path).ok()).unwrap_or_default());
    let fields = text.split(['\n', ',', ';', '\t']).map(str::trim);
    let names = fields.filter(|name| (1..=MAX_NAME_BYTES).contains(&name.len()));
    names.take(MAX_ATTRIBUTES).map(str::to_owned).collect()
}
