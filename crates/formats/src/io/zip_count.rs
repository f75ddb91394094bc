//! Corrects the entry count of a ZIP that has over 65,535 entries but no ZIP64 record, as macOS's Finder writes it. Its
//! 16-bit count has wrapped around, so the library would list only the remainder.

use std::io::{Read, Seek};

use vlhtrack_core::error::Limit;

use super::ByteRange;
use super::patches::Patches;
use crate::error::FileResult;
use crate::limits::check_limit;

pub const END_RECORD_BYTES: usize = 22;
const ENTRY_HEADER_BYTES: usize = 46;

/// Returns `file`, with ZIP64 records before the end record at `end_offset` if its count is too low.
pub fn correct_entry_count(file: ByteRange, end_offset: u64) -> FileResult<ByteRange> {
    let Ok(mut record) = file.read_array::<END_RECORD_BYTES>(end_offset) else { return Ok(file) };
    let read_u32 =
        |offset: usize| u64::from(u32::from_le_bytes(std::array::from_fn(|index| record[offset + index])));
    let (directory_bytes, directory_offset) = (read_u32(12), read_u32(16));
    // The directory of a file that has ZIP64 records does not end at the end record.
    if directory_bytes < (ENTRY_HEADER_BYTES as u64) << 16 || directory_offset + directory_bytes != end_offset
    {
        return Ok(file);
    }
    let (mut reader, mut entry_count) = (file.slice(directory_offset, directory_bytes)?.to_reader(), 0u64);
    let mut header = [0; ENTRY_HEADER_BYTES];
    while reader.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        // The name, the extra field and the comment follow.
        let lengths =
            [28, 30, 32].map(|offset| i64::from(u16::from_le_bytes([header[offset], header[offset + 1]])));
        reader.seek_relative(lengths.iter().sum())?;
        entry_count += 1;
        check_limit(Limit::ZipEntries, entry_count)?;
    }
    if entry_count <= u16::MAX.into() {
        return Ok(file);
    }
    record[8..12].fill(0xFF);
    record[20..].fill(0);
    let fields = [entry_count, entry_count, directory_bytes, directory_offset].map(u64::to_le_bytes).concat();
    let zip64_record = [&b"PK\x06\x06"[..], &44u64.to_le_bytes(), &[45, 0, 45, 0], &[0; 8], &fields].concat();
    let locator = [&b"PK\x06\x07"[..], &[0; 4], &end_offset.to_le_bytes(), &1u32.to_le_bytes()].concat();
    let mut patches = Patches::default();
    patches.insert(end_offset, &[&zip64_record[..], &locator, &record].concat());
    Ok(patches.apply_to_file(&file.slice(0, end_offset)?))
}
