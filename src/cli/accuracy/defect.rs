//! Simulated sensor defects.

use std::hash::{DefaultHasher, Hash, Hasher};

use ndarray::Axis;
use vlhtrack_core::Result;
use vlhtrack_core::cube::Cube;

/// One value in this many is hot.
const HOT_PIXEL_PERIOD: u64 = 500;
/// The first frame on which the dead band is 0.
const FIRST_DEAD_FRAME: usize = 20;

#[derive(Clone, Copy, Debug)]
pub enum Defect {
    /// 0.2 % of the values are 65535, at other positions on each frame.
    HotPixels,
    /// The middle band goes to 0 in mid-run.
    DeadBand,
}

impl Defect {
    pub fn apply_to_frame(self, cube: Cube, frame_number: usize) -> Result<Cube> {
        let mut values = cube.values().to_owned();
        match self {
            Self::HotPixels => {
                for (index, value) in values.iter_mut().enumerate() {
                    let mut hasher = DefaultHasher::new();
                    (frame_number, index).hash(&mut hasher);
                    if hasher.finish().is_multiple_of(HOT_PIXEL_PERIOD) {
                        *value = u16::MAX.into();
                    }
                }
            }
            Self::DeadBand if frame_number < FIRST_DEAD_FRAME => {}
            Self::DeadBand => values.index_axis_mut(Axis(2), cube.band_count() / 2).fill(0.0),
        }
        Cube::new(values, cube.bands().clone())
    }
}
