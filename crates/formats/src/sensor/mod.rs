//! Turns a frame's stored samples into a cube: mosaic unpacking, dark and white references, and calibration.

mod calibration;
mod cube_decoder;
mod mosaic_detection;
pub mod period;

pub use cube_decoder::CubeDecoder;
