//! Infers an array's axis order from its dimensions and values. `docs/formats.md` lists the rules.

use ndarray::{ArrayD, Axis, Slice};
use vlhtrack_core::cube::{MAX_BANDS, Shape, finite_or_zero};
use vlhtrack_core::error::{AmbiguityCause, ChoiceLabel, FileError, format_dimensions};
use vlhtrack_core::{Choice, Error, Result};

use super::Variable;
use super::axes::{get_axis_length, parse_axes};
use crate::ReadOptions;
use crate::context::OpenContext;
use crate::error::{FileResult, with_path};
use crate::sensor::period::is_distinct_mosaic;

/// An image with a shorter side than this has too few pixels for inference from its values.
const MIN_SIDE: usize = 8;
/// The sample that is read for inference has at most this many indices of the outermost axis, and this many values.
const MAX_SAMPLE_LENGTH: usize = 48;
const MAX_SAMPLE_VALUES: usize = 1 << 24;

/// Returns the axis order that the options give, or else the file, or else the array's dimensions and values.
pub fn resolve_axes(variable: &Variable, path: &str, context: &mut OpenContext) -> Result<String> {
    let dimensions = &variable.dimensions[..];
    if let Some(text) = &context.options.axes {
        let axes = parse_axes(text)?;
        return match axes.len() == dimensions.len() {
            true => Ok(axes),
            false => Err(Error::file(path, FileError::AxesMismatch { axes, dimensions: dimensions.into() })),
        };
    }
    let all_orders: &[&str] = match (variable.axes.as_deref(), dimensions.len()) {
        (Some("?hw"), _) => &["bhw"],
        (Some(axes), _) => return Ok(axes.into()),
        (_, 2) => return Ok("hw".into()),
        (_, 3) => &["hwb", "bhw"],
        (_, 4) => &["thwb", "tbhw", "hwbt", "bhwt", "bthw", "hwtb"],
        _ => return Err(Error::file(path, FileError::InvalidRank { dimensions: dimensions.into() })),
    };
    let box_row_count = context.box_row_count.filter(|count| *count > 1);
    let mut possible_orders = all_orders.to_vec();
    let wavelength_count = variable.metadata.wavelengths.as_ref().map(Vec::len);
    retain_if_any(&mut possible_orders, |axes| {
        wavelength_count == Some(get_axis_length(dimensions, axes, 'b'))
    });
    let mut candidates = match dimensions.len() {
        3 => infer_3d_orders(variable, all_orders, &possible_orders, box_row_count, &context.options)
            .map_err(with_path(path))?,
        _ => infer_4d_orders(variable, possible_orders, box_row_count),
    };
    if all_orders.len() == 2 {
        add_line_interleaved_order(&mut candidates, dimensions, wavelength_count);
    }
    let [axes] = candidates[..] else {
        let choices = candidates.iter().map(|axes| Choice::new(create_label(dimensions, axes), axes));
        return Err(Error::ambiguous(
            path,
            AmbiguityCause::AxisOrder { dimensions: dimensions.into() },
            choices,
        ));
    };
    let label = create_label(dimensions, axes);
    context.inferred.push(format!("the axes of {} are {axes}: {label}", format_dimensions(dimensions)));
    context.options.axes = Some(axes.into());
    Ok(axes.into())
}

/// A line-scan camera stores lines × bands × samples. That order is taken if only the middle axis fits the wavelengths.
/// It is offered if the others are ambiguous, or would make the image a thin strip.
fn add_line_interleaved_order(
    candidates: &mut Vec<&str>,
    dimensions: &[usize],
    wavelength_count: Option<usize>,
) {
    let [first, middle, last] = [0, 1, 2].map(|axis| dimensions[axis]);
    let is_explained = [Some(first), Some(last)].contains(&wavelength_count);
    let is_strip = middle > 1 && 2 * middle < first.min(last) && !candidates[0].contains('t');
    if wavelength_count == Some(middle) && !is_explained {
        *candidates = vec!["hbw"];
    } else if middle <= MAX_BANDS && !is_explained && (is_strip || candidates.len() > 1) {
        candidates.push("hbw");
    }
}

fn create_label(dimensions: &[usize], axes: &str) -> ChoiceLabel {
    let [height, width, bands, frame_count] =
        ['h', 'w', 'b', 't'].map(|letter| get_axis_length(dimensions, axes, letter));
    ChoiceLabel::Frames { frame_count, shape: Shape { width, height, bands } }
}

