//! A frame, the meaning of its bands, and images rendered from it. This module does no file I/O.

mod band_view;
mod false_colour;
pub mod mosaic;
mod normalised_difference;
mod rgba;
mod sample;
mod sensor;
mod shape;
mod spectrum;

pub use band_view::BandView;
pub use false_colour::{FalseColour, compute_white_levels};
pub use normalised_difference::NormalisedDifference;
pub use rgba::to_rgba8;
pub use sensor::Sensor;
pub use shape::Shape;
pub use spectrum::spectral_angle;

use ndarray::{ArcArray, Array3, ArrayView3, Ix3};

use crate::{Error, Rect, Result};

/// Maximum band count of a file or a simulated camera.
pub const MAX_BANDS: usize = 1024;

/// The meaning of a cube's bands.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Bands {
    /// An ordinary image, already encoded for display: grey, or red, green and blue.
    Photo,
    /// Linear counts at these wavelengths, in nanometres.
    Wavelengths(Vec<f32>),
    /// Linear counts at unknown wavelengths, assumed to increase with the band index.
    Unlabelled,
}

/// One frame: height × width × bands, values as stored. Clones share the values.
#[derive(Clone, Debug)]
pub struct Cube {
    values: ArcArray<f32, Ix3>,
    bands: Bands,
}

impl Cube {
    /// Checks that `values` is not empty and that `bands` describes its last axis.
    pub fn new(values: Array3<f32>, bands: Bands) -> Result<Self> {
        Self::from_shared(values.into_shared(), bands)
    }

    fn from_shared(values: ArcArray<f32, Ix3>, bands: Bands) -> Result<Self> {
        let count = values.dim().2;
        let message = match &bands {
            _ if values.is_empty() => "a frame needs at least one pixel and one band".to_owned(),
            Bands::Photo if count != 1 && count != 3 => format!("a photo has 1 or 3 bands, not {count}"),
            Bands::Wavelengths(nm) if nm.len() != count => {
                format!("there are {} wavelengths for {count} bands", nm.len())
            }
            Bands::Wavelengths(nm) if !nm.iter().all(|nm| nm.is_finite() && *nm > 0.0) => {
                "wavelengths must be positive numbers".to_owned()
            }
            _ if values.is_standard_layout() => return Ok(Self { values, bands }),
            _ => return Ok(Self { values: values.as_standard_layout().into_owned().into_shared(), bands }),
        };
        Err(Error::Invalid(message))
    }

    /// Returns the same values with other `bands`, checked as in [`Cube::new`].
    pub fn with_bands(self, bands: Bands) -> Result<Self> {
        Self::from_shared(self.values, bands)
    }

    /// Height × width × bands.
    #[inline]
    pub fn values(&self) -> ArrayView3<'_, f32> {
        self.values.view()
    }

    /// Width in pixels.
    #[inline]
    pub fn width(&self) -> usize {
        self.values.dim().1
    }

    /// Height in pixels.
    #[inline]
    pub fn height(&self) -> usize {
        self.values.dim().0
    }

    /// Number of values per pixel.
    #[inline]
    pub fn band_count(&self) -> usize {
        self.values.dim().2
    }

    /// The meaning of the bands.
    #[inline]
    pub fn bands(&self) -> &Bands {
        &self.bands
    }

    /// The bands' centres in nanometres, if they are known.
    #[inline]
    pub fn wavelengths(&self) -> Option<&[f32]> {
        if let Bands::Wavelengths(nm) = &self.bands { Some(nm) } else { None }
    }

    /// The whole frame as a box.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width() as f64, self.height() as f64)
    }

    /// Returns the width, height and band count.
    #[inline]
    pub fn shape(&self) -> Shape {
        Shape { width: self.width(), height: self.height(), bands: self.band_count() }
    }

    /// Fails unless this frame has the `expected` shape, which is that of a sequence's first frame.
    pub fn check_shape(&self, expected: Shape) -> Result<()> {
        match self.shape() {
            actual if actual == expected => Ok(()),
            actual => Err(Error::ShapeMismatch { actual, expected }),
        }
    }

    /// Fails if any index in `bands` is out of range.
    pub fn check_bands(&self, bands: &[usize]) -> Result<()> {
        let last = self.band_count() - 1;
        let missing = bands.iter().find(|band| **band > last);
        missing.map_or(Ok(()), |band| {
            Err(Error::Invalid(format!("there is no band {band}: the frame has bands 0 to {last}")))
        })
    }

    /// Returns the band indices `bands` in ascending order of wavelength.
    pub fn sort_by_wavelength(&self, mut bands: [usize; 3]) -> [usize; 3] {
        let get_wavelength = |band: usize| self.wavelengths().map_or(band as f32, |nm| nm[band]);
        bands.sort_by(|a, b| get_wavelength(*a).total_cmp(&get_wavelength(*b)));
        bands
    }

    /// Clips `rect` to the frame. Fails if it is invalid, smaller than 1 pixel, or outside the frame.
    pub fn clip_box(&self, rect: &Rect) -> Result<Rect> {
        if !rect.is_valid() || rect.w.min(rect.h) < 1.0 {
            return Err(Error::BoxEmpty(*rect));
        }
        let visible = rect.intersection(&self.bounds()).filter(|part| part.w.min(part.h) >= 0.5);
        visible.ok_or(Error::BoxOutside { rect: *rect, width: self.width(), height: self.height() })
    }

    /// The spectrum of the pixel at a point, or of the nearest one inside the frame.
    #[inline]
    pub fn spectrum_at(&self, [x, y]: [f64; 2]) -> &[f32] {
        let (x, y) = ((x as usize).min(self.width() - 1), (y as usize).min(self.height() - 1));
        &self.row(y)[x * self.band_count()..][..self.band_count()]
    }

    /// The spectra of about `max_count` pixels, on a regular grid over the frame.
    #[inline]
    pub fn subsample_spectra(&self, max_count: usize) -> impl Iterator<Item = &[f32]> + Clone {
        let step = (self.bounds().area() / max_count as f64).sqrt().ceil() as usize;
        (0..self.height())
            .step_by(step)
            .flat_map(move |y| self.row(y).chunks_exact(self.band_count()).step_by(step))
    }

    #[inline]
    fn row(&self, y: usize) -> &[f32] {
        let length = self.width() * self.band_count();
        &self.values.as_slice().expect("`new` keeps the standard layout")[y * length..][..length]
    }
}

/// Maps NaN and infinity, which mark dead pixels, to zero.
#[inline]
pub fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// Returns the value below which `fraction` of `values` lie. Reorders `values`, which must not be empty.
pub fn quantile(values: &mut [f32], fraction: f32) -> f32 {
    let rank = ((values.len() - 1) as f32 * fraction).round() as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
