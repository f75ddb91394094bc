//! ENVI: a text header, and raw data in a second file.

use vlhtrack_core::error::FileError;

use super::data_type::{DataType, NumberKind};
use super::envi_data::{PaddedRuns, open_gzip};
use super::envi_header::EnviHeader;
use super::storage::ContiguousStorage;
use super::wavelengths::{parse_labels, to_nanometres};
use super::{BandMetadata, Variable, tiff};
use crate::context::OpenContext;
use crate::discovery::file_names::{ENVI_DATA_EXTENSIONS, Format, may_be_data_file_of};
use crate::error::FileResult;
use crate::io::path::{get_file_name, strip_extension};
use crate::{ByteRange, Source};

/// Returns the path of a header's data file: `x`, `x.raw` or similar for `x.hdr`, and `x.dat` for `x.dat.hdr`.
pub fn find_data_file(source: &dyn Source, header_path: &str) -> Option<String> {
    let stem = strip_extension(header_path);
    let extensions =
        ENVI_DATA_EXTENSIONS.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
    let mut common_paths =
        [stem.to_owned()].into_iter().chain(extensions.map(|extension| format!("{stem}.{extension}")));
    common_paths.find(|path| source.exists(path)).or_else(|| {
        let mut candidates =
            source.list_paths().into_iter().filter(|path| may_be_data_file_of(header_path, path));
        candidates.next().filter(|_| candidates.next().is_none())
    })
}

/// Returns the header of the data file at `path`, or else `path` itself.
pub fn find_header(source: &dyn Source, path: &str) -> String {
    let stems = [path, strip_extension(path)].into_iter().filter(|_| Format::from_path(path).is_none());
    let mut headers = stems.flat_map(|stem| [format!("{stem}.hdr"), format!("{stem}.HDR")]);
    headers.find(|header| source.exists(header)).unwrap_or_else(|| path.into())
}

pub fn open_variable(
    source: &dyn Source,
    header_path: &str,
    context: &mut OpenContext,
) -> FileResult<Variable> {
    let header = EnviHeader::parse(&source.open(header_path)?.read_text()?)?;
    if describes_tiff(&header) {
        let stem = strip_extension(header_path);
        let mut paths =
            ["", ".tif", ".tiff", ".TIF", ".TIFF"].into_iter().map(|extension| format!("{stem}{extension}"));
        let path =
            paths.find(|path| source.exists(path)).ok_or_else(|| create_missing_data_error(header_path))?;
        let mut variable = tiff::open_variable(&source.open(&path)?, context)?;
        read_metadata(&header, &mut variable.metadata, context)?;
        return Ok(variable);
    }
    let parse_length =
        |key| header.parse_value(key, None, |value| value.parse().ok().filter(|length: &usize| *length > 0));
    let (width, height, band_count) =
        (parse_length("samples")?, parse_length("lines")?, parse_length("bands")?);
    let default_layout = (band_count == 1).then_some(("hwb", [height, width, 1]));
    let (axes, dimensions) = header.parse_value("interleave", default_layout, |value| match value {
        "bsq" => Some(("bhw", [band_count, height, width])),
        "bil" => Some(("hbw", [height, band_count, width])),
        "bip" => Some(("hwb", [height, width, band_count])),
        _ => None,
    })?;
    let data_type = parse_data_type(&header)?;
    if header.get("byte order").is_none() && data_type.size > 1 {
        context.inferred.push("the header gives no byte order, so little-endian is assumed".into());
    }

    let data_path =
        find_data_file(source, header_path).ok_or_else(|| create_missing_data_error(header_path))?;
    let data = open_data(&header, source.open(&data_path)?, dimensions, data_type.size)?;
    let data_name = get_file_name(&data_path);
    let storage = ContiguousStorage::new(&data, data_type, &dimensions, Some(data_name))?;
    let excess_bytes = data.length() - storage.byte_length();
    if excess_bytes > 0 {
        context.warnings.push(format!("{data_name} is {excess_bytes} bytes longer than its header declares"));
    }
    let mut variable = Variable::new("", dimensions.into(), false, data_type.sample_type(), storage);
    read_metadata(&header, &mut variable.metadata, context)?;
    Ok(Variable { axes: Some(axes.into()), ..variable })
}

fn create_missing_data_error(header_path: &str) -> FileError {
    FileError::MissingEnviData { stem: get_file_name(strip_extension(header_path)).into() }
}

fn parse_data_type(header: &EnviHeader) -> FileResult<DataType> {
    let is_big_endian = header.parse_value("byte order", Some(false), parse_flag)?;
    header.parse_value("data type", None, |value| {
        let (kind, size) = match value.parse().ok()? {
            1 => (NumberKind::Unsigned, 1),
            2 => (NumberKind::Signed, 2),
            3 => (NumberKind::Signed, 4),
            4 => (NumberKind::Float, 4),
            5 => (NumberKind::Float, 8),
            12 => (NumberKind::Unsigned, 2),
            13 => (NumberKind::Unsigned, 4),
            14 => (NumberKind::Signed, 8),
            15 => (NumberKind::Unsigned, 8),
            _ => return None,
        };
        DataType::new(kind, size, is_big_endian)
    })
}

