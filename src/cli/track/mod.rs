//! `track`: tracks the targets of one sequence, or of each sequence in a directory.

mod jobs;
mod options;
mod resume;
mod shared_frames;
mod start;
mod target;
mod timings;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use vlhtrack::pretrained::Models;
use vlhtrack_export::{Format, Project};
use vlhtrack_formats::{Descriptions, DiskSource, Folder, Sequence};
use vlhtrack_tracker::{Options, TrackerConfig};

use super::args::{ConfigArgs, InputArgs, LlmArgs, ModelArgs};
use super::destination::{Destination, OutputArgs};
use super::labels::create_project;
use super::{output, report_error};
use jobs::run_jobs;
use options::TrackOptionArgs;
use resume::ResultFingerprint;
use shared_frames::SharedFrames;
use start::StartArgs;
use target::Direction;
use timings::TimingReport;

/// Each sequence holds several frames, so the default does not grow with the number of cores beyond this.
const MAX_DEFAULT_SEQUENCE_JOBS: usize = 4;
/// Targets that run at once share decoded frames, so the default may exceed the number of cores.
const DEFAULT_TARGET_JOBS: usize = 8;

#[derive(clap::Args)]
pub struct TrackCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    start: StartArgs,
    /// Which way to track from the starting frame
    #[arg(long, value_enum, default_value = "forwards")]
    direction: Direction,
    /// Rows of a sequence's name and its target's description
    #[arg(long = "descriptions", value_name = "FILE", conflicts_with_all = ["text", "llm_address"])]
    descriptions_path: Option<PathBuf>,
    #[command(flatten)]
    options: TrackOptionArgs,
    #[command(flatten)]
    config: ConfigArgs,
    /// Continue past a frame that cannot be read, and give it the previous frame's box
    #[arg(long)]
    skip_bad_frames: bool,
    /// In a directory of sequences, also track those that an earlier run with the same settings finished
    #[arg(long = "again")]
    disable_resume: bool,
    /// The number of sequences or targets that are tracked at once [default: a sequence for each core, up to 4, or 8 targets]
    #[arg(long = "jobs", value_name = "N", conflicts_with_all = ["print_timings", "llm_address"])]
    job_count: Option<NonZero<usize>>,
    /// Print the time of each stage on standard error
    #[arg(long = "timings")]
    print_timings: bool,
    #[command(flatten)]
    llm: LlmArgs,
    #[command(flatten)]
    models: ModelArgs,
}

impl TrackCommand {
    pub fn run(self) -> Result<()> {
        let config = self.config.load_config()?;
        let source = DiskSource::open(&self.input.path)?;
        let root = source.root().to_owned();
        let dataset = Folder::new(source, &self.input.path.display().to_string())?;
        let names = dataset.names();
        let descriptions = self.descriptions_path.as_ref().map(|path| Descriptions::read(path, &names));
        let options = self.options.to_options();
        let job = TrackJob {
            command: &self,
            config,
            mode_name: format!("{:?}", options.mode).to_lowercase(),
            options,
            descriptions: descriptions.transpose()?.unwrap_or_default(),
            models: &self.models.open_models()?,
            timings: Mutex::default(),
        };
        if let [name] = &names[..] {
            let destinations = self
                .output
                .list_destinations(name, self.output.is_directory(dataset.is_collection(&root)))?;
            let sequence = self.input.open_sequence(&dataset, 0)?;
            job.track_sequence(&sequence, &destinations, self.select_job_count(DEFAULT_TARGET_JOBS))?;
        } else {
            job.track_batch(&dataset)?;
        }
        if self.print_timings {
            output::print_diagnostic(job.timings.into_inner()?.format_table());
        }
        Ok(())
    }

    /// Concurrent jobs would distort the timings, and interleave the questions about crops to send.
    fn select_job_count(&self, default_count: usize) -> usize {
        match self.job_count {
            Some(count) => count.get(),
            None if self.print_timings || self.llm.endpoint().is_some() || !self.models.is_on_cpu() => 1,
            None => default_count,
        }
    }
}

/// One run of the command: its arguments, the files that they name, and the timings so far.
struct TrackJob<'a> {
    command: &'a TrackCommand,
    config: Arc<TrackerConfig>,
    options: Options,
    mode_name: String,
    descriptions: Descriptions,
    models: &'a Models,
    timings: Mutex<TimingReport>,
}

