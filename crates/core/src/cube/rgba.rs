//! Conversion to the 8-bit RGBA that a canvas or a PNG encoder takes.

use super::Cube;

/// Converts a colour in `0..=1` to opaque 8-bit RGBA.
#[inline]
pub fn to_rgba8(rgb: [f32; 3]) -> [u8; 4] {
    let [r, g, b] = rgb.map(|level| (level * 255.0 + 0.5) as u8);
    [r, g, b, 255]
}

impl Cube {
    /// Renders the frame as row-major 8-bit RGBA. `to_rgb` maps a spectrum to a colour in `0..=1`.
    pub fn render_rgba(&self, to_rgb: impl Fn(&[f32]) -> [f32; 3]) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(self.width() * self.height());
        for y in 0..self.height() {
            let spectra = self.row(y).chunks_exact(self.band_count());
            pixels.extend(spectra.map(|spectrum| to_rgba8(to_rgb(spectrum))));
        }
        pixels.into_flattened()
    }
}
