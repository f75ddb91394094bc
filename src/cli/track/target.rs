//! Tracks one target through one sequence, in one or both directions.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pollster::block_on;
use vlhtrack::tracker::{Estimate, FrameEvent, Target, Tracker, run_sequence};
use vlhtrack_export::{FrameKind, FrameRecord, Keyframe, PackedMask, Run, TargetRecord};

use super::TrackJob;
use super::shared_frames::SharedFrames;
use super::start::TargetStart;
use crate::cli::args::warn_if_foreign;
use crate::cli::output::{create_progress_bar, print_diagnostic};

/// Fast mode skips the network on consecutive frames, which only saves time if those are already decoded.
const MAX_PREFETCH_FRAMES: usize = 4;
const MAX_PREFETCH_BYTES: usize = 150 << 20;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Direction {
    Forwards,
    Backwards,
    Both,
}

impl Direction {
    fn list_steps(self) -> &'static [i8] {
        match self {
            Self::Forwards => &[1],
            Self::Backwards => &[-1],
            Self::Both => &[1, -1],
        }
    }
}

fn to_frame_record(frame: usize, estimate: &Estimate, run_index: usize) -> FrameRecord {
    FrameRecord {
        confidence: Some(estimate.confidence),
        lost: estimate.lost,
        network: estimate.model_ran,
        run: Some(run_index),
        mask: estimate.mask.as_ref().map(|mask| PackedMask::from_logits(mask.region, &mask.logits)),
        ..FrameRecord::new(frame, FrameKind::Tracked, estimate.rect)
    }
}

impl TrackJob<'_> {
    /// Returns the target's results, which are kept if a later frame fails, and that failure.
    pub(super) fn track_target(
        &self,
        frames: &SharedFrames,
        start: &TargetStart,
    ) -> (TargetRecord, Result<()>) {
        let band_override = self.options.bands;
        let mut record =
            TargetRecord { id: start.id, text: start.text.clone(), band_override, ..TargetRecord::default() };
        let result = self.fill_record(frames, start.keyframe, &mut record);
        record.frames.sort_by_key(|frame| frame.frame);
        (record, result)
    }

    fn fill_record(
        &self,
        frames: &SharedFrames,
        Keyframe { frame, rect }: Keyframe,
        record: &mut TargetRecord,
    ) -> Result<()> {
        let (command, sequence, name) = (self.command, frames.sequence, &frames.sequence.info().name);
        warn_if_foreign(&record.text);
        let network = self.models.load_network()?;
        let first_frame = frames.read_frame(frame)?;
        let from = Keyframe {
            frame,
            rect: first_frame.clip_box(&rect).context(sequence.frame_path(frame)?.to_owned())?,
        };
        let target = block_on(Target::mark_with_config(network, &first_frame, &rect, self.config.clone()))?;
        if target.is_blank() {
            print_diagnostic(format_args!(
                "warning: {name}: frame {frame} is uniform around the box, so every frame is reported as lost"
            ));
        }
        if let Some(description) = command.llm.request_description(&first_frame, &rect)? {
            record.text = description;
        }
        let mask = Some(PackedMask::from_logits(target.mask().region, &target.mask().logits));
        record.frames.push(FrameRecord { mask, ..FrameRecord::new(frame, FrameKind::Start, from.rect) });

        let directions = command.direction.list_steps();
        let start_tracker =
            |_| block_on(self.models.start_tracker(&target, Some(&record.text), &self.options));
        let trackers = directions.iter().map(start_tracker).collect::<Result<Vec<_>, _>>()?;
        // These hold the first frame, which may be most of the process's memory.
        drop((target, first_frame));

        let mut sentence = String::new();
        for (&direction, mut tracker) in directions.iter().zip(trackers) {
            sentence = tracker.description().to_owned();
            tracker.set_phrase(&sentence);
            record.runs.push(Run {
                release: env!("CARGO_PKG_VERSION").into(),
                weights: command.models.format_weights_name(),
                mode: self.mode_name.clone(),
                text: record.text.clone(),
                band_override: record.band_override,
                sentence: sentence.clone(),
                bands: tracker.bands().selected,
                from,
                direction,
                uses_grounding: command.start.find,
            });
            self.run_tracker(&mut tracker, frames, record)?;
        }
        let (frame_count, lost_count) =
            (record.frames.len(), record.frames.iter().filter(|frame| frame.lost).count());
        print_diagnostic(format_args!(
            "{name}: {frame_count} frames in {} mode, target lost in {lost_count}. \"{sentence}\"",
            self.mode_name
        ));
        Ok(())
    }

    /// Appends the frames of the last of `record.runs`.
    fn run_tracker(
        &self,
        tracker: &mut Tracker,
        frames: &SharedFrames,
        record: &mut TargetRecord,
    ) -> Result<()> {
        let (info, run_index) = (frames.sequence.info(), record.runs.len() - 1);
        let Run { from, direction, .. } = record.runs[run_index];
        let numbers: Vec<usize> = if direction > 0 {
            (from.frame + 1..=info.frames).collect()
        } else {
            (1..from.frame).rev().collect()
        };
        // A reader thread holds one frame more than its queue.
        let prefetch_count = (MAX_PREFETCH_BYTES / frames.frame_bytes).checked_sub(1);
        let progress_bar = create_progress_bar(&info.name, numbers.len(), "frames");
        let (mut last_rect, start_time) = (from.rect, Instant::now());
        let lock_timings = || self.timings.lock().expect("no panic occurs while the lock is held");
        run_sequence(
            tracker,
            numbers.into_iter(),
            prefetch_count.map(|count| count.min(MAX_PREFETCH_FRAMES)),
            |number| frames.read_frame(number),
            |event| {
                match event {
                    FrameEvent::Tracked { number, estimate, read_time, .. } => {
                        last_rect = estimate.rect;
                        record.frames.push(to_frame_record(number, &estimate, run_index));
                        if self.command.print_timings {
                            lock_timings().record_frame(read_time, estimate.timings);
                        }
                    }
                    FrameEvent::Unreadable { number, error } => {
                        ensure!(
                            self.command.skip_bad_frames,
                            "{error} (--skip-bad-frames continues past it)"
                        );
                        print_diagnostic(format_args!("warning: frame {number} is skipped: {error}"));
                        record.frames.push(FrameRecord {
                            run: Some(run_index),
                            ..FrameRecord::new(number, FrameKind::Skipped, last_rect)
                        });
                    }
                }
                progress_bar.inc(1);
                Ok(())
            },
        )?;
        lock_timings().elapsed += start_time.elapsed();
        Ok(())
    }
}
