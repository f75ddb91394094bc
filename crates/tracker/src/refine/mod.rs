//! The inputs and outputs of the box refiner, which corrects the reported box and predicts its IoU.
//!
//! The correction is only reported. The tracker continues from the uncorrected box, so its errors do not accumulate.
//!
//! The constants in this module are not in `TrackerConfig`, because the trained weights depend on them.

mod features;
mod observation;

pub use features::{DELTA_COUNT, FEATURE_COUNT, RefinerHistory, RefinerInput, compute_box_delta};
pub use observation::{MaskStats, Observation};

use vlhtrack_core::Rect;

/// The version of the adapters' inputs: the refiner's features, the band descriptors and the appearance vector.
/// Increment it when one of them changes meaning, so that weights trained on the old inputs are not misread.
pub const FEATURE_VERSION: u32 = 1;

/// The refiner's output for one frame.
#[derive(Clone, Copy, Debug)]
pub struct Refinement {
    /// The correction, in the units of [`compute_box_delta`].
    pub delta: [f32; 4],
    /// The predicted IoU of the corrected box, in `0..=1`.
    pub confidence: f32,
}

impl Refinement {
    /// Returns `rect` moved by `delta`, with each component clamped to `-1..=1`.
    pub(crate) fn apply_to(&self, rect: &Rect) -> Rect {
        let delta = self.delta.map(|value| f64::from(value.clamp(-1.0, 1.0)));
        let centre = [0, 1].map(|axis| rect.centre()[axis] + delta[axis] * rect.size()[axis]);
        Rect::from_centre(centre, [0, 1].map(|axis| rect.size()[axis] * delta[2 + axis].exp()))
    }
}
