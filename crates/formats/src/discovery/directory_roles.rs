//! Classifies a directory by its name, following the layouts of HOT and OTB.

use vlhtrack_core::cube::Sensor;

use crate::io::path::{get_extension, get_file_name, get_parent, split_path, strip_extension};

/// The lower-case suffix of a directory that holds false-colour versions of its sibling's frames.
pub const FALSE_COLOUR_SUFFIX: &str = "-falsecolor";

/// What a directory holds for its sequence. A lesser role is preferred for tracking.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DirectoryRole {
    Hyperspectral,
    Frames,
    FalseColour,
    /// HOT's colour camera, which has its own frame size and its own boxes.
    Rgb,
    Masks,
}

/// Returns what `path` would be if each ZIP in it were unpacked to a directory of the same stem.
pub fn to_unpacked_path(path: &str) -> String {
    let (mut components, mut archive_stem) = (Vec::new(), None);
    for component in path.split('/') {
        let is_zip = get_extension(component) == "zip";
        if archive_stem != Some(component) {
            components.push(if is_zip { strip_extension(component) } else { component });
        }
        archive_stem = is_zip.then(|| strip_extension(component));
    }
    components.join("/")
}

/// Returns true if `path` is `directory` or a descendant of it.
pub fn is_within(path: &str, directory: &str) -> bool {
    std::path::Path::new(&to_unpacked_path(path)).starts_with(to_unpacked_path(directory))
}

/// Returns the role of `directory`, and the root directory of the sequence that it belongs to.
pub fn classify_directory(directory: &str) -> (DirectoryRole, String) {
    let directory = &to_unpacked_path(directory)[..];
    let (parent, name) = split_path(directory);
    let (role, root) = match name.to_lowercase().as_str() {
        "hsi" => (DirectoryRole::Hyperspectral, parent),
        "img" | "imgs" | "images" | "frames" | "color" => (DirectoryRole::Frames, parent),
        "hsi-falsecolor" => (DirectoryRole::FalseColour, parent),
        "rgb" => (DirectoryRole::Rgb, parent),
        "mask" | "masks" => (DirectoryRole::Masks, parent),
        _ => (DirectoryRole::Frames, directory),
    };
    // `car/car` is an archive that was unpacked into a directory of its own name.
    let (parent, name) = split_path(root);
    let root = if !name.is_empty() && get_file_name(parent) == name { parent } else { root };
    let is_false_colour = get_parent(root).to_lowercase().ends_with(FALSE_COLOUR_SUFFIX);
    (if is_false_colour { role.max(DirectoryRole::FalseColour) } else { role }, root.to_owned())
}

/// Returns a key that is equal for all directories of one sequence, including its false-colour directories, whose
/// letter case may differ.
pub fn get_sequence_key(directory: &str) -> String {
    let root = classify_directory(directory).1;
    let (parent, name) = split_path(&root);
    let (grandparent, group) = split_path(parent);
    format!("{grandparent}/{}/{name}", group.to_lowercase().trim_end_matches(FALSE_COLOUR_SUFFIX))
}

/// Returns the sensor if `root_directory` or its parent has a name such as `HSI-NIR`.
pub fn find_sensor_in_path(root_directory: &str) -> Option<Sensor> {
    root_directory.rsplit('/').take(2).find_map(|name| {
        let name = name.replace('_', "-");
        Sensor::ALL.into_iter().find(|sensor| name.eq_ignore_ascii_case(sensor.directory_name()))
    })
}
