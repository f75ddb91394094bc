//! Axis orders: strings with `h` for height, `w` for width, `b` for bands and `t` for time, one letter for each axis.

use vlhtrack_core::{Error, Result};

/// Normalises an axis order that a user typed. It ignores case, commas and spaces, and accepts `y` for `h`, `x` for
/// `w`, `c` for `b`, and `f` or `n` for `t`.
pub fn parse_axes(text: &str) -> Result<String> {
    let axes = text.to_lowercase().replace([',', ' '], "").replace('y', "h").replace('x', "w");
    let axes = axes.replace('c', "b").replace(['f', 'n'], "t");
    let counts = ['h', 'w', 'b', 't'].map(|letter| axes.matches(letter).count());
    match counts {
        [1, 1, 0 | 1, 0 | 1] if counts.iter().sum::<usize>() == axes.len() => Ok(axes),
        _ => Err(Error::Invalid(format!(
            "axes must have h and w, and may have b for bands and t for frames, as in hwb or tbhw; got {text}"
        ))),
    }
}

/// Returns the length of the axis `letter`, or 1 if `axes` lacks it.
pub fn get_axis_length(dimensions: &[usize], axes: &str, letter: char) -> usize {
    axes.find(letter).map_or(1, |axis| dimensions[axis])
}
