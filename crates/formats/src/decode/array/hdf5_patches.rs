//! Presents version 5 of HDF5's data layout message, which HDF5 2.0 writes for a filtered dataset, as version 4, the
//! latest that the library accepts. They differ only in the width of a chunk's size, which its index states anyway.

use std::sync::Mutex;

use hdf5_pure::{FormatError, ReadSeekSource, Source};
use hdf5_pure_format::__private::jenkins_lookup3;

use crate::io::RangeReader;
use crate::io::patches::Patches;

const MESSAGE_LAYOUT: u8 = 0x08;
const MESSAGE_CONTINUATION: u8 = 0x10;
const CHECKSUM_BYTES: usize = 4;
/// Limits on the blocks of one object header. Its continuations can form a cycle.
const MAX_BLOCK_COUNT: usize = 64;
const MAX_BLOCK_BYTES: u64 = 1 << 20;

/// Patches each object header when the library first reads its signature.
pub struct PatchedHdf5 {
    inner: ReadSeekSource<RangeReader>,
    patches: Mutex<Patches>,
}

fn decode_uint(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, byte| value << 8 | u64::from(*byte))
}

impl PatchedHdf5 {
    pub fn new(inner: ReadSeekSource<RangeReader>) -> Self {
        Self { inner, patches: Mutex::default() }
    }

    /// Adds the patches of the version 2 object header at `address`. Returns `None` if it is not a valid one.
    fn patch_object_header(&self, address: u64, patches: &mut Patches) -> Option<()> {
        let flags = *self.inner.read_exact_at(address, 6).ok()?.get(5)?;
        let size_offset = 6 + if flags & 0x20 != 0 { 16 } else { 0 } + if flags & 0x10 != 0 { 4 } else { 0 };
        let prefix = self.inner.read_exact_at(address, size_offset + (1 << (flags & 3))).ok()?;
        let length =
            decode_uint(&prefix[size_offset..]).checked_add((prefix.len() + CHECKSUM_BYTES) as u64)?;
        let message_header_bytes = if flags & 0x04 != 0 { 6 } else { 4 };
        let mut blocks = vec![(address, length, prefix.len())];
        for _ in 0..MAX_BLOCK_COUNT {
            let (address, length, mut offset) =
                blocks.pop().filter(|(_, length, _)| *length <= MAX_BLOCK_BYTES)?;
            let mut block = self.inner.read_exact_at(address, length as usize).ok()?;
            let checksum = block.split_off(block.len().checked_sub(CHECKSUM_BYTES)?);
            if jenkins_lookup3(&block).to_le_bytes() != checksum[..] {
                return None;
            }
            while let Some(&[kind, low, high, ..]) = block.get(offset..offset + message_header_bytes) {
                let start = offset + message_header_bytes;
                offset = start + usize::from(u16::from_le_bytes([low, high]));
                match (kind, block.get(start..offset)?) {
                    (MESSAGE_LAYOUT, [5, ..]) => {
                        block[start] = 4;
                        patches.insert(address + start as u64, &[4]);
                        patches.insert(address + block.len() as u64, &jenkins_lookup3(&block).to_le_bytes());
                    }
                    (MESSAGE_CONTINUATION, body) if body.len() == 16 => {
                        blocks.push((decode_uint(&body[..8]), decode_uint(&body[8..]), b"OCHK".len()));
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }
}

impl Source for PatchedHdf5 {
    fn len(&self) -> u64 {
        self.inner.len()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), FormatError> {
        self.inner.read_at(offset, buffer)?;
        let mut patches = self.patches.lock().expect("no panic occurs while the lock is held");
        if buffer.starts_with(b"OHDR") {
            self.patch_object_header(offset, &mut patches);
        }
        patches.apply_to_buffer(offset, buffer);
        Ok(())
    }
}
