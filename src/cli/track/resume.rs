//! Lets a batch skip the sequences that an earlier run finished with the same settings and input files.

use std::path::PathBuf;

use anyhow::Result;
use vlhtrack_checkpoint::hub::Hub;
use vlhtrack_checkpoint::published::sha256_hex;
use vlhtrack_formats::Sequence;

use crate::cli::destination::Destination;
use crate::cli::fingerprint::{fingerprint_file, fingerprint_sequence};
use crate::cli::output;

/// Hashes of a sequence's results and of their inputs. It is stored in the cache, so that the output directory holds only results.
pub struct ResultFingerprint {
    cache_path: PathBuf,
    input_hash: String,
    result_paths: Vec<PathBuf>,
}

impl ResultFingerprint {
    /// `settings` must identify everything that affects the boxes, except the executable and the sequence's files.
    pub fn new(sequence: &Sequence, settings: &str, destinations: &[Destination]) -> Result<Self> {
        let executable = fingerprint_file(&std::env::current_exe()?);
        let inputs = format!("{executable} {settings} {}", fingerprint_sequence(sequence));
        let result_paths: Vec<PathBuf> = destinations
            .iter()
            .map(|destination| std::path::absolute(&destination.path))
            .collect::<Result<_, _>>()?;
        let file_name = sha256_hex(format!("{result_paths:?}").as_bytes());
        Ok(Self {
            cache_path: Hub::new(None).get_cache_directory()?.join("receipts").join(file_name),
            input_hash: sha256_hex(inputs.as_bytes()),
            result_paths,
        })
    }

    /// Returns true if the results exist, are unmodified, and were computed from the same inputs.
    pub fn matches_stored(&self) -> bool {
        std::fs::read_to_string(&self.cache_path).is_ok_and(|stored| stored == self.format_hashes())
    }

    /// Stores the fingerprint. An error is ignored: its only effect is that the next run tracks the sequence again.
    pub fn store(&self) {
        output::write_file(&self.cache_path, self.format_hashes().as_bytes()).ok();
    }

    /// The result's own hash is included because another run may have overwritten the file.
    fn format_hashes(&self) -> String {
        let hash_result = |path: &PathBuf| match path.is_dir() {
            true => fingerprint_file(path),
            false => sha256_hex(&std::fs::read(path).unwrap_or_default()),
        };
        format!("{} {}", self.input_hash, self.result_paths.iter().map(hash_result).collect::<String>())
    }
}
