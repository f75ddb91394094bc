//! Phrases as people write them, each with the reflectance that it implies. All the word lists are model-written.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use vlhtrack_simulator::{MeasuredSpectrum, Split, find_pigment, list_colour_names};
use vlhtrack_tracker::description::COLOUR_WORDS;

use crate::SeededRng;

const TEMPLATES: &str = "\
a {colour} {noun}|the {colour} {noun}|{colour} {noun}|a {colour} {material} {noun}|a {size} {colour} {noun}|\
the {size} {colour} {material} {noun} {position}|the {colour} {noun} {position}|a {person} in a {colour} {garment}|\
the {person} wearing {colour}|a {person} with a {colour} {garment} {position}|{person} dressed in {colour}|\
follow the {colour} {noun}|track that {size} {noun}, the {colour} one|a {noun} painted {colour}|\
a {colour}-coloured {noun}|a {material} {noun} dyed {colour}|the {noun} {position} is {colour}|\
It's a {size}, {colour} {noun} made of {material}.|someone holding a {colour} {noun}|a {colour} {garment}|\
The image shows a {colour} {noun} with a {material} finish.|I want the {noun} in {colour}, please|\
{colour} {noun}, {size}, {position}|an old {colour} {material} {garment}|a {noun} with {colour} markings|\
this thing is mostly {colour}|a {person} riding a {colour} {noun}|can you find my {colour} {noun}?";
const SLOTS: [(&str, &str); 6] = [
    (
        "{noun}",
        "car|truck|van|bus|bicycle|motorbike|boat|kayak|drone|tractor|ball|balloon|kite|toy|doll|robot|cube|bottle|cup|\
         mug|can|bucket|barrel|box|bag|suitcase|backpack|book|folder|card|coin|pen|phone|chair|cushion|umbrella|tent|\
         tarp|flag|sign|cone|door|roof|bird|fish|beetle|butterfly|parrot|flower|fruit|sweet|pill|cable|net|container",
    ),
    (
        "{material}",
        "plastic|metal|wooden|paper|cotton|rubber|glass|ceramic|leather|nylon|silk|cardboard|matte|glossy",
    ),
    ("{size}", "small|large|tiny|big|round|long|flat|thin|heavy|shiny|striped|blurry|moving|parked"),
    (
        "{position}",
        "on the left|on the right|in the middle|near the wall|on the road|on the table|in front|far away",
    ),
    ("{person}", "man|woman|child|girl|boy|player|runner|cyclist|worker|pedestrian|dancer|student"),
    ("{garment}", "shirt|jacket|coat|dress|hat|helmet|jersey|sweater|vest|hoodie|skirt|cap"),
];
const SHADES: [&str; 12] =
    ["", "", "", "", "", "dark ", "light ", "bright ", "pale ", "deep ", "vivid ", "dull "];
/// Objects whose colour goes without saying.
const TYPICAL_OBJECTS: [(&str, &str); 8] = [
    (
        "red",
        "a ripe tomato|a strawberry|a fire engine|a poppy|a stop sign|a brick|a drop of blood|a ladybird",
    ),
    ("orange", "a carrot|a pumpkin|a traffic cone|a basketball|a goldfish|a fox|a flame"),
    ("yellow", "a banana|a sunflower|a rubber duck|a school bus|a daffodil|an egg yolk"),
    ("green", "a leaf|a patch of grass|a cucumber|a frog|a bush|a pine tree|moss"),
    ("blue", "the sky|the sea|a pair of jeans|a blueberry|a swimming pool|a cornflower"),
    ("purple", "an aubergine|an amethyst|a bunch of grapes"),
    ("brown", "a log|a cardboard box|a bear|bare soil|a deer"),
    ("white", "snow|a swan|a sheet of paper|a cloud"),
];
const NAME_TEMPLATES: [&str; 4] = ["{name}", "a piece of {name}", "the {name}", "something made of {name}"];
const MEASURED_PROBABILITY: f64 = 0.15;
const TYPICAL_OBJECT_PROBABILITY: f64 = 0.06;
/// Such a phrase must prefer no band.
const COLOURLESS_PROBABILITY: f64 = 0.1;
/// The longest wavelength, in nanometres, about which a colour's name says anything.
const MAX_VISIBLE_NM: f32 = 700.0;

