//! `bands`: prints LBSM's candidates and selection.

use anyhow::Result;
use serde_json::json;
use vlhtrack_tracker::bands::Selection;

use super::args::{TextArgs, warn_if_foreign};
use super::describe::DescribeCommand;
use super::output::{print_json, print_line};

#[derive(clap::Args)]
pub struct BandsCommand {
    #[command(flatten)]
    describe: DescribeCommand,
    #[command(flatten)]
    text: TextArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl BandsCommand {
    pub fn run(self) -> Result<()> {
        let models = self.describe.models.open_models()?;
        let (target, description) = self.describe.describe_target(&models)?;
        let text = self.text.text().unwrap_or(&description);
        warn_if_foreign(text);
        let Selection { selected, candidates, .. } = target.select_bands(Some(&models.embed_text(text)?))?;
        if self.json {
            return print_json(&json!({ "selected": selected, "candidates": candidates, "text": text }));
        }
        print_line(format_args!("{text}\nselected {selected:?}\nband  similarity"))?;
        candidates.iter().try_for_each(|candidate| {
            print_line(format_args!("{:4}  {:10.3}", candidate.band, candidate.similarity))
        })
    }
}