/// Retains the `orders` that satisfy `predicate`, or all of them if none does.
fn retain_if_any(orders: &mut Vec<&str>, predicate: impl Fn(&str) -> bool) {
    if orders.iter().any(|axes| predicate(axes)) {
        orders.retain(|axes| predicate(axes));
    }
}

/// Retains the `orders` whose shorter image side is over half of the longest such side, and returns that longest side.
fn retain_wide_images(orders: &mut Vec<&str>, dimensions: &[usize]) -> usize {
    let get_short_side =
        |axes: &str| get_axis_length(dimensions, axes, 'h').min(get_axis_length(dimensions, axes, 'w'));
    let max_short_side = orders.iter().map(|axes| get_short_side(axes)).max().unwrap_or(0);
    retain_if_any(orders, |axes| get_short_side(axes) > max_short_side / 2);
    max_short_side
}

fn retain_square_images(orders: &mut Vec<&str>, dimensions: &[usize]) {
    retain_if_any(orders, |axes| {
        get_axis_length(dimensions, axes, 'h') == get_axis_length(dimensions, axes, 'w')
    });
}

/// Returns the plausible orders among `candidates` for a video.
fn infer_4d_orders<'a>(
    variable: &Variable,
    mut candidates: Vec<&'a str>,
    box_row_count: Option<usize>,
) -> Vec<&'a str> {
    let dimensions = &variable.dimensions[..];
    retain_if_any(&mut candidates, |axes| get_axis_length(dimensions, axes, 'b') <= MAX_BANDS);
    retain_wide_images(&mut candidates, dimensions);
    retain_if_any(&mut candidates, |axes| box_row_count == Some(get_axis_length(dimensions, axes, 't')));
    // By convention, time is the last axis in MATLAB and the first in NumPy.
    let is_matlab = !variable.name.is_empty() && variable.is_column_major;
    retain_if_any(&mut candidates, |axes| if is_matlab { axes == "hwbt" } else { axes.starts_with('t') });
    retain_if_any(&mut candidates, |axes| axes.starts_with('t') || axes.ends_with('t'));
    retain_square_images(&mut candidates, dimensions);
    candidates
}

/// Returns the plausible orders for a cube or a greyscale video. `possible_orders` is the subset of `all_orders` that
/// agrees with the variable's wavelengths.
fn infer_3d_orders<'a>(
    variable: &Variable,
    all_orders: &[&'a str],
    possible_orders: &[&'a str],
    box_row_count: Option<usize>,
    options: &ReadOptions,
) -> FileResult<Vec<&'a str>> {
    let (dimensions, sample) = (&variable.dimensions[..], read_sample(variable)?);
    let mut candidates = possible_orders.to_vec();
    let max_short_side = retain_wide_images(&mut candidates, dimensions);
    let are_dimensions_ambiguous = candidates.len() > 1;
    retain_square_images(&mut candidates, dimensions);
    let from_dimensions = match candidates[..] {
        [axes] => Some(axes),
        _ if variable.is_paged => Some("bhw"),
        _ => (max_short_side < MIN_SIDE || suggests_bands_last(dimensions)).then_some("hwb"),
    };
    let from_values =
        sample.as_ref().and_then(infer_from_values).filter(|(axes, _)| possible_orders.contains(axes));
    let axes = match (from_dimensions, from_values) {
        // A TIFF's pages are only a fallback.
        (Some(_), Some((measured, true))) if variable.is_paged && candidates.len() > 1 => measured,
        // Values cannot override dimensions that are unambiguous and have the conventional order `hwb`.
        (Some(assumed), Some((measured, is_confident)))
            if assumed != measured && (are_dimensions_ambiguous || is_confident && measured == "hwb") =>
        {
            return Ok(all_orders.to_vec());
        }
        (Some(axes), _) | (None, Some((axes, true))) => axes,
        (None, _) => return Ok(candidates),
    };
    let plane_axis = axes.find('b').expect("both 3-D orders have a band axis");
    let are_frames = box_row_count == Some(dimensions[plane_axis])
        || plane_axis == 0 && dimensions[0] > MAX_BANDS
        || are_planes_mosaics(variable, plane_axis, sample.as_ref(), options);
    Ok(vec![match are_frames && variable.metadata.wavelengths.is_none() && dimensions[plane_axis] > 1 {
        true if plane_axis == 0 => "thw",
        true => "hwt",
        false => axes,
    }])
}

