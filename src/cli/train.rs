//! `train`: trains or fine-tunes the adapters.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use vlhtrack_model::adapters::{AdapterConfig, create_untrained_adapters};
use vlhtrack_train::{DataSources, TrainConfig, Trainer};

use super::args::{ModelArgs, ReadOptionArgs};
use super::output;

#[derive(clap::Args)]
pub struct TrainCommand {
    /// The file to write, for --weights and the page
    #[arg(long = "out", value_name = "FILE.safetensors")]
    output_path: PathBuf,
    /// A directory for recordings and checkpoints. The same command resumes from it
    #[arg(long = "work", value_name = "DIR")]
    work_directory: PathBuf,
    /// Start from untrained weights, not from the shipped ones
    #[arg(long, conflicts_with = "adapters_path")]
    from_scratch: bool,
    #[command(flatten)]
    sources: DataSourceArgs,
    #[command(flatten)]
    config: TrainConfigArgs,
    #[command(flatten)]
    models: ModelArgs,
}

impl TrainCommand {
    pub fn run(self) -> Result<()> {
        let models = self.models.open_models()?;
        output::check_writable(&self.output_path)?;
        let initial_adapters = match self.from_scratch {
            true => create_untrained_adapters(&AdapterConfig::default()),
            false => models.adapters().to_vec(),
        };
        let trainer = Trainer {
            base_weights: &models.read_base_weights()?,
            text_encoder: models.load_text_encoder()?,
            device: models.device(),
            work_directory: &self.work_directory,
            config: &self.config.into(),
            log: &|line| output::print_diagnostic(line),
        };
        output::write_file(&self.output_path, &trainer.run(&initial_adapters, &self.sources.into())?)
    }
}

#[derive(clap::Args)]
struct DataSourceArgs {
    /// A directory of sequences with a box for every frame: HOT's, or colour video. SEQUENCE/mask/NAME.png is used if it exists
    #[arg(long, value_name = "DIR")]
    video: Option<PathBuf>,
    /// Rows of a sequence's name and its target's description [default: the measured descriptions]
    #[arg(long, value_name = "FILE", requires = "video")]
    descriptions: Option<PathBuf>,
    /// Measured reflectances for the simulator: a MAT file of `wlen` in µm and `sign`, a spectrum a column
    #[arg(long, value_name = "FILE")]
    spectra: Option<PathBuf>,
    /// A real hyperspectral frame for the simulator to use as a background; may be repeated
    #[arg(long = "ground", value_name = "PATH")]
    backgrounds: Vec<PathBuf>,
    #[command(flatten)]
    read_options: ReadOptionArgs,
}

impl From<DataSourceArgs> for DataSources {
    fn from(args: DataSourceArgs) -> Self {
        let DataSourceArgs { video, descriptions, spectra, backgrounds, read_options } = args;
        Self { video, descriptions, spectra, backgrounds, read_options: read_options.to_options() }
    }
}

#[derive(clap::Args)]
struct TrainConfigArgs {
    /// Stills for the text-alignment stage; 0 skips it
    #[arg(long = "stills", value_name = "STILLS", default_value_t = TrainConfig::default().still_count)]
    still_count: usize,
    /// Simulated scenes in each of the two rounds of recording
    #[arg(long = "scenes", value_name = "SCENES", default_value_t = TrainConfig::default().scene_count)]
    scene_count: usize,
    /// Clips cut from --video in each round
    #[arg(long = "cuts", value_name = "CUTS", default_value_t = TrainConfig::default().clip_count)]
    clip_count: usize,
    /// Frames in each of those clips
    #[arg(long = "frames", value_name = "FRAMES", default_value_t = TrainConfig::default().clip_length)]
    #[arg(value_parser = build_clip_length_parser())]
    clip_length: usize,
    /// Steps for the fusion, LoRA and DTUM
    #[arg(long = "steps", value_name = "STEPS", default_value_t = TrainConfig::default().step_count)]
    step_count: usize,
}

impl From<TrainConfigArgs> for TrainConfig {
    fn from(args: TrainConfigArgs) -> Self {
        let TrainConfigArgs { still_count, scene_count, clip_count, clip_length, step_count } = args;
        Self { still_count, scene_count, clip_count, clip_length, step_count }
    }
}

fn build_clip_length_parser() -> RangedU64ValueParser<usize> {
    let (min_length, max_length) = TrainConfig::CLIP_LENGTH_RANGE.into_inner();
    (min_length as u64..=max_length as u64).into()
}
