//! The state that is accumulated while a sequence is being opened.

use crate::ReadOptions;

/// The inputs and the notes of one call to `Sequence::open`.
#[derive(Default)]
pub struct OpenContext {
    /// The user's options, plus those inferred from the first file, so that all files are read in the same way.
    pub options: ReadOptions,
    /// The box file's row count, if all frames are in one file and the rows may therefore count them.
    pub box_row_count: Option<usize>,
    /// Becomes `SequenceInfo::inferred`.
    pub inferred: Vec<String>,
    /// Becomes `SequenceInfo::warnings`.
    pub warnings: Vec<String>,
}

impl OpenContext {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }
}
