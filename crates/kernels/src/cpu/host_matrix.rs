//! Zero-copy access to the storage of a tensor on burn's CPU backend.

use burn::backend::Flex;
use burn::backend::tensor::FloatTensor;
use burn::tensor::{Tensor, TensorData};
use ndarray::{ArrayView2, ShapeBuilder, s};

use crate::ColumnSlice;

/// A tensor's values as a matrix with contiguous rows. A vector is one row.
pub struct HostMatrix {
    primitive: FloatTensor<Flex>,
    pub shape: [usize; 2],
    pub row_stride: usize,
}

impl HostMatrix {
    /// Copies `tensor` only if its rows are not contiguous.
    pub fn new<const D: usize>(tensor: &Tensor<D>) -> Self {
        let primitive = tensor.clone().try_into_primitive::<Flex>().expect("the tensor is on the CPU");
        let (strides, dims) = (primitive.layout().strides(), tensor.dims());
        let shape = [dims[..D - 1].iter().product(), dims[D - 1]];
        if strides[D - 1] == 1 && strides[0] > 0 {
            Self { row_stride: strides[0] as usize, primitive, shape }
        } else {
            Self { row_stride: shape[1], primitive: primitive.to_contiguous(), shape }
        }
    }

    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.primitive.storage()[self.primitive.layout().start_offset()..]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.row_stride..][..self.shape[1]]
    }

    pub fn view_columns(&self, ColumnSlice { start, width, .. }: ColumnSlice) -> ArrayView2<'_, f32> {
        let matrix = ArrayView2::from_shape(self.shape.strides([self.row_stride, 1]), self.values());
        matrix.expect("the layout fits its storage").slice_move(s![.., start..start + width])
    }
}

/// Returns a matrix whose row-major values start as zeros and are written by `fill`.
pub fn fill_tensor(shape: [usize; 2], fill: impl FnOnce(&mut [f32])) -> Tensor<2> {
    let mut values = vec![0.0; shape[0] * shape[1]];
    fill(&mut values);
    create_tensor(shape, values)
}

/// Returns a matrix that owns the row-major `values`.
pub fn create_tensor(shape: [usize; 2], values: Vec<f32>) -> Tensor<2> {
    Tensor::from_primitive::<Flex>(FloatTensor::<Flex>::from_data(TensorData::new(values, shape)))
}
