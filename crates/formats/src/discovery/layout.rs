//! Assigns the files of a source to named sequences.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use vlhtrack_core::Error;
use vlhtrack_core::cube::Sensor;

use super::directory_roles::{
    DirectoryRole, classify_directory, find_sensor_in_path, get_sequence_key, to_unpacked_path,
};
use super::file_names::{self, Format, get_box_file_priority};
use super::{grouping, previews};
use crate::Source;
use crate::io::path::{get_extension, get_file_name, get_parent, strip_extension};

/// The files of one sequence, and what their directory names imply.
#[derive(Clone, Debug, Default)]
pub struct SequenceLayout {
    pub name: String,
    /// The sequence's own directory; the frames may be in a subdirectory. A ZIP appears as the directory that it would
    /// unpack to.
    pub root_directory: String,
    /// Empty if there is only a box file.
    pub frame_files: Vec<String>,
    pub box_file: Option<String>,
    /// Calibrations, reference frames and attributes.
    pub sidecar_files: Vec<String>,
    /// The error of the ZIP that holds the sequence, if that failed to open.
    pub error: Option<Error>,
    /// The sensor that a directory name gives.
    pub named_sensor: Option<Sensor>,
    /// True if a directory name says that the frames are hyperspectral.
    pub is_named_hyperspectral: bool,
    /// True if a directory name says that the frames are previews of hyperspectral frames.
    pub is_named_preview: bool,
    /// True if a directory name says that the frames are masks.
    pub is_named_mask: bool,
}

impl SequenceLayout {
    /// Creates a layout without frames from the name of `directory`, with the best of `box_files`.
    fn from_directory<'a>(directory: &str, box_files: impl Iterator<Item = &'a String>) -> Self {
        let (role, root_directory) = classify_directory(directory);
        // The colour camera's boxes apply only to its own frames.
        let usable_box_files = box_files.filter(|path| {
            let parent = get_parent(path);
            to_unpacked_path(parent) == root_directory
                || (classify_directory(parent).0 == DirectoryRole::Rgb) == (role == DirectoryRole::Rgb)
        });
        let box_file =
            usable_box_files.min_by_key(|path| (get_box_file_priority(path), get_parent(path) != directory));
        let named_sensor = find_sensor_in_path(&root_directory).filter(|_| role <= DirectoryRole::Frames);
        let name = get_file_name(&root_directory);
        Self {
            name: if name.is_empty() { "frames" } else { name }.to_owned(),
            box_file: box_file.cloned(),
            named_sensor,
            is_named_hyperspectral: role == DirectoryRole::Hyperspectral || named_sensor.is_some(),
            is_named_preview: role > DirectoryRole::Frames,
            is_named_mask: role == DirectoryRole::Masks,
            root_directory,
            ..Self::default()
        }
    }

    /// Returns true if the sequence has both frames and a box file.
    pub fn is_complete(&self) -> bool {
        self.box_file.is_some() && !self.frame_files.is_empty()
    }
}

