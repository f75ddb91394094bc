//! Hierarchical access to named weights while a network is loaded.

use std::fmt::Display;
use std::rc::Rc;

use burn::tensor::{Device, Tensor};
use ndarray::{Array, Array2, ArrayD, Dimension};
use vlhtrack_checkpoint::TensorFile;
use vlhtrack_core::{Error, Result};
use vlhtrack_kernels::supports_integer_weights;

use crate::tensor::{Tensors, upload, upload_matrix};

/// The arithmetic of the large matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    /// 8-bit weights if the device has a kernel for them, and f32 otherwise. The CPU also quantises the inputs.
    #[default]
    Integer,
    /// f32.
    Float,
}

#[derive(Clone)]
enum Source<'a> {
    File(Rc<TensorFile<'a>>),
    /// Matrices that are being trained. Only [`Weights::load_parameter`] can read them.
    Tensors(&'a Tensors),
}

/// The weights under one name prefix, with the device and the precision of the layers that are built from them.
#[derive(Clone)]
pub struct Weights<'a> {
    source: Source<'a>,
    prefix: String,
    pub device: Device,
    /// Whether frozen linear layers use the integer kernel.
    pub use_integer_kernel: bool,
}

impl<'a> Weights<'a> {
    /// Parses the safetensors file `bytes`.
    pub fn parse(bytes: &'a [u8], device: &Device, precision: Precision) -> Result<Self> {
        Ok(Self {
            source: Source::File(Rc::new(TensorFile::parse(bytes)?)),
            prefix: String::new(),
            device: device.clone(),
            use_integer_kernel: precision == Precision::Integer && supports_integer_weights(device),
        })
    }

    /// Wraps `tensors`, which are on `device`. Gradients flow back to them from the layers that are built.
    pub fn from_tensors(tensors: &'a Tensors, device: &Device) -> Self {
        let (source, device) = (Source::Tensors(tensors), device.clone());
        Self { source, prefix: String::new(), device, use_integer_kernel: false }
    }

    /// Appends `name` and a dot to the prefix.
    pub fn scope(&self, name: impl Display) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), ..self.clone() }
    }

    /// Selects f32 arithmetic, for a layer that is too sensitive or too small to quantise.
    pub fn unquantised(&self) -> Self {
        Self { use_integer_kernel: false, ..self.clone() }
    }

    /// Selects the CPU as the device.
    pub fn on_cpu(&self) -> Self {
        let device = Device::flex();
        let use_integer_kernel = self.use_integer_kernel && supports_integer_weights(&device);
        Self { device, use_integer_kernel, ..self.clone() }
    }

    /// Calls `load` with the scope `name.INDEX` and `INDEX`, for each index in `0..count`.
    pub fn load_list<T>(
        &self,
        name: &str,
        count: usize,
        load: impl Fn(&Self, usize) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|index| load(&self.scope(name).scope(index), index)).collect()
    }

    pub fn contains(&self, name: &str) -> bool {
        match &self.source {
            Source::File(file) => file.contains(&self.qualify_name(name)),
            Source::Tensors(tensors) => tensors.contains_key(&self.qualify_name(name)),
        }
    }

    /// Reads a tensor to the host, in its stored shape.
    pub fn read_array<D: Dimension>(&self, name: &str) -> Result<Array<f32, D>> {
        self.file().read_array(&self.qualify_name(name))
    }

    /// Reads a tensor to the host, as `[first axis, product of the other axes]`.
    pub fn read_matrix(&self, name: &str) -> Result<Array2<f32>> {
        self.file().read_matrix(&self.qualify_name(name))
    }

    /// Loads a frozen tensor on the device, reshaped to `shape`, in which one size may be -1.
    pub fn load_tensor<const D: usize>(&self, name: &str, shape: [i64; D]) -> Result<Tensor<D>> {
        let values: ArrayD<f32> = self.read_array(name)?;
        Ok(upload::<1>(values.flatten().to_vec(), [values.len()], &self.device).reshape(shape))
    }

    /// Loads a trainable matrix on the device, in the shape that [`Weights::read_matrix`] gives.
    pub fn load_parameter(&self, name: &str) -> Result<Tensor<2>> {
        let name = self.qualify_name(name);
        match &self.source {
            Source::File(file) => Ok(self.upload(&file.read_matrix(&name)?)),
            Source::Tensors(tensors) => tensors
                .get(&name)
                .cloned()
                .ok_or_else(|| Error::Weights(format!("{name}: the tensor is missing"))),
        }
    }

    /// Copies `matrix` to the device.
    pub fn upload(&self, matrix: &Array2<f32>) -> Tensor<2> {
        upload_matrix(matrix, &self.device)
    }

    fn qualify_name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn file(&self) -> &TensorFile<'a> {
        let Source::File(file) = &self.source else { panic!("frozen weights must come from a file") };
        file
    }
}
