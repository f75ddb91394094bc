//! Parses the `key = value` text of an ENVI header.

use std::collections::BTreeMap;

use vlhtrack_core::error::{FileError, FileFormat, LineError, UnsupportedInput};

use crate::decode_text;
use crate::error::FileResult;

/// The keys that determine how the data is decoded. Only these may not be repeated with a different value.
const LAYOUT_KEYS: [&str; 7] =
    ["samples", "lines", "bands", "data type", "interleave", "byte order", "header offset"];

/// Maps each key, in lower case, to its 1-based line number and its value.
pub struct EnviHeader(BTreeMap<String, (usize, String)>);

impl EnviHeader {
    pub fn parse(bytes: &[u8]) -> FileResult<Self> {
        let text = decode_text(bytes);
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with(';'));
        let mut fields = BTreeMap::new();
        while let Some((line_number, line)) = lines.next() {
            let fail = |cause| Err(FileError::InvalidLine { line: line_number, cause });
            let Some((key, value)) = line.split_once('=') else { continue };
            let key = key.replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            let mut value = value.trim().to_owned();
            let starts_list = |text: &str| text.trim_start().starts_with(['{', '[']);
            if value.is_empty() && lines.clone().next().is_some_and(|(_, next)| starts_list(next)) {
                value = lines.next().map_or(value, |(_, next)| next.trim().to_owned());
            }
            if starts_list(&value) {
                let closing_bracket = if value.starts_with('{') { '}' } else { ']' };
                let mut is_closed = value.contains(closing_bracket);
                while !is_closed {
                    let Some((_, line)) = lines.next() else { return fail(LineError::UnclosedList) };
                    is_closed = line.contains(closing_bracket);
                    value.extend(["\n", line]);
                }
            }
            let value = value.trim_matches(|c: char| c.is_whitespace() || "{}[]\",;".contains(c)).to_owned();
            match fields.get(&key) {
                Some((other_line, other_value))
                    if *other_value != value && LAYOUT_KEYS.contains(&key.as_str()) =>
                {
                    return fail(LineError::ConflictingValue { key, other_line: *other_line });
                }
                _ if value.is_empty() => {}
                _ => drop(fields.insert(key, (line_number, value))),
            }
        }
        match fields.contains_key("samples") {
            true => Ok(Self(fields)),
            false if bytes.is_empty() => Err(FileError::Empty),
            false if text.to_lowercase().contains("nrows") => Err(UnsupportedInput::EsriHeader.into()),
            false if text.contains('\0') || text.starts_with("#?") => {
                Err(UnsupportedInput::BinaryHeader.into())
            }
            false => Err(create_missing_key_error("samples")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|(_, value)| value.as_str())
    }

    /// Applies `parse` to the value of `key`, in lower case and without any comment. A missing key gives `default`, or
    /// an error if that is `None`.
    pub fn parse_value<T>(
        &self,
        key: &str,
        default: Option<T>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> FileResult<T> {
        let Some((line, value)) = self.0.get(key) else {
            return default.ok_or_else(|| create_missing_key_error(key));
        };
        parse(&value.split(';').next().unwrap_or_default().trim().to_lowercase()).ok_or_else(|| {
            let cause = LineError::InvalidValue { key: key.into(), value: format!("{value:.40}") };
            FileError::InvalidLine { line: *line, cause }
        })
    }

    /// Returns the numbers in the list of `key`. It is empty if any entry is not a number.
    pub fn parse_list(&self, key: &str) -> Option<Vec<f32>> {
        self.get(key).map(|list| parse_numbers(list).unwrap_or_default())
    }

    /// Returns the numbers in the list of `key`, or none if it is missing. Fails unless their count is in `counts`.
    pub fn parse_required_list(&self, key: &str, counts: &[usize]) -> FileResult<Vec<f32>> {
        let Some((line, list)) = self.0.get(key) else { return Ok(Vec::new()) };
        parse_numbers(list).filter(|numbers| counts.contains(&numbers.len())).ok_or_else(|| {
            let cause = LineError::InvalidValue { key: key.into(), value: format!("{list:.40}") };
            FileError::InvalidLine { line: *line, cause }
        })
    }
}

fn parse_numbers(list: &str) -> Option<Vec<f32>> {
    // If semicolons separate the numbers, a comma is a decimal mark.
    let list = if list.contains(';') { list.replace(',', ".") } else { list.into() };
    let fields =
        list.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|field| !field.is_empty());
    fields.map(|field| field.parse().ok()).collect()
}

fn create_missing_key_error(key: &str) -> FileError {
    FileError::MissingField { format: FileFormat::Envi, name: key.into() }
}
