//! TIFF, read as one array of all its pages.

use std::ops::Range;
use std::sync::Mutex;

use ndarray::{ArrayView2, s};
use tiff::TiffError;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::{ByteOrder, Tag};
use vlhtrack_core::error::{FileError, FileFormat, Limit, UnsupportedInput};

use super::data_type::{DataType, NumberKind};
use super::storage::{ContiguousStorage, Storage, gather_slab};
use super::tiff_patches::PatchedTiff;
use super::{Variable, tiff_bands, tiff_metadata};
use crate::ByteRange;
use crate::context::OpenContext;
use crate::decode::SampleType;
use crate::error::FileResult;
use crate::io::RangeReader;
use crate::limits::{check_limit, count_frame_values, get_max, try_allocate, try_allocate_zeros};

type Decoder = tiff::decoder::Decoder<RangeReader>;

const PHOTOMETRIC_RGB: u16 = 2;
const PHOTOMETRIC_PALETTE: u16 = 3;
/// CMYK. Tools give this to any four 8-bit planes.
const PHOTOMETRIC_SEPARATED: u32 = 5;
const COMPRESSION_NONE: u32 = 1;
const XMP: Tag = Tag::Unknown(700);
/// The bits of `NewSubfileType` that mark an overview or a mask.
const SUBFILE_OVERVIEW_OR_MASK: u32 = 0b101;
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// A file may have this many pages for each frame of the frame limit.
const PAGES_PER_FRAME: usize = 32;

fn convert_error(error: TiffError) -> FileError {
    match error {
        TiffError::IoError(error) => error.into(),
        TiffError::UnsupportedError(error) => {
            UnsupportedInput::TiffFeature { message: error.to_string() }.into()
        }
        TiffError::LimitsExceeded => FileError::DecoderLimitExceeded { format: FileFormat::Tiff },
        error => FileError::Corrupt { format: FileFormat::Tiff, message: error.to_string() },
    }
}

fn create_decoder(file: &ByteRange) -> FileResult<Decoder> {
    let mut limits = Limits::default();
    (limits.ifd_value_size, limits.intermediate_buffer_size) = (get_max(Limit::TextBytes), 2 << 30);
    Ok(Decoder::new(file.to_reader()).map_err(convert_error)?.with_limits(limits))
}

/// Reads the first value of `tag` on the current page, or returns `default` if the page lacks it.
fn read_tag(decoder: &mut Decoder, tag: Tag, default: u32) -> FileResult<u32> {
    let values = decoder.find_tag_unsigned_vec(tag).map_err(convert_error)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(default))
}

/// Returns the type of the current page's samples.
fn read_data_type(decoder: &mut Decoder, is_big_endian: bool) -> FileResult<DataType> {
    let (bits, sample_format) =
        (read_tag(decoder, Tag::BitsPerSample, 1)?, read_tag(decoder, Tag::SampleFormat, 1)?);
    [NumberKind::Unsigned, NumberKind::Signed, NumberKind::Float]
        .get(sample_format.wrapping_sub(1) as usize)
        .filter(|_| bits.is_multiple_of(8))
        .and_then(|kind| DataType::new(*kind, bits as usize / 8, is_big_endian))
        .ok_or_else(|| UnsupportedInput::TiffSampleType { bits }.into())
}

#[derive(Clone, Copy, PartialEq)]
struct PageLayout {
    height: usize,
    width: usize,
    samples_per_pixel: usize,
    is_planar: bool,
}

impl PageLayout {
    /// Reads the layout of the current page.
    fn read(decoder: &mut Decoder) -> FileResult<Self> {
        let (width, height) = decoder.dimensions().map_err(convert_error)?;
        let samples_per_pixel = read_tag(decoder, Tag::SamplesPerPixel, 1)? as usize;
        let is_planar = samples_per_pixel > 1 && read_tag(decoder, Tag::PlanarConfiguration, 1)? == 2;
        Ok(Self { height: height as usize, width: width as usize, samples_per_pixel, is_planar })
    }

    fn get_dimensions_and_axes(&self) -> (Vec<usize>, &'static str) {
        match (self.samples_per_pixel, self.is_planar) {
            (1, _) => (vec![self.height, self.width], "hw"),
            (_, true) => (vec![self.samples_per_pixel, self.height, self.width], "bhw"),
            (_, false) => (vec![self.height, self.width, self.samples_per_pixel], "hwb"),
        }
    }

