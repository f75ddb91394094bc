//! The three snapshot-mosaic cameras of the Hyperspectral Object Tracking challenge.

use serde::{Deserialize, Serialize};

/// A HOT camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Sensor {
    /// Visible light.
    Vis,
    /// Near infrared.
    Nir,
    /// Red and near infrared.
    Rednir,
}

impl Sensor {
    /// Every sensor.
    pub const ALL: [Self; 3] = [Self::Vis, Self::Nir, Self::Rednir];

    /// The name used in flags, directories and challenge IDs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vis => "vis",
            Self::Nir => "nir",
            Self::Rednir => "rednir",
        }
    }

    /// The band count and range, as one line of help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Vis => "16 bands, 470-620 nm",
            Self::Nir => "25 bands, about 665-960 nm",
            Self::Rednir => "15 bands, about 600-850 nm",
        }
    }

    /// The name used in messages.
    pub fn display_name(self) -> &'static str {
        &self.directory_name()["HSI-".len()..]
    }

    /// The directory that holds this sensor's sequences in the challenge's data set.
    pub fn directory_name(self) -> &'static str {
        match self {
            Self::Vis => "HSI-VIS",
            Self::Nir => "HSI-NIR",
            Self::Rednir => "HSI-RedNIR",
        }
    }

    /// The side of the mosaic's repeating cell.
    pub fn period(self) -> usize {
        if self == Self::Nir { 5 } else { 4 }
    }

    /// Returns true if `count` is this sensor's band count, with or without RedNIR's empty sixteenth band.
    pub fn has_bands(self, count: usize) -> bool {
        [self.wavelengths_nm().len(), self.period().pow(2)].contains(&count)
    }

    /// Nominal band centres, evenly spaced over the sensor's range: the real ones are not published.
    pub fn wavelengths_nm(self) -> Vec<f32> {
        let (first, last, count) = match self {
            Self::Vis => (470.0, 620.0, 16),
            Self::Nir => (665.0, 960.0, 25),
            Self::Rednir => (600.0, 850.0, 15),
        };
        ndarray::Array1::linspace(first, last, count).mapv(f32::round).to_vec()
    }
}
