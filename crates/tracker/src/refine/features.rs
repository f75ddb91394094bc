//! Converts each frame's [`Observation`] into the refiner's input.

use nalgebra::Vector4;
use vlhtrack_core::Rect;

use super::{MaskStats, Observation};

/// The number of scalar features of a frame.
pub const FEATURE_COUNT: usize = 21;
/// The number of candidate corrections that the refiner weighs.
pub const DELTA_COUNT: usize = 9;

type BoxDelta = Vector4<f64>;

/// Returns the displacement of the centre in units of `from`'s width and height, then the log ratios of the widths
/// and of the heights.
pub fn compute_box_delta(from: &Rect, to: &Rect) -> [f64; 4] {
    let ([x, y], [u, v]) = (from.centre(), to.centre());
    [(u - x) / from.w, (v - y) / from.h, (to.w / from.w).ln(), (to.h / from.h).ln()]
}

fn compute_clamped_delta(from: &Rect, to: &Rect) -> BoxDelta {
    compute_box_delta(from, to).map(|value| value.clamp(-1.0, 1.0)).into()
}

/// The refiner's input for one frame.
#[derive(Clone, Debug)]
pub struct RefinerInput {
    /// Scores, each shifted and scaled to be near 0 on a typical frame.
    pub features: [f32; FEATURE_COUNT],
    /// Deltas from the tracker's box to other estimates of it.
    pub deltas: [[f32; 4]; DELTA_COUNT],
}

/// Running means of the observations so far.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct RefinerHistory {
    initial: MaskStats,
    /// The delta from the tracker's box to the detection's: the last, a fast mean and a slow mean.
    detection_deltas: [[f64; 4]; 3],
    /// The mean L1 change of that delta between detections.
    jitter: f64,
    size: [f64; 2],
    appearance_similarity: f64,
    predicted_iou: f64,
    unconfirmed_count: f64,
}

impl RefinerHistory {
    /// Starts from the observation of the marked frame, which must have a mask.
    pub fn new(initial: &Observation) -> Self {
        let initial = initial.mask.expect("the marked frame has a mask");
        Self {
            initial,
            detection_deltas: [[0.0; 4]; 3],
            jitter: 0.0,
            size: initial.rect.size(),
            appearance_similarity: 0.8,
            predicted_iou: 0.9,
            unconfirmed_count: 0.0,
        }
    }

    /// Adds the next frame's `observation`, and returns the refiner's input for that frame.
    pub fn observe(&mut self, observation: &Observation) -> RefinerInput {
        self.update_means(observation);
        let deltas = self.compute_deltas(observation);
        RefinerInput {
            features: self.compute_features(observation, &deltas[0]),
            deltas: deltas.map(|delta| delta.cast().into()),
        }
    }

    fn update_means(&mut self, observation: &Observation) {
        let size = observation.rect.size();
        self.size = [0, 1].map(|axis| self.size[axis] * (size[axis] / self.size[axis]).powf(0.25));
        if observation.unconfirmed {
            self.unconfirmed_count += 1.0;
            return;
        }
        self.unconfirmed_count = 0.0;
        self.appearance_similarity += 0.1 * (observation.appearance_similarity - self.appearance_similarity);
        if let Some(mask) = observation.mask {
            let delta = compute_clamped_delta(&observation.rect, &mask.rect);
            let [last, fast_mean, slow_mean] = self.detection_deltas.map(BoxDelta::from);
            self.jitter += 0.2 * ((delta - last).abs().sum() - self.jitter);
            self.detection_deltas =
                [delta, fast_mean.lerp(&delta, 0.4), slow_mean.lerp(&delta, 0.12)].map(Into::into);
            self.predicted_iou += 0.2 * (mask.predicted_iou - self.predicted_iou);
        }
    }

    fn compute_deltas(&self, observation: &Observation) -> [BoxDelta; DELTA_COUNT] {
        let (rect, initial) = (&observation.rect, &self.initial);
        let delta_to = |other: &Rect| compute_clamped_delta(rect, other);
        let core_delta = |mask: &MaskStats| compute_clamped_delta(&mask.bounds, &mask.core_bounds);
        let [to_detection, to_bounds, to_core, to_centroid] =
            observation.mask.map_or([BoxDelta::zeros(); 4], |mask| {
                let scale = (mask.area / initial.area).sqrt();
                let centre = [0, 1].map(|axis| {
                    mask.centroid[axis] + scale * (initial.rect.centre()[axis] - initial.centroid[axis])
                });
                [
                    delta_to(&mask.rect),
                    delta_to(&mask.bounds) - delta_to(&mask.rect),
                    core_delta(&mask) - core_delta(initial),
                    delta_to(&Rect::from_centre(centre, initial.rect.scaled(scale).size())),
                ]
            });
        let [_, fast_mean, slow_mean] = self.detection_deltas.map(BoxDelta::from);
        let delta_to_size = |size| delta_to(&Rect::from_centre(rect.centre(), size));
        let to_initial_aspect = delta_to_size(initial.rect.scaled(rect.side() / initial.rect.side()).size());
        [
            to_detection,
            to_bounds,
            to_core,
            to_centroid,
            delta_to(&observation.predicted_rect),
            fast_mean,
            slow_mean,
            delta_to_size(self.size),
            to_initial_aspect,
        ]
    }

    fn compute_features(&self, observation: &Observation, to_detection: &BoxDelta) -> [f32; FEATURE_COUNT] {
        let (rect, initial, slow_mean) = (&observation.rect, &self.initial, self.detection_deltas[2]);
        let mask_features = observation.mask.map_or([0.0; 6], |mask| {
            [
                mask.predicted_iou - 0.8,
                mask.object_score / 5.0 - 1.4,
                mask.spectral_similarity - 1.0,
                mask.appearance_similarity - 0.7,
                mask.score_deficit,
                (mask.area / rect.area() * initial.rect.area() / initial.area).ln(),
            ]
        });
        let track_features = [
            f64::from(observation.mask.is_none()),
            -f64::from(!observation.model_ran),
            f64::from(observation.unconfirmed),
            self.unconfirmed_count.ln_1p() / 2.0,
            2.0 * (observation.appearance_similarity - 0.7),
            observation.relative_similarity - 1.0,
            3.0 * (self.appearance_similarity - 0.7),
            3.0 * (self.predicted_iou - 0.8),
            3.0 * self.jitter,
            3.0 * (initial.rect.iou(&initial.bounds) - 0.85),
            (rect.side().ln() - 3.5) / 2.0,
            2.0 * (to_detection[2] + to_detection[3]),
            2.0 * (slow_mean[2] + slow_mean[3]),
            3.0 * (to_detection[0].abs() + to_detection[1].abs()),
            2.0 * (slow_mean[2].abs() + slow_mean[3].abs()),
        ];
        let mut features =
            mask_features.into_iter().chain(track_features).map(|value| value.clamp(-2.0, 2.0) as f32);
        std::array::from_fn(|_| features.next().expect("the two lists have FEATURE_COUNT values"))
    }
}
