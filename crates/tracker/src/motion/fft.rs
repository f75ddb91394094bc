//! The two-dimensional Fourier transform.

use rustfft::Fft;
use rustfft::num_complex::Complex32;

/// Transforms the rows and then the columns of a `SIZE × SIZE` plane. The result is transposed, and the inverse
/// transposes it back.
pub fn transform_2d<const SIZE: usize>(fft: &dyn Fft<f32>, mut plane: Vec<Complex32>) -> Vec<Complex32> {
    fft.process(&mut plane);
    let mut transposed: Vec<Complex32> =
        (0..SIZE * SIZE).map(|cell| plane[cell % SIZE * SIZE + cell / SIZE]).collect();
    fft.process(&mut transposed);
    transposed
}