/// What a phrase says about a material.
pub enum Reflectance<'a> {
    Unknown,
    Colour(&'static str),
    Measured(&'a MeasuredSpectrum),
}

impl Reflectance<'_> {
    /// Returns the reflectance at `nm`, if the phrase implies one.
    pub fn evaluate_at(&self, nm: f32) -> Option<f32> {
        match self {
            Self::Colour(name) if nm <= MAX_VISIBLE_NM => Some(find_pigment(name)?.reflectance_at(nm)),
            Self::Measured(spectrum) => Some(spectrum.reflectance_at(nm)),
            Self::Unknown | Self::Colour(_) => None,
        }
    }
}

fn choose_alternative(alternatives: &'static str, rng: &mut SeededRng) -> &'static str {
    alternatives.split('|').choose(rng).expect("`split` yields at least one item")
}

/// Returns a phrase and its reflectance. `materials` are measured spectra with their names. No phrase uses a colour
/// name of the simulator's test split.
pub fn sample_phrase<'a>(
    materials: &'a [(String, MeasuredSpectrum)],
    rng: &mut SeededRng,
) -> (String, Reflectance<'a>) {
    if let Some((name, spectrum)) = materials.choose(rng).filter(|_| rng.random_bool(MEASURED_PROBABILITY)) {
        let template = NAME_TEMPLATES.choose(rng).expect("there are templates");
        return (template.replace("{name}", name), Reflectance::Measured(spectrum));
    }
    if rng.random_bool(TYPICAL_OBJECT_PROBABILITY) {
        let (colour, objects) = TYPICAL_OBJECTS.choose(rng).expect("there are objects");
        return (choose_alternative(objects, rng).into(), Reflectance::Colour(colour));
    }
    let (basic, others) = COLOUR_WORDS.choose(rng).expect("there are colours");
    let is_held_out = |word: &str| list_colour_names(Split::Test).any(|name| name == word);
    let other =
        others.split(' ').filter(|word| !is_held_out(word)).choose(rng).filter(|_| rng.random_bool(0.6));
    let (colour, reflectance) = if rng.random_bool(COLOURLESS_PROBABILITY) {
        ("plain".into(), Reflectance::Unknown)
    } else {
        let shade = SHADES.choose(rng).expect("there are shades");
        (format!("{shade}{}", other.unwrap_or(basic)), Reflectance::Colour(basic))
    };
    let template = choose_alternative(TEMPLATES, rng).replace("{colour}", &colour);
    let phrase = SLOTS
        .iter()
        .fold(template, |phrase, (slot, words)| phrase.replace(slot, choose_alternative(words, rng)));
    (phrase, reflectance)
}

/// Returns the words of a spectral library's `entry`, without its sample codes: "Plastic_Tarp GDS340 Blue s06av95a=a"
/// gives "plastic tarp blue".
pub fn clean_material_name(entry: &str) -> String {
    let words =
        entry.split([' ', '_', '-']).filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn phrases_are_complete_have_a_known_pigment_and_avoid_the_test_split() {
        let rng = &mut SeededRng::seed_from_u64(0);
        for _ in 0..500 {
            let (phrase, reflectance) = sample_phrase(&[], rng);
            assert!(
                !phrase.contains('{') && !list_colour_names(Split::Test).any(|name| phrase.contains(name)),
                "{phrase}"
            );
            assert_eq!(
                reflectance.evaluate_at(550.0).is_some(),
                matches!(reflectance, Reflectance::Colour(_))
            );
        }
        assert_eq!(clean_material_name("Plastic_Tarp GDS340 Blue s06av95a=a  "), "plastic tarp blue");
    }
}
