//! Quantisation of a product's input rows, the tokens.
//!
//! An 8-bit dot product is exact on every processor only if one operand is within `0..=127`. The tokens are that
//! operand, and each is quantised over its own range.

use vlhtrack_checkpoint::quantise::make_quantiser;
use vlhtrack_checkpoint::reduce::find_min_max;
use vlhtrack_simd::LevelGroup;

pub const MAX_TOKEN_LEVEL: i8 = 127;

/// The quantisation parameters of one token: `value = offset + scale · level`.
#[derive(Clone, Copy, Default)]
pub struct TokenScale {
    pub offset: f32,
    pub scale: f32,
}

/// Quantises `values` and writes the levels to `groups`, 16 to each.
#[inline(always)]
pub fn quantise_token<'a>(
    values: &[f32],
    mut groups: impl Iterator<Item = &'a mut LevelGroup>,
) -> TokenScale {
    let (minimum, maximum) = find_min_max(values);
    let scale = (maximum - minimum) / f32::from(MAX_TOKEN_LEVEL);
    let (quantise, (chunks, remainder)) = (make_quantiser(minimum, scale), values.as_chunks::<16>());
    // Whole vectors are shifted to their byte offset, so each word holds the levels of inputs four apart.
    let quantise_group = |values: &[f32; 16]| -> LevelGroup {
        let level = |word: usize, byte: usize| quantise(values[4 * byte + word]) << (8 * byte);
        let word = |word| level(word, 0) | level(word, 1) | level(word, 2) | level(word, 3);
        [word(0), word(1), word(2), word(3)]
    };
    chunks.iter().zip(&mut groups).for_each(|(values, group)| *group = quantise_group(values));
    if let Some(group) = groups.next() {
        *group = quantise_group(&std::array::from_fn(|index| *remainder.get(index).unwrap_or(&minimum)));
    }
    TokenScale { offset: minimum, scale }
}
