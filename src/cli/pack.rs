//! `pack`: writes the weight shards that the page loads.

use std::path::PathBuf;

use anyhow::Result;

use super::args::HubArgs;

#[derive(clap::Args)]
pub struct PackCommand {
    /// The directory for the shards and their manifest.json
    #[arg(long = "out", value_name = "DIR")]
    output_directory: PathBuf,
    #[command(flatten)]
    hub: HubArgs,
}

impl PackCommand {
    pub fn run(self) -> Result<()> {
        Ok(self.hub.to_hub().write_shards(&self.output_directory)?)
    }
}
