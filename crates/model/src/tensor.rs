//! Transfers between the host and a device, and other tensor helpers that training also uses.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor, TensorData};
use ndarray::Array2;
use vlhtrack_checkpoint::TensorFile;
use vlhtrack_core::{Error, Result};

/// Named matrices on a device.
pub type Tensors = BTreeMap<String, Tensor<2>>;

/// Copies the row-major `values` to `device`.
pub fn upload<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

pub(crate) fn upload_matrix(matrix: &Array2<f32>, device: &Device) -> Tensor<2> {
    upload(matrix.flatten().to_vec(), matrix.dim().into(), device)
}

/// Loads every tensor of the safetensors file `bytes` on `device`, as `[first axis, product of the other axes]`.
pub fn load_tensors(bytes: &[u8], device: &Device) -> Result<Tensors> {
    let file = TensorFile::parse(bytes)?;
    let load = |name: String| file.read_matrix(&name).map(|matrix| (name, upload_matrix(&matrix, device)));
    file.names().into_iter().map(load).collect()
}

/// Waits for the device and returns the row-major values of `tensor`. Fails if a value is not finite, or if it
/// is on a GPU whose runtime has reported an error.
pub async fn read_values<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    let is_on_gpu = tensor.device() != Device::flex();
    let data = tensor.into_data_async().await.map_err(|error| Error::Device(error.to_string()))?;
    let values: Vec<f32> = data.try_into_vec().map_err(|error| Error::Device(error.to_string()))?;
    match crate::gpu_errors::get_first_error().filter(|_| is_on_gpu) {
        Some(message) => Err(Error::Device(message.clone())),
        None if values.iter().all(|value| value.is_finite()) => Ok(values),
        None => Err(Error::Device("the network's output is not finite".into())),
    }
}

/// Like [`read_values`], and keeps the shape.
pub async fn read_matrix(tensor: Tensor<2>) -> Result<Array2<f32>> {
    let shape = tensor.dims();
    Ok(Array2::from_shape_vec(shape, read_values(tensor).await?).expect("the shape is the tensor's"))
}

/// Uploads flattened tensors in the order in which they were read back.
pub(crate) struct TensorUploader<'a> {
    tensors: std::vec::IntoIter<Vec<f32>>,
    device: &'a Device,
}

impl<'a> TensorUploader<'a> {
    pub fn new(tensors: Vec<Vec<f32>>, device: &'a Device) -> Self {
        Self { tensors: tensors.into_iter(), device }
    }

    /// Fails unless there is a next tensor, and its length is that of `shape`.
    pub fn upload_next<const D: usize>(&mut self, shape: [usize; D]) -> Result<Tensor<D>> {
        let values = self.tensors.next().unwrap_or_default();
        if values.len() != shape.iter().product::<usize>() {
            return Err(Error::Invalid(format!(
                "expected a tensor of shape {shape:?}, got {} values",
                values.len()
            )));
        }
        Ok(upload(values, shape, self.device))
    }

    /// Fails if a tensor has not been uploaded.
    pub fn check_finished(self) -> Result<()> {
        match self.tensors.len() {
            0 => Ok(()),
            extra_count => Err(Error::Invalid(format!("got {extra_count} more tensors than expected"))),
        }
    }
}

/// Scales each row of `x` to an L2 norm of 1.
pub fn normalise_rows(x: Tensor<2>) -> Tensor<2> {
    x.clone() / (x.square().sum_dim(1) + 1e-12).sqrt()
}
