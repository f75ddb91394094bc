//! `find`: prints the objects that a phrase describes.

use anyhow::Result;
use serde_json::json;
use vlhtrack_tracker::grounding::FoundObject;

use super::args::{ConfigArgs, InputArgs, ModelArgs, warn_if_foreign};
use super::output::{print_json, print_line};
use super::search::find_in_sequence;

#[derive(clap::Args)]
pub struct FindCommand {
    #[command(flatten)]
    input: InputArgs,
    /// What to find, in English: "the white car on the left"
    #[arg(long, value_name = "PHRASE")]
    text: String,
    /// The frame to search
    #[arg(long = "frame", value_name = "N", default_value_t = 1)]
    frame_number: usize,
    /// If nothing fits on that frame, continue to the first frame on which something does
    #[arg(long)]
    scan: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    models: ModelArgs,
}

impl FindCommand {
    pub fn run(self) -> Result<()> {
        let (config, sequence) = (self.config.load_config()?, self.input.open_single_sequence()?);
        warn_if_foreign(&self.text);
        let (frame_number, objects) = find_in_sequence(
            &self.models.open_models()?,
            &config,
            &sequence,
            &self.text,
            self.frame_number,
            self.scan,
        )?;
        if self.json {
            let to_json = |FoundObject { rect, score }| json!({ "box": [rect.x, rect.y, rect.w, rect.h], "score": score });
            let candidates: Vec<_> = objects.into_iter().map(to_json).collect();
            return print_json(&json!({ "frame": frame_number, "candidates": candidates }));
        }
        if objects.is_empty() {
            let advice = if self.scan { " or later" } else { "; --scan searches the later frames" };
            return print_line(format_args!("Nothing fits on frame {frame_number}{advice}."));
        }
        print_line(format_args!("frame {frame_number}\nscore  box"))?;
        objects.iter().try_for_each(|object| {
            let [x, y, w, h] = [object.rect.x, object.rect.y, object.rect.w, object.rect.h];
            print_line(format_args!("{:.3}  {x:.1},{y:.1},{w:.1},{h:.1}", object.score))
        })
    }
}