/// Returns every sequence in `source`, plus one for each of `failed_archives`, in natural order of their unique names.
pub fn find_sequences(source: &dyn Source, failed_archives: &[(String, Error)]) -> Vec<SequenceLayout> {
    let all_paths = source.list_paths();
    let paths: Vec<&str> =
        all_paths.iter().map(String::as_str).filter(|path| !file_names::is_ignored(path)).collect();
    let text_files = group_by_sequence(paths.iter().copied().filter(|path| get_extension(path) == "txt"));
    let sidecar_files =
        group_by_sequence(all_paths.iter().map(String::as_str).filter(|path| file_names::is_sidecar(path)));
    let is_unused = |path: &str| {
        file_names::is_numbered_box_file(get_file_name(path))
            && source.read_text(path).is_ok_and(|text| text.trim_ascii().is_empty())
    };
    let is_box_file = |path: &&String| get_box_file_priority(path).is_some() && !is_unused(path);
    let list_box_files = |directory: &str| {
        text_files.get(&get_sequence_key(directory)).into_iter().flatten().filter(is_box_file)
    };

    let has_box_file = |directory: &str| list_box_files(directory).next().is_some();
    let mut directories: Vec<_> =
        grouping::group_by_directory(source, &paths, has_box_file).into_iter().collect();
    // A box file without frames is a sequence too: its ground truth can still be used.
    let box_files = text_files.values().flatten().filter(is_box_file);
    directories.extend(box_files.map(|path| (get_parent(path).to_owned(), Vec::new())));
    let mut directory_counts: BTreeMap<String, usize> = BTreeMap::new();
    for (directory, _) in directories.iter().filter(|(_, files)| !files.is_empty()) {
        *directory_counts.entry(get_sequence_key(directory)).or_default() += 1;
    }
    directories.sort_by_cached_key(|(directory, files)| {
        let role = classify_directory(directory).0;
        let has_alternatives = directory_counts.get(&get_sequence_key(directory)) > Some(&1);
        let has_cubes =
            role == DirectoryRole::Frames && has_alternatives && previews::has_cubes(source, files);
        (files.is_empty(), role, !has_cubes, Reverse(files.len()))
    });
    let mut best_directories = BTreeMap::new();
    for (directory, files) in directories {
        best_directories.entry(get_sequence_key(&directory)).or_insert((directory, files));
    }

    let (mut layouts, is_only_directory) = (Vec::new(), best_directories.len() == 1);
    for (key, (directory, files)) in best_directories {
        let base = SequenceLayout {
            sidecar_files: sidecar_files.get(&key).cloned().unwrap_or_default(),
            ..SequenceLayout::from_directory(&directory, list_box_files(&directory))
        };
        let sequences = grouping::split_into_sequences(source, files, base.box_file.is_some());
        let is_only_sequence = sequences.len() == 1;
        layouts.extend(sequences.into_iter().map(|frame_files| match &frame_files[..] {
            [file] if file_names::is_array_file(file) && !(is_only_sequence && base.box_file.is_some()) => {
                let mut candidates = text_files.get(&key).into_iter().flatten();
                let box_file = candidates.find(|path| file_names::is_box_file_of(file, path)).cloned();
                let mut layout =
                    SequenceLayout { box_file, frame_files: frame_files.clone(), ..base.clone() };
                if !is_only_sequence || is_only_directory || layout.box_file.is_some() {
                    layout.name = get_file_name(strip_extension(file)).into();
                }
                if !is_only_sequence {
                    layout.root_directory = to_unpacked_path(strip_extension(file));
                }
                layout
            }
            _ => SequenceLayout { frame_files, ..base.clone() },
        }));
    }
    previews::adopt_subdirectories(source, &mut layouts);
    remove_auxiliary_layouts(source, &mut layouts);
    layouts.extend(failed_archives.iter().map(|(path, error)| SequenceLayout {
        error: Some(error.clone()),
        ..SequenceLayout::from_directory(path, std::iter::empty())
    }));
    make_names_unique(&mut layouts);
    layouts.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    layouts
}

/// Groups `paths` by the sequence key of their directories.
fn group_by_sequence<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeMap<String, Vec<String>> {
    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for path in paths {
        groups.entry(get_sequence_key(get_parent(path))).or_default().push(path.into());
    }
    groups
}

/// Removes two kinds of layout that have no box file: images in or above a complete sequence, which are its previews
/// and plots, and matrices in a benchmark with complete sequences, which are its annotations and results.
fn remove_auxiliary_layouts(source: &dyn Source, layouts: &mut Vec<SequenceLayout>) {
    let to_prefix = |layout: &SequenceLayout| format!("{}/", layout.root_directory);
    let complete_prefixes: Vec<String> =
        layouts.iter().filter(|layout| layout.is_complete()).map(to_prefix).collect();
    let is_matrix = |path: &String| {
        Format::from_path(path) > Some(Format::Tiff) && grouping::read_rank(source, path) < Some(3)
    };
    layouts.retain(|layout| {
        let prefix = to_prefix(layout);
        layout.box_file.is_some()
            || complete_prefixes.is_empty()
            || !complete_prefixes.iter().any(|other| other.starts_with(&prefix) || prefix.starts_with(other))
                && !layout.frame_files.first().is_some_and(is_matrix)
    });
}

