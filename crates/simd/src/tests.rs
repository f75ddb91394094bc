//! Compares each set of instructions that this processor has with scalar arithmetic.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::*;

const LANE_COUNT: usize = PANEL_WIDTH / 2;

type Kernel<'a> = &'a dyn Fn(&mut [TokenPairSums], &[WeightTile], &[[LevelGroup; 2]]);

/// Returns a well-mixed integer in `0..limit`.
fn hash_index(index: usize, limit: i32) -> i32 {
    ((index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(17) % limit as u64) as i32
}

/// The weights are within `±max_weight`.
fn assert_exact(name: &str, max_weight: i32, kernel: Kernel) {
    for [pair_count, tile_count] in [[1, 1], [6, 2], [7, 3], [16, 5], [49, 24]] {
        let mut tiles = vec![WeightTile::zeroed(); tile_count];
        for (index, weight) in cast_slice_mut::<_, i8>(&mut tiles).iter_mut().enumerate() {
            *weight = (hash_index(index, 2 * max_weight + 1) - max_weight) as i8;
        }
        let mut groups = vec![[LevelGroup::zeroed(); 2]; tile_count * pair_count];
        for (index, level) in cast_slice_mut::<_, i8>(&mut groups).iter_mut().enumerate() {
            *level = hash_index(index * index, 128) as i8;
        }
        let mut sums = vec![TokenPairSums::zeroed(); pair_count];
        cast_slice_mut::<_, i32>(&mut sums).fill(5);
        kernel(&mut sums, &tiles, &groups);

        let weights: &[[[[[i8; 4]; LANE_COUNT]; 4]; 2]] = cast_slice(&tiles);
        let levels: &[[[i8; 4]; 4]] = cast_slice(&groups);
        for (index, actual) in cast_slice::<_, i32>(&sums).iter().enumerate() {
            let (token, vector, lane) = (index / PANEL_WIDTH, index / LANE_COUNT % 2, index % LANE_COUNT);
            let products = (0..16 * tile_count).map(|input| {
                let (tile, word, byte) = (input / 16, input / 4 % 4, input % 4);
                i32::from(weights[tile][vector][word][lane][byte])
                    * i32::from(levels[2 * pair_count * tile + token][word][byte])
            });
            assert_eq!(*actual, 5 + products.sum::<i32>(), "{name}: sum {index} of {pair_count} pairs");
        }
    }
    println!("{name} is exact");
}

#[test]
fn integer_products_are_exact() {
    assert!(is_simd_supported(), "this processor has no SIMD kernels to check");
    for (name, max_weight, is_narrow) in [("wide", 88, false), ("narrow", 32, true)] {
        assert_exact(name, max_weight, &|sums, tiles, groups| {
            accumulate_panel_baseline(sums, tiles, &vec![is_narrow; tiles.len()], groups)
        });
    }
    #[cfg(target_arch = "x86_64")]
    // SAFETY: each call follows the detection of its instructions.
    unsafe {
        if is_x86_feature_detected!("avx512vnni") {
            assert_exact("AVX-512 VNNI", 88, &|sums, tiles, groups| {
                vnni::accumulate_panel_512(sums, tiles, groups)
            });
        }
        if is_x86_feature_detected!("avxvnni") {
            assert_exact("AVX-VNNI", 88, &|sums, tiles, groups| {
                vnni::accumulate_panel_256(sums, tiles, groups)
            });
        }
    }
}

#[test]
fn float_products_of_small_integers_are_exact() {
    let get_value = |index: usize| (hash_index(index, 19) - 9) as f32;
    let panel: Vec<[f32; PANEL_WIDTH]> =
        (0..11).map(|input| std::array::from_fn(|lane| get_value(input * 99 + lane))).collect();
    let rows = [1, 2, 3, 4].map(|row| (0..11).map(|input| get_value(row * 5000 + input)).collect::<Vec<_>>());
    for (sums, row) in multiply_tile_by_rows(&panel, rows.each_ref().map(Vec::as_slice)).iter().zip(&rows) {
        let expected: [f32; PANEL_WIDTH] = std::array::from_fn(|lane| {
            panel.iter().zip(row).map(|(lanes, factor)| lanes[lane] * factor).sum()
        });
        assert_eq!(*sums, expected);
    }
}
