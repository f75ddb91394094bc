//! The parameters that define a scene.

use std::ops::RangeInclusive;

use rand::seq::IteratorRandom;
use vlhtrack_core::{Error, Result};

use crate::{Camera, SeededRng};

/// Valid widths and heights, in cube pixels.
const SIZE_RANGE: RangeInclusive<usize> = 96..=2048;
const MAX_FRAME_COUNT: usize = 100_000;

/// The parameters that fully determine a scene.
#[derive(Clone, Debug)]
pub struct SceneConfig {
    /// The tracking difficulty that the scene contains.
    pub challenge: Challenge,
    /// The camera that records the scene.
    pub camera: Camera,
    /// The subset of materials, shapes and caption templates to sample from.
    pub split: Split,
    /// The seed of all random choices.
    pub seed: u64,
    /// Number of frames.
    pub frame_count: usize,
    /// Width and height in cube pixels.
    pub size: [usize; 2],
}

impl SceneConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        let Self { frame_count, size: [width, height], .. } = self;
        if SIZE_RANGE.contains(width)
            && SIZE_RANGE.contains(height)
            && (2..=MAX_FRAME_COUNT).contains(frame_count)
        {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a scene has 2 to {MAX_FRAME_COUNT} frames, with sides of {} to {} pixels; got {frame_count} frames of \
             {width}×{height}",
            SIZE_RANGE.start(),
            SIZE_RANGE.end()
        )))
    }
}

/// The tracking difficulty that a scene contains.
// The discriminant is part of the random seed: add new variants at the end.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "`summary` describes each variant")]
pub enum Challenge {
    Plain,
    LookAlike,
    Camouflage,
    Occlusion,
    Exit,
    Light,
    Change,
    Tiny,
    Pair,
    Morph,
}

impl Challenge {
    /// Every challenge.
    pub const ALL: [Self; 10] = [
        Self::Plain,
        Self::LookAlike,
        Self::Camouflage,
        Self::Occlusion,
        Self::Exit,
        Self::Light,
        Self::Change,
        Self::Tiny,
        Self::Pair,
        Self::Morph,
    ];

    /// The name used in flags, directory names and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::LookAlike => "look-alike",
            Self::Camouflage => "camouflage",
            Self::Occlusion => "occlusion",
            Self::Exit => "exit",
            Self::Light => "light",
            Self::Change => "change",
            Self::Tiny => "tiny",
            Self::Pair => "pair",
            Self::Morph => "morph",
        }
    }

    /// What happens in the scene, as one line of help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Plain => "No difficulty: the target moves at random in full view",
            Self::LookAlike => {
                "A distractor of the same false colour arrives late and crosses in front; then both may turn back"
            }
            Self::Camouflage => "The target has the background's false colour and shading",
            Self::Occlusion => "The target passes behind a wall and reappears on another course",
            Self::Exit => "The target leaves the frame and returns elsewhere",
            Self::Light => "The illumination changes in intensity and colour",
            Self::Change => "The target rotates, grows and deforms",
            Self::Tiny => "The target is 6 to 10 pixels wide, and fast",
            Self::Pair => {
                "The first box also contains an object of another colour, and the two separate. Only the \
                 description identifies the target"
            }
            Self::Morph => {
                "The target slowly changes shape and colour, and is occluded by a pole, other objects and a wall"
            }
        }
    }
}

/// One of two disjoint subsets of the materials, shapes and caption templates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Split {
    /// Two thirds of each table.
    #[default]
    Train,
    /// Every third entry of each table.
    Test,
}

impl Split {
    /// Both splits.
    pub const ALL: [Self; 2] = [Self::Train, Self::Test];

    /// The value of `--split`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Test => "test",
        }
    }

    /// The split's purpose, as one line of help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Train => "For training and tuning",
            Self::Test => "Only for scoring",
        }
    }

    /// Yields the entries of `table` that belong to this split.
    pub(crate) fn filter_entries<T>(self, table: &[T]) -> impl Iterator<Item = &T> {
        let entries =
            table.iter().enumerate().filter(move |(index, _)| (index % 3 == 2) == (self == Self::Test));
        entries.map(|(_, entry)| entry)
    }

    /// Returns a random entry of `table` that belongs to this split.
    pub(crate) fn choose_entry<'a, T>(self, table: &'a [T], rng: &mut SeededRng) -> &'a T {
        self.filter_entries(table).choose(rng).expect("`table` has at least three entries")
    }
}
