//! What a file declares about its bands and their values.

use ndarray::{Array3, Axis};
use vlhtrack_core::error::FileError;

use crate::error::FileResult;

#[derive(Clone, Default)]
pub struct BandMetadata {
    /// In nanometres.
    pub wavelengths: Option<Vec<f32>>,
    /// The sample value that marks missing data.
    pub no_data_value: Option<f32>,
    /// The indices of the bands that must not be used.
    pub bad_bands: Vec<usize>,
    /// A value is `stored · gain + offset`. Each list is empty, or has one entry for all bands, or one for each.
    pub gains: Vec<f32>,
    pub offsets: Vec<f32>,
}

impl BandMetadata {
    /// Takes wavelengths from [`to_nanometres`](super::wavelengths::to_nanometres). A band that has none is bad, and is
    /// given that of the nearest band before it or else after it.
    pub fn set_wavelengths(&mut self, wavelengths: &[Option<f32>]) {
        let Some(mut previous) = wavelengths.iter().find_map(|nm| *nm) else { return };
        self.bad_bands.extend((0..wavelengths.len()).filter(|band| wavelengths[*band].is_none()));
        let filled = wavelengths.iter().map(|nm| {
            previous = nm.unwrap_or(previous);
            previous
        });
        self.wavelengths = Some(filled.collect());
    }

    /// Takes a bad-band list, in which 0 marks a bad band. A list that marks every band is ignored.
    pub fn set_band_flags(&mut self, flags: &[f32]) {
        if flags.iter().any(|flag| *flag != 0.0) {
            self.bad_bands.extend((0..flags.len()).filter(|band| flags[*band] == 0.0));
        }
    }

    pub fn has_scaling(&self) -> bool {
        self.gains.iter().any(|gain| *gain != 1.0) || self.offsets.iter().any(|offset| *offset != 0.0)
    }

    /// Applies the gains and offsets to height × width × bands. The no-data value is a stored one, so it becomes NaN.
    pub fn scale_samples(&mut self, samples: &mut Array3<f32>) -> FileResult<()> {
        let band_count = samples.dim().2;
        let expand = |values: &[f32], default: f32| match values.len() {
            0 | 1 => Ok(vec![values.first().copied().unwrap_or(default); band_count]),
            count if count == band_count => Ok(values.to_vec()),
            count => Err(FileError::ScalingMismatch { count, band_count }),
        };
        let (gains, offsets, no_data) =
            (expand(&self.gains, 1.0)?, expand(&self.offsets, 0.0)?, self.no_data_value.take());
        for mut spectrum in samples.lanes_mut(Axis(2)) {
            for ((value, gain), offset) in spectrum.iter_mut().zip(&gains).zip(&offsets) {
                *value = if Some(*value) == no_data { f32::NAN } else { *value * gain + offset };
            }
        }
        Ok(())
    }
}
