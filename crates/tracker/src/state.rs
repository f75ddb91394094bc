//! The tracker's state machine.
//!
//! | This frame's outcome | Next state |
//! |---|---|
//! | confirmed | `Tracking` |
//! | unconfirmed, confidence ≥ `confirmation.min_confidence` | `Uncertain` |
//! | unconfirmed, confidence below that | `Lost` |

use vlhtrack_core::Rect;

use crate::TrackerConfig;

/// Whether the tracker has the target.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TrackState {
    /// The target was confirmed on the last frame.
    #[default]
    Tracking,
    /// The target was not confirmed, but the box is probably right. The template and the correlation filter are
    /// frozen, and re-detection runs.
    Uncertain(Absence),
    /// As `Uncertain`, but the box is probably wrong. The frame is reported as lost.
    Lost(Absence),
}

/// The search since the target was last confirmed.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Absence {
    /// Consecutive unconfirmed frames.
    pub frame_count: usize,
    /// The number of those frames on which the model ran.
    pub search_count: usize,
    /// The most recent re-detection regions that did not contain the target, newest first.
    pub failed_regions: Vec<Rect>,
    /// The contrast of the last spectral proposal that was not confirmed, or 0.
    pub rejected_contrast: f64,
}

/// The input of a state transition.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameOutcome {
    pub is_confirmed: bool,
    /// The refiner's predicted IoU.
    pub confidence: f64,
    pub model_ran: bool,
    /// A re-detection region that did not contain the target.
    pub failed_region: Option<Rect>,
    /// The contrast of the spectral proposal that was searched.
    pub proposal_contrast: Option<f64>,
}

impl TrackState {
    /// Returns the search since the last confirmation, which is empty while tracking.
    pub fn absence(&self) -> &Absence {
        static EMPTY: Absence =
            Absence { frame_count: 0, search_count: 0, failed_regions: Vec::new(), rejected_contrast: 0.0 };
        match self {
            Self::Tracking => &EMPTY,
            Self::Uncertain(absence) | Self::Lost(absence) => absence,
        }
    }

    /// Returns the number of frames since the target was last confirmed.
    pub fn frames_since_seen(&self) -> usize {
        self.absence().frame_count
    }

    /// Returns true in the `Lost` state.
    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Lost(_))
    }

    /// Returns the state after a frame with the given `outcome`.
    pub(crate) fn apply_outcome(&self, outcome: &FrameOutcome, config: &TrackerConfig) -> Self {
        if outcome.is_confirmed {
            return Self::Tracking;
        }
        let previous = self.absence();
        let failed_regions = outcome.failed_region.iter().chain(&previous.failed_regions);
        let absence = Absence {
            frame_count: previous.frame_count + 1,
            search_count: previous.search_count + usize::from(outcome.model_ran),
            failed_regions: failed_regions.copied().take(config.redetection.max_failed_regions).collect(),
            rejected_contrast: outcome.proposal_contrast.unwrap_or(previous.rejected_contrast),
        };
        if outcome.confidence < config.confirmation.min_confidence {
            Self::Lost(absence)
        } else {
            Self::Uncertain(absence)
        }
    }
}
