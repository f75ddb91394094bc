//! Numerical routines that band selection and the spectral signature share, and the serialisation of matrices.

pub mod eigen;
pub mod kmeans;
pub(crate) mod serde_matrix;
