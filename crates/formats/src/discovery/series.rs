//! Series of files whose names differ only in their numbers.

use std::collections::BTreeMap;

use super::file_names::Format;
use crate::io::path::{get_file_name, strip_extension};

/// Splits `path` into the prefix, the digits and the suffix of the last number in its file name.
pub fn split_at_number(path: &str) -> Option<(&str, &str, &str)> {
    let name_start = path.len() - get_file_name(path).len();
    let stem = if Format::from_path(path).is_some() { strip_extension(path) } else { path };
    let digits_end = name_start + stem[name_start..].rfind(|c: char| c.is_ascii_digit())? + 1;
    let prefix = path[..digits_end].trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix, &path[prefix.len()..digits_end], &path[digits_end..]))
}

pub fn is_numbered(path: &str) -> bool {
    split_at_number(path).is_some()
}

/// Returns the file name in lower case and without digits, which is equal for all files of one series.
pub fn get_series_key(path: &str) -> String {
    let name = get_file_name(path).to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    name.replace(".jpeg", ".jpg").replace(".tiff", ".tif")
}

/// Returns the largest series in `paths`, or all of `paths` if they form no series. In a tie, data is preferred to its
/// previews.
pub fn find_largest_series(paths: &[String]) -> Vec<&String> {
    let mut series_by_key: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for path in paths.iter().filter(|path| is_numbered(path)) {
        series_by_key.entry(get_series_key(path)).or_default().push(path);
    }
    match series_by_key.into_values().max_by_key(|series| (series.len(), Format::from_path(series[0]))) {
        Some(series) if series.len() > 1 || paths.len() <= 2 => series,
        _ => paths.iter().collect(),
    }
}
