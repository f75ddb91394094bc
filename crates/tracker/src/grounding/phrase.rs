//! Parses a phrase. The detector largely ignores words of position and size, and attaches a colour to any noun.

use serde::{Deserialize, Serialize};
use vlhtrack_core::{Error, Result};

use super::GroundingModel;
use crate::description::find_basic_colour;

/// The words that end the head of a phrase: "a dancer" in "a dancer in a blue dress".
const HEAD_TERMINATORS: [&str; 19] = [
    "in", "with", "on", "at", "by", "near", "beside", "behind", "under", "next", "to", "that", "who",
    "which", "wearing", "dressed", "riding", "holding", "carrying",
];
/// The words of "on the left side of the frame" that are not the position itself.
const POSITION_FILLERS: [&str; 16] = [
    "on", "at", "in", "to", "the", "far", "very", "of", "side", "corner", "edge", "most", "frame", "image",
    "picture", "screen",
];

/// A preference among like objects.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Relation {
    Left,
    Right,
    Top,
    Bottom,
    Centre,
    Large,
    Small,
}

impl Relation {
    fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "left" | "leftmost" => Self::Left,
            "right" | "rightmost" => Self::Right,
            "top" | "topmost" | "upper" | "uppermost" | "highest" | "higher" => Self::Top,
            "bottom" | "bottommost" | "lower" | "lowest" => Self::Bottom,
            "centre" | "center" | "central" | "middle" => Self::Centre,
            "large" | "larger" | "largest" | "big" | "bigger" | "biggest" => Self::Large,
            "small" | "smaller" | "smallest" | "little" | "tiny" => Self::Small,
            _ => return None,
        })
    }

    pub fn is_size(self) -> bool {
        matches!(self, Self::Large | Self::Small)
    }
}

#[derive(Debug, PartialEq)]
struct ParsedPhrase {
    /// The phrase without its relations.
    query: String,
    /// Its head, also without colours.
    head: String,
    colours: Vec<&'static str>,
    relations: Vec<Relation>,
}

fn parse_phrase(text: &str) -> ParsedPhrase {
    let text = text.to_lowercase();
    let mut words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).collect();
    let mut relations = Vec::new();
    // A trailing position starts with a preposition. In "a man in a red top" or "left of the tree" there is none.
    let is_position = |word: &str| Relation::from_word(word).is_some_and(|relation| !relation.is_size());
    let tail_length =
        words.iter().rev().take_while(|word| POSITION_FILLERS.contains(word) || is_position(word)).count();
    let tail_start =
        (words.len() - tail_length..words.len()).find(|index| HEAD_TERMINATORS.contains(&words[*index]));
    if let Some(start) =
        tail_start.filter(|start| *start > 0 && words[*start..].iter().any(|word| is_position(word)))
    {
        relations.extend(words.drain(start..).filter_map(Relation::from_word));
    }
    let head_length =
        words.iter().skip(1).position(|word| HEAD_TERMINATORS.contains(word)).map_or(words.len(), |i| i + 1);
    let (head, rest) = words.split_at(head_length);
    // The head's last word is its noun, even if it is "top" or "orange".
    let (noun, modifiers) = head.split_last().unwrap_or((&"", &[]));
    let modifiers = modifiers
        .iter()
        .filter(|word| Relation::from_word(word).inspect(|found| relations.push(*found)).is_none());
    let modifiers: Vec<&str> = modifiers.copied().filter(|word| *word != "most").collect();
    let is_colour = |word: &&str| find_basic_colour(word).is_some() || *word == "and";
    let head_words: Vec<&str> =
        modifiers.iter().copied().filter(|word| !is_colour(word)).chain([*noun]).collect();
    // Another object's colour follows any other terminator: "a cup on a red table".
    let is_attribute =
        rest.first().is_some_and(|word| ["in", "with", "wearing", "dressed", "that"].contains(word));
    let attributes = modifiers.iter().chain(rest.iter().filter(|_| is_attribute));
    let mut colours: Vec<&str> = attributes.filter_map(|word| find_basic_colour(word)).collect();
    colours.dedup();
    ParsedPhrase {
        query: [&modifiers[..], &[noun], rest].concat().join(" "),
        head: head_words.join(" "),
        colours,
        relations,
    }
}

/// A parsed and embedded phrase.
#[derive(Clone, Serialize, Deserialize)]
pub struct Phrase {
    /// The embeddings of the whole phrase and of its head.
    pub(super) embeddings: [Vec<f32>; 2],
    pub(super) colours: Vec<String>,
    pub(super) relations: Vec<Relation>,
}

impl Phrase {
    /// Fails if `text` has no letter of the English alphabet.
    pub fn new(model: &impl GroundingModel, text: &str) -> Result<Self> {
        if !text.contains(|c: char| c.is_ascii_alphabetic()) {
            return Err(Error::Invalid(format!(
                "the phrase must name an object in English, got \"{text:.80}\""
            )));
        }
        let ParsedPhrase { query, head, colours, relations } = parse_phrase(text);
        Ok(Self {
            embeddings: [model.embed_phrase(&query)?.to_vec(), model.embed_phrase(&head)?.to_vec()],
            colours: colours.into_iter().map(str::to_owned).collect(),
            relations,
        })
    }

    /// Returns the phrase without its positions and sizes, which do not hold once the objects have moved.
    pub(crate) fn without_relations(self) -> Self {
        Self { relations: Vec::new(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;

    #[test]
    fn relations_and_colours_are_separated_from_the_head() {
        for (text, query, head, colours, relations) in [
            ("The white car on the far LEFT.", "the white car", "the car", vec!["white"], vec![Left]),
            ("the larger top-right ball", "the ball", "the ball", vec![], vec![Large, Top, Right]),
            ("a cat in the middle of the frame", "a cat", "a cat", vec![], vec![Centre]),
            ("a dancer in a scarlet top", "a dancer in a scarlet top", "a dancer", vec!["red"], vec![]),
            ("a man with a large bag", "a man with a large bag", "a man", vec![], vec![]),
            ("a cup on a red table", "a cup on a red table", "a cup", vec![], vec![]),
            ("a dog to the left of the tree", "a dog to the left of the tree", "a dog", vec![], vec![]),
            ("a black and white cow", "a black and white cow", "a cow", vec!["black", "white"], vec![]),
            ("an orange", "an orange", "an orange", vec![], vec![]),
            ("on the left", "on the left", "on the left", vec![], vec![]),
        ] {
            assert_eq!(
                parse_phrase(text),
                ParsedPhrase { query: query.into(), head: head.into(), colours, relations }
            );
        }
    }
}
