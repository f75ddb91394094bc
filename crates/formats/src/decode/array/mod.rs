//! File formats that hold numeric arrays. Each reader lists a file's variables from its headers alone, and the data is
//! then read one slab at a time.

pub mod axes;
mod axis_inference;
mod band_metadata;
mod data_type;
pub mod envi;
mod envi_data;
mod envi_header;
mod hdf5;
mod hdf5_metadata;
mod hdf5_patches;
mod mat;
mod npy;
pub mod selection;
mod storage;
mod tiff;
mod tiff_bands;
mod tiff_metadata;
mod tiff_patches;
mod variable;
mod wavelengths;

pub use axis_inference::resolve_axes;
pub use band_metadata::BandMetadata;
pub use variable::Variable;
use vlhtrack_core::error::FileError;

use crate::Source;
use crate::context::OpenContext;
use crate::decode::SampleType;
use crate::discovery::file_names::Format;
use crate::error::FileResult;

/// A file's further variables are ignored.
const MAX_VARIABLES: usize = 1024;

/// Lists the non-empty numeric arrays in the file at `path`.
fn list_variables(source: &dyn Source, path: &str, context: &mut OpenContext) -> FileResult<Vec<Variable>> {
    let mut variables = match Format::from_path(path) {
        Some(Format::Envi) => vec![envi::open_variable(source, path, context)?],
        format => match (format, source.open(path)?) {
            (_, file) if file.length() == 0 => return Err(FileError::Empty),
            (Some(Format::Npy), file) => vec![npy::open_variable(&file)?],
            (Some(Format::Npz), file) => npy::list_npz_variables(file)?,
            (Some(Format::Tiff), file) => {
                let mut variable = tiff::open_variable(&file, context)?;
                envi::add_sidecar_metadata(source, path, &mut variable, context)?;
                vec![variable]
            }
            (Some(Format::Hdf5), file) => hdf5::list_variables(&file, false)?,
            (_, file) => mat::list_variables(&file)?,
        },
    };
    variables.retain(|variable| !variable.dimensions.is_empty() && !variable.dimensions.contains(&0));
    Ok(variables)
}

/// Returns the highest [`Variable::rank`] in the file at `path`, or `None` if its headers cannot be read.
pub fn read_max_rank(source: &dyn Source, path: &str) -> Option<usize> {
    let variables = list_variables(source, path, &mut OpenContext::default()).ok()?;
    Some(variables.iter().map(Variable::rank).max().unwrap_or(0))
}

/// Returns true if the file at `path` has an array of three axes or more that is not a colour photo.
pub fn is_cube_file(source: &dyn Source, path: &str) -> bool {
    let is_cube = |variable: &Variable| {
        let has_colour_axis =
            variable.dimensions.contains(&3) || variable.sample_type == SampleType::U8WithAlpha;
        variable.rank() >= 3 && !(has_colour_axis && variable.sample_type != SampleType::Other)
    };
    list_variables(source, path, &mut OpenContext::default())
        .is_ok_and(|variables| variables.iter().any(is_cube))
}