    /// Decodes the current page one strip or tile at a time, because the library's own loop writes the padding of a
    /// planar tile over the next plane. A sparse file omits some of them, and those have the value `fill`.
    fn read_samples(&self, decoder: &mut Decoder, fill: f32) -> FileResult<Vec<f32>> {
        // The library yields samples in native byte order.
        let data_type = read_data_type(decoder, cfg!(target_endian = "big"))?;
        let (plane_count, channel_count) =
            if self.is_planar { (self.samples_per_pixel, 1) } else { (1, self.samples_per_pixel) };
        let [chunk_width, chunk_height] =
            <[u32; 2]>::from(decoder.chunk_dimensions()).map(|length| length.max(1) as usize);
        count_frame_values(&[chunk_width, chunk_height.min(self.height), channel_count])?;
        let mut page = try_allocate_zeros([plane_count, self.height, self.width * channel_count])?;
        let is_tiled = decoder.get_chunk_type() == ChunkType::Tile;
        let stored_sizes =
            decoder.get_tag_u64_vec(if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts });
        let stored_sizes = stored_sizes.map_err(convert_error)?;
        let grid = (plane_count, self.height.div_ceil(chunk_height), self.width.div_ceil(chunk_width));
        for (chunk_index, (plane, row, column)) in (0..).zip(ndarray::indices(grid)) {
            let (top, left) = (row * chunk_height, column * chunk_width);
            let row_count = chunk_height.min(self.height - top);
            let row_length = chunk_width.min(self.width - left) * channel_count;
            let row_start = left * channel_count;
            let mut destination =
                page.slice_mut(s![plane, top..top + row_count, row_start..row_start + row_length]);
            if stored_sizes.get(chunk_index as usize) == Some(&0) {
                destination.fill(fill);
                continue;
            }
            let byte_count = decoder.image_chunk_buffer_layout(chunk_index).map_err(convert_error)?.len;
            drop(try_allocate::<u8>(byte_count)?);
            let mut bytes = vec![0; byte_count];
            let mut values = try_allocate(row_count * chunk_width * channel_count)?;
            decoder.read_chunk_bytes(chunk_index, &mut bytes).map_err(convert_error)?;
            data_type.decode_into(&bytes, &mut values);
            let chunk = ArrayView2::from_shape((row_count, chunk_width * channel_count), &values)
                .map_err(|_| FileError::DataMismatch { dimensions: self.get_dimensions_and_axes().0 })?;
            destination.assign(&chunk.slice(s![.., ..row_length]));
        }
        Ok(page.into_raw_vec_and_offset().0)
    }
}

/// Returns the index in the file and the layout of each data page, of which there is at least one, and adds the pages'
/// patches to `patched`.
fn list_pages(decoder: &mut Decoder, patched: &mut PatchedTiff) -> FileResult<Vec<(usize, PageLayout)>> {
    let mut pages = Vec::new();
    for index in 0.. {
        check_limit(Limit::Frames, (index / PAGES_PER_FRAME) as u64)?;
        if read_tag(decoder, Tag::NewSubfileType, 0)? & SUBFILE_OVERVIEW_OR_MASK == 0 {
            let photometric = read_tag(decoder, Tag::PhotometricInterpretation, 1)?;
            if photometric > PHOTOMETRIC_PALETTE.into() && photometric != PHOTOMETRIC_SEPARATED {
                return Err(UnsupportedInput::TiffColourSpace.into());
            }
            let page = PageLayout::read(decoder)?;
            patched.patch_page(decoder, [page.width as u32, page.height as u32], photometric)?;
            pages.push((index, page));
        }
        if !decoder.more_images() {
            break;
        }
        decoder.next_image().map_err(convert_error)?;
    }
    let Some(&(_, first_page)) = pages.first() else { return Err(UnsupportedInput::TiffOverviews.into()) };
    // A trailing thumbnail is not always marked as an overview.
    while pages.len() > 1 && pages.pop_if(|(_, page)| page.width <= first_page.width / 2).is_some() {}
    Ok(pages)
}

