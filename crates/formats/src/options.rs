//! The options with which a user says how files are to be read.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::{Error, Topic};

/// What the greyscale images in a directory are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum StackMode {
    /// Each image is a frame.
    Frames,
    /// Each image is a band.
    Bands,
}

impl StackMode {
    /// Every mode.
    pub const ALL: [Self; 2] = [Self::Frames, Self::Bands];

    /// The name used in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::Bands => "bands",
        }
    }
}

/// Parses [`StackMode::name`], ignoring case.
impl FromStr for StackMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mode = Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
        mode.ok_or_else(|| Error::Invalid(format!("stack must be frames or bands, got {name}")))
    }
}

/// How to read a sequence. An omitted option is inferred from the files; if that is ambiguous, opening fails.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReadOptions {
    /// The HOT camera that recorded the frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensor: Option<Sensor>,
    /// The side of the mosaic's cell; 1 if the frames are not mosaics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mosaic: Option<usize>,
    /// The variable that holds the frames, in a MAT, NPZ or HDF5 file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub var: Option<String>,
    /// An array's axes in order: `h` for height, `w` for width, `b` for bands and `t` for frames, as in `thwb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axes: Option<String>,
    /// What the greyscale images in a directory are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<StackMode>,
    /// The path of the imec sensor's calibration file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<String>,
    /// The path of a frame taken with the lens covered, which is subtracted from each frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dark: Option<String>,
    /// The path of a frame of a white surface, by which each frame is divided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub white: Option<String>,
    /// The centre of each of the cube's bands in nanometres, which replaces what the files state or imply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wavelengths: Option<Vec<f32>>,
    /// A name for each of the cube's bands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub band_names: Option<Vec<String>>,
}

impl ReadOptions {
    /// Returns a copy in which the option `topic` is the `answer` of a [`vlhtrack_core::Choice`].
    pub fn with_answer(&self, topic: Topic, answer: &str) -> Self {
        let mut options = self.clone();
        match topic {
            Topic::Sensor => {
                options.sensor = Sensor::ALL.into_iter().find(|sensor| sensor.name() == answer);
                options.mosaic = answer.parse().ok();
            }
            Topic::Axes => options.axes = Some(answer.into()),
            Topic::Variable => options.var = Some(answer.into()),
            Topic::Stack => options.stack = answer.parse().ok(),
        }
        options
    }
}
