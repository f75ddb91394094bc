//! The tracker's decisions: when and where the model runs, and what its detection changes. None mutates the tracker.

mod box_fusion;
mod decision;
mod frame_entry;
mod redetection;
mod schedule;
mod search;
mod track_history;

pub use decision::Decision;
pub use frame_entry::FrameEntry;
pub use redetection::SpectralProposal;
pub use schedule::Schedule;
pub use search::SearchResult;
pub use track_history::TrackHistory;

use crate::localise::{Detection, TargetReference};
use crate::motion::{Kinematics, MotionModel};
use crate::preprocess::Preprocessor;
use crate::{TrackState, TrackerConfig};

/// A read-only view of the tracker as the previous frame left it.
pub struct Policy<'a> {
    pub config: &'a TrackerConfig,
    pub state: &'a TrackState,
    pub history: &'a TrackHistory,
    pub motion: &'a MotionModel,
    /// The previous box and velocity, after any camera motion has been compensated.
    pub kinematics: &'a Kinematics,
    pub preprocessor: &'a Preprocessor,
    pub reference: &'a TargetReference,
}

impl Policy<'_> {
    /// Returns true if `detection` is taken to be the target. An unconfirmed detection moves the box but updates
    /// neither the template nor the filter, so that the tracker can recover from it.
    fn is_confirmed(&self, detection: &Detection) -> bool {
        let (config, frames_since_seen) = (&self.config.confirmation, self.state.frames_since_seen());
        let is_continuous = *self.state == TrackState::Tracking && !self.kinematics.is_jump(&detection.rect);
        let allowance = config.max_cost_growth * frames_since_seen as f64;
        let identity_deficit = self.history.compute_identity_deficit(detection);
        let has_evidence = if is_continuous {
            self.history.compute_deficit(detection) < config.max_deficit
        } else {
            // The filter is frozen while the target is unconfirmed, so its term can only fall.
            let discount =
                self.history.compute_deficit(detection) - identity_deficit - config.identity_margin;
            self.compute_cost(detection) - discount.max(0.0) < config.max_cost + allowance
        };
        has_evidence
            && identity_deficit < config.max_identity_deficit + allowance
            && !detection.is_distractor(&self.config.detection)
    }

    fn compute_cost(&self, detection: &Detection) -> f64 {
        self.history.compute_cost(detection, self.state.frames_since_seen())
    }
}
