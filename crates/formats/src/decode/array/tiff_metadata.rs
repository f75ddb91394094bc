//! The metadata that tifffile, ImageJ, OME and GDAL add to a TIFF. The format itself does not say whether pages are bands
//! or frames.

use roxmltree::Document;
use vlhtrack_core::error::FileError;

use super::axes::parse_axes;
use crate::error::FileResult;

/// An array's dimensions, and its axis order if that is known. `?` stands for an axis of either bands or frames.
pub type ArrayLayout = (Vec<usize>, Option<String>);

/// Returns the layout of a TIFF without metadata. Pages with several samples for each pixel are frames.
pub fn get_default_layout(page_count: usize, page_dimensions: &[usize], page_axes: &str) -> ArrayLayout {
    if page_count == 1 {
        return (page_dimensions.to_vec(), Some(page_axes.into()));
    }
    let outer_axis = if page_dimensions.len() == 2 { '?' } else { 't' };
    ([&[page_count], page_dimensions].concat(), Some(format!("{outer_axis}{page_axes}")))
}

/// Returns the layout in a `description` by tifffile, ImageJ or OME, if it adds information to the default layout.
pub fn parse_layout(
    description: &str,
    page_count: usize,
    page_dimensions: &[usize],
    page_axes: &str,
) -> FileResult<Option<ArrayLayout>> {
    if let Ok(json) = serde_json::from_str::<serde_json::Value>(description) {
        // tifffile stores any array as pages of its last two axes, even height × width × bands.
        let dimensions: Vec<usize> = serde_json::from_value(json["shape"].clone()).unwrap_or_default();
        let axes = json["axes"].as_str().and_then(|axes| parse_axes(&axes.replace(['S', 'E'], "b")).ok());
        let axes = axes.filter(|axes| axes.len() == dimensions.len());
        let counts = count_values(&dimensions).zip(count_values(&[&[page_count], page_dimensions].concat()));
        let is_usable = dimensions.len() > 2 && (page_dimensions.len() == 2 || axes.is_some());
        let is_cube = dimensions.len() == 3 && !axes.as_ref().is_some_and(|axes| axes.contains('t'));
        return Ok(match counts.filter(|_| is_usable) {
            Some((described, stored)) if described == stored => Some((dimensions, axes)),
            // Each call of tifffile's `write` adds a series with its own description.
            Some((described @ 1.., stored)) if is_cube && stored.is_multiple_of(described) => {
                Some(stack_series((stored / described) as usize, &dimensions, axes))
            }
            _ => None,
        });
    }
    let parse_imagej_field = |key| parse_imagej_field(description, key);
    let (counts, frames_vary_fastest) = if description.starts_with("ImageJ") {
        if let Some(declared) = parse_imagej_field("images").filter(|declared| *declared > page_count) {
            return Err(FileError::MissingPages { declared, actual: page_count });
        }
        (["frames", "slices", "channels"].map(parse_imagej_field), false)
    } else {
        let Ok(xml) = Document::parse(description) else { return Ok(None) };
        let Some(pixels) = xml.descendants().find(|node| node.has_tag_name("Pixels")) else {
            return Ok(None);
        };
        let counts = ["SizeT", "SizeZ", "SizeC"].map(|name| pixels.attribute(name)?.parse().ok());
        let order = pixels.attribute("DimensionOrder").unwrap_or_default();
        (counts, order.find('T') < order.find(if counts[1] > Some(1) { 'Z' } else { 'C' }))
    };
    let [frames, slices, channels] = counts.map(|count| count.unwrap_or(1));
    if page_dimensions.len() != 2
        || page_count == 1
        || count_values(&[frames, slices, channels]) != Some(page_count as u64)
    {
        return Ok(None);
    }
    let (outer_dimensions, outer_axes) = match (frames, slices, channels) {
        // ImageJ labels pages as slices by default, so slices alone carry no information.
        (1, _, 1) => return Ok(None),
        (1, 1, _) => (vec![channels], "b"),
        (_, 1, 1) => (vec![frames], "t"),
        (1, ..) => return Ok(Some(([&[slices, channels], page_dimensions].concat(), None))),
        _ if frames_vary_fastest => (vec![slices * channels, frames], "bt"),
        _ => (vec![frames, slices * channels], "tb"),
    };
    Ok(Some(([&outer_dimensions, page_dimensions].concat(), Some(format!("{outer_axes}{page_axes}")))))
}

fn parse_imagej_field(description: &str, key: &str) -> Option<usize> {
    description.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')?.trim().parse().ok())
}

fn count_values(lengths: &[usize]) -> Option<u64> {
    lengths.iter().try_fold(1u64, |product, length| product.checked_mul(*length as u64))
}

/// Returns the number of pages that ImageJ's `description` declares, or tifffile's if it is marked as truncated.
pub fn count_declared_pages(description: &str, values_per_page: usize) -> Option<usize> {
    if description.starts_with("ImageJ") {
        return parse_imagej_field(description, "images");
    }
    let json = serde_json::from_str::<serde_json::Value>(description)
        .ok()
        .filter(|json| json["truncated"] == true)?;
    let dimensions: Vec<usize> = serde_json::from_value(json["shape"].clone()).ok()?;
    (count_values(&dimensions)? / values_per_page as u64).try_into().ok()
}

/// Returns the layout of `frame_count` series, each of which is a cube with these `dimensions` and `axes`.
fn stack_series(frame_count: usize, dimensions: &[usize], axes: Option<String>) -> ArrayLayout {
    let axes = axes.or_else(|| match *dimensions {
        [first, middle, last] if first < middle.min(last) => Some("bhw".into()),
        [first, middle, last] if last < first.min(middle) => Some("hwb".into()),
        _ => None,
    });
    ([&[frame_count], dimensions].concat(), axes.map(|axes| format!("t{axes}")))
}
