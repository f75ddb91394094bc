//! The command line. Each subcommand is a module; `args` has the flags that several of them take.

mod accuracy;
mod args;
mod bands;
mod bench;
mod config;
mod convert;
mod cube;
mod describe;
mod destination;
mod eval;
mod find;
mod fingerprint;
mod info;
mod labels;
mod output;
mod pack;
mod precompute;
mod search;
mod simulate;
mod track;
mod train;

use anyhow::Result;
use vlhtrack_core::{Ambiguity, Error, Topic};

const EXAMPLES: &str = "\
Examples:
  vlhtrack simulate --out scenes
  vlhtrack track scenes --out results
  vlhtrack eval --results results --truth scenes
  vlhtrack track video.mat --box 90,60,30,20 --text \"a red car\" --out car.txt
  vlhtrack track video.mat --find --text \"the red car on the left\" --out car.txt

The pretrained models are downloaded on first use. No frame leaves this machine unless --llm is given.";

/// Tracks an object through hyperspectral video, guided by a sentence.
///
/// Boxes are x,y,w,h in cube pixels, from 0. Frames count from 1, bands from 0.
#[derive(clap::Parser)]
#[command(name = "vlhtrack", version, after_help = EXAMPLES)]
pub enum Command {
    /// Show a sequence's size, sensor and wavelengths
    Info(info::InfoCommand),
    /// Save one frame as a height × width × bands NumPy array
    Cube(cube::CubeCommand),
    /// Track a sequence, or every sequence in a directory
    Track(track::TrackCommand),
    /// Write a project file or labels in other formats
    Convert(convert::ConvertCommand),
    /// Find the objects that a phrase describes
    Find(find::FindCommand),
    /// Show the bands that LBSM selects for a target and a sentence
    Bands(bands::BandsCommand),
    /// Print a target's measured description
    Describe(describe::DescribeCommand),
    /// Print the tracker's parameters as documented TOML, for --config
    Config(config::ConfigCommand),
    /// Score and compare trackers' box files against the ground truth
    Eval(eval::EvalCommand),
    /// Write simulated sequences in HOT's directory layout
    Simulate(simulate::SimulateCommand),
    /// Train or fine-tune the spectral, language and Mamba modules
    Train(train::TrainCommand),
    /// Measure what each module adds, with paired 95 % intervals
    Accuracy(accuracy::AccuracyCommand),
    /// Time the network on this machine, and each kernel on a GPU
    Bench(bench::BenchCommand),
    /// Write the weights as the page loads them
    Pack(pack::PackCommand),
    /// Write the embeddings of all measured descriptions
    #[command(hide = true)]
    Precompute(precompute::PrecomputeCommand),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Info(command) => command.run(),
            Self::Cube(command) => command.run(),
            Self::Track(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Find(command) => command.run(),
            Self::Bands(command) => command.run(),
            Self::Describe(command) => command.run(),
            Self::Config(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Accuracy(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Pack(command) => command.run(),
            Self::Precompute(command) => command.run(),
        }
    }
}

/// Prints `error` on standard error. An ambiguity is followed by the flag that resolves it.
pub fn report_error(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(Error::Ambiguous(ambiguity)) => {
            output::print_diagnostic(format_args!("error: {error:#}. {}", suggest_flag(ambiguity)))
        }
        _ => output::print_diagnostic(format_args!("error: {error:#}")),
    }
}

fn suggest_flag(ambiguity: &Ambiguity) -> String {
    let list_choices = |flag: &str| {
        let lines = ambiguity
            .choices
            .iter()
            .map(|choice| format!("\n  {flag} {}  for {}", choice.answer, choice.label));
        format!("Pass one of{}", lines.collect::<String>())
    };
    match ambiguity.topic {
        Topic::Sensor => "Pass --sensor vis|nir|rednir, or --mosaic N (1: not a mosaic)".into(),
        Topic::Variable => "Pass --var NAME".into(),
        Topic::Axes => list_choices("--axes"),
        Topic::Stack => list_choices("--stack"),
    }
}
