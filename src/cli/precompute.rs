//! `precompute`: writes the embeddings of all measured descriptions, which `vlhtrack-weights` ships.

use std::path::PathBuf;

use anyhow::Result;
use vlhtrack::pretrained::Models;
use vlhtrack_model::text::serialise_description_embeddings;
use vlhtrack_model::{Precision, cpu};

use super::args::HubArgs;
use super::output;

#[derive(clap::Args)]
pub struct PrecomputeCommand {
    /// The file to write
    #[arg(long = "out", value_name = "FILE")]
    output_path: PathBuf,
    #[command(flatten)]
    hub: HubArgs,
}

impl PrecomputeCommand {
    pub fn run(self) -> Result<()> {
        let models = Models::new(self.hub.to_hub(), cpu(), Precision::Integer, None)?;
        output::write_file(&self.output_path, &serialise_description_embeddings(models.load_text_encoder()?)?)
    }
}
