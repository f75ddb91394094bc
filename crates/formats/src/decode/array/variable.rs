//! One array in a file, independent of the file's format.

use std::ops::Range;

use ndarray::ArrayD;
use vlhtrack_core::error::{FileError, VariableSummary};

use super::BandMetadata;
use super::storage::Storage;
use crate::decode::SampleType;
use crate::error::FileResult;
use crate::limits::count_frame_values;

pub struct Variable {
    /// Empty if the format has no names.
    pub name: String,
    /// The length of each axis, in the order in which the tool that wrote the file shows them.
    pub dimensions: Vec<usize>,
    /// True if the first axis varies fastest in the file, as in MATLAB and Fortran.
    pub is_column_major: bool,
    /// The axis order, if the file states it. `?` stands for an axis of either bands or frames.
    pub axes: Option<String>,
    /// True if the array is stored as pages of its last two axes, which are then height and width by default.
    pub is_paged: bool,
    pub sample_type: SampleType,
    pub metadata: BandMetadata,
    /// The unit of the values, if the file states it.
    pub unit: String,
    /// The value of TIFF's `Orientation` tag. 1 is upright.
    pub orientation: u32,
    pub(super) storage: Box<dyn Storage>,
}

impl Variable {
    pub(super) fn new(
        name: &str,
        dimensions: Vec<usize>,
        is_column_major: bool,
        sample_type: SampleType,
        storage: impl Storage + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            dimensions,
            is_column_major,
            axes: None,
            is_paged: false,
            sample_type,
            metadata: BandMetadata::default(),
            unit: String::new(),
            orientation: 1,
            storage: Box::new(storage),
        }
    }

    /// The axis that varies slowest in the file.
    pub fn outermost_axis(&self) -> usize {
        if self.is_column_major { self.dimensions.len() - 1 } else { 0 }
    }

    /// Returns true if reading one index of `axis` also passes over the data of other indices.
    pub fn is_interleaved(&self, axis: usize) -> bool {
        axis != self.outermost_axis() || self.storage.has_chunks_spanning_first_axis()
    }

    /// Reads the indices in `range` of `axis`, and the whole of every other axis.
    pub fn read_slab(&self, mut axis: usize, range: Range<usize>) -> FileResult<ArrayD<f32>> {
        let mut stored_dimensions = self.dimensions.clone();
        if self.is_column_major {
            stored_dimensions.reverse();
            axis = stored_dimensions.len() - 1 - axis;
        }
        let mut slab_dimensions = stored_dimensions.clone();
        slab_dimensions[axis] = range.len();
        count_frame_values(&slab_dimensions)?;
        let values = self.storage.read_slab(&stored_dimensions, axis, range)?;
        let slab = ArrayD::from_shape_vec(slab_dimensions, values)
            .map_err(|_| FileError::DataMismatch { dimensions: self.dimensions.clone() })?;
        Ok(if self.is_column_major { slab.reversed_axes() } else { slab })
    }

    pub fn read_all(&self) -> FileResult<ArrayD<f32>> {
        self.read_slab(0, 0..self.dimensions[0])
    }

    /// The number of axes that are longer than 1.
    pub fn rank(&self) -> usize {
        self.dimensions.iter().filter(|length| **length > 1).count()
    }

    pub fn to_summary(&self) -> VariableSummary {
        VariableSummary { name: self.name.clone(), dimensions: self.dimensions.clone() }
    }
}
