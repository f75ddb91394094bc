//! What GDAL, OME, tifffile and a multispectral camera's XMP declare about a TIFF's bands.

use std::collections::BTreeMap;

use roxmltree::Document;
use vlhtrack_core::cube::MAX_BANDS;

use super::BandMetadata;
use super::wavelengths::{is_wavelength_name, parse_labels, to_nanometres};

type Wavelengths = Vec<Option<f32>>;

/// The items of GDAL's metadata that belong to a band: for each name in lower case, the text for each band.
#[derive(Default)]
struct GdalItems(BTreeMap<String, BTreeMap<usize, String>>);

impl GdalItems {
    fn parse(metadata: &str) -> Self {
        let mut items = Self::default();
        let Ok(xml) = Document::parse(metadata) else { return items };
        for item in xml.descendants() {
            let band = item
                .attribute("sample")
                .and_then(|sample| sample.parse().ok())
                .filter(|band| *band < MAX_BANDS);
            if let (Some(name), Some(band)) = (item.attribute("name"), band) {
                items
                    .0
                    .entry(name.to_lowercase())
                    .or_default()
                    .insert(band, item.text().unwrap_or_default().trim().into());
            }
        }
        items
    }

    fn list_texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).into_iter().flat_map(|texts| texts.values().map(String::as_str))
    }

    /// Returns a number for each of `band_count` bands, with `default` for a band that has no item, or none if none has.
    fn list_numbers(&self, name: &str, band_count: usize, default: f32) -> Vec<f32> {
        let Some(texts) = self.0.get(name) else { return Vec::new() };
        (0..band_count)
            .map(|band| texts.get(&band).and_then(|text| text.parse().ok()).unwrap_or(default))
            .collect()
    }

    fn find_wavelengths(&self, band_count: usize) -> Option<Wavelengths> {
        let unit = self.list_texts("wavelength_units").next().unwrap_or_default();
        to_nanometres(&self.list_numbers("wavelength", band_count, 0.0), unit)
            .or_else(|| to_nanometres(&self.list_numbers("central_wavelength_um", band_count, 0.0), ""))
            .or_else(|| parse_labels(self.list_texts("description")))
    }
}

/// Returns the wavelengths in the channels of an OME `description`, or in a list of tifffile's.
fn parse_description(description: &str) -> Option<Wavelengths> {
    if let Ok(serde_json::Value::Object(json)) = serde_json::from_str(description) {
        let mut lists = json.into_iter().filter(|(name, _)| is_wavelength_name(name));
        return lists
            .find_map(|(_, list)| to_nanometres(&serde_json::from_value::<Vec<f32>>(list).ok()?, ""));
    }
    let xml = Document::parse(description).ok()?;
    let pixels = xml.descendants().find(|node| node.has_tag_name("Pixels"))?;
    let channels = pixels.children().filter(|node| node.has_tag_name("Channel"));
    let unit =
        channels.clone().find_map(|channel| channel.attribute("EmissionWavelengthUnit")).unwrap_or_default();
    let emissions: Option<Vec<f32>> =
        channels.clone().map(|channel| channel.attribute("EmissionWavelength")?.parse().ok()).collect();
    emissions
        .and_then(|emissions| to_nanometres(&emissions, unit))
        .or_else(|| parse_labels(channels.map(|channel| channel.attribute("Name").unwrap_or_default())))
}

/// Returns the wavelength that MicaSense, DJI and Parrot cameras write, as an element or as an attribute.
fn parse_xmp(xmp: &str) -> Option<Wavelengths> {
    let value = xmp.split_once(":CentralWavelength")?.1.trim_start_matches(['>', '=', '"', '\'', ' ']);
    to_nanometres(&[value.split(['<', '"', '\'']).next()?.trim().parse().ok()?], "")
}

/// `band_count` is the number of samples in a pixel.
pub fn read_band_metadata(
    description: &str,
    gdal_metadata: &str,
    xmp: &str,
    band_count: usize,
) -> BandMetadata {
    let items = GdalItems::parse(gdal_metadata);
    let mut metadata = BandMetadata {
        gains: items.list_numbers("scale", band_count, 1.0),
        offsets: items.list_numbers("offset", band_count, 0.0),
        ..BandMetadata::default()
    };
    metadata.set_band_flags(&items.list_numbers("bbl", band_count, 1.0));
    let wavelengths = items
        .find_wavelengths(band_count)
        .or_else(|| parse_description(description))
        .or_else(|| parse_xmp(xmp));
    metadata.set_wavelengths(&wavelengths.unwrap_or_default());
    metadata
}
