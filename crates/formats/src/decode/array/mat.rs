//! MAT files of version 5, which MATLAB's `save` writes unless it is given `-v7.3`.
//!
//! A header of 128 bytes is followed by elements, each with a type, a length and data. An array is an element whose
//! data is further elements: flags, dimensions, name, and then either numbers or a struct's fields. Only the tags are
//! read here. Libraries for this format inflate every variable into memory first, which a long video or a corrupt length
//! makes impossible.

use std::ops::RangeInclusive;

use vlhtrack_core::error::{FileError, UnsupportedInput};

use super::data_type::{DataType, NumberKind};
use super::storage::ContiguousStorage;
use super::{MAX_VARIABLES, Variable, hdf5};
use crate::ByteRange;
use crate::decode::SampleType;
use crate::error::FileResult;
use crate::io::inflate::{Checksum, open_deflated};

const ELEMENT_ARRAY: u32 = 14;
const ELEMENT_COMPRESSED: u32 = 15;
const CLASS_STRUCT: u32 = 2;
const CLASS_CHAR: u32 = 4;
const CLASS_UINT8: u32 = 9;
const NUMERIC_CLASSES: RangeInclusive<u32> = 6..=15;
const COMPLEX_FLAG: u32 = 0x800;
const MAX_STRUCT_DEPTH: usize = 3;

/// Lists the variables of a MAT file of any supported version.
pub fn list_variables(file: &ByteRange) -> FileResult<Vec<Variable>> {
    list_arrays(file, NUMERIC_CLASSES)
}

/// Lists the character arrays of a version 5 file. Their values are character codes.
pub fn list_character_arrays(file: &ByteRange) -> FileResult<Vec<Variable>> {
    list_arrays(file, CLASS_CHAR..=CLASS_CHAR)
}

fn list_arrays(file: &ByteRange, classes: RangeInclusive<u32>) -> FileResult<Vec<Variable>> {
    let is_big_endian = match file.read_prefix(128)?.get(124..) {
        Some([0, 1, b'I', b'M']) => false,
        Some([1, 0, b'M', b'I']) => true,
        Some([0, 2, b'I', b'M'] | [2, 0, b'M', b'I']) => return hdf5::list_variables(file, true),
        _ if file.read_prefix(4)? == b"\x89HDF" => return hdf5::list_variables(file, true),
        _ => return Err(UnsupportedInput::MatVersion.into()),
    };
    let mut parser = MatParser { is_big_endian, classes, variables: Vec::new(), visited_count: 0 };
    let mut rest = file.slice_from(128);
    while rest.length() > 0 && parser.visited_count < MAX_VARIABLES {
        let (mut element_type, mut data) = parser.take_element(&mut rest)?;
        if element_type == ELEMENT_COMPRESSED {
            // The declared length is 8 bytes more than the tag, so that reading the tag does not verify the checksum.
            let length = parser.read_u32(&open_deflated(&data, 16, Checksum::Zlib)?, 1)?;
            let mut inflated = open_deflated(&data, 8 + u64::from(length), Checksum::Zlib)?;
            (element_type, data) = parser.take_element(&mut inflated)?;
        }
        parser.visit_element(element_type, data, None, 0)?;
    }
    Ok(parser.variables)
}

struct MatParser {
    is_big_endian: bool,
    /// The classes of the arrays to list.
    classes: RangeInclusive<u32>,
    variables: Vec<Variable>,
    visited_count: usize,
}

impl MatParser {
    /// Reads the `u32` at the byte offset `4 * index`.
    fn read_u32(&self, data: &ByteRange, index: u64) -> FileResult<u32> {
        data.read_array(4 * index).map(if self.is_big_endian {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        })
    }

