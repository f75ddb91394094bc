//! Quantisation of weights to 8-bit integers.

use crate::reduce::find_min_max;

/// The largest magnitude of a quantised weight. With a larger one, too few of the integer kernel's sums of 16
/// products would fit in 16 bits.
const MAX_WEIGHT_LEVEL: i8 = 88;

/// Adding this to a float of magnitude under 2²² leaves the nearest integer in the low bits of the sum.
pub const ROUNDING_BIAS: f32 = 1.5 * (1 << 23) as f32;

/// Returns a branch-free function that rounds `(value - offset) / scale` to the nearest integer. If `scale` is zero
/// or subnormal, the function returns 0.
#[inline(always)]
pub fn make_quantiser(offset: f32, scale: f32) -> impl Fn(f32) -> i32 {
    let inverse_scale = if scale > f32::MIN_POSITIVE { 1.0 / scale } else { 0.0 };
    // V8 rebuilds a visible vector constant on every iteration of a loop.
    let bias = std::hint::black_box(ROUNDING_BIAS);
    move |value| ((value - offset) * inverse_scale + bias).to_bits().wrapping_sub(bias.to_bits()) as i32
}

/// Quantises the `weights` of one output channel symmetrically, so that `weight ≈ scale · level`. Writes `levels` and
/// returns the scale. Quantising the dequantised weights gives the same levels again.
pub fn quantise_weights(weights: &[f32], levels: &mut [i8]) -> f32 {
    let (minimum, maximum) = find_min_max(weights);
    let scale = maximum.max(-minimum) / f32::from(MAX_WEIGHT_LEVEL);
    let quantise = make_quantiser(0.0, scale);
    levels.iter_mut().zip(weights).for_each(|(level, weight)| *level = quantise(*weight) as i8);
    scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_round_to_the_nearest_level_and_requantise_to_the_same_levels() {
        let weights: Vec<f32> = (0..37).map(|index| (index as f32 * 0.7).sin() - 0.2).collect();
        let (mut levels, mut requantised) = ([0; 37], [0; 37]);
        let scale = quantise_weights(&weights, &mut levels);
        assert_eq!(levels.iter().min(), Some(&-MAX_WEIGHT_LEVEL));

        let dequantised = levels.map(|level| f32::from(level) * scale);
        assert!(weights.iter().zip(dequantised).all(|(a, b)| (a - b).abs() <= 0.501 * scale));
        quantise_weights(&dequantised, &mut requantised);
        assert_eq!(requantised, levels);
    }

    #[test]
    fn zero_weights_have_zero_levels() {
        let mut levels = [1; 4];
        assert_eq!(quantise_weights(&[0.0; 4], &mut levels), 0.0);
        assert_eq!(levels, [0; 4]);
    }
}
