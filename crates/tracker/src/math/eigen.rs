//! The leading eigenvectors of a symmetric matrix.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2};

/// Returns the `count` largest eigenvalues of the symmetric `matrix` in descending order, and their eigenvectors
/// as columns.
pub fn find_leading_eigenvectors(matrix: DMatrix<f64>, count: usize) -> (Array1<f64>, Array2<f64>) {
    let eigen = matrix.symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|a, b| eigen.eigenvalues[*b].total_cmp(&eigen.eigenvalues[*a]));
    (
        Array1::from_shape_fn(count, |rank| eigen.eigenvalues[order[rank]]),
        Array2::from_shape_fn((order.len(), count), |(row, rank)| eigen.eigenvectors[(row, order[rank])]),
    )
}
