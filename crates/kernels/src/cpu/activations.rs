//! Activation functions without branches or library calls, so that a loop over them vectorises.
//!
//! V8 rebuilds a vector constant on every iteration of a loop. So a function with many constants is a closure, made
//! once outside the loop, that captures them through `black_box`.

use std::hint::black_box;

use vlhtrack_checkpoint::quantise::ROUNDING_BIAS;
use vlhtrack_checkpoint::reduce::clamp_min;

use crate::Activation;

/// Returns `2^x` for `x ≤ 0`, accurate to 1e-6. The integer part of `x` goes into the float's exponent, and the
/// fractional part into a polynomial.
#[inline(always)]
pub fn make_exp2() -> impl Fn(f32) -> f32 {
    let [minimum, bias, a, b, c, d, e, one] =
        black_box([-60.0, ROUNDING_BIAS, 1.32187e-03, 9.67174e-03, 5.55089e-02, 2.40222e-01, 0.6931469, 1.0]);
    move |x| {
        let x = clamp_min(x, minimum);
        let biased = x + bias;
        let y = x - (biased - bias);
        let polynomial = ((((a * y + b) * y + c) * y + d) * y + e) * y + one;
        f32::from_bits(polynomial.to_bits().wrapping_add(biased.to_bits() << 23))
    }
}

/// Uses Abramowitz and Stegun's 26.2.19: `1 - Φ(x) ≈ ½ / p(x)¹⁶` for `x ≥ 0`, accurate to 1.5e-7. The factor ½ is
/// folded into the coefficients of `p`.
#[inline(always)]
fn make_gelu() -> impl Fn(f32) -> f32 {
    const SIXTEENTH_ROOT_OF_2: f32 = 1.044_273_8;
    let coefficients =
        [5.383e-6, 4.88906e-5, 3.80036e-5, 3.277_626_3e-3, 2.114_100_6e-2, 4.986_734_7e-2, 1.0];
    let [a, b, c, d, e, f, g] = black_box(coefficients.map(|coefficient| SIXTEENTH_ROOT_OF_2 * coefficient));
    move |x| {
        let y = x.abs();
        let p = (((((a * y + b) * y + c) * y + d) * y + e) * y + f) * y + g;
        clamp_min(x, 0.0) - y / (0..4).fold(p, |power, _| power * power)
    }
}

#[inline(always)]
fn make_silu() -> impl Fn(f32) -> f32 {
    let exp2 = make_exp2();
    move |x| {
        let exp_neg_abs = exp2(-std::f32::consts::LOG2_E * x.abs());
        x * if x < 0.0 { exp_neg_abs } else { 1.0 } / (1.0 + exp_neg_abs)
    }
}

#[inline(always)]
pub fn map_in_place(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for value in values {
        *value = function(*value);
    }
}

#[inline(always)]
pub fn apply_activation(values: &mut [f32], activation: Activation) {
    match activation {
        Activation::Identity => {}
        Activation::Relu => map_in_place(values, |x| clamp_min(x, 0.0)),
        Activation::Gelu => map_in_place(values, make_gelu()),
        Activation::Silu => map_in_place(values, make_silu()),
        // Only Mamba's step size uses it, which does not justify a polynomial.
        Activation::Softplus => map_in_place(values, |x| clamp_min(x, 0.0) + (-x.abs()).exp().ln_1p()),
    }
}
