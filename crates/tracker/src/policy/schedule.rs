//! Decides on which frames the model runs.

use crate::config::ScheduleConfig;
use crate::motion::Prediction;
use crate::{Mode, TrackState};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Schedule {
    mode: Mode,
    config: ScheduleConfig,
    has_signature: bool,
    /// The current number of frames between runs while the filter is reliable.
    interval: usize,
    frames_since_model: usize,
}

impl Schedule {
    pub fn new(mode: Mode, has_signature: bool, mut config: ScheduleConfig) -> Self {
        if has_signature {
            config.max_interval = config.spectral_max_interval;
            config.min_agreement = config.spectral_min_agreement;
            config.uncertain_interval = config.spectral_uncertain_interval;
            config.absent_interval = config.spectral_absent_interval;
        }
        Self { mode, config, has_signature, interval: config.min_interval, frames_since_model: 1 }
    }

    /// Returns the number of frames since the model last ran, counting the current frame.
    pub fn frames_since_model(&self) -> usize {
        self.frames_since_model
    }

    pub fn is_model_due(&self, prediction: &Prediction, state: &TrackState) -> bool {
        let interval = match state {
            _ if self.mode == Mode::Full => 1,
            TrackState::Tracking if prediction.is_reliable() => self.interval,
            _ if prediction.is_located() => self.config.uncertain_interval,
            _ if self.is_absent(prediction, state) => self.config.absent_interval,
            _ => 1,
        };
        self.frames_since_model >= interval
    }

    /// Returns true if the whole frame is to be scanned for a spectral proposal.
    pub fn is_scan_due(&self, prediction: &Prediction, state: &TrackState) -> bool {
        self.mode == Mode::Fast
            && self.has_signature
            && self.is_absent(prediction, state)
            && state.frames_since_seen().is_multiple_of(self.config.scan_interval)
    }

    fn is_absent(&self, prediction: &Prediction, state: &TrackState) -> bool {
        state.frames_since_seen() >= self.config.absent_after && !prediction.is_located()
    }

    /// Ends a frame. `agreement` is the IoU of the predicted box with the final box, if the model ran.
    pub fn advance(&mut self, agreement: Option<f64>) {
        let Some(agreement) = agreement else {
            self.frames_since_model += 1;
            return;
        };
        let config = &self.config;
        let interval = if agreement > config.min_agreement {
            self.interval + config.interval_step
        } else {
            self.interval / 2
        };
        self.interval = interval.max(config.min_interval).min(config.max_interval);
        self.frames_since_model = 1;
    }
}
