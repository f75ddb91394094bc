//! The directory that holds a run's rollouts and checkpoints, and the manifest that identifies the run.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use vlhtrack_core::atomic_file::write_atomically;
use vlhtrack_core::{Error, Result};
use vlhtrack_tracker::refine::FEATURE_VERSION;

use crate::{DataSources, Log, TrainConfig};

const MANIFEST_FILE: &str = "run.txt";
/// Increment when the layout or the meaning of a rollout or a checkpoint changes.
const FORMAT_VERSION: u32 = 3;
/// The start of a manifest, and of one in format 1, which had no version line.
const MANIFEST_PREFIXES: [&str; 2] = ["vlhtrack train", "Sources {"];
/// Every entry that any format writes beside the manifest.
const ROLLOUT_DIRECTORIES: [&str; 2] = ["round-1", "round-2"];
const CHECKPOINT_STAGES: [&str; 5] = ["text", "network", "correction", "confidence", "words"];

/// Returns the path of the checkpoint of `stage`.
pub fn get_checkpoint_path(directory: &Path, stage: &str) -> PathBuf {
    directory.join(stage).with_extension("checkpoint")
}

/// Creates `directory` for this run, or checks that it belongs to it. Fails if it holds a run with other inputs,
/// whose files would be mistaken for this run's. Deletes rollouts and checkpoints of another format version.
pub fn prepare_work_directory(
    directory: &Path,
    config: &TrainConfig,
    sources: &DataSources,
    initial_adapters: &[u8],
    log: Log,
) -> Result<()> {
    let version_line =
        format!("{}: format {FORMAT_VERSION}, features {FEATURE_VERSION}\n", MANIFEST_PREFIXES[0]);
    let digest: String = Sha256::digest(initial_adapters).iter().map(|byte| format!("{byte:02x}")).collect();
    let manifest = format!("{version_line}{sources:#?}\n{config:#?}\ninitial adapters: {digest}\n");
    let path = directory.join(MANIFEST_FILE);
    match std::fs::read_to_string(&path) {
        Ok(existing) if existing == manifest => return Ok(()),
        Ok(existing)
            if !existing.starts_with(&version_line)
                && MANIFEST_PREFIXES.iter().any(|prefix| existing.starts_with(prefix)) =>
        {
            log(format!(
                "{}: its files are from another version of vlhtrack and will be recomputed",
                directory.display()
            ));
            // The manifest is replaced last, so an interrupted deletion is repeated.
            delete_outputs(directory)?;
        }
        Ok(_) => {
            return Err(Error::Invalid(format!(
                "{}: it holds a run with other options or starting weights (see {MANIFEST_FILE}). Choose another --work",
                directory.display()
            )));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(Error::file(path.display(), error)),
    }
    write_atomically(&path, manifest.as_bytes())
}

/// Deletes the rollouts and checkpoints in `directory`, and nothing else.
fn delete_outputs(directory: &Path) -> Result<()> {
    let rollouts = ROLLOUT_DIRECTORIES.map(|name| directory.join(name));
    for path in rollouts.iter().filter(|path| path.exists()) {
        std::fs::remove_dir_all(path).map_err(|error| Error::write(path.display(), error))?;
    }
    let checkpoints = CHECKPOINT_STAGES.map(|stage| get_checkpoint_path(directory, stage));
    for path in checkpoints.iter().filter(|path| path.exists()) {
        std::fs::remove_file(path).map_err(|error| Error::write(path.display(), error))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUTS: [&str; 2] = ["round-1/cut-0000/recording.json", "network.checkpoint"];

    fn prepare_directory(directory: &Path, step_count: usize, initial_adapters: &[u8]) -> Result<()> {
        let config = TrainConfig { step_count, ..TrainConfig::default() };
        prepare_work_directory(directory, &config, &DataSources::default(), initial_adapters, &drop)
    }

    fn create_directory_with(manifest: &str) -> tempfile::TempDir {
        let directory = tempfile::tempdir().unwrap();
        for name in OUTPUTS.into_iter().chain([MANIFEST_FILE, "notes.txt"]) {
            write_atomically(&directory.path().join(name), manifest.as_bytes()).unwrap();
        }
        directory
    }

    fn count_outputs(directory: &Path) -> usize {
        OUTPUTS.iter().filter(|name| directory.join(name).exists()).count()
    }

    #[test]
    fn same_run_resumes_and_a_different_run_is_refused() {
        let directory = create_directory_with("");
        let path = directory.path();
        std::fs::remove_file(path.join(MANIFEST_FILE)).unwrap();
        prepare_directory(path, 2, b"a").unwrap();
        assert!(prepare_directory(path, 3, b"a").is_err());
        assert!(prepare_directory(path, 2, b"b").is_err());
        prepare_directory(path, 2, b"a").unwrap();
        assert_eq!(count_outputs(path), OUTPUTS.len());
    }

    #[test]
    fn outputs_of_another_format_are_deleted_and_other_files_are_kept() {
        for manifest in ["Sources {\n    video: None,\n", "vlhtrack train: format 3, features 0\n"] {
            let directory = create_directory_with(manifest);
            prepare_directory(directory.path(), 2, b"a").unwrap();
            assert_eq!(count_outputs(directory.path()), 0);
            assert!(directory.path().join("notes.txt").exists());
        }
    }

    #[test]
    fn directory_with_an_unrelated_run_file_is_refused_unchanged() {
        let directory = create_directory_with("another program's log");
        assert!(prepare_directory(directory.path(), 2, b"a").is_err());
        assert_eq!(count_outputs(directory.path()), OUTPUTS.len());
    }
}
