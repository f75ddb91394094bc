//! The errors that input can cause. Only a bug panics.
//!
//! Every error has an English message (`Display`) and a serialised form, from which the page builds its translations.

mod ambiguity;
mod file;

pub use ambiguity::{Ambiguity, AmbiguityCause, Choice, ChoiceLabel, Topic};
pub use file::{
    CalibrationError, FileError, FileFormat, Limit, LineError, ShapeReference, UnsupportedInput,
    VariableSummary, format_dimensions,
};

use crate::Rect;
use crate::cube::Shape;

/// The result of a fallible call into this library.
pub type Result<T> = std::result::Result<T, Error>;

/// Invalid input, with a message for the user who supplied it.
#[derive(Clone, Debug, thiserror::Error, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "ErrorDetail"))]
#[serde(tag = "kind", content = "data", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{path}{}: {cause}", frame.map(|number| format!(", frame {number}")).unwrap_or_default())]
    File {
        path: String,
        /// The 1-based frame number, if the file holds several frames and only this one failed.
        #[serde(skip_serializing_if = "Option::is_none")]
        frame: Option<usize>,
        cause: Box<FileError>,
    },
    #[error("{}: the {} is ambiguous: {}", .0.path, .0.topic, .0.cause)]
    Ambiguous(Box<Ambiguity>),
    #[error("the box {rect} lies outside the {width}×{height} frame")]
    BoxOutside { rect: Rect, width: usize, height: usize },
    #[error("the box {0} must be finite and at least 1 pixel wide and high")]
    BoxEmpty(Rect),
    #[error("the frame is {actual}, but the first was {expected}")]
    ShapeMismatch { actual: Shape, expected: Shape },
    #[error("{0}")]
    Invalid(String),
    #[error("the weights cannot be used: {0}")]
    Weights(String),
    #[error("the device failed: {0}")]
    Device(String),
}

impl Error {
    /// Creates an error in the file at `path`. `cause` is a [`FileError`] or a [`std::io::Error`].
    pub fn file(path: impl ToString, cause: impl Into<FileError>) -> Self {
        Self::File { path: path.to_string(), frame: None, cause: Box::new(cause.into()) }
    }

    /// Creates an error in the file at `path` from the message of a library or of the operating system.
    pub fn io(path: impl ToString, error: impl std::fmt::Display) -> Self {
        Self::file(path, FileError::Io { message: error.to_string() })
    }

    /// As [`Error::io`], for a failure to write the file at `path`.
    pub fn write(path: impl ToString, error: impl std::fmt::Display) -> Self {
        Self::file(path, FileError::Write { message: error.to_string() })
    }

    /// Creates an error for a file at `path` that can be read in each of the ways in `choices`.
    pub fn ambiguous(path: &str, cause: AmbiguityCause, choices: impl IntoIterator<Item = Choice>) -> Self {
        let (path, topic, choices) = (path.into(), cause.topic(), choices.into_iter().collect());
        Self::Ambiguous(Box::new(Ambiguity { path, topic, cause, choices }))
    }
}
