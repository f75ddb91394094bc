//! HDF5, which is also the container of MAT files of version 7.3.

use std::ops::Range;

use hdf5_pure::{DType, Dataset, Datatype, DatatypeByteOrder, File, Group, ReadSeekSource};
use vlhtrack_core::error::{FileError, FileFormat};

use super::data_type::{DataType, NumberKind};
use super::hdf5_metadata::{Attributes, get_text, read_band_metadata};
use super::hdf5_patches::PatchedHdf5;
use super::storage::Storage;
use super::{MAX_VARIABLES, Variable};
use crate::ByteRange;
use crate::decode::SampleType;
use crate::error::FileResult;
use crate::limits::{count_frame_values, try_allocate};

/// Links can make the group hierarchy cyclic.
const MAX_GROUP_DEPTH: usize = 4;

fn convert_error(error: impl std::fmt::Display) -> FileError {
    FileError::Corrupt { format: FileFormat::Hdf5, message: error.to_string() }
}

/// Lists the numeric datasets. If `is_matlab`, their axes are stored in reverse, and names are joined with `.`.
pub fn list_variables(file: &ByteRange, is_matlab: bool) -> FileResult<Vec<Variable>> {
    let source = ReadSeekSource::new(file.to_reader()).map_err(convert_error)?;
    let file = File::from_source(PatchedHdf5::new(source)).map_err(convert_error)?;
    let mut variables = Vec::new();
    let mut pending_groups: Vec<(String, usize, Group)> = vec![(String::new(), 0, file.root())];
    for _ in 0..MAX_VARIABLES {
        let Some((prefix, depth, group)) = pending_groups.pop() else { break };
        let group_attributes = group.attrs().unwrap_or_default();
        let dataset_names = group.datasets().map_err(convert_error)?;
        for name in dataset_names.iter().take(MAX_VARIABLES.saturating_sub(variables.len())) {
            let dataset = group.dataset(name).map_err(convert_error)?;
            variables.extend(open_dataset(
                &format!("{prefix}{name}"),
                dataset,
                &group_attributes,
                is_matlab,
            )?);
        }
        // MATLAB stores the contents of cell arrays in `#refs#`.
        let group_names = group.groups().map_err(convert_error)?;
        for name in group_names.iter().filter(|name| depth < MAX_GROUP_DEPTH && !name.starts_with('#')) {
            let prefix = format!("{prefix}{name}{}", if is_matlab { '.' } else { '/' });
            pending_groups.push((prefix, depth + 1, group.group(name).map_err(convert_error)?));
        }
    }
    Ok(variables)
}

/// Returns `None` unless `dataset` holds real numbers.
fn open_dataset(
    name: &str,
    dataset: Dataset,
    group_attributes: &Attributes,
    is_column_major: bool,
) -> FileResult<Option<Variable>> {
    use DType::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let float16_type = find_float16_type(&dataset);
    let sample_type = match dataset.dtype() {
        Ok(U8) => SampleType::U8,
        Ok(F32 | F64 | I8 | I16 | I32 | I64 | U16 | U32 | U64) => SampleType::Other,
        Ok(DType::Other(datatype)) if matches!(*datatype, Datatype::FloatingPoint(_)) => SampleType::Other,
        _ => return Ok(None),
    };
    let attributes = dataset.attrs().unwrap_or_default();
    if attributes.contains_key("MATLAB_empty") || get_text(&attributes, "MATLAB_class") == "char" {
        return Ok(None);
    }
    let to_dimensions = |lengths: Vec<u64>| -> Vec<usize> {
        lengths.into_iter().map(|length| length.try_into().unwrap_or(usize::MAX)).collect()
    };
    let mut dimensions = to_dimensions(dataset.shape().map_err(convert_error)?);
    let chunk_dimensions = dataset.chunk_shape().map_err(convert_error)?.map(to_dimensions);
    if is_column_major {
        dimensions.reverse();
    }
    let storage = DatasetStorage { dataset, chunk_dimensions, float16_type };
    Ok(Some(Variable {
        metadata: read_band_metadata(&attributes, group_attributes, &dimensions),
        unit: get_text(&attributes, "units").into(),
        ..Variable::new(name, dimensions, is_column_major, sample_type, storage)
    }))
}

/// Returns the type of a dataset of IEEE float16, which the library does not convert.
fn find_float16_type(dataset: &Dataset) -> Option<DataType> {
    match dataset.datatype().ok()? {
        Datatype::FloatingPoint(float) if float.size().get() == 2 && float.layout().exponent_size() == 5 => {
            DataType::new(NumberKind::Float, 2, float.byte_order() == DatatypeByteOrder::BigEndian)
        }
        _ => None,
    }
}

struct DatasetStorage {
    dataset: Dataset,
    chunk_dimensions: Option<Vec<usize>>,
    float16_type: Option<DataType>,
}

impl Storage for DatasetStorage {
    fn read_slab(&self, dimensions: &[usize], axis: usize, range: Range<usize>) -> FileResult<Vec<f32>> {
        let mut starts = vec![0; dimensions.len()];
        let mut lengths: Vec<u64> = dimensions.iter().map(|length| *length as u64).collect();
        (starts[axis], lengths[axis]) = (range.start as u64, range.len() as u64);
        // The library holds one chunk, plus the slab both as stored and as `f32`, and aborts if allocation fails.
        let value_count = lengths.iter().product::<u64>() as usize
            + self.chunk_dimensions.as_deref().map_or(Ok(0), count_frame_values)?;
        let element_size = self.dataset.element_size().map_err(convert_error)? as usize;
        try_allocate::<u8>(value_count.saturating_mul(size_of::<f32>() + element_size))?;
        let Some(data_type) = &self.float16_type else {
            return self.dataset.read_f32_region(&starts, &lengths).map_err(convert_error);
        };
        let mut values = Vec::new();
        data_type.decode_into(
            &self.dataset.read_raw_region(&starts, &lengths).map_err(convert_error)?,
            &mut values,
        );
        Ok(values)
    }

    fn has_chunks_spanning_first_axis(&self) -> bool {
        self.chunk_dimensions.as_ref().is_some_and(|dimensions| dimensions.first() > Some(&1))
    }
}
