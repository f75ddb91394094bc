//! A range of bytes in a file, read on demand.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;

use vlhtrack_core::error::{FileError, Limit};

use crate::error::FileResult;
use crate::limits::{check_limit, try_allocate};

/// A read in a browser costs about a millisecond whatever its length, so [`RangeReader`] grows its buffer between these
/// sizes while reads are sequential.
const MIN_READ_AHEAD: usize = 16 << 10;
const MAX_READ_AHEAD: usize = 8 << 20;

/// Data that can be read at any offset.
pub trait ReadAt: Send + Sync {
    /// Fills the whole of `buffer` with the bytes that start at `offset`, or fails.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl ReadAt for Vec<u8> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.get(offset as usize..).unwrap_or_default().read_exact(buffer)
    }
}

/// A file, or a contiguous part of one. It is cheap to clone.
#[derive(Clone)]
pub struct ByteRange {
    file: Arc<dyn ReadAt>,
    start: u64,
    length: u64,
}

impl From<Vec<u8>> for ByteRange {
    fn from(bytes: Vec<u8>) -> Self {
        let length = bytes.len() as u64;
        Self::new(bytes, length)
    }
}

impl ByteRange {
    /// Creates the range of the first `length` bytes of `file`.
    pub fn new(file: impl ReadAt + 'static, length: u64) -> Self {
        Self { file: Arc::new(file), start: 0, length }
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    /// Returns the `length` bytes that start at `offset`. Fails if they extend past the end.
    pub(crate) fn slice(&self, offset: u64, length: u64) -> FileResult<Self> {
        match offset.checked_add(length).is_some_and(|end| end <= self.length) {
            true => Ok(Self { file: self.file.clone(), start: self.start + offset, length }),
            false => Err(FileError::Truncated),
        }
    }

    /// Returns the range from `offset` to the end, which is empty if `offset` is past the end.
    pub(crate) fn slice_from(&self, offset: u64) -> Self {
        let offset = offset.min(self.length);
        Self { file: self.file.clone(), start: self.start + offset, length: self.length - offset }
    }

    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        Ok(self.file.read_at(self.slice(offset, buffer.len() as u64)?.start, buffer)?)
    }

    pub(crate) fn read_array<const N: usize>(&self, offset: u64) -> FileResult<[u8; N]> {
        let mut array = [0; N];
        self.read_at(offset, &mut array).map(|()| array)
    }

    /// Reads at most `max_length` bytes from offset 0.
    pub(crate) fn read_prefix(&self, max_length: usize) -> FileResult<Vec<u8>> {
        let length = self.length.min(max_length as u64) as usize;
        let mut bytes = try_allocate(length)?;
        bytes.resize(length, 0);
        self.read_at(0, &mut bytes).map(|()| bytes)
    }

    pub(crate) fn read_all(&self) -> FileResult<Vec<u8>> {
        self.read_prefix(usize::MAX)
    }

    /// Reads the whole range, if it is within the size limit for text files.
    pub(crate) fn read_text(&self) -> FileResult<Vec<u8>> {
        check_limit(Limit::TextBytes, self.length)?;
        self.read_all()
    }

    pub(crate) fn to_reader(&self) -> RangeReader {
        RangeReader { range: self.clone(), position: 0, buffer: Vec::new(), buffer_start: 0 }
    }
}

/// A buffered reader that, unlike `BufReader`, keeps its buffer across a seek: the TIFF and ZIP libraries seek before
/// every small read.
pub struct RangeReader {
    range: ByteRange,
    position: u64,
    buffer: Vec<u8>,
    buffer_start: u64,
}

impl BufRead for RangeReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let buffer_end = self.buffer_start + self.buffer.len() as u64;
        if !(self.buffer_start..buffer_end).contains(&self.position) {
            let read_ahead = if self.position == buffer_end { 4 * self.buffer.len() } else { 0 };
            let read_ahead = read_ahead.clamp(MIN_READ_AHEAD, MAX_READ_AHEAD);
            self.buffer = self.range.slice_from(self.position).read_prefix(read_ahead)?;
            self.buffer_start = self.position;
        }
        Ok(&self.buffer[(self.position - self.buffer_start) as usize..])
    }

    fn consume(&mut self, byte_count: usize) {
        self.position += byte_count as u64;
    }
}

impl Read for RangeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|byte_count| self.consume(*byte_count))
    }
}

impl Seek for RangeReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.range.length.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}
