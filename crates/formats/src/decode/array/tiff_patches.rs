//! Overrides some of a TIFF's tags as the library reads them, so that it returns the samples as stored.

use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag, Type};

use crate::ByteRange;
use crate::error::FileResult;
use crate::io::RangeReader;
use crate::io::patches::Patches;

/// The only `PhotometricInterpretation` whose samples the library never converts.
const PHOTOMETRIC_BLACK_IS_ZERO: u32 = 1;
const BIG_TIFF_VERSION: u16 = 43;
/// The patched tags have low numbers, and a directory is sorted by tag, so only its first entries are searched.
const MAX_SEARCHED_ENTRIES: usize = 64;

/// A file with some bytes replaced.
pub struct PatchedTiff {
    file: ByteRange,
    patches: Patches,
}

impl PatchedTiff {
    pub fn new(file: &ByteRange) -> Self {
        Self { file: file.clone(), patches: Patches::default() }
    }

    pub fn into_file(self) -> ByteRange {
        self.patches.apply_to_file(&self.file)
    }

    /// Makes the decoder's current page, which has this `[width, height]` and `photometric` interpretation, appear as
    /// black-is-zero and a whole number of tiles wide, with tiles no taller than itself.
    ///
    /// The library inverts white-is-zero samples, and keeps only three bands of a cube that GDAL or tifffile labelled as
    /// RGB. It reads a tile that overhangs the right edge one row at a time, which often fails with LZW. In
    /// every plane but the first it reads a tile's rows below the image, which a file need not store.
    pub fn patch_page(
        &mut self,
        decoder: &mut Decoder<RangeReader>,
        [width, height]: [u32; 2],
        photometric: u32,
    ) -> FileResult<()> {
        let (tile_width, tile_height) =
            (decoder.get_chunk_type() == ChunkType::Tile).then(|| decoder.chunk_dimensions()).unzip();
        let padded_width =
            tile_width.and_then(|tile_width| width.checked_next_multiple_of(tile_width)).unwrap_or(width);
        // Most pages need no patch, and each read is slow in a browser.
        if photometric == PHOTOMETRIC_BLACK_IS_ZERO && padded_width == width && tile_height <= Some(height) {
            return Ok(());
        }

        let is_big_endian = decoder.byte_order() == ByteOrder::BigEndian;
        let decode_u16 = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let is_big_tiff = decode_u16(self.file.read_array(2)?) == BIG_TIFF_VERSION;
        let (count_size, entry_size, value_offset) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
        let entries_start = decoder.ifd_pointer().map_or(0, |pointer| pointer.0) + count_size;
        let entry_bytes =
            self.file.slice_from(entries_start).read_prefix(entry_size * MAX_SEARCHED_ENTRIES)?;
        let tile_patch = tile_height.map(|tile_height| (Tag::TileLength, tile_height.min(height)));
        let patches =
            [(Tag::PhotometricInterpretation, PHOTOMETRIC_BLACK_IS_ZERO), (Tag::ImageWidth, padded_width)];
        for (tag, value) in patches.into_iter().chain(tile_patch) {
            let mut entries = (entries_start..).step_by(entry_size).zip(entry_bytes.chunks_exact(entry_size));
            let Some((entry_offset, entry)) =
                entries.find(|(_, entry)| decode_u16([entry[0], entry[1]]) == tag.to_u16())
            else {
                continue;
            };
            let value_size = match Type::from_u16(decode_u16([entry[2], entry[3]])) {
                Some(Type::SHORT) => 2,
                Some(Type::LONG) => 4,
                _ => continue,
            };
            let value_bytes = match is_big_endian {
                true => value.to_be_bytes()[4 - value_size..].to_vec(),
                false => value.to_le_bytes()[..value_size].to_vec(),
            };
            if value_bytes != entry[value_offset..value_offset + value_size] {
                self.patches.insert(entry_offset + value_offset as u64, &value_bytes);
            }
        }
        Ok(())
    }
}
