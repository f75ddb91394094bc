//! The tracker's components and their initialisation. `update.rs` advances them by one frame, and `saved_state.rs`
//! serialises them.

mod saved_state;
mod update;

use std::sync::Arc;

use vlhtrack_core::cube::Shape;
use vlhtrack_core::{Rect, Result};

use crate::bands::Selection;
use crate::grounding::Phrase;
use crate::localise::{Localiser, Mask, SplitDetector};
use crate::motion::{MotionModel, Thumbnail};
use crate::policy::{FrameEntry, Schedule, TrackHistory};
use crate::preprocess::{Preprocessor, SpectrumUse};
use crate::refine::{Observation, RefinerHistory};
use crate::repair::FrameRepair;
use crate::target::InitialFrame;
use crate::trace::TraceEvent;
use crate::{Model, Module, Options, StageTimings, Target, TrackState, TrackerConfig};

/// The tracker's result for one frame.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The target's box, or the best guess if it is lost.
    pub rect: Rect,
    /// `None` if the model did not run or did not detect the target.
    pub mask: Option<Mask>,
    /// The predicted IoU of `rect` with the ground truth, in `0..=1`.
    pub confidence: f64,
    /// Whether the tracker is in [`TrackState::Lost`]: the target is probably occluded or out of view.
    pub lost: bool,
    /// Whether the model ran on this frame.
    pub model_ran: bool,
    /// The wall time of each stage.
    pub timings: StageTimings,
}

/// Tracks one target through a sequence.
pub struct Tracker<M: Model> {
    config: Arc<TrackerConfig>,
    options: Options,
    text: Vec<f32>,
    description: String,
    /// See [`Tracker::set_phrase`].
    phrase: Option<Phrase>,
    shape: Shape,
    selection: Selection,
    initial_mask: Mask,
    /// See [`Target::is_blank`].
    is_blank: bool,
    repair: FrameRepair,

    state: TrackState,
    preprocessor: Preprocessor,
    motion: MotionModel,
    localiser: Localiser<M>,
    history: TrackHistory,
    /// The frame to whose coordinates `history` refers.
    thumbnail: Thumbnail,
    schedule: Schedule,
    refiner_history: RefinerHistory,
    /// Present while the first box may still turn out to hold two objects.
    split_detector: Option<SplitDetector>,
    /// Present while the target may still be entering the frame.
    frame_entry: Option<FrameEntry>,

    is_tracing: bool,
    trace: Vec<TraceEvent<M::Features>>,
}

impl<M: Model> Tracker<M> {
    /// Starts from a marked `target` and the embedding `text` of its description.
    pub async fn init(target: &Target<M>, text: &[f32], options: &Options) -> Result<Self> {
        Ok(Self::init_with_split_detector(target, text, options).await?.0)
    }

    /// As [`Tracker::init`], with tracing enabled from the marked frame on.
    pub async fn init_with_trace(target: &Target<M>, text: &[f32], options: &Options) -> Result<Self> {
        let (tracker, InitialFrame { rect, crop, mask, .. }) =
            Self::init_with_split_detector(target, text, options).await?;
        let observed = TraceEvent::Observed(Observation::from_initial_mask(rect, &mask));
        let trace = vec![TraceEvent::Initialised { features: crop.features, mask }, observed];
        Ok(Self { is_tracing: true, trace, ..tracker })
    }

    async fn init_with_split_detector(
        target: &Target<M>,
        text: &[f32],
        options: &Options,
    ) -> Result<(Self, InitialFrame<M::Features>)> {
        let (mut tracker, initial) = Self::new(target, text, options).await?;
        let text = options.is_enabled(Module::Language).then_some(text);
        tracker.split_detector =
            SplitDetector::create(target.model.as_ref(), &target.cube, &initial, text, &target.config)
                .await?;
        Ok((tracker, initial))
    }

    async fn new(
        target: &Target<M>,
        embedding: &[f32],
        options: &Options,
    ) -> Result<(Self, InitialFrame<M::Features>)> {
        let config = target.config.clone();
        target.model.spec().check_embedding(embedding)?;
        let template_update = options.select_template_update(config.template.alpha)?;
        let text = options.is_enabled(Module::Language).then_some(embedding);
        let mut selection = target.select_bands(text)?;
        selection.selected = options.bands.unwrap_or(selection.selected);
        target.cube.check_bands(&selection.selected)?;
        let bands = options.is_enabled(Module::Spectral).then_some(selection.selected);
        let spectrum = SpectrumUse {
            has_signature: bands.is_some() && options.is_enabled(Module::Signature),
            encoder_bands: bands.and_then(|bands| target.select_encoder_bands(bands)),
        };
        let initial = target.create_initial_frame(spectrum).await?;
        let tracker = Self {
            options: options.clone(),
            text: embedding.to_vec(),
            description: String::new(),
            phrase: None,
            shape: target.cube.shape(),
            selection,
            initial_mask: initial.mask.clone(),
            is_blank: target.is_blank(),
            repair: target.repair.clone(),
            thumbnail: Thumbnail::new(&target.cube),
            state: TrackState::Tracking,
            preprocessor: initial.preprocessor.clone(),
            motion: initial.motion.clone(),
            localiser: Localiser::new(
                target.model.clone(),
                config.clone(),
                &initial,
                text,
                bands,
                template_update,
            ),
            history: TrackHistory::new(initial.rect, config.confirmation),
            schedule: Schedule::new(options.mode, initial.preprocessor.has_signature(), config.schedule),
            refiner_history: RefinerHistory::new(&Observation::from_initial_mask(
                initial.rect,
                &initial.mask,
            )),
            split_detector: None,
            frame_entry: FrameEntry::new(initial.rect, &target.cube.bounds(), config.frame_entry),
            is_tracing: false,
            trace: Vec::new(),
            config,
        };
        Ok((tracker, initial))
    }

    /// Returns the sentence from [`Tracker::set_description`], or an empty one.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Records the sentence whose embedding the tracker uses, so that a saved state includes it. It changes no result.
    pub fn set_description(&mut self, description: String) {
        self.description = description;
    }

    /// Makes re-detection also search the whole frame for the object that `text` names. Does nothing if the model's
    /// grounding is not loaded, if the language module is disabled, or if `text` has no English letter.
    pub fn set_phrase(&mut self, text: &str) {
        let detector = self.model().grounding().filter(|_| self.options.is_enabled(Module::Language));
        self.phrase =
            detector.and_then(|detector| Phrase::new(detector, text).ok()).map(Phrase::without_relations);
    }

    /// Returns the bands in use, and LBSM's ranking. They are selected again if the first box splits, or if more of
    /// the target enters the frame.
    pub fn bands(&self) -> &Selection {
        &self.selection
    }

    /// Returns the state after the last frame.
    pub fn state(&self) -> &TrackState {
        &self.state
    }

    /// Returns the model.
    pub fn model(&self) -> &M {
        &self.localiser.model
    }

    /// Returns the model's memory of the target.
    pub fn memory(&self) -> &M::Memory {
        &self.localiser.memory
    }

    /// Returns the mask from which the first template was made.
    pub fn initial_mask(&self) -> &Mask {
        &self.initial_mask
    }

    /// Enables or disables tracing. Whatever selects the [bands](Tracker::bands) again also disables it.
    pub fn set_tracing(&mut self, is_tracing: bool) {
        self.is_tracing = is_tracing;
    }

    /// Removes and returns the events recorded since the last call.
    pub fn take_trace(&mut self) -> Vec<TraceEvent<M::Features>> {
        std::mem::take(&mut self.trace)
    }
}
