//! The tracking algorithm. It drives any segmentation network through the [`Model`] trait.
//!
//! [`Target::mark`] analyses the frame in which the user marks the target, and [`Tracker::init`] starts
//! from that. Each [`Tracker::update`] then has three phases:
//!
//! 1. **Prepare.** `repair` removes sensor defects, `preprocess` and `spectral` compute an image and a signature map,
//!    `motion` predicts a box, and `policy` decides whether the model runs.
//! 2. **Model passes.** `localise` runs the model in one or two search regions, `policy` fuses its box with
//!    the prediction, and [`refine`] computes the reported box and its confidence.
//! 3. **Commit.** The [`TrackState`] advances and the appearance models are updated. Only this phase mutates
//!    the tracker, and it cannot fail.
//!
//! [`Tracker::save_state`] and [`Tracker::restore_state`] interrupt a run without changing its results.
//!
//! Every tuned value is in [`TrackerConfig`].

pub mod bands;
pub mod config;
pub mod description;
pub mod grounding;
mod localise;
pub mod math;
pub mod model;
mod motion;
mod options;
mod policy;
mod preprocess;
pub mod refine;
mod repair;
#[cfg(not(target_arch = "wasm32"))]
mod sequence;
mod spectral;
mod state;
mod target;
#[cfg(test)]
mod tests;
mod timing;
pub mod trace;
mod tracker;

pub use config::TrackerConfig;
pub use localise::{Mask, find_box_at, find_boxes_at};
pub use model::Model;
pub use options::{Mode, Module, Options};
#[cfg(not(target_arch = "wasm32"))]
pub use sequence::{FrameEvent, run_sequence};
pub use spectral::SignatureView;
pub use state::{Absence, TrackState};
pub use target::Target;
pub use timing::StageTimings;
pub use tracker::{Estimate, Tracker};
