//! Decides the frame's box, and which appearance models the frame updates.

use vlhtrack_core::Rect;

use super::Policy;
use super::box_fusion::BoxFusion;
use crate::TrackState;
use crate::localise::Detection;
use crate::motion::{Kinematics, Prediction, Reliability};
use crate::preprocess::PreparedFrame;

pub struct Decision {
    /// The box and velocity that the tracker continues from.
    pub kinematics: Kinematics,
    pub is_confirmed: bool,
    /// Whether nothing supports the box: it is unconfirmed, the filter does not locate the target, and no detection has
    /// the target's identity score.
    pub is_unsupported: bool,
    pub updates_filter: bool,
    pub updates_memory: bool,
    pub updates_signature: bool,
    /// The detection's box, if the signature shows that its mask is the target.
    pub verified_rect: Option<Rect>,
}

impl Policy<'_> {
    /// Decides a frame on which the model returned `detection`, `frames_since_model` frames after its previous run.
    pub fn apply_detection(
        &self,
        frame: &PreparedFrame,
        prediction: &Prediction,
        detection: &Detection,
        frames_since_model: usize,
    ) -> Decision {
        let (config, is_confirmed) = (self.config, self.is_confirmed(detection));
        let fusion = BoxFusion {
            config: &config.box_fusion,
            frame,
            motion: self.motion,
            prediction,
            detected: detection.rect,
            is_spectrally_pure: self.reference.has_materials(&config.detection)
                && detection.spectral_similarity > config.box_fusion.pure_spectral_similarity,
        };
        let occluded_rect = fusion.complete_occluded_box();
        let rect = occluded_rect.unwrap_or_else(|| fusion.blend_boxes(frames_since_model, is_confirmed));
        let rect = rect.clamp_to(&frame.cube.bounds());

        // A jump is a re-detection, and its displacement is not a velocity.
        let is_jump = self.kinematics.is_jump(&detection.rect);
        let kinematics =
            if is_jump { Kinematics::at_rest(rect, config.motion) } else { self.kinematics.move_to(rect) };
        let is_strong = detection.is_strong(&config.detection);
        let is_fully_visible = is_confirmed && occluded_rect.is_none();
        let has_stable_size =
            detection.rect.log_size_distance(&prediction.rect) < config.template.max_size_distance;
        let identity_deficit = self.history.compute_identity_deficit(detection);
        let is_typical = identity_deficit < config.template.max_identity_deficit;
        let is_verified = is_strong
            && self.reference.has_materials(&config.detection)
            && detection.spectral_similarity > config.box_fusion.verified_spectral_similarity;
        Decision {
            kinematics,
            is_confirmed,
            is_unsupported: !is_confirmed
                && !prediction.is_located()
                && identity_deficit >= config.confirmation.max_identity_deficit,
            verified_rect: is_verified.then_some(detection.rect),
            updates_filter: is_fully_visible,
            updates_memory: is_fully_visible && is_strong && has_stable_size && is_typical,
            // Only matching cells update the signature, so an occluder is harmless. If it waited for confirmation, a
            // target whose spectrum is changing would become a distractor.
            updates_signature: is_strong && !detection.is_distractor(&config.detection) && !is_jump,
        }
    }

    /// Decides a frame without a detection: the model did not run or, if `model_ran`, did not find the target.
    pub fn apply_prediction(
        &self,
        frame: &PreparedFrame,
        prediction: &Prediction,
        model_ran: bool,
    ) -> Decision {
        let bounds = frame.cube.bounds();
        let kinematics = if prediction.is_reliable() || prediction.is_located() && !model_ran {
            self.kinematics.move_to(prediction.rect.clamp_to(&bounds))
        } else {
            self.kinematics.coast(&bounds, self.history.full_rect().size())
        };
        let is_confirmed = *self.state == TrackState::Tracking
            && (!model_ran || prediction.reliability == Reliability::Certain);
        Decision {
            kinematics,
            is_confirmed,
            updates_filter: is_confirmed && prediction.is_reliable(),
            updates_memory: false,
            updates_signature: false,
            is_unsupported: !is_confirmed && !prediction.is_located(),
            verified_rect: None,
        }
    }
}
