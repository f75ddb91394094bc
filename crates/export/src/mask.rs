//! A mask at one bit for each cell.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use vlhtrack_core::Rect;

/// A square grid of cells that is scaled to cover a region of the frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedMask {
    region: Rect,
    size: usize,
    /// Row-major, least significant bit first.
    #[serde(serialize_with = "serialise_base64", deserialize_with = "deserialise_base64")]
    bits: Vec<u8>,
}

fn serialise_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn deserialise_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl PackedMask {
    /// `logits` is a row-major square grid over `region`, positive on the target.
    pub fn from_logits(region: Rect, logits: &[f32]) -> Self {
        let pack_byte =
            |cells: &[f32]| cells.iter().rfold(0, |byte, logit| byte << 1 | u8::from(*logit > 0.0));
        Self { region, size: logits.len().isqrt(), bits: logits.chunks(8).map(pack_byte).collect() }
    }

    /// Returns the row-major pixels of a `width × height` frame, by nearest neighbour: true on the target.
    pub fn render_pixels(&self, width: usize, height: usize) -> Vec<bool> {
        let list_cells = |pixel_count: usize, start: f64, length: f64| {
            (0..pixel_count).filter_map(move |pixel| {
                let fraction = (pixel as f64 + 0.5 - start) / length;
                (0.0..1.0).contains(&fraction).then_some((pixel, (fraction * self.size as f64) as usize))
            })
        };
        let columns: Vec<_> = list_cells(width, self.region.x, self.region.w).collect();
        let mut pixels = vec![false; width * height];
        for (y, row) in list_cells(height, self.region.y, self.region.h) {
            for (x, column) in &columns {
                let cell = row.saturating_mul(self.size).saturating_add(*column);
                pixels[y * width + x] =
                    self.bits.get(cell / 8).is_some_and(|byte| byte >> (cell % 8) & 1 == 1);
            }
        }
        pixels
    }
}
