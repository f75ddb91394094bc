//! Finds each tracker's box files, and matches them to the sequences.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::metrics::{Curves, Protocol};
use vlhtrack_export::comparison::suggest_result_name;
use vlhtrack_formats::{GroundTruth, boxes};

/// One tracker's box files.
pub struct ResultFiles {
    pub name: String,
    directory: PathBuf,
    /// By stem in lower case. In a sensor's subdirectory, the stem has that sensor as a prefix.
    paths: BTreeMap<String, PathBuf>,
}

fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = directory.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.with_context(|| directory.display().to_string())?;
    paths.sort();
    Ok(paths)
}

fn get_lower_case_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl ResultFiles {
    /// Each of `directories` is a tracker's or, if it has no box file, a directory of trackers.
    pub fn find_all(directories: &[PathBuf]) -> Result<Vec<Self>> {
        let mut trackers = Vec::new();
        for directory in directories {
            ensure!(directory.is_dir(), "{}: the path is not a directory", directory.display());
            let (tracker, mut children) = (Self::open(directory)?, Vec::new());
            for path in
                list_directory(directory)?.iter().filter(|path| tracker.paths.is_empty() && path.is_dir())
            {
                children.extend(Some(Self::open(path)?).filter(|child| !child.paths.is_empty()));
            }
            trackers.extend(if children.is_empty() { vec![tracker] } else { children });
        }
        let names: Vec<String> = trackers.iter().map(|tracker| tracker.name.clone()).collect();
        for tracker in &mut trackers {
            if names.iter().filter(|name| **name == tracker.name).count() > 1 {
                tracker.name = tracker.directory.display().to_string();
            }
        }
        Ok(trackers)
    }

    fn open(directory: &Path) -> Result<Self> {
        let mut candidates = Vec::new();
        for path in list_directory(directory)? {
            let stem = get_lower_case_stem(&path);
            match Sensor::ALL
                .map(Sensor::name)
                .into_iter()
                .find(|name| *name == stem.trim_start_matches("hsi-"))
            {
                Some(sensor) if path.is_dir() => {
                    candidates.extend(list_directory(&path)?.into_iter().map(|path| {
                        (
                            format!(
                                "{sensor}-{}",
                                get_lower_case_stem(&path).trim_start_matches(&format!("{sensor}-"))
                            ),
                            path,
                        )
                    }))
                }
                _ => candidates.push((stem, path)),
            }
        }
        candidates.retain(|(_, path)| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        });
        let name = directory.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, directory: directory.to_owned(), paths: candidates.into_iter().collect() })
    }

    /// Returns the file of the first name of `ground_truth` that has one, or else of its alias.
    fn find_file(&self, ground_truth: &GroundTruth, aliases: &[(String, String)]) -> Option<PathBuf> {
        let stems = ground_truth.names.iter().map(|name| name.to_lowercase());
        let alias_stems = aliases.iter().filter(|(sequence, _)| stems.clone().any(|stem| stem == *sequence));
        // The exact spelling comes first, for sequences whose names differ only in case.
        let mut exact_paths =
            ground_truth.names.iter().map(|name| self.directory.join(format!("{name}.txt")));
        let mut stems = stems.clone().chain(alias_stems.map(|(_, file)| file.clone()));
        exact_paths
            .find(|path| path.is_file())
            .or_else(|| stems.find_map(|stem| self.paths.get(&stem).cloned()))
    }

    /// Returns the curves of each of `ground_truths`. `aliases` are pairs of a sequence and a file's stem, in lower case.
    pub fn score_sequences(
        &self,
        ground_truths: &[GroundTruth],
        aliases: &[(String, String)],
        protocol: Protocol,
    ) -> Result<Vec<Curves>> {
        let paths: Vec<Option<PathBuf>> =
            ground_truths.iter().map(|ground_truth| self.find_file(ground_truth, aliases)).collect();
        let unmatched = ground_truths.iter().zip(&paths).filter(|(_, path)| path.is_none());
        let missing: Vec<String> = unmatched
            .filter_map(|(ground_truth, _)| {
                Some(self.format_missing_file(ground_truth.names.last()?, &paths))
            })
            .collect();
        ensure!(
            missing.is_empty(),
            "{}: results are missing: {}",
            self.directory.display(),
            missing.join(", ")
        );
        let curves = ground_truths.iter().zip(paths.iter().flatten()).map(|(ground_truth, path)| {
            let display_path = path.display().to_string();
            let results = boxes::parse(&display_path, &std::fs::read(path).context(display_path.clone())?)?;
            let curves = protocol.compute_curves(&results, &ground_truth.select_rows(results.len()));
            curves.with_context(|| format!("{display_path} against {}", ground_truth.path))
        });
        curves.collect()
    }

    /// Suggests the most similar file that is not among `used_paths`.
    fn format_missing_file(&self, name: &str, used_paths: &[Option<PathBuf>]) -> String {
        let unused =
            self.paths.iter().filter(|(_, path)| !used_paths.iter().flatten().any(|used| used == *path));
        match suggest_result_name(name, unused.map(|(stem, _)| stem)) {
            Some(stem) => format!("{name}.txt (if that is {stem}.txt, pass --map {name}={stem})"),
            None => format!("{name}.txt"),
        }
    }
}
