//! x86-64's 8-bit dot product, which sums four byte products into 32 bits, on 512-bit or 256-bit vectors.

use std::arch::x86_64::*;

use crate::{LevelGroup, TokenPairSums, Vector, WeightTile, accumulate_tile};

/// The number of pairs of tokens whose sums stay in 512-bit registers.
const REGISTER_PAIR_COUNT: usize = 7;

/// As [`crate::accumulate_panel`]. One vector holds the whole panel.
#[target_feature(enable = "avx512f,avx512vnni")]
pub fn accumulate_panel_512(sums: &mut [TokenPairSums], tiles: &[WeightTile], groups: &[[LevelGroup; 2]]) {
    let stride = sums.len();
    let (chunks, remainder) = sums.as_chunks_mut::<REGISTER_PAIR_COUNT>();
    for (first_pair, sums) in (0..).step_by(REGISTER_PAIR_COUNT).zip(chunks) {
        accumulate_pairs(sums, tiles, groups[first_pair..].chunks(stride));
    }
    for (pair, sums) in (stride - remainder.len()..).zip(remainder) {
        accumulate_pairs(std::array::from_mut(sums), tiles, groups[pair..].chunks(stride));
    }
}

/// Each item of `groups` starts with the levels of the `N` pairs for one of `tiles`.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn accumulate_pairs<'a, const N: usize>(
    sums: &mut [TokenPairSums; N],
    tiles: &[WeightTile],
    groups: impl Iterator<Item = &'a [[LevelGroup; 2]]>,
) {
    let join = |low: Vector, high: Vector| _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
    let mut registers = [[_mm512_setzero_si512(); 2]; N];
    for ([low, high], groups) in tiles.iter().zip(groups) {
        let groups = groups[..N].as_flattened();
        for word in 0..4 {
            let weights = join(low[word], high[word]);
            for (sum, group) in registers.as_flattened_mut().iter_mut().zip(groups) {
                *sum = _mm512_dpbusd_epi32(*sum, _mm512_set1_epi32(group[word]), weights);
            }
        }
    }
    for (sums, register) in sums.as_flattened_mut().iter_mut().zip(registers.as_flattened()) {
        let total = _mm512_add_epi32(join(sums[0], sums[1]), *register);
        *sums = [_mm512_castsi512_si256(total), _mm512_extracti64x4_epi64::<1>(total)];
    }
}

/// As [`crate::accumulate_panel`].
#[target_feature(enable = "avx2,avxvnni")]
pub fn accumulate_panel_256(sums: &mut [TokenPairSums], tiles: &[WeightTile], groups: &[[LevelGroup; 2]]) {
    for (tile, groups) in tiles.iter().zip(groups.chunks_exact(sums.len())) {
        accumulate_tile(sums, *tile, groups, |sum, weights, token| {
            (0..4).fold(sum, |sum, word| _mm256_dpbusd_avx_epi32(sum, token[word], weights[word]))
        });
    }
}
