//! A snapshot sensor's interleaved bands: `cube[y, x, r·k + c] = mosaic[y·k + r, x·k + c]`, for a cell of side `k`.

use ndarray::{Array2, Array3};

use super::{Bands, Cube, MAX_BANDS};
use crate::{Error, Result};

/// Maximum side of a mosaic cell.
pub const MAX_PERIOD: usize = MAX_BANDS.isqrt();

/// Fails unless `period` is in `1..=MAX_PERIOD`.
pub fn check_period(period: usize) -> Result<()> {
    match period {
        1..=MAX_PERIOD => Ok(()),
        _ => Err(Error::Invalid(format!("a mosaic's side is 1 to {MAX_PERIOD}, not {period}"))),
    }
}

/// Demosaics into a cube of the first `band_count` bands. Pixels beyond the last whole cell are cropped.
///
/// Reuses the buffer of `mosaic`: a cube row is no longer than the `period` mosaic lines that it comes from, so it
/// overwrites them. Allocating for a large frame would cost more than the unpacking.
pub fn unpack(mosaic: Array2<f32>, period: usize, band_count: usize) -> Array3<f32> {
    let (columns, height, width) = (mosaic.ncols(), mosaic.nrows() / period, mosaic.ncols() / period);
    let mosaic = if mosaic.is_standard_layout() { mosaic } else { mosaic.as_standard_layout().into_owned() };
    let ((mut values, offset), mut lines) = (mosaic.into_raw_vec_and_offset(), vec![0.0; period * columns]);
    for y in 0..height {
        lines.copy_from_slice(&values[offset.unwrap_or(0) + y * period * columns..][..period * columns]);
        for line in 0..period {
            let cells = lines[line * columns..].chunks_exact(period);
            let spectra = values[y * width * band_count..][..width * band_count].chunks_exact_mut(band_count);
            let first_band = line * period;
            let copy_cells = |length: usize| {
                spectra.zip(cells).for_each(|(spectrum, cell)| {
                    spectrum[first_band..first_band + length].copy_from_slice(&cell[..length])
                });
            };
            // A constant `length` lets the compiler copy a cell's line with one vector instruction.
            match period.min(band_count - first_band) {
                4 => copy_cells(4),
                5 => copy_cells(5),
                length => copy_cells(length),
            }
        }
    }
    values.truncate(height * width * band_count);
    Array3::from_shape_vec((height, width, band_count), values).expect("`values` was truncated to this shape")
}

impl Cube {
    /// Interleaves the bands into a single-band mosaic with cells of side `period`. Positions beyond the last
    /// band are zero.
    pub fn to_mosaic(&self, period: usize) -> Result<Self> {
        check_period(period)?;
        let shape = (self.height() * period, self.width() * period, 1);
        let values = Array3::from_shape_fn(shape, |(y, x, _)| {
            self.values
                .get([y / period, x / period, y % period * period + x % period])
                .copied()
                .unwrap_or(0.0)
        });
        Self::new(values, Bands::Unlabelled)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn any_crop_of_a_mosaic_unpacks_by_the_formula() {
        let sensor = Array2::from_shape_fn((23, 27), |(y, x)| (100 * y + x) as f32);
        for (period, count) in [(2, 4), (4, 15), (4, 16), (5, 25), (24, 576)] {
            for crop in [s![.., ..], s![3.., ..], s![1..21, 2..22], s![.., ..0]] {
                let mosaic = sensor.clone().slice_move(crop);
                let shape = (mosaic.nrows() / period, mosaic.ncols() / period, count);
                let expected = Array3::from_shape_fn(shape, |(y, x, band)| {
                    mosaic[[y * period + band / period, x * period + band % period]]
                });
                assert_eq!(unpack(mosaic, period, count), expected);
            }
        }
    }
}
