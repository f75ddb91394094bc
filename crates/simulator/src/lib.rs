//! Simulated hyperspectral video: reflectance × illuminant × camera response. A seed determines every frame.
//!
//! The order of random draws is part of a scene's definition. Adding, removing or reordering a draw changes the
//! scene of every seed, and with it the reference boxes, the lessons and the published accuracy figures.

mod assets;
mod background;
mod camera;
mod captions;
mod config;
mod illuminant;
mod material;
mod noise;
mod object;
mod overrides;
mod rgb_to_spectral;
mod sampler;
mod scenarios;
mod scene;
mod shape;
#[cfg(test)]
mod tests;

pub use assets::{Assets, MeasuredSpectrum};
pub use camera::Camera;
pub use config::{Challenge, SceneConfig, Split};
pub use illuminant::relight_cube;
pub use material::{Pigment, find_pigment, list_colour_names};
pub use overrides::SceneOverrides;
pub use rgb_to_spectral::SpectralUpsampler;
pub use scene::{GroundTruth, Scene};

/// A named algorithm, so that a seed gives the same numbers on every platform.
type SeededRng = rand::rngs::Xoshiro256PlusPlus;
