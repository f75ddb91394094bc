//! The attributes of an HDF5 dataset that describe its values, by the CF conventions of NetCDF.

use std::collections::HashMap;

use hdf5_pure::AttrValue;

use super::BandMetadata;
use super::wavelengths::{is_wavelength_name, to_nanometres};

pub type Attributes = HashMap<String, AttrValue>;

fn to_numbers(value: &AttrValue) -> Option<Vec<f32>> {
    let integers = || Some(value.to_i64s()?.into_iter().map(|number| number as f32).collect());
    value.to_f64s().map(|numbers| numbers.into_iter().map(|number| number as f32).collect()).or_else(integers)
}

/// Returns the text of the attribute `name`, or an empty one.
pub fn get_text<'a>(attributes: &'a Attributes, name: &str) -> &'a str {
    attributes.get(name).and_then(AttrValue::as_str).unwrap_or_default()
}

/// Reads a dataset's `attributes`. Its wavelengths may instead be among `group_attributes`, and must be as many as one
/// of its `dimensions`.
pub fn read_band_metadata(
    attributes: &Attributes,
    group_attributes: &Attributes,
    dimensions: &[usize],
) -> BandMetadata {
    let get_numbers = |name: &str| attributes.get(name).and_then(to_numbers);
    let no_data_values =
        ["_FillValue", "missing_value", "Data_Ignore_Value"].into_iter().find_map(get_numbers);
    let mut metadata = BandMetadata {
        no_data_value: no_data_values.and_then(|values| values.first().copied()),
        gains: get_numbers("scale_factor").unwrap_or_default(),
        offsets: get_numbers("add_offset").unwrap_or_default(),
        ..BandMetadata::default()
    };
    let wavelengths = [attributes, group_attributes].into_iter().find_map(|attributes| {
        let lists =
            attributes.iter().filter(|(name, _)| is_wavelength_name(name)).filter_map(|(name, value)| {
                let values = to_numbers(value)
                    .filter(|values| values.len() > 1 && dimensions.contains(&values.len()))?;
                Some((name, to_nanometres(&values, get_text(attributes, "wavelength_units"))?))
            });
        lists.max_by_key(|(name, _)| *name).map(|(_, wavelengths)| wavelengths)
    });
    metadata.set_wavelengths(&wavelengths.unwrap_or_default());
    metadata.set_band_flags(&get_numbers("bbl").unwrap_or_default());
    metadata
}
