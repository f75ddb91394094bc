//! `accuracy`: the comparisons of docs/accuracy.md, as Markdown tables.

mod band_selection;
mod clip;
mod colour_words;
mod defect;
mod evaluator;
mod frame_edge;
mod grounding;
mod lost;
mod real_spectra;
mod sentences;
mod table;
mod tracking;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use vlhtrack_simulator::Split;

use super::args::{ConfigArgs, ModelArgs, build_split_parser};
use super::output;
use clip::{Clip, open_videos};
use evaluator::Evaluator;
use table::Table;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Experiment {
    /// Real video in both modes; needs --video
    Video,
    /// Targets that enter, leave or are cut away; needs --video, and takes the first
    Edges,
    /// With and without the spectrum
    Spectrum,
    /// The same on real spectral images; needs --real-spectra
    RealSpectra,
    /// LBSM's bands without the signature; needs --real-spectra
    RealBands,
    /// Colour words that training never saw; needs --real-spectra and --hot
    ColourWords,
    /// Hot pixels and a dead band; needs --real-spectra
    Defects,
    /// HOT's toy1 frames; needs --hot
    Toy,
    /// LBSM's selection against other band selection methods
    Bands,
    /// Right and wrong sentences
    Sentences,
    /// Finding and tracking from words; needs --video and --phrases
    Grounding,
    /// DTUM against a running average and a fixed template; takes the last --video
    Dtum,
    /// Precision and recall of "lost"
    Lost,
    /// The quantised network against f32
    Quantisation,
}

#[derive(clap::Args)]
pub struct AccuracyCommand {
    /// A directory for each run's boxes. The same command resumes from it
    #[arg(long = "work", value_name = "DIR")]
    work_directory: PathBuf,
    /// A directory of real sequences with a box for every frame; may be repeated
    #[arg(long = "video", value_name = "DIR")]
    video_directories: Vec<PathBuf>,
    /// Rows of the name of such a sequence and a phrase for its target
    #[arg(long = "phrases", value_name = "FILE")]
    phrases_path: Option<PathBuf>,
    /// A directory with CAVE's balloons.npz, feathers.npz and superballs.npz, at 256 × 256 pixels
    #[arg(long = "cave", value_name = "DIR")]
    cave_directory: Option<PathBuf>,
    /// A directory with HOT 2020's toy1/ and its frame 101 as toy1-frame-0101.png
    #[arg(long = "hot", value_name = "DIR")]
    hot_directory: Option<PathBuf>,
    /// A directory with the sets redetect/, camouflage/ and twins/
    #[arg(long = "real-spectra", value_name = "DIR")]
    real_spectra_directory: Option<PathBuf>,
    /// Name prefixes of the real-spectra sequences that were used for tuning, separated by commas
    #[arg(long = "tuned-on", value_delimiter = ',', value_name = "PREFIXES")]
    tuning_prefixes: Vec<String>,
    /// The tables to make, separated by commas [default: all that there is data for]
    #[arg(long = "only", value_delimiter = ',', value_name = "PARTS")]
    experiments: Vec<Experiment>,
    /// Which of the simulator's splits to use
    #[arg(long, default_value = "test", value_parser = build_split_parser())]
    split: Split,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    models: ModelArgs,
}

impl AccuracyCommand {
    pub fn run(self) -> Result<()> {
        let models = self.models.open_models()?;
        let evaluator =
            Evaluator::new(&models, self.config.load_config()?, &self.work_directory, self.split)?;
        let run_all = self.experiments.is_empty();
        for experiment in if run_all { Experiment::value_variants() } else { &self.experiments[..] } {
            let tables = self.run_experiment(*experiment, &evaluator)?;
            let help = experiment
                .to_possible_value()
                .and_then(|value| value.get_help().cloned())
                .unwrap_or_default();
            ensure!(run_all || !tables.is_empty(), "an option is missing for this table: {help}");
            tables.into_iter().try_for_each(output::print_line)?;
        }
        Ok(())
    }

    /// Returns the experiment's tables, or none if its data was not given.
    fn run_experiment(&self, experiment: Experiment, evaluator: &Evaluator) -> Result<Vec<Table>> {
        let (videos, prefixes) = (&self.video_directories[..], &self.tuning_prefixes[..]);
        let table = match (experiment, videos, &self.real_spectra_directory, &self.hot_directory) {
            (Experiment::Video, ..) => {
                return videos
                    .iter()
                    .map(|path| tracking::compare_modes(evaluator, &open_videos(path)?))
                    .collect();
            }
            (Experiment::Edges, [first, ..], ..) => {
                frame_edge::evaluate_frame_edges(evaluator, open_videos(first)?)?
            }
            (Experiment::Grounding, [_, ..], ..) if let Some(phrases_path) = &self.phrases_path => {
                evaluator.models.load_network_with_grounding()?;
                let clips = open_all_videos(videos)?;
                return grounding::evaluate_grounding(
                    evaluator,
                    clips,
                    phrases_path,
                    self.cave_directory.as_deref(),
                );
            }
            (Experiment::RealSpectra, _, Some(sets), _) => {
                let config = real_spectra::disable_camera_compensation(&evaluator.config);
                let fixed_camera =
                    Evaluator::new(evaluator.models, config.into(), &self.work_directory, self.split)?;
                return Ok(vec![
                    real_spectra::ablate_spectrum(evaluator, &fixed_camera, sets, prefixes)?,
                    real_spectra::count_confident_misses(evaluator, sets)?,
                ]);
            }
            (Experiment::RealBands, _, Some(sets), _) => {
                real_spectra::ablate_bands(evaluator, sets, prefixes)?
            }
            (Experiment::ColourWords, _, Some(sets), Some(hot)) => {
                let clips = open_all_videos(&[hot.join("toy1"), sets.join("twins")])?;
                colour_words::evaluate_colour_words(
                    evaluator,
                    &real_spectra::retain_held_out(clips, prefixes),
                )?
            }
            (Experiment::Defects, _, Some(sets), _) => real_spectra::evaluate_defects(evaluator, sets)?,
            (Experiment::Toy, .., Some(hot)) => tracking::evaluate_toy(evaluator, hot)?,
            (Experiment::Spectrum, ..) => tracking::ablate_spectrum(evaluator)?,
            (Experiment::Bands, ..) => band_selection::compare_methods(evaluator)?,
            (Experiment::Sentences, ..) => sentences::compare_sentences(evaluator)?,
            (Experiment::Dtum, ..) => tracking::ablate_dtum(
                evaluator,
                &open_all_videos(&videos[videos.len().saturating_sub(1)..])?,
            )?,
            (Experiment::Lost, ..) => lost::evaluate_lost_flag(evaluator)?,
            (Experiment::Quantisation, ..) => {
                let f32_models = self.models.with_f32().open_models()?;
                let f32_evaluator =
                    Evaluator::new(&f32_models, evaluator.config.clone(), &self.work_directory, self.split)?;
                tracking::compare_precisions(evaluator, &f32_evaluator)?
            }
            _ => return Ok(Vec::new()),
        };
        Ok(vec![table])
    }
}

fn open_all_videos(directories: &[PathBuf]) -> Result<Vec<Clip>> {
    let sets: Vec<Vec<Clip>> = directories.iter().map(|path| open_videos(path)).collect::<Result<_>>()?;
    Ok(sets.into_iter().flatten().collect())
}