/// Returns true if the convention `hwb` can be assumed: the last axis is much shorter or much longer than both others
/// and the image would not be a thin strip, or the first axis is too long to hold bands.
fn suggests_bands_last(dimensions: &[usize]) -> bool {
    let [first, middle, last] = [0, 1, 2].map(|axis| dimensions[axis] as f64);
    (1.2 * last <= first.min(middle) || last >= 3.0 * first.max(middle) && dimensions[2] <= MAX_BANDS)
        && first < 8.0 * middle
        || dimensions[0] > MAX_BANDS
}

/// Reads the first indices of the outermost of three axes. Returns `None` if one index exceeds `MAX_SAMPLE_VALUES`.
fn read_sample(variable: &Variable) -> FileResult<Option<ArrayD<f32>>> {
    let (outer_axis, dimensions) = (variable.outermost_axis(), &variable.dimensions);
    let max_length = if variable.axes.is_some() { 1 } else { MAX_SAMPLE_LENGTH };
    let plane_values = dimensions[1].saturating_mul(dimensions[2 - outer_axis]);
    let length = (MAX_SAMPLE_VALUES / plane_values).min(max_length).min(dimensions[outer_axis]);
    (length > 0).then(|| variable.read_slab(outer_axis, 0..length)).transpose()
}

/// Returns true if the planes along `axis` are mosaics, and therefore frames.
fn are_planes_mosaics(
    variable: &Variable,
    axis: usize,
    sample: Option<&ArrayD<f32>>,
    options: &ReadOptions,
) -> bool {
    let may_be_sensor_frames = options.sensor.is_some() && axis == 0;
    let first_plane = sample
        .filter(|_| may_be_sensor_frames || axis == variable.outermost_axis())
        .map(|sample| sample.index_axis(Axis(axis), 0));
    let has_mosaic_pattern = || {
        first_plane
            .is_some_and(|plane| is_distinct_mosaic(plane.into_dimensionality().expect("two axes remain")))
    };
    match (options.sensor, options.mosaic) {
        (Some(sensor), _) => {
            may_be_sensor_frames && !sensor.has_bands(variable.dimensions[axis]) || has_mosaic_pattern()
        }
        (_, Some(period)) => period > 1,
        _ => options.calibration.is_some() || has_mosaic_pattern(),
    }
}

/// Returns the order that the values of a 3-D `sample` suggest, and whether the margin is large.
///
/// An image varies at about the same rate vertically and horizontally, and a spectrum at a different rate. The middle
/// axis is always spatial, so the other spatial axis is the outer axis whose rate is closer to the middle one's.
fn infer_from_values(sample: &ArrayD<f32>) -> Option<(&'static str, bool)> {
    const LAGS: [usize; 3] = [1, 2, 4];
    const CROP_SIZE: usize = 96;
    if sample.shape().iter().any(|length| *length < MIN_SIDE) {
        return None;
    }
    let crop = sample.slice_each_axis(|axis| {
        Slice::from(axis.len.saturating_sub(CROP_SIZE) / 2..(axis.len + CROP_SIZE).min(2 * axis.len) / 2)
    });
    let compute_log_rate = |axis: usize, lag: usize| {
        let [leading, trailing] = [Slice::from(..-(lag as isize)), Slice::from(lag..)]
            .map(|slice| crop.slice_axis(Axis(axis), slice));
        let differences = leading.iter().zip(&trailing).map(|(a, b)| f64::from(finite_or_zero(a - b).abs()));
        (differences.sum::<f64>() / leading.len() as f64).ln()
    };
    let [first_distance, last_distance] = [0, 2].map(|axis| {
        LAGS.iter().map(|lag| (compute_log_rate(axis, *lag) - compute_log_rate(1, *lag)).abs()).sum::<f64>()
            / 3.0
    });
    let (axes, spatial_distance, spectral_distance) = match first_distance < last_distance {
        true => ("hwb", first_distance, last_distance),
        false => ("bhw", last_distance, first_distance),
    };
    let is_confident = spatial_distance < 0.3 && spectral_distance > 2.0 * spatial_distance + 0.3;
    (spatial_distance < 0.6 && spectral_distance > spatial_distance + 0.1).then_some((axes, is_confident))
}
