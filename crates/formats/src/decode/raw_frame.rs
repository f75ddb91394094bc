//! A frame as its file stores it, before a mosaic is unpacked or references are applied.

use ndarray::{Array3, ArrayView2, Axis};
use vlhtrack_core::cube::Shape;
use vlhtrack_core::error::{FileError, ShapeReference};

use crate::error::FileResult;

/// The stored type of the samples, as far as it distinguishes a photo from a measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleType {
    /// Unsigned 8-bit samples, as in a photo.
    U8,
    /// Unsigned 8-bit samples whose last channel is tagged as opacity.
    U8WithAlpha,
    /// The 16-bit samples of a greyscale or RGB image.
    U16Image,
    /// Any other type. The frame is not a photo.
    Other,
}

pub struct RawFrame {
    /// Height × width × channels, row-major.
    pub samples: Array3<f32>,
    pub sample_type: SampleType,
    /// In nanometres, one for each channel.
    pub wavelengths: Option<Vec<f32>>,
    /// The sample value that marks missing data.
    pub no_data_value: Option<f32>,
    /// The indices of the channels that the file marks as bad.
    pub bad_bands: Vec<usize>,
}

impl RawFrame {
    /// Returns the only channel, or the first channel of a greyscale image that was saved as RGB.
    pub fn as_grey(&self) -> Option<ArrayView2<'_, f32>> {
        let get_channel = |index| self.samples.index_axis(Axis(2), index);
        match self.channel_count() {
            3 if self.wavelengths.is_none()
                && get_channel(0) == get_channel(1)
                && get_channel(0) == get_channel(2) =>
            {
                Some(get_channel(0))
            }
            channel_count => (channel_count == 1).then(|| get_channel(0)),
        }
    }

    pub fn channel_count(&self) -> usize {
        self.samples.dim().2
    }

    pub fn shape(&self) -> Shape {
        let (height, width, bands) = self.samples.dim();
        Shape { width, height, bands }
    }

    /// Fails unless the frame has the `expected` shape, which is that of `reference`.
    pub fn check_shape(&self, expected: Shape, reference: ShapeReference) -> FileResult<()> {
        match self.shape() {
            actual if actual == expected => Ok(()),
            actual => Err(FileError::ShapeMismatch { actual, expected, reference }),
        }
    }
}
