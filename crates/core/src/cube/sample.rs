//! Crops a region of a cube and resamples it to a fixed size, reading only the pixels inside the region.

use super::Cube;
use crate::Rect;

/// Filter width, in source pixels, from which source pixels are skipped. The cost of a crop then depends on
/// the output size and not on the frame size.
const MAX_FILTER_WIDTH: f64 = 6.0;

/// The filter of one output pixel on one axis. `first` is a source index in units of the stride.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

/// Returns the stride and each output pixel's triangle filter: bilinear when upsampling, and with a radius of
/// one output pixel when downsampling.
fn compute_taps(start: f64, length: f64, output_size: usize, source_size: usize) -> (usize, Vec<Taps>) {
    let step = length / output_size as f64;
    let stride = (2.0 * step / MAX_FILTER_WIDTH).floor().max(1.0);
    let radius = (step / stride).max(1.0);
    let last = ((source_size - 1) as f64 / stride).floor();
    let taps = (0..output_size).map(|output| {
        let centre = ((start + (output as f64 + 0.5) * step - 0.5) / stride).clamp(0.0, last);
        let first = (centre - radius).floor().max(-1.0) + 1.0;
        let end = (centre + radius).ceil().min(last + 1.0);
        let mut weights: Vec<f32> =
            (first as usize..end as usize).map(|i| (radius - (i as f64 - centre).abs()) as f32).collect();
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Taps { first: first as usize, weights }
    });
    (stride as usize, taps.collect())
}

/// Returns the source indices that `taps` read.
fn get_source_range(taps: &[Taps]) -> std::ops::Range<usize> {
    let last = &taps[taps.len() - 1];
    taps[0].first..last.first + last.weights.len()
}

#[inline]
fn add_scaled(sum: &mut [f32], values: &[f32], weight: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

impl Cube {
    /// Maps each spectrum in `region` to `N` channels with `to_channels`, and resamples them to a row-major
    /// `size × size` image. Coordinates outside the frame are clamped to its edge.
    pub fn sample<const N: usize>(
        &self,
        region: &Rect,
        size: usize,
        to_channels: impl Fn(&[f32]) -> [f32; N],
    ) -> Vec<[f32; N]> {
        let (x_stride, x_taps) = compute_taps(region.x, region.w, size, self.width());
        let (y_stride, y_taps) = compute_taps(region.y, region.h, size, self.height());
        let (columns, rows) = (get_source_range(&x_taps), get_source_range(&y_taps));

        let mut line = Vec::with_capacity(columns.len());
        let mut resampled_rows = Vec::with_capacity(rows.len() * size);
        for y in rows.clone() {
            let (row, bands) = (self.row(y * y_stride), self.band_count());
            line.clear();
            line.extend(columns.clone().map(|x| to_channels(&row[x * x_stride * bands..][..bands])));
            resampled_rows.extend(x_taps.iter().map(|tap| {
                let mut sum = [0.0; N];
                for (pixel, weight) in line[tap.first - columns.start..].iter().zip(&tap.weights) {
                    add_scaled(&mut sum, pixel, *weight);
                }
                sum
            }));
        }

        let mut output = vec![[0.0; N]; size * size];
        for (sum, tap) in output.chunks_exact_mut(size).zip(&y_taps) {
            for (line, weight) in
                resampled_rows.chunks_exact(size).skip(tap.first - rows.start).zip(&tap.weights)
            {
                add_scaled(sum.as_flattened_mut(), line.as_flattened(), *weight);
            }
        }
        output
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array3;

    use crate::Rect;
    use crate::cube::{Bands, Cube};

    #[test]
    fn a_ramp_is_sampled_at_cell_centres_and_repeats_its_edge() {
        let ramp = Array3::from_shape_fn((600, 800, 2), |(y, x, band)| [x, y][band] as f32 + 0.5);
        let cube = Cube::new(ramp, Bands::Unlabelled).unwrap();
        for region in [
            Rect::new(10.3, 7.7, 5.0, 9.0),
            Rect::new(8.0, 6.0, 48.0, 32.0),
            Rect::new(90.0, 70.0, 480.0, 240.0),
        ] {
            for (index, actual) in cube.sample(&region, 16, |s| [s[0], s[1]]).into_iter().enumerate() {
                let [x, y] = region.cell_centre(16, index);
                assert!(
                    (actual[0] as f64 - x).abs() < 1e-3 && (actual[1] as f64 - y).abs() < 1e-3,
                    "{actual:?}"
                );
            }
        }
        let outside = cube.sample(&Rect::new(-50.0, 1000.0, 4.0, 4.0), 4, |s| [s[0], s[1]]);
        assert_eq!(outside, [[0.5, 599.5]; 16]);
    }
}