    /// Removes the first element from `rest`, and returns its type and its data.
    fn take_element(&self, rest: &mut ByteRange) -> FileResult<(u32, ByteRange)> {
        // Data of up to 4 bytes is packed into the 8 bytes of the tag.
        let (element_type, start, length) = match self.read_u32(rest, 0)? {
            element_type @ ..=0xFFFF => (element_type, 8, u64::from(self.read_u32(rest, 1)?)),
            packed => (packed & 0xFFFF, 4, u64::from(packed >> 16)),
        };
        let data = rest.slice(start, length)?;
        let alignment = if element_type == ELEMENT_COMPRESSED { 1 } else { 8 };
        *rest = rest.slice_from((start + length).next_multiple_of(alignment));
        Ok((element_type, data))
    }

    /// Adds an element to `variables` if it is a real array of `classes`, or visits its fields if it is a 1 × 1 struct. A
    /// field does not store its own name, so the caller passes `field_name`.
    fn visit_element(
        &mut self,
        element_type: u32,
        mut data: ByteRange,
        field_name: Option<String>,
        depth: usize,
    ) -> FileResult<()> {
        self.visited_count += 1;
        if element_type != ELEMENT_ARRAY || data.length() == 0 {
            return Ok(());
        }
        let flags = self.read_u32(&self.take_element(&mut data)?.1, 0)?;
        let class = flags & 0xFF;
        if class != CLASS_STRUCT && (!self.classes.contains(&class) || flags & COMPLEX_FLAG != 0) {
            return Ok(());
        }
        let (lengths, stored_name) = (self.take_element(&mut data)?.1, self.take_element(&mut data)?.1);
        let dimensions: Vec<usize> = (0..(lengths.length() / 4).min(32))
            .map(|axis| Ok(self.read_u32(&lengths, axis)? as usize))
            .collect::<FileResult<_>>()?;
        let name = field_name.unwrap_or(read_name(&stored_name)?);
        if class != CLASS_STRUCT {
            let (element_type, values) = self.take_element(&mut data)?;
            let Some(data_type) = self.to_data_type(element_type) else {
                return Err(FileError::CorruptVariable { name });
            };
            let sample_type = if class == CLASS_UINT8 { SampleType::U8 } else { SampleType::Other };
            let storage = ContiguousStorage::new(&values, data_type, &dimensions, None)?;
            // The unnamed array is MATLAB's internal storage for objects.
            if !name.is_empty() {
                self.variables.push(Variable::new(&name, dimensions, true, sample_type, storage));
            }
        } else if dimensions == [1, 1] && depth < MAX_STRUCT_DEPTH {
            let name_length = u64::from(self.read_u32(&self.take_element(&mut data)?.1, 0)?.max(1));
            let mut field_names = self.take_element(&mut data)?.1;
            while field_names.length() > 0 && self.visited_count < MAX_VARIABLES {
                let field_name = format!("{name}.{}", read_name(&field_names.slice(0, name_length)?)?);
                let (element_type, field) = self.take_element(&mut data)?;
                self.visit_element(element_type, field, Some(field_name), depth + 1)?;
                field_names = field_names.slice_from(name_length);
            }
        }
        Ok(())
    }

    /// The element type, not the class, gives the stored type: integral doubles are often stored as bytes.
    fn to_data_type(&self, element_type: u32) -> Option<DataType> {
        let (kind, size) = match element_type {
            1 | 3 | 5 => (NumberKind::Signed, 1 << (element_type / 2)),
            2 | 4 | 6 => (NumberKind::Unsigned, 1 << (element_type / 2 - 1)),
            7 => (NumberKind::Float, 4),
            9 => (NumberKind::Float, 8),
            12 => (NumberKind::Signed, 8),
            13 => (NumberKind::Unsigned, 8),
            // UTF-8 and UTF-16.
            16 | 17 => (NumberKind::Unsigned, element_type as usize - 15),
            _ => return None,
        };
        DataType::new(kind, size, self.is_big_endian)
    }
}

/// Reads a NUL-padded name of at most 64 bytes.
fn read_name(data: &ByteRange) -> FileResult<String> {
    Ok(String::from_utf8_lossy(&data.read_prefix(64)?).split('\0').next().unwrap_or_default().to_owned())
}
