//! The arguments that name a sequence.

use std::path::PathBuf;

use anyhow::{Result, bail};
use vlhtrack_formats::{Folder, Sequence, SequenceInfo};

use super::ReadOptionArgs;
use crate::cli::output::print_diagnostic;

#[derive(clap::Args)]
pub struct InputArgs {
    /// A directory or ZIP of frames, or one file: PNG, JPEG, BMP, TIFF, ENVI, MAT, HDF5, NPY or NPZ
    pub path: PathBuf,
    #[command(flatten)]
    pub read_options: ReadOptionArgs,
}

impl InputArgs {
    /// Opens the sequence at `path`. Fails if there are several.
    pub fn open_single_sequence(&self) -> Result<Sequence> {
        let dataset = Folder::at(&self.path)?;
        if let [first, second, ..] = &dataset.names()[..] {
            bail!(
                "{}: the path has several sequences ({first}, {second} …): pass the directory or file of one",
                self.path.display()
            );
        }
        self.open_sequence(&dataset, 0)
    }

    /// Opens sequence `index` of `dataset`, and prints its inferred properties and warnings on standard error.
    pub fn open_sequence(&self, dataset: &Folder, index: usize) -> Result<Sequence> {
        let sequence = dataset.open(index, &self.read_options.to_options())?;
        let SequenceInfo { name, inferred, warnings, .. } = sequence.info();
        inferred.iter().for_each(|property| print_diagnostic(format_args!("inferred: {name}: {property}")));
        warnings.iter().for_each(|warning| print_diagnostic(format_args!("warning: {name}: {warning}")));
        Ok(sequence)
    }
}
