//! Prefers a sequence's cubes to the previews and masks that lie beside them.

use std::collections::BTreeMap;

use super::SequenceLayout;
use super::file_names::is_array_file;
use super::series::{find_largest_series, get_series_key, is_numbered};
use crate::Source;
use crate::decode::array::is_cube_file;
use crate::io::path::{get_file_name, get_parent};

/// A directory with more series than this is not searched for previews, as each costs a read.
const MAX_SERIES_COUNT: usize = 8;
/// Parts of the names of directories that hold something derived from the frames.
const DERIVED_NAMES: [&str; 9] =
    ["mask", "label", "annot", "seg", "preview", "thumb", "result", "output", "depth"];

/// Returns true if the largest series in `files` holds cubes, and not photos or matrices.
pub fn has_cubes(source: &dyn Source, files: &[String]) -> bool {
    let arrays: Vec<String> = files.iter().filter(|path| is_array_file(path)).cloned().collect();
    find_largest_series(&arrays).first().is_some_and(|path| is_cube_file(source, path))
}

/// If one numbered series of arrays in `files` holds cubes, removes those of about its length that do not.
pub fn remove_preview_series(source: &dyn Source, files: &mut Vec<String>) {
    let mut series: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for path in files.iter().filter(|path| is_array_file(path) && is_numbered(path)) {
        series.entry(get_series_key(path)).or_default().push(path);
    }
    if !(2..=MAX_SERIES_COUNT).contains(&series.len()) {
        return;
    }
    let (cubes, others): (Vec<_>, Vec<_>) =
        series.iter().partition(|(_, paths)| is_cube_file(source, paths[0]));
    let cube_count = cubes.iter().map(|(_, paths)| paths.len()).max().unwrap_or(0);
    let preview_keys: Vec<String> = others
        .into_iter()
        .filter(|(_, paths)| paths.len() <= 2 * cube_count)
        .map(|(key, _)| key.clone())
        .collect();
    files.retain(|path| !preview_keys.contains(&get_series_key(path)));
}

/// Gives each layout the frames of a subdirectory that has no box file, if that is clearly where its frames are: the
/// layout has a box file and no frames of its own, or only previews of that subdirectory's cubes.
pub fn adopt_subdirectories(source: &dyn Source, layouts: &mut Vec<SequenceLayout>) {
    let mut children: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, layout) in layouts.iter().enumerate().filter(|(_, layout)| layout.box_file.is_none()) {
        children.entry(get_parent(&layout.root_directory)).or_default().push(index);
    }
    let adoptions = layouts.iter().enumerate().filter_map(|(parent_index, parent)| {
        let get_name = |index: usize| get_file_name(&layouts[index].root_directory).to_lowercase();
        let mut candidates = children.get(parent.root_directory.as_str())?.clone();
        candidates.retain(|index| {
            *index != parent_index && !DERIVED_NAMES.iter().any(|name| get_name(*index).contains(name))
        });
        if candidates.len() > MAX_SERIES_COUNT || has_cubes(source, &parent.frame_files) {
            return None;
        }
        let cubes: Vec<usize> = candidates
            .iter()
            .copied()
            .filter(|index| has_cubes(source, &layouts[*index].frame_files))
            .collect();
        let child_index = match (&cubes[..], &candidates[..]) {
            ([index], _) => *index,
            ([], [index]) if parent.frame_files.is_empty() || parent.is_named_mask => *index,
            _ => return None,
        };
        let is_same_scene = parent.box_file.is_some() && !parent.is_named_hyperspectral
            || parent.frame_files.len() > 1
                && layouts[child_index].frame_files.len() == parent.frame_files.len()
            || get_name(child_index) == "capture";
        is_same_scene.then_some((parent_index, child_index))
    });
    for (parent_index, child_index) in adoptions.collect::<Vec<_>>() {
        let frame_files = std::mem::take(&mut layouts[child_index].frame_files);
        let sidecar_files = std::mem::take(&mut layouts[child_index].sidecar_files);
        let parent = &mut layouts[parent_index];
        (parent.frame_files, parent.is_named_preview) = (frame_files, false);
        parent.sidecar_files.extend(sidecar_files);
    }
    layouts.retain(|layout| layout.box_file.is_some() || !layout.frame_files.is_empty());
}
