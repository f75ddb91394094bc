//! `convert`: writes a project or labels in other formats, without tracking.

use std::path::PathBuf;

use anyhow::Result;

use super::args::InputArgs;
use super::destination::OutputArgs;
use super::labels::{create_project, read_labels};

#[derive(clap::Args)]
pub struct ConvertCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The sequence's project file, its MOT, COCO or CVAT file, or its directory of YOLO labels
    #[arg(long = "labels", value_name = "PATH")]
    labels_path: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

impl ConvertCommand {
    pub fn run(self) -> Result<()> {
        let sequence = self.input.open_single_sequence()?;
        let mut project = create_project(&self.input, &sequence, "full");
        project.targets = read_labels(&self.labels_path, &project, &sequence)?;
        let destinations =
            self.output.list_destinations(&sequence.info().name, self.output.is_directory(false))?;
        destinations
            .iter()
            .try_for_each(|destination| destination.check_writable(&sequence, project.targets.len()))?;
        destinations.iter().try_for_each(|destination| destination.write_project(&project, &sequence))
    }
}
