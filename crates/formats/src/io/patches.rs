//! Replaces some bytes of a file as they are read, where a library rejects or misreads a valid file.

use std::collections::BTreeMap;
use std::io;

use super::{ByteRange, ReadAt};

/// The replacement for the byte at each offset.
#[derive(Default)]
pub struct Patches(BTreeMap<u64, u8>);

impl Patches {
    pub fn insert(&mut self, offset: u64, bytes: &[u8]) {
        self.0.extend((offset..).zip(bytes.iter().copied()));
    }

    /// Patches `buffer`, which was read from `offset`.
    pub fn apply_to_buffer(&self, offset: u64, buffer: &mut [u8]) {
        for (patch_offset, byte) in self.0.range(offset..offset.saturating_add(buffer.len() as u64)) {
            buffer[(patch_offset - offset) as usize] = *byte;
        }
    }

    /// Returns the patched `file`. Patches past its end extend it.
    pub fn apply_to_file(self, file: &ByteRange) -> ByteRange {
        let length = file.length().max(self.0.last_key_value().map_or(0, |(offset, _)| offset + 1));
        ByteRange::new((file.clone(), self), length)
    }
}

impl ReadAt for (ByteRange, Patches) {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (stored, patches) = (self.0.slice_from(offset), &self.1);
        let stored_length = stored.length().min(buffer.len() as u64) as usize;
        stored.read_at(0, &mut buffer[..stored_length])?;
        patches.apply_to_buffer(offset, buffer);
        Ok(())
    }
}
