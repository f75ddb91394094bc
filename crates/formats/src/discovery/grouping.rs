//! Decides which of a directory's files are the frames of one sequence.

use std::collections::{BTreeMap, BTreeSet};

use vlhtrack_core::cube::MAX_BANDS;

use super::band_files::{group_by_frame, has_band_files};
use super::band_names::parse_band_directory;
use super::file_names::{ENVI_DATA_EXTENSIONS, Format, is_array_file, is_reference};
use super::previews::remove_preview_series;
use super::series::{find_largest_series, get_series_key, is_numbered};
use crate::decode::array::{self, envi};
use crate::decode::{may_be_band, read_single_frame};
use crate::io::path::{get_extension, get_parent, have_same_parent, strip_extension};
use crate::{ReadOptions, Source};

/// The names, without their numbers, of directories that each hold one frame.
const FRAME_DIRECTORY_NAMES: [&str; 7] = ["", "frame", "f", "t", "img", "image", "cube"];

/// Lists of paths, keyed by directory.
type Groups = BTreeMap<String, Vec<String>>;

/// Groups the candidate frame files in `paths` by directory. If each frame or band has its own directory, the files are
/// listed under the parent of those directories. `has_box_file` takes a directory.
pub fn group_by_directory(
    source: &dyn Source,
    paths: &[&str],
    has_box_file: impl Fn(&str) -> bool,
) -> Groups {
    // A reference counts as a frame only if there are no other frames.
    let has_other_frames = paths.iter().any(|path| Format::from_path(path).is_some() && !is_reference(path));
    let mut paths_by_directory: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in paths.iter().filter(|path| !(has_other_frames && is_reference(path))) {
        paths_by_directory.entry(get_parent(path)).or_default().push(path);
    }
    let mut groups: Groups = paths_by_directory
        .into_iter()
        .map(|(directory, paths)| (directory.to_owned(), select_frame_files(source, &paths)))
        .filter(|(_, files)| !files.is_empty())
        .collect();

    let list_children = |groups: &Groups, is_match: fn(&str) -> bool| {
        let mut children_by_parent = Groups::new();
        for directory in groups.keys().filter(|directory| is_match(directory) && !has_box_file(directory)) {
            children_by_parent.entry(get_parent(directory).to_owned()).or_default().push(directory.clone());
        }
        children_by_parent
    };
    for (parent, children) in list_children(&groups, |directory| parse_band_directory(directory).is_some()) {
        if are_band_directories(source, &children.iter().map(|child| &groups[child][..]).collect::<Vec<_>>())
        {
            // Any files of the parent itself are previews.
            let files = children.iter().flat_map(|child| groups.remove(child)).flatten().collect();
            groups.insert(parent, files);
        }
    }
    for (parent, children) in list_children(&groups, |directory| {
        is_numbered(directory) && parse_band_directory(directory).is_none()
    }) {
        let (first_files, key) = (&groups[&children[0]], get_series_key(&children[0]));
        let is_one_frame = first_files.len() == 1 || has_band_files(first_files);
        let are_frames = match has_box_file(&parent) {
            true => first_files.len() <= MAX_BANDS,
            false => is_one_frame && FRAME_DIRECTORY_NAMES.contains(&key.trim_matches(['_', '-', ' '])),
        };
        let is_series = children.len() > 1 && children.iter().all(|child| get_series_key(child) == key);
        if are_frames
            && is_series
            && !groups.contains_key(&parent)
            && read_rank(source, &first_files[0]) != Some(4)
        {
            let files = children.iter().flat_map(|child| groups.remove(child)).flatten().collect();
            groups.insert(parent, files);
        }
    }
    groups
}

/// Returns true if `directories`, each given by its files, hold about equally many greyscale images of one size.
fn are_band_directories(source: &dyn Source, directories: &[&[String]]) -> bool {
    let read_band_shape = |files: &[String]| {
        let is_image =
            Format::from_path(&files[0]) <= Some(Format::Tiff) && read_rank(source, &files[0]) == Some(2);
        let image = is_image.then(|| read_single_frame(source, &files[0], &ReadOptions::default()))?.ok()?;
        may_be_band(&image).then(|| image.shape())
    };
    let [first, .., last] = directories else { return false };
    directories.iter().all(|files| files.len().abs_diff(first.len()) <= 1 + first.len() / 10)
        && read_band_shape(first).is_some_and(|shape| read_band_shape(last) == Some(shape))
}

