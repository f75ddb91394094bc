//! A [`Source`] over the browser's `File` objects.

use std::collections::BTreeMap;
use std::io;

use send_wrapper::SendWrapper;
use vlhtrack_core::FileError;
use vlhtrack_formats::{ByteRange, ReadAt, Source};
use web_sys::{File, FileReaderSync};

/// The files that the user selected, by path. A `File` belongs to one thread, and the pool's threads never read one.
pub struct FileSource(SendWrapper<BTreeMap<String, File>>);

impl FileSource {
    /// `paths[i]` is the relative path of `files[i]`.
    pub fn new(files: Vec<File>, paths: Vec<String>) -> Self {
        Self(SendWrapper::new(paths.into_iter().zip(files).collect()))
    }

    /// Returns a name for the whole selection, for error messages.
    pub fn get_name(&self) -> String {
        self.0.keys().next().and_then(|path| path.split('/').next()).unwrap_or("the folder").to_owned()
    }
}

impl Source for FileSource {
    fn list_paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn open(&self, path: &str) -> io::Result<ByteRange> {
        let file = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(ByteRange::new(SyncFile(SendWrapper::new(file.clone())), file.size() as u64))
    }
}

/// A `File` read with `FileReaderSync`, which exists only in workers.
struct SyncFile(SendWrapper<File>);

impl ReadAt for SyncFile {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let reader =
            FileReaderSync::new().map_err(|_| io::Error::other("files can be read only in a worker"))?;
        let bytes = self
            .0
            .slice_with_f64_and_f64(offset as f64, offset as f64 + buffer.len() as f64)
            .and_then(|slice| reader.read_as_array_buffer(&slice))
            .ok()
            .map(|array_buffer| js_sys::Uint8Array::new(&array_buffer))
            .filter(|bytes| bytes.length() as usize == buffer.len())
            .ok_or(FileError::Changed)?;
        bytes.copy_to(buffer);
        Ok(())
    }
}
