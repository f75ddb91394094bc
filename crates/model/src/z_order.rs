//! The order of the tokens in a feature map.
//!
//! The crop is divided into 7 × 7 cells in row-major order, and the tokens of each cell follow a Z-order curve. Every
//! attention window of the image encoder is then a contiguous range of tokens, and so is every 2 × 2 block at every
//! scale. Windowing, pooling and upsampling therefore need no permutation.
//!
//! In every function here, `side` is the grid's width and height. For Z-order it must be 7 times a power of two.

use burn::tensor::{Device, Int, Tensor, TensorData};

const CELLS_PER_SIDE: usize = 7;

/// Returns the `[x, y]` of each token, in Z-order.
pub(crate) fn list_z_order_coordinates(side: usize) -> Vec<[usize; 2]> {
    if side == CELLS_PER_SIDE {
        return list_row_major_coordinates(side);
    }
    let subdivide =
        |[x, y]: [usize; 2]| [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[dx, dy]| [2 * x + dx, 2 * y + dy]);
    list_z_order_coordinates(side / 2).into_iter().flat_map(subdivide).collect()
}

/// Returns the `[x, y]` of each token, in row-major order.
pub(crate) fn list_row_major_coordinates(side: usize) -> Vec<[usize; 2]> {
    (0..side * side).map(|index| [index % side, index / side]).collect()
}

/// Returns the gather indices that reorder row-major tokens into Z-order.
pub fn z_order_from_row_major(side: usize) -> Vec<usize> {
    list_z_order_coordinates(side).into_iter().map(|[x, y]| y * side + x).collect()
}

/// Returns the gather indices that reorder Z-order tokens into row-major order.
pub fn row_major_from_z_order(side: usize) -> Vec<usize> {
    let mut indices = vec![0; side * side];
    for (z_index, row_major_index) in z_order_from_row_major(side).into_iter().enumerate() {
        indices[row_major_index] = z_index;
    }
    indices
}

/// Copies `indices` to `device`, as [`Tensor::select`] takes them.
pub fn upload_indices(indices: Vec<usize>, device: &Device) -> Tensor<1, Int> {
    let shape = [indices.len()];
    Tensor::from_data(TensorData::new(indices.into_iter().map(|index| index as i32).collect(), shape), device)
}
