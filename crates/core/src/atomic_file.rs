//! Files that get their final name only once they are complete, so that a program can be interrupted at any time.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A temporary file in the directory of its destination. Dropping it without [`AtomicFile::commit`] deletes it.
pub struct AtomicFile<'a> {
    path: &'a Path,
    file: NamedTempFile,
}

impl<'a> AtomicFile<'a> {
    /// Creates the temporary file, and any missing parent directories of `path`.
    pub fn create(path: &'a Path) -> Result<Self> {
        let create_file = || {
            let directory = std::path::absolute(path)?.with_file_name("");
            std::fs::create_dir_all(&directory)?;
            // `make_in` applies the user's umask, whereas a plain temporary file is readable only by its owner.
            tempfile::Builder::new().make_in(directory, |path| File::create_new(path))
        };
        Ok(Self { path, file: create_file().map_err(|error| Error::write(path.display(), error))? })
    }

    /// Calls `write` on the temporary file, and then renames it to the destination.
    pub fn commit(mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let result = write(self.file.as_file_mut()).and_then(|()| Ok(self.file.persist(self.path)?));
        result.map(drop).map_err(|error| Error::write(self.path.display(), error))
    }
}

/// Writes `bytes` to `path` through an [`AtomicFile`].
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    AtomicFile::create(path)?.commit(|file| file.write_all(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_write_keeps_the_old_contents_and_leaves_no_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("results/boxes.txt");
        write_atomically(&path, b"old").unwrap();

        let result = AtomicFile::create(&path).unwrap().commit(|file| {
            file.write_all(b"partial")?;
            Err(io::Error::other("disk full"))
        });

        let message = result.unwrap_err().to_string();
        assert!(message.ends_with("boxes.txt: the file cannot be written: disk full"), "{message}");
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }
}
