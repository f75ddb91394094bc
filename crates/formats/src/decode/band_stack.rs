//! A frame that is stored as one greyscale image for each band.

use ndarray::{Array2, Array3, ArrayView2, Axis, Zip};
use vlhtrack_core::cube::{Shape, finite_or_zero, quantile};
use vlhtrack_core::error::{FileError, Limit, ShapeReference};
use vlhtrack_core::{Error, Result};

use super::transpose::to_row_major;
use super::{RawFrame, SampleType, read_single_frame};
use crate::discovery::band_files::parse_wavelengths;
use crate::error::with_path;
use crate::io::path::get_parent;
use crate::limits::{check_limit, try_allocate_zeros};
use crate::sensor::period::is_distinct_mosaic;
use crate::{ReadOptions, Source};

/// Returns true if `image` is greyscale and not a mosaic.
pub fn may_be_band(image: &RawFrame) -> bool {
    image.as_grey().is_some_and(|grey| !is_distinct_mosaic(grey))
}

/// Returns true if two images have edges at the same positions but different intensities almost everywhere. That holds
/// for two bands, and for two frames only if the illumination changes while little moves.
pub fn resemble_bands(a: &RawFrame, b: &RawFrame) -> bool {
    const BLOCK_SIZE: usize = 4;
    const MIN_MEDIAN_CONTRAST: f32 = 0.04;
    const MIN_EDGE_CORRELATION: f64 = 0.6;
    let (Some(a), Some(b)) = (a.as_grey(), b.as_grey()) else { return false };
    if a.dim() != b.dim() || a.nrows().min(a.ncols()) < 4 * BLOCK_SIZE {
        return false;
    }
    let sum_blocks = |grey: ArrayView2<f32>| {
        Zip::from(grey.exact_chunks((BLOCK_SIZE, BLOCK_SIZE)))
            .map_collect(|block| finite_or_zero(block.sum()))
    };
    let (a, b) = (sum_blocks(a), sum_blocks(b));
    let mut contrasts: Vec<f32> =
        a.iter().zip(&b).map(|(a, b)| finite_or_zero((a - b).abs() / (a + b))).collect();
    let compute_edges = |blocks: &Array2<f32>| {
        let gradients = blocks.diff(1, Axis(1)).abs().mapv(f64::from);
        &gradients - gradients.mean().unwrap_or_default()
    };
    let (a, b) = (compute_edges(&a), compute_edges(&b));
    quantile(&mut contrasts, 0.5) > MIN_MEDIAN_CONTRAST
        && (&a * &b).sum() > MIN_EDGE_CORRELATION * (a.pow2().sum() * b.pow2().sum()).sqrt()
}

/// Reads the images at `paths`, which must not be empty, as the bands of one frame. If their metadata or their names
/// give wavelengths, the bands are in that order.
pub fn read_band_stack(source: &dyn Source, paths: &[String], options: &ReadOptions) -> Result<RawFrame> {
    check_limit(Limit::Bands, paths.len() as u64).map_err(with_path(get_parent(&paths[0])))?;
    let mut stack: Option<Array3<f32>> = None;
    let (mut declared_wavelengths, mut no_data_value) = (Vec::new(), None);
    for (band, path) in paths.iter().enumerate() {
        let image = read_single_frame(source, path, options)?;
        declared_wavelengths.push(image.wavelengths.as_ref().map(|wavelengths| wavelengths[0]));
        no_data_value = no_data_value.or(image.no_data_value);
        let shape = image.shape();
        let grey = image.as_grey().ok_or_else(|| Error::file(path, FileError::NotGreyscale { shape }))?;
        let stack = match &mut stack {
            Some(stack) => stack,
            None => stack.insert(
                try_allocate_zeros([paths.len(), shape.height, shape.width]).map_err(with_path(path))?,
            ),
        };
        let (_, height, width) = stack.dim();
        if grey.dim() != (height, width) {
            let (actual, expected) = (Shape { bands: 1, ..shape }, Shape { width, height, bands: 1 });
            let cause = FileError::ShapeMismatch { actual, expected, reference: ShapeReference::FirstBand };
            return Err(Error::file(path, cause));
        }
        stack.index_axis_mut(Axis(0), band).assign(&grey);
    }
    let mut stack = stack.expect("`paths` is not empty");
    let mut wavelengths =
        declared_wavelengths.into_iter().collect::<Option<Vec<f32>>>().or_else(|| parse_wavelengths(paths));
    if let Some(wavelengths) = wavelengths.as_mut().filter(|wavelengths| !wavelengths.is_sorted()) {
        let mut order: Vec<usize> = (0..paths.len()).collect();
        order.sort_by(|a, b| wavelengths[*a].total_cmp(&wavelengths[*b]));
        wavelengths.sort_by(f32::total_cmp);
        stack = stack.select(Axis(0), &order);
    }
    let samples = stack.permuted_axes([1, 2, 0]);
    Ok(RawFrame {
        samples: to_row_major(samples).map_err(with_path(&paths[0]))?,
        sample_type: SampleType::Other,
        wavelengths,
        no_data_value,
        bad_bands: Vec::new(),
    })
}
