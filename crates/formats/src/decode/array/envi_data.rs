//! The encodings of an ENVI data file beyond plain samples: gzip, and extra bytes around each line or band.

use std::io::{self, Seek};

use vlhtrack_core::error::{FileError, FileFormat};

use crate::error::FileResult;
use crate::io::inflate::{Checksum, open_deflated};
use crate::{ByteRange, ReadAt};

/// Returns the content of the gzip `file`, which should have `expected_length` bytes or somewhat more.
pub fn open_gzip(file: &ByteRange, expected_length: u64) -> FileResult<ByteRange> {
    let decoder = flate2::bufread::GzDecoder::new(file.to_reader());
    decoder.header().ok_or(FileError::WrongFormat { format: FileFormat::Gzip })?;
    let [crc, short_length] =
        [8, 4].map(|size| file.read_array(file.length().saturating_sub(size)).map(u32::from_le_bytes));
    // The trailer holds the length modulo 2³².
    let length = expected_length & !u64::from(u32::MAX) | u64::from(short_length?);
    open_deflated(&file.slice_from(decoder.into_inner().stream_position()?), length, Checksum::Crc32(crc?))
}

/// Runs of `run_bytes`, each with `before` bytes in front of it and `after` bytes behind it.
#[derive(Clone, Copy)]
pub struct PaddedRuns {
    pub run_bytes: u64,
    pub before: u64,
    pub after: u64,
}

impl PaddedRuns {
    pub fn stride(&self) -> u64 {
        self.run_bytes.saturating_add(self.before).saturating_add(self.after)
    }

    /// Returns the whole runs of `data` without their padding.
    pub fn remove_padding(self, data: ByteRange) -> ByteRange {
        if self.before + self.after == 0 {
            return data;
        }
        let length = (data.length() + self.after) / self.stride() * self.run_bytes;
        ByteRange::new((data, self), length)
    }
}

impl ReadAt for (ByteRange, PaddedRuns) {
    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let (data, runs) = self;
        let mut reader = data.to_reader();
        while !buffer.is_empty() {
            let (run, offset_in_run) = (offset / runs.run_bytes, offset % runs.run_bytes);
            let (part, rest) =
                buffer.split_at_mut((runs.run_bytes - offset_in_run).min(buffer.len() as u64) as usize);
            reader.seek(io::SeekFrom::Start(run * runs.stride() + runs.before + offset_in_run))?;
            io::Read::read_exact(&mut reader, part)?;
            (offset, buffer) = (offset + part.len() as u64, rest);
        }
        Ok(())
    }
}
