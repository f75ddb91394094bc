//! `eval`: scores one or more trackers' box files against the ground truth.

mod report;
mod result_files;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::TypedValueParser;
use serde_json::json;
use vlhtrack_core::metrics::Protocol;
use vlhtrack_export::comparison::{Comparison, Grouping, ScoredSequence, TableFormat};
use vlhtrack_formats::GroundTruth;

use super::args::build_enum_parser;
use super::output::{print_json, print_line};
use result_files::ResultFiles;

#[derive(clap::Args)]
pub struct EvalCommand {
    /// A tracker's directory with a NAME.txt for every sequence, or a directory of those; may be repeated
    #[arg(long = "results", value_name = "DIR", required = true)]
    results_directories: Vec<PathBuf>,
    /// A directory of NAME.txt, or of sequences with their box files
    #[arg(long = "truth", value_name = "DIR")]
    ground_truth_directory: PathBuf,
    /// The benchmark whose thresholds to use
    #[arg(long, default_value = Protocol::default().name(), value_parser = build_protocol_parser())]
    protocol: Protocol,
    /// Take FILE.txt as the result for SEQUENCE where there is no SEQUENCE.txt; may be repeated
    #[arg(long = "map", value_name = "SEQUENCE=FILE", value_parser = parse_alias)]
    aliases: Vec<(String, String)>,
    /// Write the table as CSV, Markdown and LaTeX, and success and precision plots as SVG and PNG, to this directory
    #[arg(long = "plots", value_name = "DIR")]
    report_directory: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl EvalCommand {
    pub fn run(self) -> Result<()> {
        let comparison = self.compare_trackers()?;
        if let Some(directory) = &self.report_directory {
            report::write_report(&comparison, directory)?;
        }
        let list_scores = |index: usize| {
            let sequences = comparison.groups.iter().filter(|group| group.grouping == Grouping::Sequence);
            let scores: BTreeMap<_, _> =
                sequences.map(|group| (group.name.as_str(), group.curves[index].score)).collect();
            (scores, comparison.groups[0].curves[index].score)
        };
        let to_json = |index: usize| {
            let (scores, mean) = list_scores(index);
            json!({ "auc": mean.auc, "dp20": mean.dp20, "sequences": scores })
        };
        match (&comparison.tracker_names[..], self.json) {
            ([_], true) => print_json(&to_json(0)),
            (names, true) => {
                let trackers: BTreeMap<_, _> = names.iter().zip((0..).map(to_json)).collect();
                print_json(&json!({ "trackers": trackers }))
            }
            ([_], false) => {
                let (scores, mean) = list_scores(0);
                let width = scores.keys().map(|name| name.chars().count()).fold("mean".len(), usize::max);
                print_line(format_args!("{:width$}  AUC     DP@20", ""))?;
                let mut rows = scores.into_iter().chain([("mean", mean)]);
                rows.try_for_each(|(name, score)| {
                    print_line(format_args!("{name:width$}  {:.4}  {:.4}", score.auc, score.dp20))
                })
            }
            (_, false) => print_line(comparison.format_table(TableFormat::Markdown).trim_end()),
        }
    }

    /// Fails unless every tracker has a result for every sequence.
    fn compare_trackers(&self) -> Result<Comparison> {
        let trackers = ResultFiles::find_all(&self.results_directories)?;
        let ground_truths = GroundTruth::find_all(&self.ground_truth_directory)?;
        let sequences = ground_truths.iter().map(|ground_truth| ScoredSequence {
            name: ground_truth.names.last().cloned().unwrap_or_default(),
            sensor: ground_truth.sensor,
            attributes: ground_truth.attributes.clone(),
            curves: Vec::new(),
        });
        let mut sequences: Vec<ScoredSequence> = sequences.collect();
        for tracker in &trackers {
            let scores = tracker.score_sequences(&ground_truths, &self.aliases, self.protocol)?;
            sequences.iter_mut().zip(scores).for_each(|(sequence, curves)| sequence.curves.push(curves));
        }
        Ok(Comparison::new(trackers.into_iter().map(|tracker| tracker.name).collect(), &sequences)?)
    }
}

fn build_protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    build_enum_parser(Protocol::ALL.map(|protocol| (protocol, protocol.name(), protocol.summary())))
}

fn parse_alias(text: &str) -> Result<(String, String), &'static str> {
    let (sequence, file) = text.split_once('=').ok_or("expected SEQUENCE=FILE")?;
    Ok((sequence.to_lowercase(), file.to_lowercase().trim_end_matches(".txt").to_owned()))
}
