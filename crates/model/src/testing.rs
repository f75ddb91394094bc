//! Helpers of the unit tests: the reference values, and the files of the pretrained models.
//!
//! `tests/reference/make.py` writes the reference values, and its header says how to run it. `./run test` downloads
//! the models.

use std::path::PathBuf;

use burn::tensor::Tensor;

use crate::weights::Weights;
use crate::{Precision, cpu};

/// Returns the reference values whose names start with `prefix`.
pub fn load_reference(prefix: &str) -> Weights<'static> {
    let bytes = include_bytes!("../../../tests/reference/values.safetensors");
    Weights::parse(bytes, &cpu(), Precision::Float).unwrap().scope(prefix)
}

/// Reads a published file, such as `sam2.1-hiera-tiny/model.safetensors`.
pub fn read_published(path: &str) -> Vec<u8> {
    let cache = std::env::var_os("VLHTRACK_CACHE").map(|cache| PathBuf::from(cache).join("models"));
    let directory = std::env::var_os("VLHTRACK_MODELS").map(PathBuf::from).or(cache);
    std::fs::read(directory.expect("run the tests with `./run test`").join(path)).expect(path)
}

/// Returns the row-major values of `tensor`.
pub fn to_values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    pollster::block_on(crate::tensor::read_values(tensor)).unwrap()
}

/// Returns the subset of `values` that `sampled` in make.py takes.
pub fn sample_values(values: &[f32]) -> Vec<f32> {
    (0..251).map(|index| values[index * 1_000_003 % values.len()]).collect()
}

/// Asserts that the relative L2 error of `actual` against the reference tensor `name` is at most `tolerance`.
pub fn assert_close(reference: &Weights, name: &str, actual: &[f32], tolerance: f32) {
    let expected = reference.read_matrix(name).unwrap();
    assert_eq!(actual.len(), expected.len(), "{name}");
    let squared_error: f32 =
        actual.iter().zip(&expected).map(|(actual, expected)| (actual - expected).powi(2)).sum();
    let error = (squared_error / expected.pow2().sum()).sqrt();
    println!("{name}: relative error {error:.1e}");
    assert!(error <= tolerance, "{name}: relative error {error}");
}
