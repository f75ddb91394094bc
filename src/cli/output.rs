//! Output to files, standard output and progress bars.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use vlhtrack_core::atomic_file::AtomicFile;
use vlhtrack_formats::{Sequence, is_input_file_name};

const OVERWRITE_MESSAGE: &str = "the file is a frame or a ground truth, and would be overwritten";

static PROGRESS_BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Starts an atomic write of `path`. Fails if `path` exists and is not a regular file, or is named like an input.
pub fn create_atomic_file(path: &Path) -> Result<AtomicFile<'_>> {
    // Renaming onto a device such as /dev/stdout would replace it.
    ensure!(
        !path.exists() || path.is_file(),
        "{}: the path exists and is not a regular file",
        path.display()
    );
    let is_input = is_input_file_name(&path.to_string_lossy().replace('\\', "/"));
    ensure!(!(is_input && path.exists()), "{}: {OVERWRITE_MESSAGE}", path.display());
    Ok(AtomicFile::create(path)?)
}

/// Fails if `path` cannot be written. Call it before a long computation.
pub fn check_writable(path: &Path) -> Result<()> {
    create_atomic_file(path).map(drop)
}

/// Fails if writing `path` would replace a file that `sequence` is read from.
pub fn check_not_input(path: &Path, sequence: &Sequence) -> Result<()> {
    let Ok(canonical_path) = path.canonicalize() else { return Ok(()) };
    let is_same_file = |file: &str| Path::new(file).canonicalize().is_ok_and(|file| file == canonical_path);
    let is_input = sequence.files().iter().map(String::as_str).chain(sequence.box_file()).any(is_same_file);
    ensure!(!is_input, "{}: {OVERWRITE_MESSAGE}", path.display());
    Ok(())
}

/// Writes `bytes` to `path` atomically: a partial file never has the final name.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(create_atomic_file(path)?.commit(|file| file.write_all(bytes))?)
}

/// Prints a line on standard output. A closed pipe is an error, where `println!` would panic.
pub fn print_line(text: impl std::fmt::Display) -> Result<()> {
    writeln!(std::io::stdout(), "{text}").context("standard output")
}

/// Prints a line on standard error. A failure is ignored, where `eprintln!` would panic and lose the result.
pub fn print_diagnostic(text: impl std::fmt::Display) {
    let line = format!("{text}\n");
    PROGRESS_BARS.suspend(|| std::io::stderr().write_all(line.as_bytes()).ok());
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(value)?)
}

/// Creates a bar that counts to `length` of `unit`, such as "frames". It is drawn only if standard error is a terminal.
pub fn create_progress_bar(label: &str, length: usize, unit: &str) -> ProgressBar {
    let template = format!("{{msg}} {{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left");
    PROGRESS_BARS
        .add(ProgressBar::new(length as u64))
        .with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
