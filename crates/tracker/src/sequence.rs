//! The loop that runs a tracker over the frames of a sequence.

use std::borrow::Borrow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Error, Result};

use crate::trace::TraceEvent;
use crate::{Estimate, Model, Tracker};

/// The result of one frame of type `T`, for a model with features of type `F`.
pub enum FrameEvent<T, F> {
    /// The frame was read and tracked.
    Tracked {
        /// The frame number.
        number: usize,
        /// The frame, as `read_frame` returned it.
        frame: T,
        /// The tracker's result.
        estimate: Estimate,
        /// The duration of `read_frame`.
        read_time: Duration,
        /// The frame's trace events. Empty unless tracing is enabled.
        trace: Vec<TraceEvent<F>>,
    },
    /// `read_frame` failed. The sequence continues if `on_frame` returns `Ok`.
    Unreadable {
        /// The frame number.
        number: usize,
        /// The cause.
        error: Error,
    },
}

/// Tracks each of `frame_numbers` in order and passes its result to `on_frame`. Stops at the first error of the
/// tracker or of `on_frame`.
///
/// With `prefetch` of `Some(n)`, another thread reads frames into a queue of length `n`. With `None`, they are
/// read on the calling thread.
pub fn run_sequence<M: Model, T: Borrow<Cube> + Send, E: From<Error>>(
    tracker: &mut Tracker<M>,
    frame_numbers: impl Iterator<Item = usize> + Send,
    prefetch: Option<usize>,
    read_frame: impl Fn(usize) -> Result<T> + Sync,
    mut on_frame: impl FnMut(FrameEvent<T, M::Features>) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let mut frames = frame_numbers.map(|number| {
        let start = Instant::now();
        (number, read_frame(number), start.elapsed())
    });
    let track_frame = |(number, frame, read_time): (usize, Result<T>, Duration)| match frame {
        Ok(frame) => {
            let estimate = pollster::block_on(tracker.update(frame.borrow()))?;
            on_frame(FrameEvent::Tracked { number, frame, estimate, read_time, trace: tracker.take_trace() })
        }
        Err(error) => on_frame(FrameEvent::Unreadable { number, error }),
    };
    let Some(queue_length) = prefetch else { return frames.try_for_each(track_frame) };
    std::thread::scope(|scope| {
        // An early return drops `receiver`, which makes `send` fail and ends the reader thread.
        let (sender, receiver) = mpsc::sync_channel(queue_length);
        scope.spawn(move || frames.all(|frame| sender.send(frame).is_ok()));
        receiver.into_iter().try_for_each(track_frame)
    })
}
