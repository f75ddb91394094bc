//! ZIPs as directories. Only a ZIP's central directory is read until one of its entries is opened.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use vlhtrack_core::Error;
use vlhtrack_core::error::{FileError, FileFormat, Limit, UnsupportedInput};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::inflate::{Checksum, open_deflated};
use super::zip_count::{END_RECORD_BYTES, correct_entry_count};
use super::{ByteRange, RangeReader, Source};
use crate::discovery::file_names::is_zip;
use crate::error::FileResult;
use crate::limits::check_limit;

/// A benchmark may be a ZIP that holds a ZIP for each sequence.
const MAX_DEPTH: usize = 2;
/// The central directory is at the end of a ZIP, so a nested ZIP is inflated completely. No real one has a higher
/// compression ratio than this.
const MAX_NESTED_RATIO: u64 = 50;
/// A stored entry up to this size is read at once, so that its checksum is verified. A larger one is a video.
const MAX_VERIFIED_BYTES: u64 = 32 << 20;
const END_RECORD_SIGNATURE: &[u8] = b"PK\x05\x06";
/// The end-of-central-directory record with the longest comment.
const MAX_END_RECORD_BYTES: u64 = END_RECORD_BYTES as u64 + u16::MAX as u64;

/// One ZIP.
pub struct Archive {
    range: ByteRange,
    zip: Mutex<ZipArchive<RangeReader>>,
    /// The normalised path and the entry index of each file.
    pub entries: Vec<(String, usize)>,
}

impl Archive {
    pub fn open(range: ByteRange) -> FileResult<Self> {
        // Without this check, the library would search the whole of a large truncated file for the end record.
        let tail_offset = range.length().saturating_sub(MAX_END_RECORD_BYTES);
        let tail = range.slice_from(tail_offset).read_all()?;
        let Some(end_offset) = tail.windows(4).rposition(|window| window == END_RECORD_SIGNATURE) else {
            return Err(FileError::WrongFormat { format: FileFormat::Zip });
        };
        let range = correct_entry_count(range, tail_offset + end_offset as u64)?;
        let zip = ZipArchive::new(range.to_reader()).map_err(convert_error)?;
        let (mut entries, mut declared_bytes) = (Vec::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(convert_error)?;
            declared_bytes = declared_bytes.saturating_add(entry.compressed_size());
            if entry.is_file() {
                let name = decode_gbk_name(entry.name_raw())
                    .map_or_else(|| entry.name(), Ok)
                    .map_err(convert_error)?;
                let components: Vec<&str> =
                    name.split(['/', '\\']).filter(|component| !matches!(*component, "" | ".")).collect();
                entries.push((components.join("/"), index));
            }
        }
        // Entries can exceed the archive's length only by overlapping.
        if declared_bytes > range.length() {
            return Err(FileError::ZipBomb { declared_bytes, stored_bytes: range.length() });
        }
        Ok(Self { range, zip: Mutex::new(zip), entries })
    }

    /// Opens the entry at `index`. Fails if it is over 1 MiB and its compression ratio exceeds `max_ratio`.
    pub fn open_entry(&self, index: usize, max_ratio: u64) -> FileResult<ByteRange> {
        let mut zip = self.zip.lock().expect("no panic occurs while the lock is held");
        let entry = zip.by_index_raw(index).map_err(convert_error)?;
        let stored = self.range.slice(entry.data_start().unwrap_or(u64::MAX), entry.compressed_size())?;
        match entry.compression() {
            _ if entry.encrypted() => Err(UnsupportedInput::ZipEncryption.into()),
            _ if entry.size() > 1 << 20 && entry.size() / max_ratio > stored.length() => {
                Err(FileError::ZipBomb { declared_bytes: entry.size(), stored_bytes: stored.length() })
            }
            CompressionMethod::Deflated => {
                open_deflated(&stored, entry.size(), Checksum::Crc32(entry.crc32()))
            }
            CompressionMethod::Stored if stored.length() > MAX_VERIFIED_BYTES => Ok(stored),
            CompressionMethod::Stored => {
                let bytes = stored.read_all()?;
                let is_intact = crc32fast::hash(&bytes) == entry.crc32();
                if is_intact { Ok(bytes.into()) } else { Err(FileError::ChecksumMismatch) }
            }
            _ => Err(UnsupportedInput::ZipCompression.into()),
        }
    }
}