pub fn open_variable(file: &ByteRange, context: &mut OpenContext) -> FileResult<Variable> {
    let mut decoder = create_decoder(file)?;
    let [description, gdal_metadata, no_data] = [Tag::ImageDescription, GDAL_METADATA, Tag::GdalNodata]
        .map(|tag| decoder.get_tag_ascii_string(tag).unwrap_or_default());
    let photometric = read_tag(&mut decoder, Tag::PhotometricInterpretation, 1)? as u16;
    let is_big_endian = decoder.byte_order() == ByteOrder::BigEndian;
    let data_type = read_data_type(&mut decoder, is_big_endian)?;
    let orientation = read_tag(&mut decoder, Tag::Orientation, 1).unwrap_or(1);
    let xmp = decoder.get_tag_u8_vec(XMP).unwrap_or_default();
    let is_compressed = read_tag(&mut decoder, Tag::Compression, COMPRESSION_NONE)? != COMPRESSION_NONE;
    let data_offset =
        decoder.get_tag_u64_vec(Tag::StripOffsets).ok().and_then(|offsets| offsets.first().copied());
    let has_alpha = photometric == PHOTOMETRIC_RGB && read_tag(&mut decoder, Tag::ExtraSamples, 0)? != 0;

    let mut patched = PatchedTiff::new(file);
    let pages = list_pages(&mut decoder, &mut patched)?;
    let first_page = pages[0].1;
    let (page_dimensions, page_axes) = first_page.get_dimensions_and_axes();
    let values_per_page = count_frame_values(&page_dimensions)?;
    // tifffile and ImageJ may describe only the first page, and store the others' samples directly after its own.
    let contiguous = tiff_metadata::count_declared_pages(&description, values_per_page)
        .filter(|count| *count > 1 && pages.len() == 1 && !is_compressed)
        .zip(data_offset);
    let page_count = contiguous.map_or(pages.len(), |(count, _)| count);
    let described_layout =
        tiff_metadata::parse_layout(&description, page_count, &page_dimensions, page_axes)?;
    let is_described = described_layout.is_some();
    let (dimensions, axes) = described_layout
        .unwrap_or_else(|| tiff_metadata::get_default_layout(page_count, &page_dimensions, page_axes));
    let is_rgb = photometric == PHOTOMETRIC_RGB && first_page.samples_per_pixel == 3;
    let sample_type = match data_type.sample_type() {
        SampleType::U8 if !is_described && has_alpha && first_page.samples_per_pixel == 4 => {
            SampleType::U8WithAlpha
        }
        SampleType::Other if data_type.size == 2 && (is_rgb || dimensions.len() == 2) => SampleType::U16Image,
        sample_type => sample_type,
    };
    if photometric == PHOTOMETRIC_PALETTE {
        context.warnings.push("the TIFF has a palette, and its indices are read as grey levels".into());
    }
    let mut metadata = tiff_bands::read_band_metadata(
        &description,
        &gdal_metadata,
        &String::from_utf8_lossy(&xmp),
        first_page.samples_per_pixel,
    );
    metadata.no_data_value = no_data.trim().parse().ok();
    let variable = if let Some((_, offset)) = contiguous {
        let storage = ContiguousStorage::new(&file.slice_from(offset), data_type, &dimensions, None)?;
        Variable::new("", dimensions, false, sample_type, storage)
    } else {
        let (decoder, fill) =
            (Mutex::new(create_decoder(&patched.into_file())?), metadata.no_data_value.unwrap_or(0.0));
        Variable::new(
            "",
            dimensions,
            false,
            sample_type,
            PageStorage { decoder, pages, values_per_page, fill },
        )
    };
    Ok(Variable { axes, is_paged: true, metadata, orientation, ..variable })
}

struct PageStorage {
    decoder: Mutex<Decoder>,
    /// The result of [`list_pages`].
    pages: Vec<(usize, PageLayout)>,
    values_per_page: usize,
    fill: f32,
}

impl Storage for PageStorage {
    fn read_slab(&self, dimensions: &[usize], axis: usize, range: Range<usize>) -> FileResult<Vec<f32>> {
        let decoder = &mut *self.decoder.lock().expect("no panic occurs while the lock is held");
        gather_slab(dimensions, axis, range, |needed| {
            let page_index = needed.start / self.values_per_page as u64;
            let (index_in_file, page) = self.pages[page_index as usize];
            if page != self.pages[0].1 {
                return Err(FileError::PageMismatch { page: index_in_file + 1 });
            }
            decoder.seek_to_image(index_in_file).map_err(convert_error)?;
            Ok((page_index * self.values_per_page as u64, page.read_samples(decoder, self.fill)?))
        })
    }
}
