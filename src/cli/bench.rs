//! `bench`: times the network on this machine.

use std::time::Duration;

use anyhow::Result;
use vlhtrack_model::benchmark::Report;

use super::args::ModelArgs;
use super::output::print_line;

const MEASUREMENT_DURATION: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct BenchCommand {
    /// Also time the model that finds objects from words, which is downloaded if necessary
    #[arg(long = "grounding")]
    includes_grounding: bool,
    #[command(flatten)]
    models: ModelArgs,
}

impl BenchCommand {
    pub fn run(self) -> Result<()> {
        let models = self.models.open_models()?;
        let network = if self.includes_grounding {
            models.load_network_with_grounding()?
        } else {
            models.load_network()?
        };
        print_line(pollster::block_on(Report::measure(network, MEASUREMENT_DURATION))?)
    }
}
