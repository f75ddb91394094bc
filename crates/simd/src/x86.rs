//! AVX2, which every supported x86-64 processor has.

use std::arch::x86_64::*;

/// Eight 32-bit lanes.
pub type Vector = __m256i;

/// Returns true if this processor has the kernels' instructions.
pub fn is_simd_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// Always true: AVX2 widens with a separate instruction. The VNNI kernels ignore the choice.
pub fn is_narrow_faster() -> bool {
    true
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub fn mul_add(a: Vector, b: f32, sum: Vector) -> Vector {
    _mm256_castps_si256(_mm256_fmadd_ps(_mm256_castsi256_ps(a), _mm256_set1_ps(b), _mm256_castsi256_ps(sum)))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub fn accumulate<const NARROW: bool>(sum: Vector, weights: [Vector; 4], token: [Vector; 4]) -> Vector {
    let pairs = |word: usize| _mm256_maddubs_epi16(token[word], weights[word]);
    let add_widened = |sum, halves| _mm256_add_epi32(sum, _mm256_madd_epi16(halves, _mm256_set1_epi16(1)));
    if NARROW {
        return add_widened(
            sum,
            _mm256_add_epi16(_mm256_add_epi16(pairs(0), pairs(1)), _mm256_add_epi16(pairs(2), pairs(3))),
        );
    }
    add_widened(add_widened(add_widened(add_widened(sum, pairs(0)), pairs(1)), pairs(2)), pairs(3))
}