/// Returns the samples in the data `file`, for an array of `dimensions` whose elements have `element_size` bytes.
fn open_data(
    header: &EnviHeader,
    mut file: ByteRange,
    dimensions: [usize; 3],
    element_size: usize,
) -> FileResult<ByteRange> {
    let parse_padding = |key: &str, run_bytes: u64| -> FileResult<PaddedRuns> {
        let sizes = header.parse_required_list(key, &[2])?;
        let [before, after] = [0, 1].map(|index| sizes.get(index).map_or(0, |size| u64::from(*size as u32)));
        Ok(PaddedRuns { run_bytes, before, after })
    };
    // A major frame is one index of the outermost axis, and a minor frame is one of the middle axis.
    let [outer, middle, inner] = dimensions.map(|length| length as u64);
    let minor = parse_padding("minor frame offsets", inner.saturating_mul(element_size as u64))?;
    let major = parse_padding("major frame offsets", middle.saturating_mul(minor.stride()))?;
    let offset: u64 = header.parse_value("header offset", Some(0), |value| value.parse().ok())?;
    if header.parse_value("file compression", Some(false), parse_flag)? {
        file = open_gzip(&file, offset.saturating_add(outer.saturating_mul(major.stride())))?;
    }
    Ok(minor.remove_padding(major.remove_padding(file.slice_from(offset))))
}

fn parse_flag(value: &str) -> Option<bool> {
    ["0", "1"].contains(&value).then_some(value == "1")
}

/// Adds what the header beside the TIFF at `path` declares, if there is one that describes it.
pub fn add_sidecar_metadata(
    source: &dyn Source,
    path: &str,
    variable: &mut Variable,
    context: &mut OpenContext,
) -> FileResult<()> {
    let read_header =
        |stem| EnviHeader::parse(&source.open(&format!("{stem}.hdr")).ok()?.read_text().ok()?).ok();
    match [path, strip_extension(path)].into_iter().find_map(read_header).filter(describes_tiff) {
        Some(header) => read_metadata(&header, &mut variable.metadata, context),
        None => Ok(()),
    }
}

fn describes_tiff(header: &EnviHeader) -> bool {
    header.get("file type").is_some_and(|file_type| file_type.eq_ignore_ascii_case("tiff"))
}

/// Adds what `header` declares about the bands to `metadata`.
fn read_metadata(
    header: &EnviHeader,
    metadata: &mut BandMetadata,
    context: &mut OpenContext,
) -> FileResult<()> {
    let band_count = header.parse_value("bands", None, |value| value.parse().ok())?;
    for (key, values) in
        [("data gain values", &mut metadata.gains), ("data offset values", &mut metadata.offsets)]
    {
        if header.get(key).is_some() {
            *values = header.parse_required_list(key, &[1, band_count])?;
        }
    }
    metadata.no_data_value =
        header.get("data ignore value").and_then(|value| value.parse().ok()).or(metadata.no_data_value);
    match header.parse_list("bbl") {
        Some(flags) if flags.len() == band_count => metadata.set_band_flags(&flags),
        Some(_) => context
            .warnings
            .push(format!("the header's bbl does not have {band_count} entries, and is ignored")),
        None => {}
    }
    let from_names =
        || parse_labels(header.get("band names")?.split(',')).filter(|list| list.len() == band_count);
    metadata.set_wavelengths(
        &resolve_wavelengths(header, band_count, context).or_else(from_names).unwrap_or_default(),
    );
    Ok(())
}

/// Returns the header's wavelengths in nanometres, if it has one for each band.
fn resolve_wavelengths(
    header: &EnviHeader,
    band_count: usize,
    context: &mut OpenContext,
) -> Option<Vec<Option<f32>>> {
    let unit = header.get("wavelength units").unwrap_or_default().to_lowercase();
    let declared =
        header.parse_list("wavelength").or(header.parse_list("wavelengths")).filter(|_| unit != "index")?;
    let declared_count = declared.len();
    let Some(wavelengths) = to_nanometres(&declared, &unit).filter(|_| declared_count == band_count) else {
        context.warnings.push(format!(
            "the header's {declared_count} wavelengths are invalid for its {band_count} bands, and are ignored"
        ));
        return None;
    };
    let factor = wavelengths.iter().zip(&declared).find_map(|(nm, value)| Some(((*nm)? / value).round()))?;
    match factor {
        1.0 if !unit.starts_with('n') => {
            context.inferred.push("by their magnitude, the wavelengths are in nanometres".into())
        }
        1000.0 if unit.starts_with('n') => {
            context.inferred.push("by their magnitude, the wavelengths are in micrometres".into())
        }
        _ => {}
    }
    Some(wavelengths)
}
