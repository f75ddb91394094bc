//! A temporary working directory for the command.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::command::expect_success;

/// The first sequence that [`Fixture::simulate`] writes.
pub const SEQUENCE: &str = "HSI-VIS/sim-plain-0";

/// The methods' `path` is relative to the directory.
pub struct Fixture(TempDir);

impl Fixture {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Creates a directory of 160 × 120 sequences, one for each of the first `sequence_count` sensors.
    pub fn simulate(sequence_count: usize, frame_count: usize) -> Self {
        let fixture = Self::new();
        let size = format!("--count {sequence_count} --frames {frame_count} --width 160 --height 120");
        expect_success(&fixture, &format!("simulate --out . --challenge plain {size}"));
        fixture
    }

    pub fn resolve_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Creates the parent directories too.
    pub fn write_file(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.resolve_path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read_bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.resolve_path(path)).expect(path)
    }

    #[track_caller]
    pub fn read_lines(&self, path: &str) -> Vec<String> {
        String::from_utf8(self.read_bytes(path)).unwrap().lines().map(str::to_owned).collect()
    }

    #[track_caller]
    pub fn remove_file(&self, path: &str) {
        fs::remove_file(self.resolve_path(path)).expect(path);
    }

    /// Runs a `track` batch, and returns the number of sequences that it skipped as finished.
    #[track_caller]
    pub fn count_resumed_sequences(&self, arguments: &str) -> usize {
        let (_, stderr) = expect_success(self, arguments);
        stderr.matches("is already done").count()
    }
}

impl AsRef<Path> for Fixture {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}
