//! The file system as a [`Source`].

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use vlhtrack_core::{Error, Result};
use walkdir::WalkDir;

use super::path::{get_extension, strip_extension};
use super::{ByteRange, ReadAt, Source};
use crate::discovery::directory_roles::FALSE_COLOUR_SUFFIX;
use crate::discovery::file_names::{self, Format};

/// Enough for `benchmark/split/HSI-VIS/sequence/img/0001.png` inside an unpacked archive.
const MAX_DEPTH: usize = 8;

/// A file or a directory tree, plus the related files outside it: box files, headers, calibrations and references.
pub struct DiskSource {
    root: String,
    /// Keyed by source path, which is lossy and cannot itself be opened if a file name is not UTF-8.
    files: BTreeMap<String, PathBuf>,
}

impl DiskSource {
    /// Lists `root` without reading any file.
    pub fn open(root: &Path) -> Result<Self> {
        let convert_error = |error| Error::io(root.display(), error);
        let root = match root.components().next_back() {
            // A symbolic link keeps its own name, because directory names give the sequence and the sensor.
            Some(Component::Normal(_)) => std::path::absolute(root),
            _ => root.canonicalize(),
        };
        let root: PathBuf = root.map_err(convert_error)?.components().collect();
        let is_root_a_file = root.metadata().map_err(convert_error)?.is_file();

        let mut paths = list_files(&root, MAX_DEPTH);
        let root_path = to_source_path(&root);
        for directory in find_related_directories(&root) {
            let files = list_files(&directory, 1).into_iter();
            paths.extend(
                files.filter(|path| is_related_file(&to_source_path(path), &root_path, is_root_a_file)),
            );
        }
        let files = paths.into_iter().map(|path| (to_source_path(&path), path)).collect();
        Ok(Self { root: root_path, files })
    }

    /// The absolute path that it was opened at, in the form of [`Source::list_paths`].
    pub fn root(&self) -> &str {
        &self.root
    }
}

impl Source for DiskSource {
    fn list_paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// `path` need not be listed: a header's data file or a calibration may be outside the root.
    fn open(&self, path: &str) -> io::Result<ByteRange> {
        let path = self.files.get(path).cloned().unwrap_or_else(|| path.into());
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => Ok(ByteRange::new(path, metadata.len())),
            // `NotADirectory` comes from a path that leads into a ZIP, and counts as not found.
            Err(error) if error.kind() != io::ErrorKind::NotADirectory => Err(error),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Opens the file for each read, because a benchmark can have more ZIPs than a process may have open files.
impl ReadAt for PathBuf {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = std::fs::File::open(self)?;
        file.seek(io::SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// Converts a `path` that a user typed to the form in which a [`DiskSource`] lists it.
pub fn to_absolute_path(path: &str) -> io::Result<String> {
    std::path::absolute(path).map(|path| to_source_path(&path))
}

/// Includes broken symbolic links, so that reading one reports a missing frame.
fn list_files(root: &Path, max_depth: usize) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).follow_links(true).max_depth(max_depth).into_iter();
    let paths = entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        Err(error) => error.path().map(Path::to_owned),
    });
    paths.collect()
}

fn to_source_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Returns true if `path`, which is outside `root`, is a box file, data file, header or sidecar that `root` may need.
fn is_related_file(path: &str, root: &str, is_root_a_file: bool) -> bool {
    let is_header =
        get_extension(path) == "hdr" && [root, strip_extension(root)].contains(&strip_extension(path));
    file_names::get_box_file_priority(path).is_some()
        || get_extension(root) == "hdr" && file_names::may_be_data_file_of(root, path)
        || file_names::is_sidecar(path)
            && (Format::from_path(path).is_none() || is_root_a_file && !file_names::is_sidecar(root))
        || is_root_a_file
            && (is_header && Format::from_path(root).is_none() || file_names::is_box_file_of(root, path))
}

/// Returns the directories outside `root` that may hold its box file: its parent, and the false-colour counterpart of
/// `root` or of one of its ancestors.
fn find_related_directories(root: &Path) -> Vec<PathBuf> {
    let mut directories: Vec<PathBuf> = root.parent().map(Path::to_owned).into_iter().collect();
    for ancestor in root.ancestors().take(4) {
        let (Some(parent), Some(name)) = (ancestor.parent(), ancestor.file_name()) else { break };
        let name = name.to_string_lossy().to_lowercase();
        if !name.starts_with("hsi") {
            continue;
        }
        let counterpart_name = name + FALSE_COLOUR_SUFFIX;
        let siblings = parent.read_dir().into_iter().flatten().flatten();
        for sibling in siblings.filter(|sibling| sibling.file_name().eq_ignore_ascii_case(&counterpart_name))
        {
            let sequence =
                root.strip_prefix(ancestor).expect("`ancestor` is a prefix of `root`").iter().take(1);
            let counterpart = sibling.path().join(sequence.collect::<PathBuf>());
            let entries = WalkDir::new(counterpart).max_depth(2).into_iter().flatten();
            directories
                .extend(entries.filter(|entry| entry.file_type().is_dir()).map(|entry| entry.into_path()));
        }
    }
    directories
}
