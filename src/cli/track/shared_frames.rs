//! Decodes each frame once for the targets that are tracked at the same time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use vlhtrack_core::Result;
use vlhtrack_core::cube::Cube;
use vlhtrack_formats::Sequence;

const MAX_CACHED_BYTES: usize = 200 << 20;

type Slot = Arc<OnceLock<Result<Cube>>>;

/// A sequence and its most recently requested frames.
pub struct SharedFrames<'a> {
    pub sequence: &'a Sequence,
    /// The size of one decoded frame.
    pub frame_bytes: usize,
    capacity: usize,
    slots: Mutex<VecDeque<(usize, Slot)>>,
}

impl<'a> SharedFrames<'a> {
    /// Caches nothing for a single reader.
    pub fn new(sequence: &'a Sequence, reader_count: usize) -> Self {
        let info = sequence.info();
        let frame_bytes = size_of::<f32>() * info.width * info.height * info.bands;
        let capacity = if reader_count > 1 { (MAX_CACHED_BYTES / frame_bytes).max(1) } else { 0 };
        Self { sequence, frame_bytes, capacity, slots: Mutex::default() }
    }

    /// Reads frame `number`, or waits for the thread that is reading it.
    pub fn read_frame(&self, number: usize) -> Result<Cube> {
        let mut slots = self.slots.lock().expect("no frame is read while the lock is held");
        let slot = match slots.iter().find(|(cached_number, _)| *cached_number == number) {
            Some((_, slot)) => slot.clone(),
            None => slots.push_front_mut((number, Slot::default())).1.clone(),
        };
        slots.truncate(self.capacity);
        drop(slots);
        slot.get_or_init(|| self.sequence.frame(number)).clone()
    }
}
