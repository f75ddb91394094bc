//! Cubes and their spectral measurements.

use ndarray::{Array2, Array3};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use vlhtrack_core::cube::{self, Bands, Sensor, mosaic};
use vlhtrack_core::{Error, Rect};
use vlhtrack_tracker::bands::BandStatistics;
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, to_ts};
use crate::error::Result;

/// The shape and band labels of a cube. It is opaque, and can be posted to another worker.
#[derive(Serialize, Deserialize, Tsify)]
#[tsify(type = "unknown")]
pub struct CubeLayout([usize; 3], Bands);

/// The mean spectra of the centre of a box and of a ring around the box.
#[derive(Serialize, Tsify)]
pub struct BoxSpectra {
    target: Vec<f32>,
    surround: Vec<f32>,
}

/// One hyperspectral frame.
#[wasm_bindgen]
pub struct Cube(pub(crate) cube::Cube);

impl Cube {
    fn from_values(values: Vec<f32>, shape: [usize; 3], bands: Bands) -> Result<Self> {
        let ([height, width, band_count], length) = (shape, values.len());
        let values = Array3::from_shape_vec(shape, values).map_err(|_| {
            Error::Invalid(format!("values must have {width}×{height}×{band_count} elements, got {length}"))
        })?;
        Ok(Self(cube::Cube::new(values, bands)?))
    }
}

#[wasm_bindgen]
impl Cube {
    /// `values` is row-major, height × width × bands, and linear in light.
    #[wasm_bindgen(constructor)]
    pub fn new(
        values: Vec<f32>,
        width: usize,
        height: usize,
        bands: usize,
        wavelengths_nm: Option<Vec<f32>>,
    ) -> Result<Self> {
        let labels = wavelengths_nm.map_or(Bands::Unlabelled, Bands::Wavelengths);
        Self::from_values(values, [height, width, bands], labels)
    }

    /// Creates a three-band cube from a colour image.
    #[wasm_bindgen(js_name = photo)]
    pub fn from_rgba(rgba: &[u8], width: usize, height: usize) -> Result<Self> {
        let rgb: Vec<[f32; 3]> =
            rgba.as_chunks().0.iter().map(|[r, g, b, _]: &[u8; 4]| [*r, *g, *b].map(f32::from)).collect();
        Self::from_values(rgb.into_flattened(), [height, width, 3], Bands::Photo)
    }

    /// Unpacks a grey image of a mosaic with cells of `period` × `period` pixels, with the bands of `sensor` if given.
    #[wasm_bindgen(js_name = fromMosaic)]
    pub fn from_mosaic(
        rgba: &[u8],
        width: usize,
        height: usize,
        period: usize,
        sensor: Option<Ts<Sensor>>,
    ) -> Result<Self> {
        mosaic::check_period(period)?;
        let sensor = sensor.map(from_ts).transpose()?;
        if let Some(sensor) = sensor.filter(|sensor| sensor.period() != period) {
            let (name, expected) = (sensor.display_name(), sensor.period());
            return Err(
                Error::Invalid(format!("the {name} mosaic's side is {expected}, not {period}")).into()
            );
        }
        let levels = rgba.as_chunks().0.iter().map(|[_, green, ..]: &[u8; 4]| f32::from(*green)).collect();
        let levels = Array2::from_shape_vec((height, width), levels).map_err(|_| {
            Error::Invalid(format!("rgba must have {width}×{height}×4 elements, got {}", rgba.len()))
        })?;
        let wavelengths = sensor.map(Sensor::wavelengths_nm);
        let values = mosaic::unpack(levels, period, wavelengths.as_ref().map_or(period * period, Vec::len));
        Ok(Self(cube::Cube::new(values, wavelengths.map_or(Bands::Unlabelled, Bands::Wavelengths))?))
    }

    /// Recreates a cube from the results of `values` and `layout`.
    #[wasm_bindgen(js_name = rebuild)]
    pub fn from_parts(values: Vec<f32>, layout: Ts<CubeLayout>) -> Result<Self> {
        let CubeLayout(shape, bands) = from_ts(layout)?;
        Self::from_values(values, shape, bands)
    }

    /// Copies the values into a transferable array. Reuses `buffer` if it has the same length, which is several
    /// times faster than allocating.
    #[wasm_bindgen(js_name = values)]
    pub fn copy_values(&self, buffer: Option<js_sys::Float32Array>) -> js_sys::Float32Array {
        let values = self.0.values().to_slice().expect("a cube is contiguous and row-major");
        let buffer = buffer.filter(|buffer| buffer.length() as usize == values.len());
        buffer.inspect(|buffer| buffer.copy_from(values)).unwrap_or_else(|| values.into())
    }

    /// The second argument of `rebuild`.
    pub fn layout(&self) -> Ts<CubeLayout> {
        to_ts(&CubeLayout([self.height(), self.width(), self.band_count()], self.0.bands().clone()))
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.0.width()
    }

    #[wasm_bindgen(getter)]
    pub fn height(&self) -> usize {
        self.0.height()
    }

    #[wasm_bindgen(getter = bands)]
    pub fn band_count(&self) -> usize {
        self.0.band_count()
    }

    /// The band centres in nanometres, if known.
    #[wasm_bindgen(getter)]
    pub fn wavelengths(&self) -> Option<Vec<f32>> {
        self.0.wavelengths().map(Vec::from)
    }

    /// The spectrum of the pixel that contains (`x`, `y`).
    #[wasm_bindgen(js_name = spectrum)]
    pub fn spectrum_at(&self, x: f64, y: f64) -> Vec<f32> {
        self.0.spectrum_at([x, y]).to_vec()
    }

    #[wasm_bindgen(js_name = spectra)]
    pub fn compute_box_spectra(&self, rect: Ts<Rect>) -> Result<Ts<BoxSpectra>> {
        let [target, surround] = self.0.compute_target_and_surround_spectra(&from_ts(rect)?);
        Ok(to_ts(&BoxSpectra { target, surround }))
    }

    /// Interleaves the bands into a single-band mosaic with cells of `period` × `period` pixels.
    #[wasm_bindgen(js_name = mosaic)]
    pub fn to_mosaic(&self, period: usize) -> Result<Self> {
        Ok(Self(self.0.to_mosaic(period)?))
    }

    /// Encodes that mosaic as a 16-bit PNG, the frame format of HOT.
    #[wasm_bindgen(js_name = mosaicPng)]
    pub fn encode_mosaic_png(&self, period: usize) -> Result<Vec<u8>> {
        Ok(vlhtrack_formats::encode_mosaic(&self.0, period)?)
    }
}

/// The angle between spectra `a` and `b`, in degrees.
#[wasm_bindgen(js_name = spectralAngle)]
pub fn compute_spectral_angle(a: &[f32], b: &[f32]) -> f64 {
    cube::spectral_angle(a, b)
}

/// Runs the first three steps of LBSM with `cluster_count` clusters.
#[wasm_bindgen(js_name = computeBandStatistics)]
pub fn compute_band_statistics(cube: &Cube, cluster_count: usize) -> Ts<BandStatistics> {
    to_ts(&BandStatistics::new(&cube.0, cluster_count))
}
