//! NumPy's NPY, and NPZ, which is a ZIP of NPY files.

use std::io::{Cursor, Seek};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use vlhtrack_core::error::{FileError, FileFormat, UnsupportedInput};

use super::data_type::{DataType, NumberKind};
use super::storage::ContiguousStorage;
use super::{MAX_VARIABLES, Variable};
use crate::ByteRange;
use crate::error::FileResult;
use crate::io::archive::Archive;
use crate::io::path::{get_extension, strip_extension};

/// The header of a numeric array has about a hundred characters.
const MAX_HEADER_BYTES: usize = 1024;

pub fn open_variable(file: &ByteRange) -> FileResult<Variable> {
    open_numeric_array("", file)?.ok_or_else(|| UnsupportedInput::NpyDataType.into())
}

pub fn list_npz_variables(file: ByteRange) -> FileResult<Vec<Variable>> {
    let archive = Archive::open(file)?;
    archive
        .entries
        .iter()
        .filter(|(name, _)| get_extension(name) == "npy")
        .take(MAX_VARIABLES)
        .map(|(name, index)| {
            open_numeric_array(strip_extension(name), &archive.open_entry(*index, u64::MAX)?)
        })
        .filter_map(Result::transpose)
        .collect()
}

/// Returns `None` if `file` is an NPY file whose elements are not real numbers.
fn open_numeric_array(name: &str, file: &ByteRange) -> FileResult<Option<Variable>> {
    let mut prefix = file.read_prefix(MAX_HEADER_BYTES)?;
    let header_length = match prefix[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, ..] => u32::from_le_bytes([a, b, 0, 0]),
        [0x93, b'N', b'U', b'M', b'P', b'Y', _, _, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
        _ => return Err(FileError::WrongFormat { format: FileFormat::Npy }),
    };
    file.slice(0, header_length.into())?;
    // The library allocates the length that the header declares, and takes exponential time on nested brackets.
    let bracket_count =
        prefix.iter().take(header_length as usize + 10).filter(|byte| b"([{".contains(byte)).count();
    if header_length as usize > MAX_HEADER_BYTES - 12 || bracket_count > 4 {
        return Ok(None);
    }
    if let Some(dimensions) = find_overflowing_shape(&prefix[..prefix.len().min(header_length as usize + 12)])
    {
        return if dimensions.contains(&0) { Ok(None) } else { Err(FileError::FrameTooLarge { dimensions }) };
    }
    // Python 2 writes a shape as `(24L, 32L)`.
    for index in 12..prefix.len().min(header_length as usize + 10) {
        if prefix[index] == b'L' && prefix[index - 1].is_ascii_digit() {
            prefix[index] = b' ';
        }
    }
    let mut reader = Cursor::new(prefix);
    let header = NpyHeader::from_reader(&mut reader).map_err(|error| FileError::Corrupt {
        format: FileFormat::Npy,
        // The further lines of a syntax error quote the header, which may be binary.
        message: error.to_string().lines().next().unwrap_or_default().into(),
    })?;
    let DType::Plain(type_string) = header.dtype() else { return Ok(None) };
    let kind = match type_string.type_char() {
        TypeChar::Uint | TypeChar::Bool => NumberKind::Unsigned,
        TypeChar::Int => NumberKind::Signed,
        TypeChar::Float => NumberKind::Float,
        _ => return Ok(None),
    };
    let is_big_endian = type_string.endianness() == Endianness::Big;
    let Some(data_type) = DataType::new(kind, type_string.size_field() as usize, is_big_endian) else {
        return Ok(None);
    };
    let dimensions = to_dimensions(header.shape());
    let storage =
        ContiguousStorage::new(&file.slice_from(reader.stream_position()?), data_type, &dimensions, None)?;
    Ok(Some(Variable::new(
        name,
        dimensions,
        header.order() == Order::Fortran,
        data_type.sample_type(),
        storage,
    )))
}

fn to_dimensions(lengths: &[u64]) -> Vec<usize> {
    lengths.iter().map(|length| usize::try_from(*length).unwrap_or(usize::MAX)).collect()
}

/// Returns the shape in `header` if the product of its non-zero lengths overflows `u64`. The library multiplies them
/// unchecked, which panics in a build with overflow checks.
fn find_overflowing_shape(header: &[u8]) -> Option<Vec<usize>> {
    let text = String::from_utf8_lossy(header);
    let tuple = text.split_once("shape")?.1.split([')', ']']).next()?;
    let lengths: Vec<u64> =
        tuple.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    let product = lengths.iter().try_fold(1u64, |product, length| product.checked_mul(*length.max(&1)));
    product.is_none().then(|| to_dimensions(&lengths))
}
