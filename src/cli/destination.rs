//! `--out` and `--format`: where a project is written, and how.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vlhtrack_core::Error;
use vlhtrack_export::{Format, Project};
use vlhtrack_formats::Sequence;

use super::args::build_enum_parser;
use super::output;

const STANDARD_OUTPUT: &str = "-";

#[derive(clap::Args)]
pub struct OutputArgs {
    /// The result, or - for standard output. With several sequences or formats, a directory of results named after
    /// their sequences
    #[arg(long = "out", value_name = "OUT")]
    output_path: PathBuf,
    /// What to write, separated by commas
    #[arg(
        long = "format",
        value_name = "FORMATS",
        value_delimiter = ',',
        default_value = "boxes",
        ignore_case = true
    )]
    #[arg(value_parser = build_enum_parser(Format::ALL))]
    formats: Vec<Format>,
}

impl OutputArgs {
    /// Returns true if `--out` is a directory of results, even for one sequence. `is_collection` is true if the input
    /// is a directory of sequences.
    pub fn is_directory(&self, is_collection: bool) -> bool {
        let [format] = self.formats[..] else { return true };
        let extension = self.output_path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_file = self.output_path.as_os_str() == STANDARD_OUTPUT
            || ["txt", "csv", "json", "xml", "mot"].iter().any(|known| extension == *known);
        let is_spelt_as_directory = self.output_path.is_dir()
            || self.output_path.to_string_lossy().ends_with(std::path::is_separator);
        (is_spelt_as_directory && !format.is_directory()) || (is_collection && !is_file)
    }

    /// Returns the destination of each format. If `is_directory`, they are in `--out` and named `sequence_name`.
    pub fn list_destinations(&self, sequence_name: &str, is_directory: bool) -> Result<Vec<Destination>> {
        ensure!(
            self.output_path.as_os_str() != STANDARD_OUTPUT
                || !(is_directory || self.formats[0].is_directory()),
            "--out - takes one sequence, and one format that is a single file"
        );
        let mut destinations: Vec<Destination> = Vec::new();
        for &format in &self.formats {
            let name = format!("{sequence_name}{}", format.suffix());
            let path = if is_directory {
                self.output_path.join(name)
            } else {
                self.output_path.components().collect()
            };
            if destinations.iter().all(|other| other.format != format) {
                destinations.push(Destination { format, path });
            }
        }
        Ok(destinations)
    }
}

#[derive(Debug)]
pub struct Destination {
    pub format: Format,
    pub path: PathBuf,
}

impl Destination {
    pub fn is_standard_output(&self) -> bool {
        self.path.as_os_str() == STANDARD_OUTPUT
    }

    /// Fails unless `target_count` targets of `sequence` can be written. Call it before a long computation.
    pub fn check_writable(&self, sequence: &Sequence, target_count: usize) -> Result<()> {
        self.format.check_target_count(target_count)?;
        if self.is_standard_output() {
            return Ok(());
        }
        if self.format.is_directory() {
            // An earlier run's file would be taken for this one's on a frame that now has none.
            let is_vacant =
                !self.path.exists() || self.path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            ensure!(is_vacant, "{}: the path exists and is not an empty directory", self.path.display());
            return output::check_writable(&self.path.with_added_extension("partial"));
        }
        output::check_not_input(&self.path, sequence)?;
        output::check_writable(&self.path)
    }

    /// A file or a directory gets its name only once it is complete.
    pub fn write_project(&self, project: &Project, sequence: &Sequence) -> Result<()> {
        if self.is_standard_output() {
            let mut print = |_: &str, bytes: &[u8]| {
                std::io::stdout().write_all(bytes).map_err(|error| Error::write("standard output", error))
            };
            return Ok(self.format.export(project, sequence, &mut print)?);
        }
        if self.format.is_directory() {
            return self.write_directory(project, sequence).with_context(|| self.path.display().to_string());
        }
        let mut contents = Vec::new();
        self.format.export(project, sequence, &mut |_, bytes| {
            contents.extend(bytes);
            Ok(())
        })?;
        output::write_file(&self.path, &contents)
    }

    fn write_directory(&self, project: &Project, sequence: &Sequence) -> Result<()> {
        let parent = std::path::absolute(&self.path)?.with_file_name("");
        let temporary = tempfile::tempdir_in(parent)?;
        // The temporary directory itself is readable only by its owner.
        let directory = temporary.path().join("contents");
        std::fs::create_dir(&directory)?;
        let write_file = |path: &Path, bytes: &[u8]| {
            std::fs::create_dir_all(path.with_file_name(""))?;
            std::fs::write(path, bytes)
        };
        self.format.export(project, sequence, &mut |path, bytes| {
            write_file(&directory.join(path), bytes).map_err(|error| Error::write(path, error))
        })?;
        std::fs::remove_dir(&self.path).ok();
        Ok(std::fs::rename(directory, &self.path)?)
    }
}
