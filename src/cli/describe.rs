//! `describe`: prints the target's description.

use anyhow::Result;
use pollster::block_on;
use vlhtrack::pretrained::Models;
use vlhtrack_model::Network;
use vlhtrack_tracker::Target;

use super::args::{BoxArgs, ConfigArgs, InputArgs, LlmArgs, ModelArgs};
use super::output::print_line;

#[derive(clap::Args)]
pub struct DescribeCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    initial_box: BoxArgs,
    /// Name the object, with the model that `find` uses: "A white car."
    #[arg(long = "name", conflicts_with = "llm_address")]
    names_object: bool,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    llm: LlmArgs,
    #[command(flatten)]
    pub models: ModelArgs,
}

impl DescribeCommand {
    pub fn run(self) -> Result<()> {
        let (_, description) = self.describe_target(&self.models.open_models()?)?;
        print_line(description)
    }

    /// Returns the target and its description: the LLM's with `--llm`, and otherwise the measured one.
    pub fn describe_target(&self, models: &Models) -> Result<(Target<Network>, String)> {
        let config = self.config.load_config()?;
        let (cube, rect) = self.initial_box.read_marked_frame(&self.input.open_single_sequence()?)?;
        let network =
            if self.names_object { models.load_network_with_grounding() } else { models.load_network() };
        let target = block_on(Target::mark_with_config(network?, &cube, &rect, config))?;
        let description = match self.llm.request_description(&cube, &rect)? {
            Some(description) => description,
            None => block_on(target.describe())?,
        };
        Ok((target, description))
    }
}
