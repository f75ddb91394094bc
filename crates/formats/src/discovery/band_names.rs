//! Finds the band in the name of a file or a directory, such as `toy_ms_01.png`, `450nm`, `nir.png` or `IMG_0001_4.tif`.

use super::file_names::Format;
use crate::io::path::{get_file_name, strip_extension};

/// The words that precede a band's number.
const BAND_PREFIXES: [&str; 8] = ["band", "b", "ms", "ch", "channel", "wl", "wavelength", "lambda"];
/// The words for each named band, and its nominal wavelength in nanometres.
const BAND_WORDS: [(&[&str], f32); 6] = [
    (&["coastal"], 444.0),
    (&["blue", "blu", "b"], 475.0),
    (&["green", "gre", "g"], 560.0),
    (&["red", "r"], 668.0),
    (&["rededge", "re", "reg", "eir"], 717.0),
    (&["nir", "ir", "infrared"], 842.0),
];
/// The wavelengths of green, red, red edge and near-infrared in two cameras that have those four.
const MAVIC_3M_NM: [f32; 4] = [560.0, 650.0, 730.0, 860.0];
const SEQUOIA_NM: [f32; 4] = [550.0, 660.0, 735.0, 790.0];
/// The wavelengths of MicaSense's bands 1 to 5, and of the second camera's in its dual system.
const MICASENSE_NM: [f32; 10] = [475.0, 560.0, 668.0, 842.0, 717.0, 444.0, 531.0, 650.0, 705.0, 740.0];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum BandLabel {
    /// An index or a wavelength.
    Number(f32),
    /// The suffix of a MicaSense file, from 1.
    MicaSense(usize),
    /// An index into `BAND_WORDS`.
    Word(usize),
}

/// Returns `path` with `*` for its band, and that band, if it is an image whose file name has one.
pub fn parse_band_file(path: &str) -> Option<(String, BandLabel)> {
    let format = Format::from_path(path).filter(|format| *format <= Format::Tiff)?;
    let (stem, name_start) = (strip_extension(path), path.len() - get_file_name(path).len());
    let name = &stem[name_start..];
    let (range, label) =
        find_micasense_band(name).filter(|_| format == Format::Tiff).or_else(|| find_band(name))?;
    Some((format!("{}*{}", &path[..name_start + range.start], &path[name_start + range.end..]), label))
}

/// Returns the band of a directory whose whole name is one, such as `band2`, `Red` or `450nm`.
pub fn parse_band_directory(directory: &str) -> Option<BandLabel> {
    let name = get_file_name(directory);
    let (range, label) = find_band(name)?;
    let is_filler = |text: &str| {
        let word = text.trim_matches(['_', '-', ' ']).to_lowercase();
        ["", "nm"].contains(&word.as_str()) || BAND_PREFIXES.contains(&word.as_str())
    };
    (is_filler(&name[..range.start]) && is_filler(&name[range.end..])).then_some(label)
}

type Found = (std::ops::Range<usize>, BandLabel);

/// A word at the end decides, as in `MS_0001_NIR`. Elsewhere a number does, as in `red_car_band3`.
fn find_band(name: &str) -> Option<Found> {
    let word = find_band_word(name);
    word.clone().filter(|(range, _)| range.end == name.len()).or_else(|| find_band_number(name)).or(word)
}

fn find_micasense_band(name: &str) -> Option<Found> {
    let (capture, band) = name.strip_prefix("IMG_")?.split_once('_')?;
    let number =
        band.parse().ok().filter(|number| capture.len() == 4 && (1..=MICASENSE_NM.len()).contains(number))?;
    capture.parse::<u16>().ok().map(|_| (name.len() - band.len()..name.len(), BandLabel::MicaSense(number)))
}

fn find_band_number(name: &str) -> Option<Found> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let number_starts = name
        .char_indices()
        .filter(|(offset, c)| c.is_ascii_digit() && !name[..*offset].ends_with(is_numeric));
    number_starts.map(|(offset, _)| offset).find_map(|offset| {
        let suffix = name[offset..].trim_start_matches(is_numeric);
        let last_word =
            name[..offset].trim_end_matches(['_', '-', ' ']).rsplit(|c: char| !c.is_alphabetic()).next()?;
        let is_band = BAND_PREFIXES.contains(&last_word.to_lowercase().as_str())
            || suffix.to_lowercase().trim_start_matches(['_', ' ']).starts_with("nm");
        let range = offset..name.len() - suffix.len();
        is_band.then_some((range.clone(), BandLabel::Number(name[range].parse().ok()?)))
    })
}

/// Finds the last run of letters in `name` that is a band's word.
fn find_band_word(name: &str) -> Option<Found> {
    // The replacements keep the length, and so the offsets.
    let name = name
        .to_ascii_lowercase()
        .replace("red_edge", "redxedge")
        .replace("red-edge", "redxedge")
        .replace("red edge", "redxedge");
    let words = name.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.into_iter().find_map(|word| {
        let index =
            BAND_WORDS.iter().position(|(words, _)| words.contains(&word.replace("dxe", "de").as_str()))?;
        let start = word.as_ptr().addr() - name.as_ptr().addr();
        Some((start..start + word.len(), BandLabel::Word(index)))
    })
}

/// Returns the wavelengths in nanometres that the `labels` of one frame's files imply. `path` is one of those files.
pub fn find_wavelengths(labels: &[BandLabel], path: &str) -> Option<Vec<f32>> {
    let name = get_file_name(path).to_lowercase();
    let is_cave = name.contains("_ms_")
        && labels.iter().copied().eq((1..=31u8).map(|number| BandLabel::Number(number.into())));
    let is_green_to_infrared = labels.iter().copied().eq((2..6).map(BandLabel::Word));
    let wavelengths = labels.iter().enumerate().map(|(index, label)| match *label {
        BandLabel::Number(number) if is_cave => Some(390.0 + 10.0 * number),
        BandLabel::Number(nm) => (250.0..15_000.0).contains(&nm).then_some(nm),
        BandLabel::MicaSense(number) => [5, 10].contains(&labels.len()).then(|| MICASENSE_NM[number - 1]),
        BandLabel::Word(_) if is_green_to_infrared && name.contains("_ms_") => Some(MAVIC_3M_NM[index]),
        BandLabel::Word(_) if is_green_to_infrared && name.contains("_gre.") => Some(SEQUOIA_NM[index]),
        BandLabel::Word(word) => Some(BAND_WORDS[word].1),
    });
    wavelengths.collect()
}