impl TrackJob<'_> {
    /// Tracks every sequence of `dataset`. An error in one is reported, and the others still run.
    fn track_batch(&self, dataset: &Folder) -> Result<()> {
        let (command, names) = (self.command, dataset.names());
        if let Some(flag) = command.start.find_single_sequence_flag() {
            bail!(
                "{}: {flag} is for one sequence, but the path has {}",
                command.input.path.display(),
                names.len()
            );
        }
        let destinations = names
            .iter()
            .map(|name| command.output.list_destinations(name, true))
            .collect::<Result<Vec<_>>>()?;
        // A model that cannot be loaded is one error, not one for each sequence.
        match command.start.find {
            true => self.models.load_network_with_grounding()?,
            false => self.models.load_network()?,
        };
        let batch_settings = self.format_settings();
        let track_index = |index: usize| {
            let (name, destinations) = (&names[index], &destinations[index]);
            let sequence = command.input.open_sequence(dataset, index)?;
            let settings = format!("{batch_settings} {:?}", self.descriptions.get(name));
            let fingerprint = ResultFingerprint::new(&sequence, &settings, destinations)?;
            if !command.disable_resume && !command.print_timings && fingerprint.matches_stored() {
                output::print_diagnostic(format_args!(
                    "{name}: {} is already done",
                    destinations[0].path.display()
                ));
                return Ok(());
            }
            self.track_sequence(&sequence, destinations, 1).map(|()| fingerprint.store())
        };
        let core_count = std::thread::available_parallelism().map_or(1, NonZero::get);
        let job_count = command.select_job_count(core_count.min(MAX_DEFAULT_SEQUENCE_JOBS));
        let results = run_jobs(names.len(), job_count, |index| track_index(index).inspect_err(report_error));
        let failure_count = results.iter().filter(|result| result.is_err()).count();
        ensure!(failure_count == 0, "{failure_count} of {} sequences failed", names.len());
        Ok(())
    }

    /// Formats every setting that affects the boxes of all sequences.
    fn format_settings(&self) -> String {
        let TrackCommand { input, start, direction, llm, skip_bad_frames, models, .. } = self.command;
        let read_options = input.read_options.to_options();
        let settings =
            (read_options, start, direction, llm.endpoint(), &self.options, &self.config, skip_bad_frames);
        format!("{settings:?} {}", models.compute_fingerprint(self.models))
    }

    fn track_sequence(
        &self,
        sequence: &Sequence,
        destinations: &[Destination],
        job_count: usize,
    ) -> Result<()> {
        let mut project = create_project(&self.command.input, sequence, &self.mode_name);
        let description = self.descriptions.get(&sequence.info().name);
        let starts =
            self.command.start.locate_targets(sequence, &project, description, self.models, &self.config)?;
        destinations.iter().try_for_each(|destination| destination.check_writable(sequence, starts.len()))?;
        let frames = SharedFrames::new(sequence, job_count.min(starts.len()));
        let results: Vec<Result<()>>;
        (project.targets, results) =
            run_jobs(starts.len(), job_count, |index| self.track_target(&frames, &starts[index]))
                .into_iter()
                .unzip();
        if let Some(error) = results.into_iter().find_map(Result::err) {
            return Err(save_partial_result(project, sequence, &destinations[0], error));
        }
        for destination in destinations {
            destination.write_project(&project, sequence)?;
            std::fs::remove_file(destination.path.with_added_extension("partial")).ok();
        }
        Ok(())
    }
}

/// Writes the results so far to `OUT.partial`, which no evaluation tool reads, and adds that to `error`.
fn save_partial_result(
    mut project: Project,
    sequence: &Sequence,
    destination: &Destination,
    error: anyhow::Error,
) -> anyhow::Error {
    let records = project.targets.iter().flat_map(|target| &target.frames);
    let (box_count, last_number) = (records.clone().count(), records.map(|record| record.frame).max());
    let Some(last_number) =
        last_number.filter(|_| box_count > project.targets.len() && !destination.is_standard_output())
    else {
        return error;
    };
    // The other formats would read the frame that failed, or could not be replaced by a later run.
    let format = match destination.format {
        Format::Boxes => {
            project.sequence.frames = last_number;
            destination.format
        }
        _ => Format::Project,
    };
    let partial = Destination { format, path: destination.path.with_added_extension("partial") };
    if let Err(write_error) = partial.write_project(&project, sequence) {
        return anyhow!("{error:#}. {write_error:#}");
    }
    let stale_note = match destination.path.exists() {
        true => format!("; {} is from an earlier run", destination.path.display()),
        false => String::new(),
    };
    anyhow!("{error:#}. The first {box_count} boxes are in {}{stale_note}", partial.path.display())
}
