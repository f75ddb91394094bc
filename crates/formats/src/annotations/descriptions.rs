//! Descriptions files: each row has a sequence's name and a sentence about its target.

use std::collections::BTreeMap;
use std::path::Path;

use vlhtrack_core::error::{FileError, LineError};
use vlhtrack_core::{Error, Result};

use crate::decode_text;

/// The sentence for each of a set of sequences.
#[derive(Debug, Default, PartialEq)]
pub struct Descriptions(BTreeMap<String, String>);

impl Descriptions {
    /// Reads the file at `path`, which must have a row for each sequence in `names` and may have other rows.
    pub fn read(path: &Path, names: &[String]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::file(path.display(), error))?;
        Self::parse(&path.display().to_string(), &bytes, names)
    }

    /// As [`Descriptions::read`], from the file's `bytes`. Errors name `path`.
    ///
    /// A row is recognised by the name that it starts with, so any separator works and a title line is skipped.
    pub fn parse(path: &str, bytes: &[u8], names: &[String]) -> Result<Self> {
        let text = decode_text(bytes);
        let mut sentences = BTreeMap::new();
        let header = text.lines().find_map(Header::parse);
        for (line_number, line) in (1..).zip(text.lines()) {
            let line = &header
                .as_ref()
                .and_then(|header| header.select_columns(line))
                .unwrap_or_else(|| line.into());
            let fail = |cause| Err(Error::file(path, FileError::InvalidLine { line: line_number, cause }));
            let matches = names.iter().filter_map(|name| Some((name, parse_sentence(name, line)?)));
            let Some((name, sentence)) = matches.max_by_key(|(name, _)| name.len()) else { continue };
            if sentence.is_empty() {
                return fail(LineError::MissingSentence { sequence: name.clone() });
            }
            if sentence.starts_with('"') && sentence.matches('"').count() % 2 == 1 {
                return fail(LineError::UnclosedQuote);
            }
            if sentences.insert(name.clone(), sentence.clone()).is_some_and(|previous| previous != sentence) {
                return fail(LineError::ConflictingSentence { sequence: name.clone() });
            }
        }
        let missing: Vec<String> =
            names.iter().filter(|name| !sentences.contains_key(*name)).cloned().collect();
        match missing.is_empty() {
            true => Ok(Self(sentences)),
            false => Err(Error::file(path, FileError::MissingDescriptions { sequences: missing })),
        }
    }

    /// Returns the sentence for the sequence `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

/// The column names of a table that has more than a name and a sentence, or has them in the other order.
struct Header {
    separator: char,
    column_count: usize,
    name_index: usize,
    sentence_index: usize,
}

impl Header {
    fn parse(line: &str) -> Option<Self> {
        [',', ';', '\t'].into_iter().find_map(|separator| {
            let cells = split_cells(line, separator);
            let find_column = |names: &[&str]| {
                cells
                    .iter()
                    .position(|cell| names.contains(&cell.trim_matches([' ', '"']).to_lowercase().as_str()))
            };
            let sentence_index = find_column(&["description", "sentence", "text", "caption", "phrase"])?;
            let name_index = find_column(&["name", "sequence", "video", "clip"]).unwrap_or(0);
            (name_index != sentence_index && (cells.len() > 2 || sentence_index == 0)).then_some(Self {
                separator,
                column_count: cells.len(),
                name_index,
                sentence_index,
            })
        })
    }

    /// Returns the name and the sentence in `line`, separated by a tab. Any surplus cells are parts of the sentence.
    fn select_columns(&self, line: &str) -> Option<String> {
        let cells = split_cells(line, self.separator);
        let surplus_count = cells.len().saturating_sub(self.column_count);
        let name = cells
            .get(self.name_index + if self.name_index > self.sentence_index { surplus_count } else { 0 })?;
        let sentence = cells.get(self.sentence_index..=self.sentence_index + surplus_count)?;
        Some(format!("{name}\t{}", sentence.join(&self.separator.to_string())))
    }
}

/// Splits `line` at each `separator` that is outside quotes. The cells keep their quotes.
fn split_cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    cells.collect()
}

/// Returns the rest of `line` if it starts with `name`. Separators, a spreadsheet's quotes, and any columns after a
/// closing quote or a tab are removed.
fn parse_sentence(name: &str, line: &str) -> Option<String> {
    let is_separator = |c: char| c.is_whitespace() || ",;:|".contains(c);
    let (prefix, rest) = line.trim_start().trim_start_matches('"').split_at_checked(name.len())?;
    let rest = rest.strip_prefix('"').unwrap_or(rest);
    if prefix.to_lowercase() != name.to_lowercase() || !rest.chars().next().is_none_or(is_separator) {
        return None;
    }
    let cells = rest.trim_matches(is_separator);
    let is_cell_end = |suffix: &str| suffix.is_empty() || suffix.starts_with([',', ';', '\t']);
    let quoted = cells.strip_prefix('"').and_then(|inner| {
        let mut closing_quotes = inner.match_indices('"').step_by(2).map(|(offset, _)| offset);
        Some(&inner[..closing_quotes.find(|offset| is_cell_end(&inner[offset + 1..]))?])
    });
    Some(match quoted {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => cells.split('\t').next()?.trim().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_text(text: &str) -> Result<Descriptions> {
        Descriptions::parse("f", text.as_bytes(), &["car".into(), "car 2".into()])
    }

    #[test]
    fn all_separators_and_encodings_give_the_same_sentences() {
        let expected = parse_text("car,a red, round car\ncar 2,the \"blue\" one").unwrap();
        assert_eq!(expected.get("car"), Some("a red, round car"));
        assert_eq!(expected.get("car 2"), Some("the \"blue\" one"));
        for text in [
            "\u{feff}My targets\r\nname;text\r\n\r\nCAR;a red, round car;;\r\ncar3;other\r\nCar 2;the \"blue\" one\r\n;;\r\n",
            "\"car\",\"a red, round car\"\r\"car 2\",\"the \"\"blue\"\" one\"",
            " car\ta red, round car\ncar 2: the \"blue\" one\n\n",
            "car,\"a red, round car\",checked\ncar 2\tthe \"blue\" one\tchecked",
            "name,description,status\ncar,a red, round car,checked\ncar 2,\"the \"\"blue\"\" one\",",
            "ID;Text;Sequence\n1;a red, round car;car\n2;the \"blue\" one;car 2",
        ] {
            assert_eq!(parse_text(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn errors_name_a_missing_empty_or_conflicting_sentence() {
        for (text, expected_prefix) in [
            ("car,red\ncart,blue", "f: no row starts with the name of: car 2"),
            ("car,red\ncar 2,", "f: line 2: car 2 has no"),
            ("car,\"red\nand round\"", "f: line 1: the quote"),
            ("car,red\n\ncar,blue", "f: line 3: car already"),
        ] {
            let message = parse_text(text).unwrap_err().to_string();
            assert!(message.starts_with(expected_prefix), "{text:?} gave {message}");
        }
    }
}
