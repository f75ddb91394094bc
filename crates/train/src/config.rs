//! The inputs that define a training run.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use vlhtrack_core::{Error, Result};
use vlhtrack_formats::ReadOptions;

/// The amount of data and the number of steps to train with.
#[derive(Clone, Debug)]
pub struct TrainConfig {
    /// Single frames for the text-alignment stage; 0 skips the stage.
    pub still_count: usize,
    /// Simulated scenes in each of the two rounds of rollouts.
    pub scene_count: usize,
    /// Clips from [`DataSources::video`] in each round.
    pub clip_count: usize,
    /// Maximum frames in a clip, within [`TrainConfig::CLIP_LENGTH_RANGE`]. It also scales the simulated scenes.
    pub clip_length: usize,
    /// Optimiser steps for the fusion, LoRA and DTUM; 0 skips the stage.
    pub step_count: usize,
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self { still_count: 4000, scene_count: 70, clip_count: 80, clip_length: 40, step_count: 2000 }
    }
}

impl TrainConfig {
    /// Valid values of `clip_length`.
    pub const CLIP_LENGTH_RANGE: RangeInclusive<usize> = 4..=1000;

    pub(crate) fn validate(&self) -> Result<()> {
        if Self::CLIP_LENGTH_RANGE.contains(&self.clip_length) {
            return Ok(());
        }
        let (min, max) = Self::CLIP_LENGTH_RANGE.into_inner();
        Err(Error::Invalid(format!("clip_length must be from {min} to {max}, got {}", self.clip_length)))
    }
}

/// Real data to train on, in addition to simulated scenes.
#[derive(Clone, Debug, Default)]
pub struct DataSources {
    /// A directory of sequences with a box for every frame. `SEQUENCE/mask/NAME.png` is used if it exists.
    pub video: Option<PathBuf>,
    /// A descriptions file for `video`. Without it, the measured descriptions are used.
    pub descriptions: Option<PathBuf>,
    /// Measured reflectances for the simulator: a MAT file with `wlen` in µm and `sign`, one spectrum per column.
    pub spectra: Option<PathBuf>,
    /// Real hyperspectral frames for the simulator to use as backgrounds.
    pub backgrounds: Vec<PathBuf>,
    /// Options for reading `video`.
    pub read_options: ReadOptions,
}
