//! Reads and writes safetensors files.

use std::collections::HashMap;
use std::fmt::Display;

use ndarray::{Array, Array2, ArrayD, Dimension};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use vlhtrack_core::{Error, Result};

/// The suffix that turns a quantised matrix's name into the name of its per-row scales.
pub(crate) const SCALES_SUFFIX: &str = ".scales";

/// A parsed safetensors file. It borrows the file's bytes, and decodes a tensor only when it is read.
pub struct TensorFile<'a> {
    bytes: &'a [u8],
    tensors: SafeTensors<'a>,
}

fn tensor_error(name: &str, cause: impl Display) -> Error {
    Error::Weights(format!("{name}: {cause}"))
}

impl<'a> TensorFile<'a> {
    /// Parses the header, and checks it against the length of `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| Error::Weights(error.to_string()))?;
        Ok(Self { bytes, tensors })
    }

    /// Returns the names of all tensors, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.tensors.names().into_iter().map(str::to_owned).collect();
        names.sort();
        names
    }

    /// Returns true if the file has a tensor called `name`.
    pub fn contains(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    /// Returns the value of `key` in the header's `__metadata__`.
    pub fn read_metadata(&self, key: &str) -> Option<String> {
        let (_, header) = SafeTensors::read_metadata(self.bytes).ok()?;
        header.metadata().as_ref()?.get(key).cloned()
    }

    /// Decodes the tensor `name` to f32, in its stored shape. It may be stored as f32, as f16, or quantised by
    /// [`pack`](crate::pack).
    pub fn read_array<D: Dimension>(&self, name: &str) -> Result<Array<f32, D>> {
        let view = self.get_view(name)?;
        let values = match view.dtype() {
            Dtype::F32 => bytemuck::pod_collect_to_vec(view.data()),
            Dtype::F16 => {
                view.data().as_chunks().0.iter().map(|v| half::f16::from_le_bytes(*v).to_f32()).collect()
            }
            Dtype::I8 => self.dequantise_rows(name, &view)?,
            other => return Err(tensor_error(name, format_args!("the dtype {other:?} is not supported"))),
        };
        let array = ArrayD::from_shape_vec(view.shape(), values).and_then(ArrayD::into_dimensionality);
        array.map_err(|_| tensor_error(name, format_args!("unexpected shape {:?}", view.shape())))
    }

    /// Decodes the tensor `name` to a matrix of shape `[first axis, product of the other axes]`.
    pub fn read_matrix(&self, name: &str) -> Result<Array2<f32>> {
        let array: ArrayD<f32> = self.read_array(name)?;
        let shape: (usize, usize) =
            (array.shape().first().copied().unwrap_or(1), array.shape().iter().skip(1).product());
        array.into_shape_with_order(shape).map_err(|error| tensor_error(name, error))
    }

    pub(crate) fn get_view(&self, name: &str) -> Result<TensorView<'a>> {
        self.tensors.tensor(name).map_err(|_| tensor_error(name, "the tensor is missing"))
    }

    fn dequantise_rows(&self, name: &str, levels: &TensorView) -> Result<Vec<f32>> {
        let scales = self.get_view(&format!("{name}{SCALES_SUFFIX}"))?;
        let row_count = levels.shape().first().copied().unwrap_or(1);
        if scales.dtype() != Dtype::F32 || scales.shape() != [row_count] || levels.data().is_empty() {
            let cause = "a quantised tensor must be non-empty and have one f32 scale for each row";
            return Err(tensor_error(name, cause));
        }
        let scales: Vec<f32> = bytemuck::pod_collect_to_vec(scales.data());
        let mut values = Vec::with_capacity(levels.data().len());
        for (row, scale) in levels.data().chunks(levels.data().len() / row_count).zip(scales) {
            values.extend(row.iter().map(|level| f32::from(*level as i8) * scale));
        }
        Ok(values)
    }
}

/// One encoded tensor, for [`serialise`].
pub struct TensorEntry {
    pub(crate) name: String,
    pub(crate) dtype: Dtype,
    pub(crate) shape: Vec<usize>,
    pub(crate) bytes: Vec<u8>,
}

impl TensorEntry {
    /// Encodes the row-major `values`, rounded to f16.
    pub fn f16(name: &str, shape: &[usize], values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| half::f16::from_f32(*value).to_le_bytes()).collect();
        Self { name: name.to_owned(), dtype: Dtype::F16, shape: shape.to_vec(), bytes }
    }

    /// Encodes the row-major `values` exactly.
    pub fn f32(name: &str, shape: &[usize], values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self { name: name.to_owned(), dtype: Dtype::F32, shape: shape.to_vec(), bytes }
    }
}

/// Returns the bytes of a safetensors file of `entries`. They do not depend on the order of `entries`.
///
/// # Panics
/// If an entry's value count is not the product of its shape.
pub fn serialise(entries: &[TensorEntry]) -> Vec<u8> {
    serialise_entries(entries, None)
}

/// Like [`serialise`], with `key` set to `value` in the header's `__metadata__`. It takes one key only, because the
/// safetensors crate writes several in an unspecified order, and equal weights must give equal bytes.
pub fn serialise_with_metadata(entries: &[TensorEntry], key: &str, value: &str) -> Vec<u8> {
    serialise_entries(entries, Some([(key.to_owned(), value.to_owned())].into()))
}

fn serialise_entries(entries: &[TensorEntry], metadata: Option<HashMap<String, String>>) -> Vec<u8> {
    let views = entries.iter().map(|TensorEntry { name, dtype, shape, bytes }| {
        (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the value count matches the shape"))
    });
    safetensors::serialize(views, metadata).expect("the views are valid")
}

#[cfg(test)]
mod tests {
    use ndarray::{Ix1, array};

    use super::*;

    #[test]
    fn tensors_and_metadata_survive_a_round_trip() {
        let entries =
            [TensorEntry::f32("b", &[1], &[0.1]), TensorEntry::f16("a", &[2, 1, 2], &[1.0, -2.0, 0.5, 0.1])];
        let bytes = serialise_with_metadata(&entries, "key", "value");
        let file = TensorFile::parse(&bytes).unwrap();
        assert_eq!(file.names(), ["a", "b"]);
        assert_eq!(file.read_matrix("a").unwrap(), array![[1.0, -2.0], [0.5, 0.099_975_586]]);
        assert_eq!(file.read_array::<Ix1>("b").unwrap(), array![0.1]);
        assert_eq!(file.read_metadata("key").as_deref(), Some("value"));
        assert_eq!(file.read_metadata("other"), None);
    }

    #[test]
    fn a_malformed_tensor_is_an_error_that_names_it() {
        let make_entry = |name: &str, dtype, shape: &[usize], byte_count| TensorEntry {
            name: name.into(),
            dtype,
            shape: shape.into(),
            bytes: vec![1; byte_count],
        };
        let bytes = serialise(&[
            make_entry("integers", Dtype::I32, &[1], 4),
            make_entry("unscaled", Dtype::I8, &[2, 2], 4),
            make_entry("empty", Dtype::I8, &[1, 0], 0),
            make_entry("empty.scales", Dtype::F32, &[1], 4),
            make_entry("short", Dtype::I8, &[2, 2], 4),
            make_entry("short.scales", Dtype::F32, &[1], 4),
        ]);
        let file = TensorFile::parse(&bytes).unwrap();
        for name in ["absent", "integers", "unscaled", "empty", "short"] {
            assert!(file.read_matrix(name).unwrap_err().to_string().contains(name), "{name}");
        }
        assert!(TensorFile::parse(&bytes[..bytes.len() - 1]).is_err());
    }
}
