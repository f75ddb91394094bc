//! Generates an object's description from model-written templates.

use crate::object::{Pattern, SceneObject};
use crate::{SeededRng, Split};

const TEMPLATES: [&str; 36] = [
    "A {colour} {shape} {noun} with a {texture} surface.",
    "the {colour} one",
    "Something {colour} and {shape}, {texture} all over.",
    "{shape}, {colour}, {texture}",
    "The target is {colour}, {shape} in outline, and looks {texture}.",
    "Keep an eye on the {texture} {colour} {noun}.",
    "Follow the {shape} {colour} {noun}.",
    "Colour: {colour}. Shape: {shape}. Texture: {texture}.",
    "It has a {texture} finish, mostly {colour}, and its form is {shape}.",
    "{colour} {texture} {noun}",
    "The image shows a {texture}, {shape} {noun} in a {colour} colour.",
    "that {shape} bit painted {colour}",
    "a {colour} {noun}",
    "A {shape} {colour} object with a {texture} surface.",
    "I mean the {noun} that is {colour}.",
    "{colour}",
    "Track the {colour} {noun}.",
    "A {colour}-toned {noun}, roughly {shape}, its surface {texture}.",
    "A small {colour} {noun} moving across the scene.",
    "The {noun} is {colour} in color, with a {shape} shape and a {texture} texture.",
    "Please stay with the {colour} {noun} as it moves.",
    "the {colour} {shape} {noun}",
    "A glossy, {colour} {noun} with {texture} sides and sharp edges.",
    "Predominantly {colour}; {shape} silhouette; {texture} appearance.",
    "a person in a {colour} shirt",
    "A {colour} {noun} on a cluttered background.",
    "There is a {shape} {noun} here, {colour} from end to end.",
    "a large {shape} {noun}, {colour}, with a matte finish",
    "This {noun} looks {colour} and {texture}.",
    "{noun} ({colour}, {shape})",
    "a {colour} {noun} held in a hand",
    "{colour} {noun} with a {shape} body and {texture} details",
    "What I want is {colour}, and rather {shape}.",
    "The {colour} {noun} in the box.",
    "A {texture} {noun} of {colour} plastic, seen from above.",
    "Our subject: one {colour}, {texture} {noun}.",
];

/// The noun is chosen independently of the colour, so it carries no information about it.
const NOUNS: [&str; 24] = [
    "object", "thing", "piece", "ball", "toy", "gadget", "car", "box", "counter", "item", "target", "figure",
    "disc", "block", "tile", "bottle", "book", "marker", "cup", "vehicle", "token", "card", "shape", "patch",
];

/// Returns a caption for `object`. `colour` names its primary material.
pub fn generate_caption(object: &SceneObject, colour: &str, split: Split, rng: &mut SeededRng) -> String {
    let texture = match object.pattern {
        Pattern::Plain if object.roughness < 0.12 => "smooth",
        Pattern::Plain => "rough",
        Pattern::Striped => "striped",
        Pattern::Spotted => "spotted",
        Pattern::Camouflaged(_) => "camouflaged",
        Pattern::TwoTone => "two-tone",
    };
    split
        .choose_entry(&TEMPLATES, rng)
        .replace("{noun}", split.choose_entry::<&str>(&NOUNS, rng))
        .replace("{colour}", colour)
        .replace("{shape}", object.outline.name)
        .replace("{texture}", texture)
}
