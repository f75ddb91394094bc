//! imec's calibration file, which is supplied with each XIMEA or Photonfocus snapshot camera.

use std::str::FromStr;

use ndarray::{Array2, ArrayBase, Data, Ix2, s};
use roxmltree::{Document, Node};
use vlhtrack_core::cube::MAX_BANDS;
use vlhtrack_core::cube::mosaic::MAX_PERIOD;
use vlhtrack_core::error::{CalibrationError, FileError, FileFormat};

use crate::decode_text;
use crate::error::FileResult;

pub struct Calibration {
    pub period: usize,
    /// `[height, width]`.
    sensor_size: [usize; 2],
    /// `[top, left, height, width]` of the region of the sensor that has filters.
    filter_area: [usize; 4],
    /// The permutation that sorts the filters by wavelength.
    pub sorting: BandMatrix,
    /// The matrix that corrects the filters' crosstalk and secondary peaks. It is valid only for reflectance.
    pub correction: Option<BandMatrix>,
}

/// A linear map from the pixels of a mosaic cell to bands, which are sorted by wavelength.
#[derive(Clone)]
pub struct BandMatrix {
    /// In nanometres.
    pub wavelengths: Vec<f32>,
    /// `[pixels of a cell, bands]`.
    pub weights: Array2<f32>,
}

impl BandMatrix {
    /// Each entry of `bands` is a wavelength and `pixel_count` weights.
    fn new(mut bands: Vec<(f32, Vec<f32>)>, pixel_count: usize) -> FileResult<Self> {
        let is_valid =
            |(nm, weights): &(f32, Vec<f32>)| *nm > 0.0 && nm.is_finite() && weights.len() == pixel_count;
        if !(1..=MAX_BANDS).contains(&bands.len()) || !bands.iter().all(is_valid) {
            return Err(CalibrationError::InvalidBands { pixel_count }.into());
        }
        bands.sort_by(|a, b| a.0.total_cmp(&b.0));
        let weights = Array2::from_shape_fn((pixel_count, bands.len()), |(pixel, band)| bands[band].1[pixel]);
        Ok(Self { wavelengths: bands.iter().map(|(nm, _)| *nm).collect(), weights })
    }
}

fn find_elements<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |node| node.has_tag_name(name))
}

fn find_element<'a>(node: Node<'a, 'a>, name: &'a str) -> FileResult<Node<'a, 'a>> {
    let element = find_elements(node, name).next();
    element.ok_or_else(|| FileError::MissingField { format: FileFormat::Calibration, name: name.into() })
}

/// Parses `text`, which is from the element `name`.
fn parse_number<T: FromStr>(text: &str, name: &str) -> FileResult<T> {
    text.parse().map_err(|_| CalibrationError::InvalidNumber { element: name.into() }.into())
}

/// Parses the number in the first element `name` under `node`.
fn parse_element<T: FromStr>(node: Node, name: &str) -> FileResult<T> {
    parse_number(find_element(node, name)?.text().unwrap_or_default().trim(), name)
}

impl Calibration {
    pub fn parse(bytes: &[u8]) -> FileResult<Self> {
        let text = decode_text(bytes);
        let xml = Document::parse(text.trim_start())
            .map_err(|error| FileError::Corrupt { format: FileFormat::Xml, message: error.to_string() })?;
        let (sensor, zone) =
            (find_element(xml.root(), "sensor_info")?, find_element(xml.root(), "filter_zone")?);
        let period: usize = parse_element(zone, "pattern_width")?;
        let is_mosaic = zone.attribute("layout").is_none_or(|layout| layout.eq_ignore_ascii_case("mosaic"))
            && ["filter_width", "filter_height"]
                .iter()
                .all(|name| parse_element(zone, name).unwrap_or(1) == 1);
        if !is_mosaic
            || period != parse_element::<usize>(zone, "pattern_height")?
            || !(1..=MAX_PERIOD).contains(&period)
        {
            return Err(CalibrationError::NotSquareMosaic.into());
        }
        let parse_sensor_side = |name: &str| {
            parse_element(sensor, name).or_else(|_| parse_element(sensor, &format!("{name}_px")))
        };
        let area = find_element(zone, "filter_area")?;
        let [top, left, height, width] =
            ["offset_y", "offset_x", "height", "width"].map(|name| parse_element::<usize>(area, name));
        let sensor_size = [parse_sensor_side("height")?, parse_sensor_side("width")?];
        let filter_area = [top?, left?, height?, width?];
        if (0..2).any(|axis| filter_area[axis].saturating_add(filter_area[axis + 2]) > sensor_size[axis]) {
            return Err(CalibrationError::AreaOutsideSensor.into());
        }

        let pixel_count = period * period;
        let filters =
            find_elements(zone, "band").take(pixel_count + 1).enumerate().map(|(position, band)| {
                let index = band.attribute("index").and_then(|index| index.parse().ok()).unwrap_or(position);
                let one_hot = (0..pixel_count).map(|pixel| f32::from(pixel == index)).collect();
                Ok((parse_main_peak(band, zone)?, one_hot))
            });
        let sorting = BandMatrix::new(filters.collect::<FileResult<_>>()?, pixel_count)?;
        if sorting.weights.rows().into_iter().any(|pixel| pixel.sum() != 1.0) {
            return Err(CalibrationError::InvalidBandIndices { pixel_count }.into());
        }
        let is_for_reflectance = |matrix: &Node| {
            find_element(*matrix, "type").ok().and_then(|node| node.text()) != Some("irradiance")
        };
        let correction =
            find_elements(xml.root(), "correction_matrix").find(is_for_reflectance).map(|matrix| {
                let bands = find_elements(matrix, "virtual_band")
                    .map(|band| Ok((parse_element(band, "wavelength_nm")?, parse_coefficients(band)?)));
                BandMatrix::new(bands.collect::<FileResult<_>>()?, pixel_count)
            });
        Ok(Self { period, sensor_size, filter_area, sorting, correction: correction.transpose()? })
    }

