//! Searches a sequence for a phrase, for `find` and `track --find`.

use std::sync::Arc;

use anyhow::Result;
use pollster::block_on;
use vlhtrack::pretrained::Models;
use vlhtrack_formats::Sequence;
use vlhtrack_tracker::TrackerConfig;
use vlhtrack_tracker::grounding::{FindOptions, FoundObject, FrameSearch};

use super::output::create_progress_bar;

/// A scan searches one frame in this many, and then bisects. It can miss an object that shows for fewer frames.
const SCAN_STEP: usize = 10;

/// Returns the objects that `text` describes on frame `start`. If there are none and `scans` is true, returns those on
/// the first later frame that has any. The frame's number is `start` if there is no such frame.
pub fn find_in_sequence(
    models: &Models,
    config: &Arc<TrackerConfig>,
    sequence: &Sequence,
    text: &str,
    start: usize,
    scans: bool,
) -> Result<(usize, Vec<FoundObject>)> {
    let find_objects = |number: usize| -> Result<Vec<FoundObject>> {
        let cube = sequence.frame(number)?;
        let mut search = FrameSearch::new(models.load_network_with_grounding()?, &cube, config.clone())?;
        Ok(block_on(search.find_objects(text, &FindOptions { skip_tiles: number != start }))?)
    };
    let (mut objects, frame_count) = (find_objects(start)?, sequence.info().frames);
    if !objects.is_empty() || !scans {
        return Ok((start, objects));
    }
    let progress_bar = create_progress_bar("scanning", frame_count, "frames");
    let (mut last_empty, mut number) = (start, start);
    while objects.is_empty() {
        if number == frame_count {
            return Ok((start, objects));
        }
        (last_empty, number) = (number, frame_count.min(number + SCAN_STEP));
        objects = find_objects(number)?;
        progress_bar.set_position(number as u64);
    }
    while number - last_empty > 1 {
        let middle = last_empty.midpoint(number);
        match find_objects(middle)? {
            found if found.is_empty() => last_empty = middle,
            found => (number, objects) = (middle, found),
        }
    }
    Ok((number, objects))
}