/// Returns those of one directory's `paths` that may hold frames. An ENVI pair is represented by its header.
fn select_frame_files(source: &dyn Source, paths: &[&str]) -> Vec<String> {
    let mut files: Vec<String> =
        paths.iter().filter(|path| Format::from_path(path).is_some()).map(ToString::to_string).collect();
    let filter_format = |format| paths.iter().filter(move |path| Format::from_path(path) == Some(format));
    let header_stems: BTreeSet<&str> =
        filter_format(Format::Envi).map(|path| strip_extension(path)).collect();
    let tiff_names: BTreeSet<&str> =
        filter_format(Format::Tiff).flat_map(|path| [*path, strip_extension(path)]).collect();
    // ENVI writes a header for each TIFF that it opens. Such a header is kept only if it has a data file of its own.
    files.retain(|path| {
        Format::from_path(path) != Some(Format::Envi)
            || !tiff_names.contains(strip_extension(path))
            || envi::find_data_file(source, path).is_some_and(|data| Format::from_path(&data).is_none())
    });

    // A numbered data file without a header is a missing frame, even if it is the last.
    let has_data_extension = |path: &str| ENVI_DATA_EXTENSIONS.contains(&get_extension(path).as_str());
    let data_files = paths.iter().filter(|path| !header_stems.is_empty() && has_data_extension(path));
    let orphans = data_files.filter(|path| {
        is_numbered(path) && !header_stems.contains(**path) && !header_stems.contains(strip_extension(path))
    });
    let keeps_extension = header_stems.first().is_some_and(|stem| has_data_extension(stem));
    files.extend(
        orphans.map(|path| format!("{}.hdr", if keeps_extension { path } else { strip_extension(path) })),
    );
    files
}

/// Returns the highest rank of any array in the file at `path`, or `None` if its headers cannot be read. An image has
/// rank 2.
pub fn read_rank(source: &dyn Source, path: &str) -> Option<usize> {
    if is_array_file(path) { array::read_max_rank(source, path) } else { Some(2) }
}

/// Splits one directory's `files` into sequences. Images always form one sequence. Cubes form one if they are numbered
/// or the directory has a box file. Each video is a sequence of its own.
pub fn split_into_sequences(
    source: &dyn Source,
    mut files: Vec<String>,
    has_box_file: bool,
) -> Vec<Vec<String>> {
    if have_same_parent(&files) {
        remove_preview_series(source, &mut files);
    }
    let (arrays, images): (Vec<String>, Vec<String>) =
        files.iter().cloned().partition(|path| is_array_file(path));
    // Numbered arrays beside numbered images are either the cubes that the images preview, or the images' masks.
    if let ([_, _, ..], array_series @ [first_array, _, ..]) =
        (&find_largest_series(&images)[..], &find_largest_series(&arrays)[..])
        && is_numbered(first_array)
        && 2 * array_series.len() >= images.len()
        && have_same_parent(&files)
    {
        match read_rank(source, first_array) {
            Some(3..) => return split_into_sequences(source, arrays, has_box_file),
            Some(_) if !matches!(Format::from_path(first_array), Some(Format::Tiff | Format::Envi)) => {
                return vec![images];
            }
            _ => {}
        }
    }
    let series = find_largest_series(&files);
    let is_series = series.len() > 1
        && series.iter().all(|path| is_numbered(path) && get_series_key(path) == get_series_key(series[0]));
    if arrays.is_empty() || !have_same_parent(&files) || is_series && read_rank(source, series[0]) != Some(4)
    {
        return vec![files];
    }
    let ranks: Vec<Option<usize>> = arrays.iter().map(|path| read_rank(source, path)).collect();
    let max_rank = ranks.iter().flatten().max().copied().unwrap_or(3);
    if max_rank < 3 && group_by_frame(&files).is_some() {
        return vec![files];
    }
    if max_rank < 3 && !images.is_empty() {
        return vec![images];
    }
    // A matrix beside a cube holds labels or boxes.
    let cubes: Vec<String> = arrays
        .into_iter()
        .zip(ranks)
        .filter(|(_, rank)| rank.is_none_or(|rank| rank >= max_rank.min(3)))
        .map(|(path, _)| path)
        .collect();
    // Images beside one cube are its previews. Beside several cubes, they may be a sequence of their own.
    let image_sequence = (cubes.len() > 1 && !has_box_file && !images.is_empty()).then_some(images);
    if has_box_file && max_rank < 4 {
        vec![cubes]
    } else {
        cubes.into_iter().map(|path| vec![path]).chain(image_sequence).collect()
    }
}
