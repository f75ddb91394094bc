//! The last confirmed box and the target's typical evidence, against which detections are scored.

use vlhtrack_core::Rect;

use crate::config::ConfirmationConfig;
use crate::localise::Detection;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct TrackHistory {
    config: ConfirmationConfig,
    last_rect: Rect,
    /// A slowly decaying maximum of the box's size. `last_rect` is smaller if the target was becoming occluded.
    full_size: [f64; 2],
    /// The running mean of the evidence of confirmed detections.
    mean_evidence: Option<f64>,
    /// The same for the identity score, but it falls only slowly.
    typical_identity_score: Option<f64>,
}

impl TrackHistory {
    pub fn new(rect: Rect, config: ConfirmationConfig) -> Self {
        Self {
            config,
            last_rect: rect,
            full_size: rect.size(),
            mean_evidence: None,
            typical_identity_score: None,
        }
    }

    /// Records that the target was confirmed at `rect`, by `detection` or else by the correlation filter.
    pub fn record_confirmation(&mut self, rect: Rect, detection: Option<&Detection>) {
        self.last_rect = rect;
        for (full, current) in self.full_size.iter_mut().zip(rect.size()) {
            *full = current.max(*full + self.config.full_size_decay * (current - *full));
        }
        if let Some(Detection { evidence, identity_score, .. }) = detection {
            let mean = self.mean_evidence.get_or_insert(*evidence);
            *mean += self.config.evidence_rate * (evidence - *mean);
            let typical = self.typical_identity_score.get_or_insert(*identity_score);
            let rate =
                if identity_score > typical { self.config.evidence_rate } else { self.config.identity_decay };
            *typical += rate * (identity_score - *typical);
        }
    }

    /// Returns the history after the whole scene has moved by `[dx, dy]` pixels.
    pub fn translate(&self, [dx, dy]: [f64; 2]) -> Self {
        Self {
            last_rect: Rect { x: self.last_rect.x + dx, y: self.last_rect.y + dy, ..self.last_rect },
            ..*self
        }
    }

    /// Returns the box of the unoccluded target at its last confirmed position.
    pub fn full_rect(&self) -> Rect {
        Rect::from_centre(self.last_rect.centre(), self.full_size)
    }

    /// Returns the mean evidence minus the evidence of `detection`.
    pub fn compute_deficit(&self, detection: &Detection) -> f64 {
        self.mean_evidence.unwrap_or(self.config.initial_evidence) - detection.evidence
    }

    /// Returns the typical identity score minus that of `detection`.
    pub fn compute_identity_deficit(&self, detection: &Detection) -> f64 {
        self.typical_identity_score.map_or(0.0, |typical| typical - detection.identity_score)
    }

    /// Returns the penalty for the distance from the last confirmed box to `rect`. It falls with `frames_since_seen`.
    pub fn compute_distance_penalty(&self, rect: &Rect, frames_since_seen: usize) -> f64 {
        let config = &self.config;
        let distance_unit = self.last_rect.side().max(config.min_distance_unit)
            * (1.0 + config.distance_unit_growth * frames_since_seen as f64);
        (config.distance_weight * rect.distance(&self.last_rect) / distance_unit)
            .min(config.max_distance_penalty)
    }

    /// Returns the sum of the score deficit and the penalties for distance and for a change of size.
    pub fn compute_cost(&self, detection: &Detection, frames_since_seen: usize) -> f64 {
        let rect = &detection.rect;
        let size_distance =
            rect.log_size_distance(&self.last_rect).min(rect.log_size_distance(&self.full_rect()));
        self.compute_deficit(detection)
            + self.compute_distance_penalty(rect, frames_since_seen)
            + self.config.resize_weight * size_distance
    }
}
