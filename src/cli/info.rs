//! `info`: prints a sequence's metadata.

use anyhow::Result;

use super::args::InputArgs;
use super::output::{print_json, print_line};

#[derive(clap::Args)]
pub struct InfoCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl InfoCommand {
    pub fn run(self) -> Result<()> {
        let sequence = self.input.open_single_sequence()?;
        let info = sequence.info();
        if self.json {
            return print_json(info);
        }
        print_line(format_args!(
            "{}: {} {} frame(s) of {}×{} pixels, {} band(s)",
            info.name, info.frames, info.format, info.width, info.height, info.bands
        ))?;
        match (info.sensor, &info.wavelengths_nm) {
            (Some(sensor), Some(wavelengths)) => print_line(format_args!(
                "sensor {}, nominal wavelengths in nm {wavelengths:?}",
                sensor.name()
            )),
            (None, Some(wavelengths)) => print_line(format_args!("wavelengths in nm {wavelengths:?}")),
            _ => Ok(()),
        }
    }
}
