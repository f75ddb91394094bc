//! Size limits on input. Each is checked against a header before memory is allocated.

use ndarray::Array3;
use vlhtrack_core::cube::MAX_BANDS;
use vlhtrack_core::error::{FileError, Limit};

use crate::error::FileResult;

/// The number of values in one frame: 1 GiB as `f32`.
const MAX_FRAME_VALUES: usize = 1 << 28;

/// Returns the largest allowed value of the quantity `limit`.
pub const fn get_max(limit: Limit) -> usize {
    match limit {
        Limit::Bands => MAX_BANDS,
        Limit::Frames => 100_000,
        Limit::ZipEntries => 2_000_000,
        Limit::TextBytes => 32 << 20,
        Limit::JpegBytes => 128 << 20,
    }
}

/// Fails if `actual` exceeds the maximum of `limit`.
pub fn check_limit(limit: Limit, actual: u64) -> FileResult<()> {
    let max = get_max(limit);
    if actual > max as u64 { Err(FileError::LimitExceeded { limit, actual, max }) } else { Ok(()) }
}

/// Returns the product of `dimensions`. Fails if it is 0 or exceeds `MAX_FRAME_VALUES`.
pub fn count_frame_values(dimensions: &[usize]) -> FileResult<usize> {
    match dimensions.iter().try_fold(1usize, |product, length| product.checked_mul(*length)) {
        Some(0) => Err(FileError::EmptyFrame { dimensions: dimensions.into() }),
        Some(value_count @ ..=MAX_FRAME_VALUES) => Ok(value_count),
        _ => Err(FileError::FrameTooLarge { dimensions: dimensions.into() }),
    }
}

/// Returns an empty vector with this `capacity`. Unlike `Vec::with_capacity`, it does not abort if allocation fails.
pub fn try_allocate<T>(capacity: usize) -> FileResult<Vec<T>> {
    let mut vector = Vec::new();
    match vector.try_reserve_exact(capacity) {
        // Some callers only probe for memory, and the compiler may remove an allocation that is never used.
        Ok(()) => Ok(std::hint::black_box(vector)),
        Err(_) => Err(FileError::OutOfMemory { mebibytes: (capacity >> 20) * size_of::<T>() }),
    }
}

/// Returns an array of zeros, if `dimensions` is within the frame limit and memory is available.
pub fn try_allocate_zeros(dimensions: [usize; 3]) -> FileResult<Array3<f32>> {
    drop(try_allocate::<f32>(count_frame_values(&dimensions)?)?);
    Ok(Array3::zeros(dimensions))
}
