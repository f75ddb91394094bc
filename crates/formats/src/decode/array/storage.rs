//! Reads slabs of an array's data.

use std::ops::Range;

use vlhtrack_core::error::FileError;

use super::data_type::DataType;
use crate::ByteRange;
use crate::error::FileResult;
use crate::limits::try_allocate;

/// Elements are decoded this many at a time, so that a frame is never in memory twice.
const MAX_BLOCK_LENGTH: u64 = 1 << 20;

pub trait Storage: Send + Sync {
    /// Reads the indices in `range` of `axis` from an array with these `dimensions`. The array and the result are both
    /// row-major.
    fn read_slab(&self, dimensions: &[usize], axis: usize, range: Range<usize>) -> FileResult<Vec<f32>>;

    /// Returns true if several indices of the first axis are compressed together.
    fn has_chunks_spanning_first_axis(&self) -> bool {
        false
    }
}

/// Implements [`Storage::read_slab`] for elements that are stored in row-major order.
///
/// `read_block` takes the range of flat indices that is still needed. It returns the flat index at which its block
/// starts and the block, which must include the first needed element.
pub fn gather_slab(
    dimensions: &[usize],
    axis: usize,
    range: Range<usize>,
    mut read_block: impl FnMut(Range<u64>) -> FileResult<(u64, Vec<f32>)>,
) -> FileResult<Vec<f32>> {
    let [outer_length, inner_length] =
        [&dimensions[..axis], &dimensions[axis + 1..]].map(|lengths| lengths.iter().product::<usize>());
    let to_flat_index = |outer_index: usize, axis_index: usize| {
        (outer_index as u64 * dimensions[axis] as u64 + axis_index as u64) * inner_length as u64
    };
    let mut values = try_allocate(outer_length * range.len() * inner_length)?;
    let (mut block_start, mut block) = (0, Vec::new());
    for outer_index in 0..outer_length {
        let (mut next, end) =
            (to_flat_index(outer_index, range.start), to_flat_index(outer_index, range.end));
        while next < end {
            if next >= block_start + block.len() as u64 {
                (block_start, block) = read_block(next..to_flat_index(outer_length - 1, range.end))?;
            }
            let copy_end = end.min(block_start + block.len() as u64);
            values
                .extend_from_slice(&block[(next - block_start) as usize..(copy_end - block_start) as usize]);
            next = copy_end;
        }
    }
    Ok(values)
}

/// Elements that are stored one after another, without padding.
pub struct ContiguousStorage {
    data: ByteRange,
    data_type: DataType,
}

impl ContiguousStorage {
    /// Fails if `data` is too short for `dimensions`. The error names `data_file`, if the header is a separate file.
    pub fn new(
        data: &ByteRange,
        data_type: DataType,
        dimensions: &[usize],
        data_file: Option<&str>,
    ) -> FileResult<Self> {
        let required_bytes = dimensions
            .iter()
            .fold(data_type.size as u64, |product, length| product.saturating_mul(*length as u64));
        let data = data.slice(0, required_bytes).map_err(|_| FileError::DataTruncated {
            data_file: data_file.map(str::to_owned),
            dimensions: dimensions.into(),
            required_bytes,
            stored_bytes: data.length(),
        })?;
        Ok(Self { data, data_type })
    }

    /// The size of the array in bytes.
    pub fn byte_length(&self) -> u64 {
        self.data.length()
    }
}

impl Storage for ContiguousStorage {
    fn read_slab(&self, dimensions: &[usize], axis: usize, range: Range<usize>) -> FileResult<Vec<f32>> {
        gather_slab(dimensions, axis, range, |needed| {
            let (length, size) =
                ((needed.end - needed.start).min(MAX_BLOCK_LENGTH) as usize, self.data_type.size);
            let bytes = self.data.slice_from(needed.start * size as u64).read_prefix(length * size)?;
            let mut values = Vec::new();
            self.data_type.decode_into(&bytes, &mut values);
            Ok((needed.start, values))
        })
    }
}
