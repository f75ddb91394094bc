//! Predicts the target's box before the model runs, from its velocity and a correlation filter.

mod camera;
mod correlation_filter;
mod features;
mod fft;
mod kinematics;

pub use camera::Thumbnail;
pub use correlation_filter::{CorrelationFilter, FilterPeak};
pub use kinematics::Kinematics;

use vlhtrack_core::Rect;

use crate::config::{MotionConfig, TrackerConfig};
use crate::preprocess::PreparedFrame;

/// How far a prediction can be relied on, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Reliability {
    /// The filter did not locate the target, and the box is extrapolated from its velocity.
    Extrapolated,
    /// The filter located the target.
    Located,
    /// The box can go a few frames without the model.
    Reliable,
    /// The box stands even if the model detects nothing.
    Certain,
}

/// The expected box of the target.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub rect: Rect,
    /// [`FilterPeak::appearance_similarity`] at the filter's peak.
    pub appearance_similarity: f64,
    /// `appearance_similarity` divided by its running mean.
    pub relative_similarity: f64,
    pub reliability: Reliability,
}

impl Prediction {
    pub fn is_located(&self) -> bool {
        self.reliability >= Reliability::Located
    }

    pub fn is_reliable(&self) -> bool {
        self.reliability >= Reliability::Reliable
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct MotionModel {
    config: MotionConfig,
    pub filter: CorrelationFilter,
    pub kinematics: Kinematics,
    /// Running means over the frames on which the filter was updated.
    pub mean_similarity: f64,
    pub mean_side: f64,
}

impl MotionModel {
    pub fn new(frame: &PreparedFrame, rect: Rect, config: &TrackerConfig) -> Self {
        Self {
            config: config.motion,
            filter: CorrelationFilter::new(frame, &rect, config.filter),
            kinematics: Kinematics::at_rest(rect, config.motion),
            mean_similarity: config.motion.initial_similarity,
            mean_side: rect.side(),
        }
    }

    /// Predicts the box of a target that was at `kinematics` on the previous frame.
    pub fn predict(&self, frame: &PreparedFrame, kinematics: &Kinematics) -> Prediction {
        let (last, extrapolated) = (kinematics.rect, kinematics.extrapolate(1.0));
        let mut peak = self.find_peak(frame, &extrapolated);
        // A weak peak ahead of a moving target may mean that the target has stopped.
        if peak.appearance_similarity < self.config.retry_relative_similarity * self.mean_similarity
            && extrapolated.distance(&last) > self.config.retry_min_speed * last.side()
        {
            let stationary = self.find_peak(frame, &last);
            if stationary.appearance_similarity > peak.appearance_similarity {
                peak = stationary;
            }
        }
        let FilterPeak { rect, appearance_similarity } = peak;
        let relative_similarity = appearance_similarity / self.mean_similarity;
        let reliability = self.classify_reliability(appearance_similarity, relative_similarity);
        let rect = if reliability == Reliability::Extrapolated { kinematics.fallback_rect() } else { rect };
        Prediction { rect, appearance_similarity, relative_similarity, reliability }
    }

    fn classify_reliability(&self, similarity: f64, relative_similarity: f64) -> Reliability {
        let config = &self.config;
        let levels = [
            (Reliability::Certain, config.certain_similarity, config.certain_relative_similarity),
            (Reliability::Reliable, config.reliable_similarity, config.reliable_relative_similarity),
            (Reliability::Located, config.located_similarity, config.located_relative_similarity),
        ];
        levels
            .into_iter()
            .find(|(_, min, min_relative)| similarity > *min && relative_similarity > *min_relative)
            .map_or(Reliability::Extrapolated, |(level, ..)| level)
    }

    /// The Hann window biases the peak towards `start`, so a large displacement is measured a second time.
    fn find_peak(&self, frame: &PreparedFrame, start: &Rect) -> FilterPeak {
        let peak = self.filter.locate(frame, start);
        if peak.rect.distance(start) > self.config.remeasure_distance * start.side() {
            self.filter.locate(frame, &peak.rect)
        } else {
            peak
        }
    }

    /// Updates the filter and the running means with the target at its current box.
    pub fn update_appearance(&mut self, frame: &PreparedFrame, prediction: &Prediction) {
        let (config, rect) = (&self.config, self.kinematics.rect);
        let similarity = prediction.appearance_similarity.max(config.min_mean_similarity);
        self.mean_similarity += config.similarity_rate * (similarity - self.mean_similarity);
        self.mean_side += config.side_rate * (rect.side() - self.mean_side);
        self.filter.update(frame, &rect);
    }
}