/// Result files are named after sequences, so a duplicate name is prefixed with its sensor (`nir-bee2`, as in the
/// challenge's IDs) or, failing that, with successive ancestor directories.
fn make_names_unique(layouts: &mut [SequenceLayout]) {
    for level in 1.. {
        let mut name_counts: BTreeMap<String, usize> = BTreeMap::new();
        layouts.iter().for_each(|layout| *name_counts.entry(layout.name.to_lowercase()).or_default() += 1);
        if name_counts.len() == layouts.len() {
            return;
        }
        for (index, layout) in layouts.iter_mut().enumerate() {
            if name_counts[&layout.name.to_lowercase()] > 1 {
                let sensor = layout.named_sensor.filter(|_| level == 1).map(Sensor::name);
                let prefix = sensor.or_else(|| layout.root_directory.rsplit('/').nth(level));
                layout.name = format!("{}-{}", prefix.map_or(index.to_string(), str::to_owned), layout.name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the name, the frame directory and the box file of each sequence in whitespace-separated `paths`.
    fn summarise_sequences(paths: &str) -> Vec<[String; 3]> {
        let files: BTreeMap<String, Vec<u8>> =
            paths.split_whitespace().map(|path| (path.into(), Vec::new())).collect();
        let summaries = find_sequences(&files, &[]).into_iter().map(|layout| {
            [layout.name, get_parent(&layout.frame_files[0]).into(), layout.box_file.unwrap_or_default()]
        });
        summaries.collect()
    }

    #[test]
    fn hot_2020_uses_the_mosaics_and_never_the_colour_camera_boxes() {
        let paths = "toy/RGB/1.jpg toy/RGB/groundtruth_rect.txt toy/HSI/1.png toy/HSI-FalseColor/1.jpg
            toy/description.txt __MACOSX/toy/HSI/1.png toy/HSI/._1.png toy/HSI/Thumbs.db";
        assert_eq!(summarise_sequences(paths), [["toy", "toy/HSI", ""]]);
        let box_file = "toy/HSI-FalseColor/groundtruth_rect.txt";
        assert_eq!(summarise_sequences(&format!("{paths} {box_file}")), [["toy", "toy/HSI", box_file]]);
    }

    #[test]
    fn hot_2023_pairs_false_colour_directories_and_prefixes_sensors() {
        let paths =
            "v/HSI-NIR/bee/1.png v/hsi-nir-FalseColor/bee/1.jpg v/hsi-nir-FalseColor/bee/init_rect.txt
            v/HSI-RedNIR/bee/1.png v/HSI-RedNIR/car/1.png";
        let expected = [
            ["car", "v/HSI-RedNIR/car", ""],
            ["nir-bee", "v/HSI-NIR/bee", "v/hsi-nir-FalseColor/bee/init_rect.txt"],
            ["rednir-bee", "v/HSI-RedNIR/bee", ""],
        ];
        assert_eq!(summarise_sequences(paths), expected);
    }

    #[test]
    fn otb_ignores_masks_and_prefixes_duplicate_names() {
        let paths = "a/dog/img/1.jpg a/dog/mask/1.png a/dog/GroundTruth_Rect.txt b/dog/1.jpg";
        let expected = [["a-dog", "a/dog/img", "a/dog/GroundTruth_Rect.txt"], ["b-dog", "b/dog", ""]];
        assert_eq!(summarise_sequences(paths), expected);
    }
}
