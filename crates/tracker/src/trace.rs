//! An optional record of the model's inputs and outputs, for training and inspection.

use vlhtrack_core::Rect;

use crate::Mask;
use crate::model::{MaskProposals, SPECTRAL_CHANNELS};
use crate::refine::Observation;
use crate::timing::StageTimer;

/// One step of a tracker whose model has features of type `F`.
pub enum TraceEvent<F> {
    /// The memory was created.
    Initialised {
        /// The encoded crop of the marked frame.
        features: F,
        /// The target's mask in that crop.
        mask: Mask,
    },
    /// The model searched one region.
    ForwardPass(ForwardPass<F>),
    /// The template was updated.
    MemoryUpdated {
        /// The encoded crop in which the target was detected.
        features: F,
        /// The mask that was passed to the model.
        mask_logits: Vec<f32>,
    },
    /// A frame ended.
    Observed(Observation),
}

/// The inputs and outputs of one search.
pub struct ForwardPass<F> {
    /// The searched square, in cube pixels.
    pub region: Rect,
    /// The encoder's input.
    pub image: Vec<[f32; 3]>,
    /// The spectral input.
    pub spectral: Vec<[f32; SPECTRAL_CHANNELS]>,
    /// The encoder's output.
    pub features: F,
    /// The decoder's output.
    pub proposals: MaskProposals,
}

/// The timings and trace events of one update. It reaches the tracker only when the update is committed.
pub(crate) struct UpdateLog<F> {
    pub timer: StageTimer,
    pub events: Vec<TraceEvent<F>>,
    is_tracing: bool,
}

impl<F> UpdateLog<F> {
    pub fn start(is_tracing: bool) -> Self {
        Self { timer: StageTimer::start(), events: Vec::new(), is_tracing }
    }

    /// Records an event. `create_event` is called only if tracing is enabled.
    pub fn emit(&mut self, create_event: impl FnOnce() -> TraceEvent<F>) {
        self.events.extend(self.is_tracing.then(create_event));
    }
}
