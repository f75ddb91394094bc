//! The interface to a set of files.

use std::collections::BTreeMap;
use std::io;

use vlhtrack_core::Result;

use super::ByteRange;
use crate::error::with_path;

/// A set of files, on disk or picked in a browser.
pub trait Source: Send + Sync {
    /// Returns the path of every file, with `/` as the separator.
    fn list_paths(&self) -> Vec<String>;

    /// Opens the file at `path` without reading it.
    fn open(&self, path: &str) -> io::Result<ByteRange>;

    /// Returns true if there is a file at `path`, even one that cannot be read.
    fn exists(&self, path: &str) -> bool {
        !self.open(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// Reads the whole file at `path`, if it is within the size limit for text files.
    fn read_text(&self, path: &str) -> Result<Vec<u8>> {
        self.open(path).map_err(with_path(path))?.read_text().map_err(with_path(path))
    }
}

/// Files in memory, keyed by path.
impl Source for BTreeMap<String, Vec<u8>> {
    fn list_paths(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }

    fn open(&self, path: &str) -> io::Result<ByteRange> {
        Ok(self.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }
}
