//! The instructions that differ between processors: 8-bit dot products and fused multiply-adds.
//!
//! Each platform's `accumulate` adds to every lane the dot product of its 16 signed weights and a [`LevelGroup`] of 16
//! token levels. No sum saturates, so every processor gives the same result.
//!
//! Without an instruction that sums four byte products at once, widening to 32 bits costs as much as the
//! multiplication. So the `NARROW` variant first sums a whole group in 16 bits, where the weights rule out overflow.
//!
//! This crate does not depend on burn, so its tests are quick to compile for another processor.
#![allow(unsafe_code, reason = "SIMD intrinsics need it")]
#![allow(unused_unsafe, reason = "WebAssembly needs no run-time feature detection")]

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")),
    path = "unsupported.rs"
)]
mod platform;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vnni;

pub use platform::{Vector, is_narrow_faster, is_simd_supported};

/// The number of output channels that are computed together: the 32-bit lanes of two vectors.
pub const PANEL_WIDTH: usize = 2 * size_of::<Vector>() / size_of::<i32>();

/// Sixteen levels of one token. Word `w` holds those of the inputs `w`, `w + 4`, `w + 8` and `w + 12`.
pub type LevelGroup = [i32; 4];

/// The weights of one panel for one [`LevelGroup`], indexed as `[vector of outputs][word of the group]`.
pub type WeightTile = [[Vector; 4]; 2];

/// The sums of one panel for two tokens.
pub type TokenPairSums = [[Vector; 2]; 2];

/// Runs `body` with the SIMD target features enabled. They apply only to the code that is inlined into `body`.
#[inline(always)]
pub fn run_vectorised(body: impl FnOnce()) {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    #[cfg_attr(target_arch = "aarch64", target_feature(enable = "dotprod"))]
    #[cfg_attr(
        all(target_arch = "wasm32", feature = "relaxed-simd"),
        target_feature(enable = "relaxed-simd")
    )]
    #[inline(never)]
    unsafe fn run_with_features(body: impl FnOnce()) {
        body();
    }
    assert!(is_simd_supported());
    // SAFETY: `is_simd_supported` has confirmed the target features.
    unsafe { run_with_features(body) }
}

/// Adds the products of one panel's `tiles` and the tokens' `groups`, which are indexed as `[tile][pair of tokens]`, to
/// each token's `sums`. `is_narrow` says which tiles may be accumulated in 16 bits.
pub fn accumulate_panel(
    sums: &mut [TokenPairSums],
    tiles: &[WeightTile],
    is_narrow: &[bool],
    groups: &[[LevelGroup; 2]],
) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: each call follows the detection of its instructions.
    unsafe {
        if is_x86_feature_detected!("avx512vnni") {
            return vnni::accumulate_panel_512(sums, tiles, groups);
        } else if is_x86_feature_detected!("avxvnni") {
            return vnni::accumulate_panel_256(sums, tiles, groups);
        }
    }
    accumulate_panel_baseline(sums, tiles, is_narrow, groups);
}

fn accumulate_panel_baseline(
    sums: &mut [TokenPairSums],
    tiles: &[WeightTile],
    is_narrow: &[bool],
    groups: &[[LevelGroup; 2]],
) {
    #[inline(always)]
    fn accumulate<const NARROW: bool>(sum: Vector, weights: [Vector; 4], token: [Vector; 4]) -> Vector {
        // SAFETY: `run_vectorised` has confirmed the target features.
        unsafe { platform::accumulate::<NARROW>(sum, weights, token) }
    }
    run_vectorised(
        #[inline(always)]
        move || {
            for ((tile, is_narrow), groups) in
                tiles.iter().zip(is_narrow).zip(groups.chunks_exact(sums.len()))
            {
                if *is_narrow {
                    accumulate_tile(sums, *tile, groups, accumulate::<true>)
                } else {
                    accumulate_tile(sums, *tile, groups, accumulate::<false>)
                }
            }
        },
    );
}

/// `tile` stays in registers for all tokens. `accumulate` takes a sum, four words of weights and four of levels.
#[inline(always)]
fn accumulate_tile(
    sums: &mut [TokenPairSums],
    tile: WeightTile,
    groups: &[[LevelGroup; 2]],
    accumulate: impl Fn(Vector, [Vector; 4], [Vector; 4]) -> Vector,
) {
    for (sums, groups) in sums.iter_mut().zip(groups) {
        for (sums, group) in sums.iter_mut().zip(groups) {
            // The volatile read forces one broadcast load for each word. A merged load would need shuffles, which
            // compete with the arithmetic for execution ports.
            // SAFETY: the pointer comes from a reference.
            let broadcast =
                |word: &i32| bytemuck::cast([unsafe { std::ptr::read_volatile(word) }; PANEL_WIDTH / 2]);
            let token =
                [broadcast(&group[0]), broadcast(&group[1]), broadcast(&group[2]), broadcast(&group[3])];
            for (sum, weights) in sums.iter_mut().zip(tile) {
                *sum = accumulate(*sum, weights, token);
            }
        }
    }
}

/// Computes four output rows: row `r` is the sum over `index` of `panel[index] · get_factors(index)[r]`.
#[inline(always)]
pub fn multiply_tile(
    panel: &[[f32; PANEL_WIDTH]],
    get_factors: impl Fn(usize) -> [f32; 4],
) -> [[f32; PANEL_WIDTH]; 4] {
    let mut result = [[0.0; PANEL_WIDTH]; 4];
    run_vectorised(
        #[inline(always)]
        || {
            let mut sums: [[Vector; 2]; 4] = bytemuck::Zeroable::zeroed();
            for (index, floats) in panel.iter().enumerate() {
                let floats: [Vector; 2] = bytemuck::cast(*floats);
                for (sums, factor) in sums.iter_mut().zip(get_factors(index)) {
                    for (sum, floats) in sums.iter_mut().zip(floats) {
                        // SAFETY: `run_vectorised` has confirmed the target features.
                        *sum = unsafe { platform::mul_add(floats, factor, *sum) };
                    }
                }
            }
            result = bytemuck::cast(sums);
        },
    );
    result
}

/// Like [`multiply_tile`], with the factors read from four `rows`.
#[inline(always)]
pub fn multiply_tile_by_rows(panel: &[[f32; PANEL_WIDTH]], rows: [&[f32]; 4]) -> [[f32; PANEL_WIDTH]; 4] {
    assert!(rows.iter().all(|row| row.len() >= panel.len()));
    // SAFETY: `multiply_tile` passes only indices of `panel`, and the assertion shows that every row has them.
    multiply_tile(panel, move |index| rows.map(|row| unsafe { *row.get_unchecked(index) }))
}

/// Writes one of `panels` to each row of the row-major `output`, from column `start`. A panel is truncated at column
/// `width`.
#[inline(always)]
pub fn store_panels(
    panels: impl Iterator<Item = [f32; PANEL_WIDTH]>,
    output: &mut [f32],
    width: usize,
    start: usize,
) {
    let rows = output.chunks_exact_mut(width).zip(panels);
    // A copy of constant length stays in registers.
    if start + PANEL_WIDTH <= width {
        for (row, panel) in rows {
            row[start..][..PANEL_WIDTH].copy_from_slice(&panel);
        }
    } else {
        rows.for_each(|(row, panel)| row[start..].copy_from_slice(&panel[..width - start]));
    }
}
