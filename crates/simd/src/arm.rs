//! NEON with the dot product extension, which Apple silicon and most other 64-bit ARM processors have.

use std::arch::aarch64::*;

/// Four 32-bit lanes.
pub type Vector = int32x4_t;

/// Returns true if this processor has the kernels' instructions.
pub fn is_simd_supported() -> bool {
    std::arch::is_aarch64_feature_detected!("dotprod")
}

/// Always false: one instruction sums four byte products into 32 bits.
pub fn is_narrow_faster() -> bool {
    false
}

#[inline]
#[target_feature(enable = "neon")]
pub fn mul_add(a: Vector, b: f32, sum: Vector) -> Vector {
    vreinterpretq_s32_f32(vfmaq_n_f32(vreinterpretq_f32_s32(sum), vreinterpretq_f32_s32(a), b))
}

#[inline]
#[target_feature(enable = "dotprod")]
pub fn accumulate<const NARROW: bool>(sum: Vector, weights: [Vector; 4], token: [Vector; 4]) -> Vector {
    let add = |sum, word: usize| {
        vdotq_s32(sum, vreinterpretq_s8_s32(weights[word]), vreinterpretq_s8_s32(token[word]))
    };
    add(add(add(add(sum, 0), 1), 2), 3)
}
