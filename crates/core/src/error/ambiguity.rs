//! Files that can be read in several ways, between which the user must choose.

use std::fmt;

use serde::Serialize;

use super::file::{VariableSummary, format_dimensions, format_variables};
use crate::cube::{Sensor, Shape};

/// A read option that cannot be inferred from a file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ambiguity {
    /// The path of the file or directory.
    pub path: String,
    /// The option that is needed.
    pub topic: Topic,
    /// Why the option cannot be inferred.
    pub cause: AmbiguityCause,
    /// The plausible values of the option.
    pub choices: Vec<Choice>,
}

/// The read option that resolves an [`Ambiguity`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    /// The sensor or the mosaic period.
    Sensor,
    /// The order of an array's axes.
    Axes,
    /// The variable that holds the frames.
    Variable,
    /// Whether images are frames or bands.
    Stack,
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sensor => "sensor",
            Self::Axes => "axis order",
            Self::Variable => "variable to read",
            Self::Stack => "meaning of the images",
        })
    }
}

/// Why a read option cannot be inferred.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum AmbiguityCause {
    #[error("the directory name says {}, but the image has a period of {period} pixels", sensor.display_name())]
    SensorConflict { sensor: Sensor, period: usize },
    #[error("the image has a period of {period} pixels, which no HOT sensor has")]
    UnknownPeriod { period: usize },
    #[error("the image is greyscale, but has no mosaic pattern")]
    NoMosaicPattern,
    #[error("the array is {}", format_dimensions(dimensions))]
    AxisOrder { dimensions: Vec<usize> },
    #[error("the file holds {}", format_variables(variables))]
    MultipleVariables { variables: Vec<VariableSummary> },
    #[error("the {image_count} greyscale images show one view at different intensities, as bands do")]
    ImagesResembleBands { image_count: usize },
}

impl AmbiguityCause {
    pub(super) fn topic(&self) -> Topic {
        match self {
            Self::SensorConflict { .. } | Self::UnknownPeriod { .. } | Self::NoMosaicPattern => Topic::Sensor,
            Self::AxisOrder { .. } => Topic::Axes,
            Self::MultipleVariables { .. } => Topic::Variable,
            Self::ImagesResembleBands { .. } => Topic::Stack,
        }
    }
}

/// One way to resolve an [`Ambiguity`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    /// How the file is read with this choice.
    pub label: ChoiceLabel,
    /// The option's value, as it is typed on the command line.
    pub answer: String,
}

impl Choice {
    /// Creates a choice whose option value is `answer`.
    pub fn new(label: ChoiceLabel, answer: impl ToString) -> Self {
        Self { label, answer: answer.to_string() }
    }
}

/// How a file is read with one [`Choice`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "code", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the `Display` implementation documents each variant")]
pub enum ChoiceLabel {
    Mosaic {
        #[serde(skip_serializing_if = "Option::is_none")]
        sensor: Option<Sensor>,
        period: usize,
        band_count: usize,
    },
    NotMosaic,
    Frames {
        frame_count: usize,
        shape: Shape,
    },
    Variable {
        variable: VariableSummary,
    },
    BandImages {
        band_count: usize,
    },
    GreyFrames {
        frame_count: usize,
    },
}

impl fmt::Display for ChoiceLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mosaic { sensor, period, band_count } => {
                if let Some(sensor) = sensor {
                    write!(f, "{}: ", sensor.display_name())?;
                }
                write!(f, "{period}×{period} mosaic, {band_count} bands")
            }
            Self::NotMosaic => f.write_str("Not a mosaic"),
            Self::Frames { frame_count, shape: Shape { width, height, bands } } => {
                let [frames, bands] = [(frame_count, "frame"), (bands, "band")]
                    .map(|(count, noun)| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" }));
                write!(f, "{frames} of {width}×{height} pixels in {bands}")
            }
            Self::Variable { variable } => variable.fmt(f),
            Self::BandImages { band_count } => write!(f, "One cube of {band_count} bands"),
            Self::GreyFrames { frame_count } => write!(f, "{frame_count} grey frames"),
        }
    }
}
