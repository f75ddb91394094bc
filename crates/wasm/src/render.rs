//! Renderers from cubes to row-major RGBA images.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use vlhtrack_core::{Rect, cube};
use wasm_bindgen::prelude::*;

use crate::convert::from_ts;
use crate::cube::Cube;
use crate::error::Result;

/// Renders false colour.
#[wasm_bindgen]
pub struct FalseColour {
    renderer: cube::FalseColour,
    white_levels: Vec<f32>,
}

#[wasm_bindgen]
impl FalseColour {
    /// Sets the exposure and white balance from `first_frame`, of which `clip_percent` may saturate.
    #[wasm_bindgen(constructor)]
    pub fn new(first_frame: &Cube, clip_percent: Option<f32>) -> Self {
        let renderer = match clip_percent {
            Some(percent) => cube::FalseColour::with_clipping(&first_frame.0, percent / 100.0),
            None => cube::FalseColour::new(&first_frame.0),
        };
        Self { renderer, white_levels: cube::compute_white_levels(&first_frame.0) }
    }

    #[wasm_bindgen(js_name = renderRgba)]
    pub fn render_rgba(&self, cube: &Cube) -> Vec<u8> {
        self.renderer.render_rgba(&cube.0)
    }

    /// Divides each band by its white level, which cancels the per-band gains.
    #[wasm_bindgen(js_name = balanceSpectrum)]
    pub fn balance_spectrum(&self, spectrum: &[f32]) -> Vec<f32> {
        spectrum
            .iter()
            .zip(&self.white_levels)
            .map(|(value, white)| cube::finite_or_zero(value / white))
            .collect()
    }

    /// Returns the red, green and blue of `spectrum`, each from 0 to 1.
    #[wasm_bindgen(js_name = computeRgb)]
    pub fn compute_rgb(&self, spectrum: &[f32]) -> Vec<f32> {
        self.renderer.rgb(spectrum).into()
    }
}

/// Zero-based band indices.
#[derive(Deserialize, Tsify)]
#[serde(transparent)]
pub struct BandIndices(Vec<usize>);

/// Renders one band as grey, or three as red, green and blue.
#[wasm_bindgen]
pub struct BandView(cube::BandView);

#[wasm_bindgen]
impl BandView {
    /// Stretches each band between its `clip_percent` and `100 - clip_percent` percentiles in `first_frame`.
    #[wasm_bindgen(constructor)]
    pub fn new(first_frame: &Cube, bands: Ts<BandIndices>, clip_percent: f32) -> Result<Self> {
        Ok(Self(cube::BandView::new(&first_frame.0, &from_ts(bands)?.0, clip_percent / 100.0)?))
    }

    #[wasm_bindgen(js_name = renderRgba)]
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        Ok(self.0.render_rgba(&cube.0)?)
    }
}

/// Renders how well each pixel matches a target's spectral signature.
#[wasm_bindgen]
pub struct SignatureView(vlhtrack_tracker::SignatureView);

#[wasm_bindgen]
impl SignatureView {
    /// Fits the signature to `rect` in `first_frame`.
    #[wasm_bindgen(constructor)]
    pub fn new(first_frame: &Cube, rect: Ts<Rect>) -> Result<Self> {
        Ok(Self(vlhtrack_tracker::SignatureView::new(&first_frame.0, &from_ts(rect)?)?))
    }

    #[wasm_bindgen(js_name = renderRgba)]
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        Ok(self.0.render_rgba(&cube.0)?)
    }
}

/// Renders `(A - B) / (A + B)` of two bands.
#[wasm_bindgen]
pub struct NormalisedDifferenceView(cube::NormalisedDifference);

#[wasm_bindgen]
impl NormalisedDifferenceView {
    #[wasm_bindgen(constructor)]
    pub fn new(band_a: usize, band_b: usize) -> Self {
        Self(cube::NormalisedDifference([band_a, band_b]))
    }

    #[wasm_bindgen(js_name = renderRgba)]
    pub fn render_rgba(&self, cube: &Cube) -> Result<Vec<u8>> {
        Ok(self.0.render_rgba(&cube.0)?)
    }

    /// Returns a value from -1 to 1, or NaN where it is undefined.
    #[wasm_bindgen(js_name = computeValue)]
    pub fn compute_value(&self, spectrum: &[f32]) -> f32 {
        self.0.compute_value(spectrum)
    }

    /// Renders the values from -1 to 1 as one row of `width` pixels.
    #[wasm_bindgen(js_name = renderLegend)]
    pub fn render_legend(width: usize) -> Vec<u8> {
        cube::NormalisedDifference::render_legend(width)
    }
}

/// Returns the indices of NDVI's near-infrared and red bands, if there are both.
#[wasm_bindgen(js_name = findNdviBands)]
pub fn find_ndvi_bands(wavelengths_nm: &[f32]) -> Option<Vec<usize>> {
    Some(cube::NormalisedDifference::find_ndvi(wavelengths_nm)?.0.into())
}
