//! The sequences in a set of files.

use std::sync::Arc;

use vlhtrack_core::error::FileError;
use vlhtrack_core::{Error, Result};

use crate::discovery::directory_roles::is_within;
use crate::discovery::{SequenceLayout, file_names, find_sequences};
use crate::io::archive::ArchiveSource;
use crate::io::path::get_parent;
use crate::{ReadOptions, Sequence, Source};

/// The sequences in a set of files, and in the ZIPs among them.
pub struct Folder {
    pub(crate) source: Arc<dyn Source>,
    pub(crate) layouts: Vec<SequenceLayout>,
}

impl Folder {
    /// Finds the sequences from the file names and from the first header in each directory. If there are none, the
    /// error's path is `name`.
    pub fn new(source: impl Source + 'static, name: &str) -> Result<Self> {
        let mut this = Self::scan_source(source);
        this.layouts.retain(|layout| !layout.frame_files.is_empty() || layout.error.is_some());
        if !this.layouts.is_empty() {
            return Ok(this);
        }
        let mut paths = this.source.list_paths().into_iter().filter(|path| !file_names::is_ignored(path));
        let unreadable =
            paths.find_map(|path| Some(Error::file(&path, file_names::explain_unreadable(&path)?)));
        Err(unreadable.unwrap_or_else(|| Error::file(name, FileError::NoFrames)))
    }

    /// Finds the sequences in the directory, ZIP or file at `path` on disk.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn at(path: &std::path::Path) -> Result<Self> {
        Self::new(crate::DiskSource::open(path)?, &path.display().to_string())
    }

    /// As [`Folder::new`], but keeps the sequences that have only a box file.
    pub(crate) fn scan_source(source: impl Source + 'static) -> Self {
        let mut layouts = find_sequences(&source, &[]);
        // A ZIP inside a complete sequence's directory holds a backup or results.
        let should_open = |zip_path: &str| {
            let directory = get_parent(zip_path);
            !layouts.iter().any(|layout| layout.is_complete() && is_within(directory, &layout.root_directory))
        };
        let source = ArchiveSource::new(Box::new(source), should_open);
        if source.has_archives() {
            layouts = find_sequences(&source, &source.failed_archives);
        }
        Self { source: Arc::new(source), layouts }
    }

    /// The sequences' names, which are unique.
    pub fn names(&self) -> Vec<String> {
        self.layouts.iter().map(|layout| layout.name.clone()).collect()
    }

    /// Returns true if `root` holds sequences in subdirectories, rather than being a sequence or a part of one.
    pub fn is_collection(&self, root: &str) -> bool {
        let is_below_root = |directory: &str| is_within(directory, root) && !is_within(root, directory);
        self.layouts.iter().any(|layout| is_below_root(&layout.root_directory))
    }

    /// Opens the sequence at `index` in [`Folder::names`], reading its first frame.
    pub fn open(&self, index: usize, options: &ReadOptions) -> Result<Sequence> {
        let layout = self.layouts.get(index).ok_or_else(|| {
            Error::Invalid(format!("sequence index must be below {}, got {index}", self.layouts.len()))
        })?;
        layout.error.clone().map_or_else(|| Sequence::open(self.source.clone(), layout, options), Err)
    }
}
