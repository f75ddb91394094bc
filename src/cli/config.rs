//! `config`: prints the tracker's parameters.

use anyhow::Result;

use super::args::ConfigArgs;
use super::output::print_line;

#[derive(clap::Args)]
pub struct ConfigCommand {
    #[command(flatten)]
    config: ConfigArgs,
}

impl ConfigCommand {
    pub fn run(self) -> Result<()> {
        print_line(self.config.load_config()?.to_documented_toml().trim_end())
    }
}
