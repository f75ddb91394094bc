//! The frames of one array, read by index.

use std::sync::Mutex;

use ndarray::{Array3, ArrayD, ArrayView2, Axis, Slice};
use vlhtrack_core::error::{FileError, Limit};
use vlhtrack_core::{Error, Result};

use super::array::axes::get_axis_length;
use super::array::selection::select_frame_variable;
use super::array::{BandMetadata, Variable, resolve_axes};
use super::transpose::to_row_major;
use super::{RawFrame, SampleType};
use crate::Source;
use crate::context::OpenContext;
use crate::discovery::file_names::Format;
use crate::error::{FileResult, with_path};
use crate::limits::{check_limit, count_frame_values};

/// If frames are interleaved, each pass through the file caches this many values of neighbouring frames.
const MAX_SLAB_VALUES: usize = 32 << 20;

/// A variable with a known axis order: one frame, or a whole video.
pub struct FrameArray {
    pub path: String,
    variable: Variable,
    axes: String,
    /// The index of the first frame of the slab that was read last, and that slab.
    cached_slab: Mutex<Option<(usize, ArrayD<f32>)>>,
}

impl FrameArray {
    pub fn open(source: &dyn Source, path: &str, context: &mut OpenContext) -> Result<Self> {
        let variable = select_frame_variable(source, path, context)?;
        let axes = match &variable.axes {
            // An ENVI header is authoritative, so axes that were given for other files do not override it.
            Some(axes) if Format::from_path(path) == Some(Format::Envi) && !variable.is_paged => axes.clone(),
            _ => resolve_axes(&variable, path, context)?,
        };
        let array = Self { path: path.to_owned(), variable, axes, cached_slab: Mutex::default() };
        array.count_frame_values().map_err(with_path(path))?;
        Ok(array)
    }

    fn get_length(&self, letter: char) -> usize {
        get_axis_length(&self.variable.dimensions, &self.axes, letter)
    }

    pub fn frame_count(&self) -> usize {
        self.get_length('t')
    }

    /// Returns the number of values in a frame. Fails if the array exceeds any limit.
    fn count_frame_values(&self) -> FileResult<usize> {
        check_limit(Limit::Frames, self.frame_count() as u64)?;
        check_limit(Limit::Bands, self.get_length('b') as u64)?;
        count_frame_values(&['w', 'h', 'b'].map(|letter| self.get_length(letter)))
    }

    /// Reads the frame at the 0-based `index`.
    pub fn read_frame(&self, index: usize) -> Result<RawFrame> {
        let create_error = |cause: FileError| Error::File {
            path: self.path.clone(),
            frame: (self.frame_count() > 1).then_some(index + 1),
            cause: cause.into(),
        };
        let mut samples = self.read_samples(index).map_err(create_error)?;
        let (mut sample_type, mut metadata) = (self.variable.sample_type, self.variable.metadata.clone());
        if metadata.has_scaling() {
            metadata.scale_samples(&mut samples).map_err(create_error)?;
            sample_type = SampleType::Other;
        }
        if sample_type == SampleType::U8WithAlpha
            && samples.dim().2 == 4
            && is_opacity(samples.index_axis(Axis(2), 3))
        {
            samples = samples.slice_axis(Axis(2), Slice::from(..3)).to_owned();
            sample_type = SampleType::U8;
        }
        let BandMetadata { wavelengths, no_data_value, mut bad_bands, .. } = metadata;
        bad_bands.retain(|band| *band < samples.dim().2);
        let wavelengths = wavelengths.filter(|wavelengths| wavelengths.len() == samples.dim().2);
        Ok(RawFrame { samples, sample_type, wavelengths, no_data_value, bad_bands })
    }

    fn read_samples(&self, index: usize) -> FileResult<Array3<f32>> {
        let mut frame = match self.axes.find('t') {
            None => self.variable.read_all()?,
            Some(axis) if self.variable.is_interleaved(axis) => self.read_from_slab(axis, index)?,
            Some(axis) => self.variable.read_slab(axis, index..index + 1)?,
        };
        let mut axes = self.axes.clone();
        for letter in ['b', 't'].into_iter().filter(|letter| !self.axes.contains(*letter)) {
            frame.insert_axis_inplace(Axis(axes.len()));
            axes.push(letter);
        }
        let permutation =
            ['t', 'h', 'w', 'b'].map(|letter| axes.find(letter).expect("`axes` has all four letters"));
        let frame = frame.permuted_axes(permutation.to_vec()).remove_axis(Axis(0));
        to_row_major(apply_orientation(
            frame.into_dimensionality().expect("three axes remain"),
            self.variable.orientation,
        ))
    }

    /// Returns frame `index` along `time_axis` from the cached slab, which is first replaced if it lacks that frame.
    fn read_from_slab(&self, time_axis: usize, index: usize) -> FileResult<ArrayD<f32>> {
        let slab_length = (MAX_SLAB_VALUES / self.count_frame_values()?).max(1);
        let start = index / slab_length * slab_length;
        let mut cache = self.cached_slab.lock().expect("no panic occurs while the lock is held");
        let slab = match cache.take().filter(|(cached_start, _)| *cached_start == start) {
            Some((_, slab)) => slab,
            None => {
                self.variable.read_slab(time_axis, start..(start + slab_length).min(self.frame_count()))?
            }
        };
        Ok(cache.insert((start, slab)).1.select(Axis(time_axis), &[index - start]))
    }
}

/// GDAL tags the fourth of four 8-bit bands as alpha, whatever it holds. Real opacity is nearly all opaque or clear.
fn is_opacity(channel: ArrayView2<f32>) -> bool {
    let partial_count = channel.iter().filter(|value| (1.0..255.0).contains(*value)).count();
    4 * partial_count < channel.len() || channel.iter().all(|value| Some(value) == channel.first())
}

/// Turns height × width × bands upright, by the value of an `Orientation` tag.
fn apply_orientation(mut samples: Array3<f32>, orientation: u32) -> Array3<f32> {
    if (5..=8).contains(&orientation) {
        samples.swap_axes(0, 1);
    }
    if [3, 4, 7, 8].contains(&orientation) {
        samples.invert_axis(Axis(0));
    }
    if [2, 3, 6, 7].contains(&orientation) {
        samples.invert_axis(Axis(1));
    }
    samples
}