    /// Returns the filter area of `frame`, which must be the whole sensor or exactly that area. In any other crop, the
    /// offset of the mosaic cells is unknown.
    pub fn crop_to_filter_area<S: Data>(&self, frame: ArrayBase<S, Ix2>) -> FileResult<ArrayBase<S, Ix2>> {
        let [top, left, height, width] = self.filter_area;
        match <[usize; 2]>::from(frame.dim()) {
            size if size == self.sensor_size => {
                Ok(frame.slice_move(s![top..top + height, left..left + width]))
            }
            size if size == [height, width] => Ok(frame),
            [frame_height, frame_width] => Err(FileError::from(CalibrationError::SizeMismatch {
                frame_size: [frame_width, frame_height],
                sensor_size: [self.sensor_size[1], self.sensor_size[0]],
                area_size: [width, height],
            })),
        }
    }
}

/// Returns the wavelength of the strongest peak of `band` that reaches the sensor. A filter passes several wavelengths,
/// and the camera's blocking filters remove those outside their own passband, which may exceed the nominal range of `zone`.
fn parse_main_peak(band: Node, zone: Node) -> FileResult<f32> {
    const RANGE_MARGIN_NM: f32 = 15.0;
    /// A long-pass filter's range ends at an arbitrary large number.
    const MAX_PASSBAND_NM: f32 = 3000.0;
    let [start, end] =
        ["spectral_range_start_nm", "spectral_range_end_nm"].map(|name| parse_element::<f32>(zone, name));
    let list_limits = |name| {
        find_elements(zone.document().root(), "optical_component")
            .filter_map(move |filter| parse_element::<f32>(filter, name).ok())
    };
    let passband_start = list_limits("transmission_range_start_nm").reduce(f32::max).filter(|nm| *nm > 0.0);
    let passband_end =
        list_limits("transmission_range_end_nm").reduce(f32::min).filter(|nm| *nm < MAX_PASSBAND_NM);
    let range = (start.unwrap_or(0.0) - RANGE_MARGIN_NM).min(passband_start.unwrap_or(f32::MAX))
        ..(end.unwrap_or(f32::MAX) + RANGE_MARGIN_NM).max(passband_end.unwrap_or(0.0));
    let score_peak = |peak: &Node| {
        let is_in_range = parse_element(*peak, "wavelength_nm").is_ok_and(|nm| range.contains(&nm));
        f32::from(is_in_range) + parse_element(*peak, "contribution").unwrap_or(0.0)
    };
    // Unlike `max_by`, `min_by` returns the first of equal peaks.
    let main_peak = find_elements(band, "peak").min_by(|a, b| score_peak(b).total_cmp(&score_peak(a)));
    parse_element(main_peak.unwrap_or(band), "wavelength_nm")
}

fn parse_coefficients(band: Node) -> FileResult<Vec<f32>> {
    let list = find_element(band, "coefficients")?;
    let fields = list.attribute("values").or(list.text()).unwrap_or_default().split([',', ' ', '\n', '\t']);
    fields.filter(|field| !field.is_empty()).map(|field| parse_number(field, "coefficients")).collect()
}
