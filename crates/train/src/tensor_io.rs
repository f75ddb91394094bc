//! Reads and writes the safetensors files of the work directory.

use std::path::Path;

use burn::tensor::{Device, Tensor};
use pollster::block_on;
use vlhtrack_checkpoint::{TensorEntry, serialise};
use vlhtrack_core::atomic_file::write_atomically;
use vlhtrack_core::{Error, Result};
use vlhtrack_model::tensor::{load_tensors, read_values};

/// Reads `tensor` back from its device and rounds it to f16.
pub fn encode_f16(name: &str, tensor: Tensor<2>) -> Result<TensorEntry> {
    Ok(TensorEntry::f16(name, &tensor.dims(), &block_on(read_values(tensor))?))
}

/// Reads `tensor` back from its device without rounding.
pub fn encode_f32(name: &str, tensor: Tensor<2>) -> Result<TensorEntry> {
    Ok(TensorEntry::f32(name, &tensor.dims(), &block_on(read_values(tensor))?))
}

pub fn write_tensors(path: &Path, entries: &[TensorEntry]) -> Result<()> {
    write_atomically(path, &serialise(entries))
}

/// Reads the matrices called `names` from the file at `path`.
pub fn read_tensors<const N: usize>(
    path: &Path,
    names: [&str; N],
    device: &Device,
) -> Result<[Tensor<2>; N]> {
    let bytes = std::fs::read(path).map_err(|error| Error::file(path.display(), error))?;
    let tensors = load_tensors(&bytes, device).map_err(|error| Error::io(path.display(), error))?;
    match names.iter().find(|name| !tensors.contains_key(**name)) {
        Some(name) => Err(Error::Invalid(format!("{}: the tensor {name} is missing", path.display()))),
        None => Ok(names.map(|name| tensors[name].clone())),
    }
}
