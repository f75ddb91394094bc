//! Saves a tracker as bytes, and restores it.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `MAGIC` |
//! | 16 | `SOURCE_HASH` |
//! | any number | [`SavedState`], in postcard's format |
//! | 4 | the CRC-32 of all the bytes before it, little-endian |
//!
//! postcard stores no field names or types, so only the build that wrote a state may decode it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vlhtrack_core::cube::Shape;
use vlhtrack_core::{Error, Result};

use super::Tracker;
use crate::bands::Selection;
use crate::grounding::Phrase;
use crate::localise::{Localiser, Mask, SavedLocaliser, SplitDetector};
use crate::motion::{MotionModel, Thumbnail};
use crate::policy::{FrameEntry, Schedule, TrackHistory};
use crate::preprocess::Preprocessor;
use crate::refine::RefinerHistory;
use crate::repair::FrameRepair;
use crate::{Model, Options, TrackState, TrackerConfig};

const MAGIC: &[u8] = b"VLHSTATE";
/// A hash of the version and the source code, from `build.rs`.
const SOURCE_HASH: &[u8] = env!("SOURCE_HASH").as_bytes();

/// The fields of [`Tracker`], without the model and the trace.
#[derive(Serialize, Deserialize)]
struct SavedState {
    weights_checksum: u32,
    config: TrackerConfig,
    options: Options,
    text: Vec<f32>,
    description: String,
    phrase: Option<Phrase>,
    shape: Shape,
    selection: Selection,
    initial_mask: Mask,
    is_blank: bool,
    repair: FrameRepair,
    state: TrackState,
    preprocessor: Preprocessor,
    motion: MotionModel,
    localiser: SavedLocaliser,
    history: TrackHistory,
    thumbnail: Thumbnail,
    schedule: Schedule,
    refiner_history: RefinerHistory,
    split_detector: Option<SplitDetector>,
    frame_entry: Option<FrameEntry>,
}

impl<M: Model> Tracker<M> {
    /// Returns all that the tracker carries to the next frame, including its options and configuration, for
    /// [`Tracker::restore_state`]. The size does not grow with the number of frames.
    pub async fn save_state(&self) -> Result<Vec<u8>> {
        let weights_checksum = self.model().weights_checksum().ok_or_else(|| {
            Error::Invalid("the state cannot be saved, because the model's weights have no checksum".into())
        })?;
        let saved = SavedState {
            weights_checksum,
            config: TrackerConfig::clone(&self.config),
            options: self.options.clone(),
            text: self.text.clone(),
            description: self.description.clone(),
            phrase: self.phrase.clone(),
            shape: self.shape,
            selection: self.selection.clone(),
            initial_mask: self.initial_mask.clone(),
            is_blank: self.is_blank,
            repair: self.repair.clone(),
            state: self.state.clone(),
            preprocessor: self.preprocessor.clone(),
            motion: self.motion.clone(),
            localiser: self.localiser.save().await?,
            history: self.history,
            thumbnail: self.thumbnail.clone(),
            schedule: self.schedule.clone(),
            refiner_history: self.refiner_history.clone(),
            split_detector: self.split_detector.clone(),
            frame_entry: self.frame_entry,
        };
        let payload = postcard::to_vec(&saved).expect("the state is plain data");
        let mut checksum = crc32fast::Hasher::new();
        [MAGIC, SOURCE_HASH, &payload].into_iter().for_each(|part| checksum.update(part));
        Ok([MAGIC, SOURCE_HASH, &payload, &checksum.finalize().to_le_bytes()].concat())
    }

    /// Returns the tracker that [`Tracker::save_state`] saved as `bytes`, with tracing disabled. On the same device,
    /// its results are exactly those that the original would have given, if the model's grounding is loaded
    /// for both or for neither.
    ///
    /// Fails if `bytes` is damaged, or was saved by another build of the tracker or with other weights than `model`'s.
    /// The checksum detects accidental damage; it does not authenticate `bytes`.
    pub fn restore_state(model: Arc<M>, bytes: &[u8]) -> Result<Self> {
        let saved: SavedState = postcard::from_bytes_exact(extract_payload(bytes)?)
            .map_err(|_| create_restore_error("its content is invalid"))?;
        if model.weights_checksum() != Some(saved.weights_checksum) {
            return Err(create_restore_error("it was saved with other weights"));
        }
        let config = Arc::new(saved.config);
        Ok(Self {
            localiser: Localiser::restore(model, config.clone(), saved.localiser)?,
            config,
            options: saved.options,
            text: saved.text,
            description: saved.description,
            phrase: saved.phrase,
            shape: saved.shape,
            selection: saved.selection,
            initial_mask: saved.initial_mask,
            is_blank: saved.is_blank,
            repair: saved.repair,
            state: saved.state,
            preprocessor: saved.preprocessor,
            motion: saved.motion,
            history: saved.history,
            thumbnail: saved.thumbnail,
            schedule: saved.schedule,
            refiner_history: saved.refiner_history,
            split_detector: saved.split_detector,
            frame_entry: saved.frame_entry,
            is_tracing: false,
            trace: Vec::new(),
        })
    }
}

/// Checks the header and the checksum of `bytes`, and returns the bytes between them.
fn extract_payload(bytes: &[u8]) -> Result<&[u8]> {
    let (content, checksum) = bytes
        .split_last_chunk()
        .filter(|(content, _)| content.starts_with(MAGIC))
        .ok_or_else(|| create_restore_error("the bytes are not a saved state"))?;
    if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
        return Err(create_restore_error("it is damaged: its checksum does not match"));
    }
    content[MAGIC.len()..]
        .strip_prefix(SOURCE_HASH)
        .ok_or_else(|| create_restore_error("it was saved by another build of the tracker"))
}

fn create_restore_error(cause: &str) -> Error {
    Error::Invalid(format!("the tracker's state cannot be restored: {cause}"))
}
