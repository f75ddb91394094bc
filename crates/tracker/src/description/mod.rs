//! Measures a target's colour, shape and texture, and formats them as a sentence.

mod appearance;
mod colour_names;
mod language;

pub use appearance::{APPEARANCE_DIM, compute_appearance};
pub use colour_names::{COLOUR_WORDS, gloss_colour_words};
pub(crate) use colour_names::{compute_colour_fraction, find_basic_colour};
pub use language::is_probably_foreign;

use std::fmt;

use colour_names::classify_colour;

/// `bright` and `dark` are for cameras whose false colour does not approximate human colour vision.
const COLOURS: [&str; 14] = [
    "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "white", "grey", "black",
    "bright", "dark",
];
const SHAPES: [&str; 5] = ["round", "rectangular", "tall", "wide", "irregular"];
const TEXTURES: [&str; 3] = ["smooth", "lightly textured", "strongly patterned"];

/// A measured description. It displays as a sentence of at most nine words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Description {
    colour: &'static str,
    shape: &'static str,
    texture: &'static str,
}

impl Description {
    /// Describes the pixels of the `size × size` `image` for which `inside` is true; there must be at least one.
    /// `has_natural_colour` is true if colour names apply to `image`.
    pub(crate) fn measure(
        image: &[[f32; 3]],
        inside: &[bool],
        size: usize,
        has_natural_colour: bool,
    ) -> Self {
        let cells: Vec<usize> = (0..inside.len()).filter(|cell| inside[*cell]).collect();
        let levels: Vec<f32> = image.iter().map(|rgb| rgb.iter().sum::<f32>() / 3.0).collect();
        let mean = compute_mean(cells.iter().map(|cell| levels[*cell]));
        let colour = if has_natural_colour {
            find_dominant_colour(cells.iter().map(|cell| image[*cell]))
        } else if mean > compute_mean(levels.iter().copied()) {
            "bright"
        } else {
            "dark"
        };
        let deviation = compute_mean(cells.iter().map(|cell| (levels[*cell] - mean).powi(2))).sqrt();
        let texture = TEXTURES[usize::from(deviation > 0.06) + usize::from(deviation > 0.14)];
        Self { colour, shape: classify_shape(&cells, size), texture }
    }

    /// Returns a sentence of the measured colour and `noun`, such as "A white car."
    pub(crate) fn format_with_noun(&self, noun: &str) -> String {
        match (self.colour, noun) {
            (_, "face" | "hand") | ("bright" | "dark", "person") => format!("A {noun}."),
            (colour, "person") => format!("A person in {colour}."),
            ("orange", "orange") => "An orange.".into(),
            ("orange", _) => format!("An orange {noun}."),
            (colour, _) => format!("A {colour} {noun}."),
        }
    }

    /// Yields every description that `measure` can return.
    pub fn all() -> impl Iterator<Item = Self> {
        let with_shape = |colour| SHAPES.into_iter().map(move |shape| (colour, shape));
        let with_texture = |(colour, shape)| TEXTURES.map(|texture| Self { colour, shape, texture });
        COLOURS.into_iter().flat_map(with_shape).flat_map(with_texture)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { colour, shape, texture } = self;
        let article = if shape.starts_with('i') { "An" } else { "A" };
        write!(f, "{article} {shape} {colour} object with a {texture} surface.")
    }
}

fn compute_mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

/// A chromatic pixel has two votes, because people name an object by its hue even when most of it is in shadow.
fn find_dominant_colour(pixels: impl Iterator<Item = [f32; 3]>) -> &'static str {
    let names: Vec<&str> = pixels.map(classify_colour).collect();
    let weight = |colour: &str| if matches!(colour, "white" | "grey" | "black") { 1 } else { 2 };
    let votes = |colour: &&str| names.iter().filter(|name| *name == colour).count() * weight(colour);
    COLOURS.into_iter().max_by_key(votes).expect("COLOURS is not empty")
}

/// Classifies by the aspect ratio of the bounding box and the fraction of it that `cells` fill: a disc fills 79 %.
fn classify_shape(cells: &[usize], size: usize) -> &'static str {
    let measure_extent = |get_coordinate: &dyn Fn(&usize) -> usize| {
        let (min, max) = cells
            .iter()
            .map(get_coordinate)
            .fold((size, 0), |(min, max), value| (min.min(value), max.max(value)));
        (max + 1 - min) as f32
    };
    let (width, height) = (measure_extent(&|cell| cell % size), measure_extent(&|cell| cell / size));
    match (width / height, cells.len() as f32 / (width * height)) {
        (..0.6, _) => "tall",
        (1.7.., _) => "wide",
        (_, 0.88..) => "rectangular",
        (_, 0.68..) => "round",
        _ => "irregular",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe_object(
        inside: impl Fn(f32, f32) -> bool,
        get_colour: impl Fn(usize) -> [f32; 3],
        has_natural_colour: bool,
    ) -> String {
        let inside: Vec<bool> =
            (0..1600).map(|cell| inside((cell % 40) as f32 - 19.5, (cell / 40) as f32 - 19.5)).collect();
        let image: Vec<_> =
            (0..1600).map(|cell| if inside[cell] { get_colour(cell) } else { [0.3; 3] }).collect();
        Description::measure(&image, &inside, 40, has_natural_colour).to_string()
    }

    #[test]
    fn colour_shape_and_texture_follow_the_target() {
        let disc = |x: f32, y: f32| x.hypot(y) < 12.0;
        assert_eq!(
            describe_object(disc, |_| [0.9, 0.1, 0.1], true),
            "A round red object with a smooth surface."
        );
        assert_eq!(
            describe_object(disc, |_| [0.9, 0.1, 0.1], false),
            "A round bright object with a smooth surface."
        );
        let striped = |cell: usize| if cell % 4 < 2 { [0.1, 0.2, 0.8] } else { [0.9; 3] };
        let pole = |x: f32, y: f32| x.abs() < 4.0 && y.abs() < 15.0;
        assert_eq!(
            describe_object(pole, striped, true),
            "A tall blue object with a strongly patterned surface."
        );
        let cross = |x: f32, y: f32| x.abs() < 3.0 || y.abs() < 3.0;
        assert_eq!(
            describe_object(cross, |_| [0.05; 3], true),
            "An irregular black object with a smooth surface."
        );
    }
}
