//! The flags that become the tracker's `Options`.

use clap::builder::TypedValueParser;
use vlhtrack_tracker::{Mode, Module, Options};

use crate::cli::args::build_enum_parser;

#[derive(clap::Args)]
pub struct TrackOptionArgs {
    /// How often the network runs
    #[arg(long, default_value = "full", value_parser = build_mode_parser())]
    mode: Mode,
    /// Modules to switch off, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "MODULES", value_parser = build_module_parser())]
    without: Vec<Module>,
    /// Three bands to use instead of those that the sentence selects
    #[arg(long, value_name = "A,B,C", value_parser = parse_bands)]
    bands: Option<[usize; 3]>,
}

impl TrackOptionArgs {
    pub fn to_options(&self) -> Options {
        Options { mode: self.mode, without: self.without.clone(), bands: self.bands, ..Options::default() }
    }
}

fn build_mode_parser() -> impl TypedValueParser<Value = Mode> {
    build_enum_parser([
        (Mode::Full, "full", "On every frame"),
        (Mode::Fast, "fast", "Every few frames, and whenever the motion filter is uncertain"),
    ])
}

fn build_module_parser() -> impl TypedValueParser<Value = Module> {
    build_enum_parser([
        (Module::Spectral, "spectral", "Use only false colour"),
        (Module::Signature, "signature", "Use the three selected bands, but no model of the whole spectrum"),
        (
            Module::Language,
            "language",
            "Take the three candidate bands of highest score, and modulate nothing",
        ),
        (Module::Dtum, "dtum", "Keep only the first template"),
        (Module::Mamba, "mamba", "Update the template by a running average"),
    ])
}

fn parse_bands(text: &str) -> Result<[usize; 3], &'static str> {
    let bands: Option<Vec<usize>> = text.split(',').map(|band| band.trim().parse().ok()).collect();
    bands.and_then(|bands| bands.try_into().ok()).ok_or("expected three bands, counted from 0")
}
