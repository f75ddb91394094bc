//! Random access to deflated data, so that a video in a ZIP, NPZ or MAT file is never held in memory as a whole.

use std::io::{self, BufRead, Seek, SeekFrom};
use std::sync::Mutex;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};
use vlhtrack_core::error::FileError;

use super::{ByteRange, RangeReader, ReadAt};
use crate::error::FileResult;

/// The highest compression ratio that Deflate can reach.
const MAX_DEFLATE_RATIO: u64 = 1032;
/// Over 1 GiB of data with this compression ratio is almost constant, and inflating it would only delay an error.
const BOMB_RATIO: u64 = 500;
/// Each checkpoint takes 44 kB, so both their spacing in output bytes and their number are bounded.
const MIN_CHECKPOINT_INTERVAL: u64 = 4 << 20;
const MAX_CHECKPOINTS: u64 = 1024;
/// A MAT file pads its data with fewer bytes than this, and the checksum follows the padding.
const MAT_ALIGNMENT: u64 = 8;

/// How a stream's integrity is verified.
#[derive(Clone, Copy, PartialEq)]
pub enum Checksum {
    /// A raw Deflate stream whose output has this CRC-32.
    Crc32(u32),
    /// A zlib stream, which ends with its own checksum.
    Zlib,
}

/// Returns the `length` bytes that `compressed` inflates to. The stream is never inflated beyond `length`.
pub fn open_deflated(compressed: &ByteRange, length: u64, checksum: Checksum) -> FileResult<ByteRange> {
    let stored_bytes = compressed.length();
    if length / MAX_DEFLATE_RATIO > stored_bytes {
        return Err(FileError::ImpossibleSize { declared_bytes: length, stored_bytes });
    }
    if length > 1 << 30 && length / BOMB_RATIO > stored_bytes {
        return Err(FileError::ZipBomb { declared_bytes: length, stored_bytes });
    }
    let format = if checksum == Checksum::Zlib { DataFormat::Zlib } else { DataFormat::Raw };
    let start = InflateCheckpoint {
        state: InflateState::new_boxed(format),
        input_offset: 0,
        output_offset: 0,
        crc: Default::default(),
    };
    let stream = InflateStream {
        compressed: compressed.to_reader(),
        checkpoints: vec![start.clone()],
        current: start,
        checkpoint_interval: MIN_CHECKPOINT_INTERVAL.max(length / MAX_CHECKPOINTS),
        length,
        checksum,
    };
    Ok(ByteRange::new(Mutex::new(stream), length))
}

/// The state from which inflation can resume.
#[derive(Clone)]
struct InflateCheckpoint {
    state: Box<InflateState>,
    input_offset: u64,
    output_offset: u64,
    crc: crc32fast::Hasher,
}

struct InflateStream {
    compressed: RangeReader,
    current: InflateCheckpoint,
    /// The state at each multiple of `checkpoint_interval` that the output has reached.
    checkpoints: Vec<InflateCheckpoint>,
    checkpoint_interval: u64,
    length: u64,
    checksum: Checksum,
}

impl ReadAt for Mutex<InflateStream> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let stream = &mut *self.lock().expect("no panic occurs while the lock is held");
        Ok(stream.read_at(offset, buffer).inspect_err(|_| stream.current = stream.checkpoints[0].clone())?)
    }
}

impl InflateStream {
    /// A read that reaches the end of the data also verifies the checksum.
    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        let nearest_index = ((offset / self.checkpoint_interval) as usize).min(self.checkpoints.len() - 1);
        let nearest = &self.checkpoints[nearest_index];
        if !(nearest.output_offset..=offset).contains(&self.current.output_offset) {
            self.current = nearest.clone();
        }
        self.skip_to(offset)?;
        self.fill_buffer(buffer)?;
        if buffer.is_empty() || self.length - self.current.output_offset >= MAT_ALIGNMENT {
            return Ok(());
        }
        self.skip_to(self.length)?;
        let is_at_end = self.inflate_chunk(&mut [0]).is_ok_and(|byte_count| byte_count == 0);
        let actual = Checksum::Crc32(self.current.crc.clone().finalize());
        let is_intact = is_at_end && [Checksum::Zlib, actual].contains(&self.checksum);
        if is_intact { Ok(()) } else { Err(FileError::ChecksumMismatch) }
    }

    fn skip_to(&mut self, offset: u64) -> FileResult<()> {
        let mut scratch = Vec::new();
        while self.current.output_offset < offset {
            scratch.resize((offset - self.current.output_offset).min(1 << 18) as usize, 0);
            self.fill_buffer(&mut scratch)?;
        }
        Ok(())
    }

    fn fill_buffer(&mut self, mut buffer: &mut [u8]) -> FileResult<()> {
        while !buffer.is_empty() {
            let next_checkpoint = self.checkpoints.len() as u64 * self.checkpoint_interval;
            let chunk_length =
                (next_checkpoint - self.current.output_offset).min(buffer.len() as u64) as usize;
            match self.inflate_chunk(&mut buffer[..chunk_length])? {
                0 => return Err(FileError::Truncated),
                byte_count => buffer = &mut buffer[byte_count..],
            }
            if self.current.output_offset == next_checkpoint {
                self.checkpoints.push(self.current.clone());
            }
        }
        Ok(())
    }

    /// Returns the number of bytes written to `buffer`, which is 0 only at the end of the stream.
    fn inflate_chunk(&mut self, buffer: &mut [u8]) -> FileResult<usize> {
        let current = &mut self.current;
        loop {
            self.compressed.seek(SeekFrom::Start(current.input_offset))?;
            let result = inflate(&mut current.state, self.compressed.fill_buf()?, buffer, MZFlush::None);
            current.input_offset += result.bytes_consumed as u64;
            current.output_offset += result.bytes_written as u64;
            current.crc.update(&buffer[..result.bytes_written]);
            match result.status {
                Ok(MZStatus::Ok) if result.bytes_written == 0 && result.bytes_consumed > 0 => {}
                Ok(status) if result.bytes_written > 0 || status == MZStatus::StreamEnd => {
                    return Ok(result.bytes_written);
                }
                _ => return Err(FileError::ChecksumMismatch),
            }
        }
    }
}
