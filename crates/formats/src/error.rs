//! Errors of parsers, which read bytes and do not know the path of their file.

use vlhtrack_core::Error;
use vlhtrack_core::error::FileError;

/// The result of a parser. The caller that knows the path adds it with [`with_path`].
pub type FileResult<T> = Result<T, FileError>;

/// Returns a function for `map_err` that attaches `path` to a cause.
pub fn with_path<E: Into<FileError>>(path: &str) -> impl Fn(E) -> Error {
    move |cause| Error::file(path, cause)
}
