//! Reductions over `f32` slices that the compiler can vectorise. Quantisation and the CPU kernels both use them.
//!
//! Each function is `#[inline(always)]`, so that it is compiled with its caller's target features.

use std::hint::black_box;

/// Returns the larger of `value` and `minimum` in one vector instruction. `f32::max` needs several, because no
/// instruction handles NaN as it does.
#[inline(always)]
pub fn clamp_min(value: f32, minimum: f32) -> f32 {
    if value < minimum { minimum } else { value }
}

/// Applies `map` to each value and reduces the results with `combine`, whose identity element is `identity`.
///
/// The compiler may not reorder floating-point operations, so this keeps 16 independent accumulators.
#[inline(always)]
pub fn map_reduce(
    values: &[f32],
    identity: f32,
    map: impl Fn(f32) -> f32,
    combine: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (chunks, remainder) = values.as_chunks::<16>();
    let mut result = identity;
    if !chunks.is_empty() {
        let mut accumulators = [identity; 16];
        for chunk in chunks {
            accumulators
                .iter_mut()
                .zip(chunk)
                .for_each(|(result, value)| *result = combine(*result, map(*value)));
        }
        // Without `black_box`, the compiler splits the loop's vectors to suit the final reduction.
        let lanes = black_box(accumulators);
        let reduce_quarter = |lane: usize| {
            combine(combine(lanes[lane], lanes[lane + 4]), combine(lanes[lane + 8], lanes[lane + 12]))
        };
        result = combine(
            combine(reduce_quarter(0), reduce_quarter(2)),
            combine(reduce_quarter(1), reduce_quarter(3)),
        );
    }
    remainder.iter().fold(result, |result, value| combine(result, map(*value)))
}

/// Returns the minimum and the maximum of `values`.
#[inline(always)]
pub fn find_min_max(values: &[f32]) -> (f32, f32) {
    let clamp_max = |value: f32, maximum: f32| if maximum < value { maximum } else { value };
    (map_reduce(values, f32::MAX, |x| x, clamp_max), map_reduce(values, f32::MIN, |x| x, clamp_min))
}
