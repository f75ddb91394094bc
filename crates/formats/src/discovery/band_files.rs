//! Groups files that each hold one band into frames.

use std::collections::{BTreeMap, BTreeSet};

use super::band_names::{BandLabel, find_wavelengths, parse_band_directory, parse_band_file};
use super::series::{find_largest_series, split_at_number};
use crate::io::path::{get_extension, get_file_name, get_parent, have_same_parent};

/// Returns true if `paths`, the files of one directory, include the bands of a frame.
pub fn has_band_files(paths: &[String]) -> bool {
    let labels: Vec<BandLabel> = paths.iter().filter_map(|path| Some(parse_band_file(path)?.1)).collect();
    labels.iter().any(|label| matches!(label, BandLabel::Number(_)) || *label != labels[0])
}

/// Returns true if `paths` are in several directories, each named as a band.
fn are_in_band_directories(paths: &[String]) -> bool {
    let directories: BTreeSet<&str> = paths.iter().map(|path| get_parent(path)).collect();
    directories.len() > 1 && directories.iter().all(|directory| parse_band_directory(directory).is_some())
}

fn get_label(path: &str, has_band_directories: bool) -> Option<BandLabel> {
    if has_band_directories { parse_band_directory(get_parent(path)) } else { Some(parse_band_file(path)?.1) }
}

/// Groups `paths` into frames, if their names or their directories allow it. Each key is a path that holds the frame's
/// number, and each value lists the frame's files in the order of their labels.
pub fn group_by_frame(paths: &[String]) -> Option<BTreeMap<String, Vec<String>>> {
    let has_band_directories = are_in_band_directories(paths);
    let has_frame_directories = !has_band_directories && !have_same_parent(paths);
    let mut frames: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for path in paths {
        let mut key = parse_band_file(path).map(|(key, _)| key);
        if has_frame_directories {
            key = Some(get_parent(path).to_owned());
        } else if has_band_directories {
            let name = key.as_deref().filter(|key| split_at_number(key).is_some()).unwrap_or(path);
            let frame = split_at_number(name).map_or(get_file_name(name).into(), |(_, digits, _)| {
                format!("{digits}.{}", get_extension(path))
            });
            key = Some(format!("{}/*/{frame}", get_parent(get_parent(path))));
        }
        if let Some(key) = key {
            frames.entry(key).or_default().push(path.clone());
        }
    }
    for files in frames.values_mut() {
        if !has_band_directories {
            select_band_files(files);
        }
        files.sort_by(|a, b| {
            let order = get_label(a, has_band_directories).partial_cmp(&get_label(b, has_band_directories));
            order.expect("a label's number has only digits").then_with(|| natord::compare_ignore_case(a, b))
        });
    }
    let grouped_count: usize = frames.values().map(Vec::len).sum();
    (has_frame_directories || grouped_count > frames.len() && 2 * grouped_count > paths.len())
        .then_some(frames)
}

/// Removes from one frame's `files` those that are not its bands, such as a label image.
fn select_band_files(files: &mut Vec<String>) {
    let named = files.iter().filter(|path| matches!(get_label(path, false), Some(BandLabel::Word(_))));
    let named: Vec<String> = named.cloned().collect();
    *files = if has_band_files(&named) {
        named
    } else {
        find_largest_series(files).into_iter().cloned().collect()
    };
    // In a MicaSense capture of six or seven files, those after the fifth are thermal or panchromatic, at another size.
    if files.len() <= 7 {
        files.retain(|path| !matches!(get_label(path, false), Some(BandLabel::MicaSense(6..))));
    }
}

/// Returns the wavelengths in nanometres that the names of one frame's files, or of their directories, imply.
pub fn parse_wavelengths(paths: &[String]) -> Option<Vec<f32>> {
    let has_band_directories = are_in_band_directories(paths);
    let labels: Vec<BandLabel> =
        paths.iter().map(|path| get_label(path, has_band_directories)).collect::<Option<_>>()?;
    find_wavelengths(&labels, &paths[0])
}
