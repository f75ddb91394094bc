//! Writes a cube in a format that this crate reads.

use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Luma};
use vlhtrack_core::Result;
use vlhtrack_core::cube::Cube;

/// Encodes a `cube` of integer counts as a 16-bit PNG mosaic with this `period`.
pub fn encode_mosaic(cube: &Cube, period: usize) -> Result<Vec<u8>> {
    let mosaic = cube.to_mosaic(period)?;
    let values = mosaic.values();
    let image = ImageBuffer::from_fn(mosaic.width() as u32, mosaic.height() as u32, |x, y| {
        Luma([values[[y as usize, x as usize, 0]] as u16])
    });
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).expect("writing to memory cannot fail");
    Ok(png.into_inner())
}
