//! Colour words, and the basic colours of pixels.

/// Each basic colour, and a model-written list of other words for it.
pub const COLOUR_WORDS: [(&str, &str); 12] = [
    (
        "red",
        "reddish scarlet crimson ruby cherry vermilion maroon burgundy carmine garnet claret cerise russet auburn oxblood",
    ),
    ("orange", "tangerine amber apricot peach ginger ochre saffron marigold terracotta copper"),
    ("yellow", "yellowish lemon golden gold mustard blond blonde canary primrose flaxen sulphur"),
    ("green", "greenish emerald jade lime olive mint chartreuse viridian sage pistachio"),
    ("cyan", "turquoise teal aqua aquamarine"),
    ("blue", "bluish navy azure cobalt sapphire indigo cerulean ultramarine denim periwinkle lapis"),
    ("purple", "purplish violet lavender lilac plum mauve amethyst"),
    ("pink", "pinkish magenta fuchsia rose salmon coral"),
    ("brown", "brownish tan beige khaki chocolate rusty bronze chestnut sepia mahogany umber sienna"),
    ("white", "whitish ivory cream snowy"),
    ("grey", "gray greyish grayish silver"),
    ("black", "charcoal ebony"),
];
/// The chroma, relative to the value, at which a pixel counts half as having a hue.
const HALF_WEIGHT_SATURATION: f32 = 0.15;

/// Returns the basic colour that the lower-case `word` names.
pub fn find_basic_colour(word: &str) -> Option<&'static str> {
    let entry = COLOUR_WORDS
        .iter()
        .find(|(basic, others)| *basic == word || others.split(' ').any(|other| other == word));
    entry.map(|(basic, _)| *basic)
}

/// Joins the words of the lower-case `text` with single spaces, and puts the basic colour before each other colour word
/// that is not next to one. The sentence encoder does not know that "vermilion" is red or that "emerald" is green.
pub fn gloss_colour_words(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let trim = |index: usize| words[index].trim_matches(|c: char| !c.is_alphabetic());
    let glossed = words.iter().enumerate().flat_map(|(index, word)| {
        let mut neighbourhood = index.saturating_sub(1)..words.len().min(index + 2);
        let has_basic = neighbourhood.any(|other| find_basic_colour(trim(other)) == Some(trim(other)));
        let gloss = trim(index)
            .split('-')
            .find_map(find_basic_colour)
            .filter(|basic| !has_basic && !word.contains(basic));
        gloss.into_iter().chain([*word])
    });
    glossed.collect::<Vec<_>>().join(" ")
}

/// Returns the fraction of `pixels` that have the basic `colour`. A pixel between two colours counts in part for both.
pub fn compute_colour_fraction(pixels: &[[f32; 3]], colour: &str) -> f64 {
    pixels.iter().map(|pixel| f64::from(compute_membership(*pixel, colour))).sum::<f64>()
        / pixels.len() as f64
}

/// Returns the hue in degrees, the chroma and the value.
fn convert_to_hcv([r, g, b]: [f32; 3]) -> [f32; 3] {
    let value = r.max(g).max(b);
    [
        (3f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0),
        value - r.min(g).min(b),
        value,
    ]
}

fn compute_membership(pixel: [f32; 3], colour: &str) -> f32 {
    let [hue, chroma, value] = convert_to_hcv(pixel);
    let saturation = chroma / (value + 0.1);
    let hue_weight = saturation.powi(2) / (saturation.powi(2) + HALF_WEIGHT_SATURATION.powi(2));
    let match_hue = |centre: f32, width: f32| {
        hue_weight * (-(((hue - centre + 540.0) % 360.0 - 180.0) / width).powi(2)).exp()
    };
    // Rises from 0 at `start` to 1 at `end`.
    let match_value = |start: f32, end: f32| ((value - start) / (end - start)).clamp(0.0, 1.0);
    match colour {
        "red" => match_hue(358.0, 20.0),
        "orange" => match_hue(27.0, 16.0),
        "yellow" => match_hue(58.0, 24.0),
        "green" => match_hue(130.0, 45.0),
        "cyan" => match_hue(180.0, 25.0),
        "blue" => match_hue(220.0, 28.0),
        "purple" => match_hue(275.0, 28.0),
        "pink" => match_hue(328.0, 24.0),
        "brown" => match_hue(28.0, 22.0) * match_value(0.9, 0.6),
        "white" => (1.0 - hue_weight) * match_value(0.5, 0.75),
        "grey" => (1.0 - hue_weight) * match_value(0.1, 0.3).min(match_value(1.0, 0.8)),
        _ => match_value(0.4, 0.2),
    }
}

/// Returns the basic colour of a pixel.
pub fn classify_colour(pixel: [f32; 3]) -> &'static str {
    let [hue, chroma, value] = convert_to_hcv(pixel);
    if chroma < 0.06 || chroma < 0.16 * value {
        return ["black", "grey", "white"][usize::from(value > 0.25) + usize::from(value > 0.75)];
    }
    match hue {
        15.0..50.0 if value < 0.55 => "brown",
        15.0..40.0 => "orange",
        40.0..70.0 => "yellow",
        70.0..165.0 => "green",
        165.0..190.0 => "cyan",
        190.0..260.0 => "blue",
        260.0..315.0 => "purple",
        315.0..342.0 => "pink",
        _ if value > 0.75 && chroma < 0.35 * value => "pink",
        _ => "red",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_word_is_glossed_unless_a_basic_colour_is_beside_it() {
        for (text, expected) in [
            ("a  vermilion, navy-striped kite", "a red vermilion, blue navy-striped kite"),
            ("a navy blue car", "a navy blue car"),
            ("a green lemon", "a green lemon"),
            ("", ""),
        ] {
            assert_eq!(gloss_colour_words(text), expected);
        }
    }
}
