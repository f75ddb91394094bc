//! The paths of a [`Source`](super::Source): strings with `/` as the separator on every platform.

/// Splits `path` into its parent directory, which is empty if there is none, and its last component.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn get_parent(path: &str) -> &str {
    split_path(path).0
}

pub fn get_file_name(path: &str) -> &str {
    split_path(path).1
}

/// Returns `path` without its last extension. The directories are kept.
pub fn strip_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// Returns the last extension of `path` in lower case, without the dot.
pub fn get_extension(path: &str) -> String {
    path[strip_extension(path).len()..].trim_start_matches('.').to_lowercase()
}

pub fn have_same_parent(paths: &[String]) -> bool {
    paths.iter().all(|path| get_parent(path) == get_parent(&paths[0]))
}
