//! Finds wavelengths, and converts them to nanometres.

use std::ops::Range;

use vlhtrack_core::cube::MAX_BANDS;

use super::Variable;

/// The name of a list of wavelengths starts with one of these, or is one of `EXACT_NAMES`.
const NAME_PREFIXES: [&str; 5] = ["wave", "wl", "wvl", "lambda", "band"];
const EXACT_NAMES: [&str; 5] = ["nm", "centre", "centres", "center", "centers"];
const VALID_NM: Range<f32> = 100.0..30_000.0;
const SPEED_OF_LIGHT_NM_GHZ: f64 = 299_792_458.0;

/// Converts `values` to nanometres, with `None` for an entry that is not a wavelength, such as 0. Returns `None` if half
/// of them or more are not.
///
/// A `unit` of length is often missing or wrong, so the magnitude decides among nm, µm and m: no camera records 30 nm
/// or 30 µm.
pub fn to_nanometres(values: &[f32], unit: &str) -> Option<Vec<Option<f32>>> {
    let (unit, max) = (unit.trim().to_lowercase(), values.iter().copied().reduce(f32::max)?);
    let convert = |value: f64| match (unit.as_str(), max) {
        ("angstrom" | "angstroms" | "å", 1000.0..) => value / 10.0,
        ("wavenumber" | "wavenumbers" | "cm-1" | "cm^-1" | "1/cm", _) => 1e7 / value,
        ("ghz", _) => SPEED_OF_LIGHT_NM_GHZ / value,
        ("mhz", _) => 1e3 * SPEED_OF_LIGHT_NM_GHZ / value,
        ("mm" | "millimeters" | "millimetres", ..0.03) => value * 1e6,
        ("cm" | "centimeters" | "centimetres", ..0.003) => value * 1e7,
        (_, ..1e-4) => value * 1e9,
        (_, ..30.0) => value * 1e3,
        _ => value,
    };
    // Rounding makes 0.47 µm exactly 470 nm.
    let round = |nm: f64| ((nm * 1e4).round() / 1e4) as f32;
    let to_wavelength =
        |value: &f32| Some(round(convert((*value).into()))).filter(|nm| VALID_NM.contains(nm));
    let wavelengths: Vec<Option<f32>> = values.iter().map(to_wavelength).collect();
    let are_band_numbers = unit == "index"
        || [0.0, 1.0].contains(&values[0])
            && (0..).zip(values).all(|(index, value)| *value == values[0] + index as f32);
    (!are_band_numbers && 2 * wavelengths.iter().flatten().count() > values.len()).then_some(wavelengths)
}

/// Returns the wavelengths in band `labels` such as "450.5 Nanometers", "Band 3 (0.66 um)" or "450.5".
pub fn parse_labels<'a>(labels: impl Iterator<Item = &'a str>) -> Option<Vec<Option<f32>>> {
    let parse_label = |label: &str| {
        let label = label.trim().to_lowercase();
        let units = ["nm", "nanomet", "um", "µm", "μm", "micromet", "micron"];
        let before_units = units
            .iter()
            .flat_map(|unit| label.match_indices(unit))
            .map(|(offset, _)| label[..offset].trim_end());
        let mut numbers = before_units.filter_map(|prefix| {
            prefix.rsplit(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
        });
        // A number without a unit may be a band's or a frame's, unless it is large enough for nanometres.
        let bare_number = || label.strip_suffix(')').unwrap_or(&label).rsplit('(').next()?.parse().ok();
        numbers.next().or_else(|| bare_number().filter(|nm| (300.0..3000.0).contains(nm)))
    };
    to_nanometres(&labels.map(parse_label).collect::<Option<Vec<f32>>>()?, "")
}

/// Returns true if a variable or an attribute called `name` may list wavelengths.
pub fn is_wavelength_name(name: &str) -> bool {
    let name = name.rsplit(['.', '/']).next().unwrap_or(name).to_lowercase();
    (NAME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || EXACT_NAMES.contains(&name.as_str())
        || name.starts_with("cent") && ["wave", "nm", "wl", "lambda"].iter().any(|word| name.contains(word)))
        && !["width", "number", "unit", "fwhm"].iter().any(|word| name.contains(word))
}

/// Yields each of `variables` that is a vector whose length is in `frame_dimensions` and whose name satisfies
/// `is_match`, with its values.
pub fn list_band_vectors<'a>(
    variables: &'a [Variable],
    frame_dimensions: &'a [usize],
    is_match: fn(&str) -> bool,
) -> impl Iterator<Item = (&'a Variable, Vec<f32>)> {
    variables.iter().filter(move |variable| variable.rank() == 1 && is_match(&variable.name)).filter_map(
        |variable| {
            variable
                .dimensions
                .iter()
                .max()
                .filter(|length| **length <= MAX_BANDS && frame_dimensions.contains(length))?;
            Some((variable, variable.read_all().ok()?.into_iter().collect()))
        },
    )
}