/// Windows writes names in the system's code page, which in China is GBK. The library assumes code page 437, in which
/// two adjacent bytes over 127 are rare.
fn decode_gbk_name(name: &[u8]) -> Option<Cow<'_, str>> {
    let is_double_byte =
        str::from_utf8(name).is_err() && name.windows(2).any(|pair| pair.iter().all(|byte| !byte.is_ascii()));
    encoding_rs::GBK.decode_without_bom_handling_and_without_replacement(name).filter(|_| is_double_byte)
}

fn convert_error(error: ZipError) -> FileError {
    FileError::Corrupt { format: FileFormat::Zip, message: error.to_string() }
}

/// A source's own files, plus the entries of its ZIPs under paths such as `car.zip/0001.png`.
pub struct ArchiveSource {
    inner: Box<dyn Source>,
    entries: BTreeMap<String, (Arc<Archive>, usize)>,
    /// The path of each ZIP that failed to open, with its error.
    pub failed_archives: Vec<(String, Error)>,
}

impl ArchiveSource {
    /// Lists the entries of each ZIP in `inner` for whose path `should_open` returns true.
    pub fn new(inner: Box<dyn Source>, should_open: impl Fn(&str) -> bool) -> Self {
        let mut source = Self { inner, entries: BTreeMap::new(), failed_archives: Vec::new() };
        for path in source.inner.list_paths().iter().filter(|path| is_zip(path) && should_open(path)) {
            source.add_archive(path, source.inner.open(path).map_err(FileError::from), 1);
        }
        source
    }

    pub fn has_archives(&self) -> bool {
        !self.entries.is_empty() || !self.failed_archives.is_empty()
    }

    /// Adds the entries of the ZIP at `path`. `depth` is 1 for a ZIP that is not nested.
    fn add_archive(&mut self, path: &str, range: FileResult<ByteRange>, depth: usize) {
        let archive = range.and_then(Archive::open).and_then(|archive| {
            check_limit(Limit::ZipEntries, (self.entries.len() + archive.entries.len()) as u64)?;
            Ok(Arc::new(archive))
        });
        let archive = match archive {
            Ok(archive) => archive,
            Err(cause) => return self.failed_archives.push((path.to_owned(), Error::file(path, cause))),
        };
        for (name, index) in &archive.entries {
            let entry_path = format!("{path}/{name}");
            if !is_zip(&entry_path) {
                self.entries.insert(entry_path, (archive.clone(), *index));
            } else if depth < MAX_DEPTH {
                self.add_archive(&entry_path, archive.open_entry(*index, MAX_NESTED_RATIO), depth + 1);
            } else {
                let error = Error::file(entry_path, UnsupportedInput::ZipNesting { max_depth: MAX_DEPTH });
                return self.failed_archives.push((path.to_owned(), error));
            }
        }
    }
}

impl Source for ArchiveSource {
    fn list_paths(&self) -> Vec<String> {
        self.inner.list_paths().into_iter().chain(self.entries.keys().cloned()).collect()
    }

    fn open(&self, path: &str) -> io::Result<ByteRange> {
        match self.entries.get(path) {
            Some((archive, index)) => Ok(archive.open_entry(*index, u64::MAX)?),
            None => self.inner.open(path),
        }
    }

    /// Avoids `open`, which reads a stored entry to verify its checksum.
    fn exists(&self, path: &str) -> bool {
        self.entries.contains_key(path) || self.inner.exists(path)
    }
}
