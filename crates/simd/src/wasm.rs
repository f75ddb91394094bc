//! WebAssembly SIMD, with or without the relaxed instructions.

use std::arch::wasm32::*;

/// Four 32-bit lanes.
pub type Vector = v128;

/// Always true: a browser that lacks the bundle's instructions cannot load the bundle.
pub fn is_simd_supported() -> bool {
    true
}

/// WebAssembly cannot query the processor, so this probes it: the dot product below saturates at 16 bits only if
/// widening is a separate instruction.
#[cfg(feature = "relaxed-simd")]
#[target_feature(enable = "relaxed-simd")]
pub fn is_narrow_faster() -> bool {
    let [signed, out_of_range, sums] =
        std::hint::black_box([i8x16_splat(127), i8x16_splat(-1), i8x16_splat(0)]);
    let sums = i32x4_relaxed_dot_i8x16_i7x16_add(signed, out_of_range, sums);
    i32x4_extract_lane::<0>(sums) == 2 * i32::from(i16::MAX)
}

/// Always false: the baseline dot product widens.
#[cfg(not(feature = "relaxed-simd"))]
pub fn is_narrow_faster() -> bool {
    false
}

#[cfg(feature = "relaxed-simd")]
#[inline]
#[target_feature(enable = "relaxed-simd")]
pub fn mul_add(a: Vector, b: f32, sum: Vector) -> Vector {
    f32x4_relaxed_madd(a, f32x4_splat(b), sum)
}

#[cfg(not(feature = "relaxed-simd"))]
#[inline]
pub fn mul_add(a: Vector, b: f32, sum: Vector) -> Vector {
    f32x4_add(f32x4_mul(a, f32x4_splat(b)), sum)
}

#[cfg(feature = "relaxed-simd")]
#[inline]
#[target_feature(enable = "relaxed-simd")]
pub fn accumulate<const NARROW: bool>(sum: Vector, weights: [Vector; 4], token: [Vector; 4]) -> Vector {
    let pairs = |word: usize| i16x8_relaxed_dot_i8x16_i7x16(weights[word], token[word]);
    let add = |sum, word: usize| i32x4_relaxed_dot_i8x16_i7x16_add(weights[word], token[word], sum);
    if NARROW {
        let halves = i16x8_add(i16x8_add(pairs(0), pairs(1)), i16x8_add(pairs(2), pairs(3)));
        return i32x4_add(i32x4_extadd_pairwise_i16x8(halves), sum);
    }
    add(add(add(add(sum, 0), 1), 2), 3)
}

/// Baseline SIMD has only a 16-bit dot product, so this multiplies the even bytes and then the odd bytes.
#[cfg(not(feature = "relaxed-simd"))]
#[inline]
pub fn accumulate<const NARROW: bool>(sum: Vector, weights: [Vector; 4], token: [Vector; 4]) -> Vector {
    weights.into_iter().zip(token).fold(sum, |sum, (weights, token)| {
        let even = i32x4_dot_i16x8(i16x8_shr(i16x8_shl(weights, 8), 8), v128_and(token, i16x8_splat(0xFF)));
        i32x4_add(sum, i32x4_add(even, i32x4_dot_i16x8(i16x8_shr(weights, 8), u16x8_shr(token, 8))))
    })
}
