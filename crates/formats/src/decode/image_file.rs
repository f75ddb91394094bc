//! PNG, JPEG and BMP, at their full bit depth.

use std::io::{BufRead, Cursor, Seek};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use ndarray::{Array3, Axis};
use vlhtrack_core::error::{FileError, FileFormat, Limit};

use super::{RawFrame, SampleType};
use crate::ByteRange;
use crate::error::FileResult;
use crate::limits::{check_limit, count_frame_values, get_max, try_allocate};

/// A file up to this size is read into memory at once. The JPEG decoder always does that, hence its limit.
const MAX_BUFFERED_BYTES: usize = get_max(Limit::JpegBytes);
/// The offset of the bits-per-pixel field in a BMP.
const BMP_BIT_COUNT_OFFSET: usize = 28;

pub fn decode_image(file: &ByteRange) -> FileResult<RawFrame> {
    if file.length() == 0 {
        return Err(FileError::Empty);
    }
    if file.length() > MAX_BUFFERED_BYTES as u64 {
        if matches!(image::guess_format(&file.read_prefix(16)?), Ok(ImageFormat::Jpeg)) {
            check_limit(Limit::JpegBytes, file.length())?;
        }
        return decode_stream(file.to_reader());
    }
    let bytes = file.read_all()?;
    if bytes.starts_with(&[0xFF, 0xD8]) && !is_complete_jpeg(&bytes) {
        return Err(FileError::Truncated);
    }
    let mut frame = decode_stream(Cursor::new(&bytes))?;
    // An 8-bit BMP stores its grey levels in a palette, which the decoder expands to RGB.
    if bytes.starts_with(b"BM")
        && bytes.get(BMP_BIT_COUNT_OFFSET) <= Some(&8)
        && let Some(grey) = frame.as_grey()
    {
        frame.samples = grey.insert_axis(Axis(2)).as_standard_layout().into_owned();
    }
    Ok(frame)
}

fn convert_error(error: ImageError) -> FileError {
    let format = FileFormat::Image;
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(_) => FileError::WrongFormat { format },
        ImageError::Limits(_) => FileError::DecoderLimitExceeded { format },
        error => FileError::Corrupt { format, message: error.to_string() },
    }
}

fn decode_stream(reader: impl BufRead + Seek) -> FileResult<RawFrame> {
    let mut decoder =
        ImageReader::new(reader).with_guessed_format()?.into_decoder().map_err(convert_error)?;
    let ((width, height), colour_type) = (decoder.dimensions(), decoder.color_type());
    let channel_count = if colour_type.has_color() { 3 } else { 1 };
    let mut values = try_allocate(count_frame_values(&[width as usize, height as usize, channel_count])?)?;
    // The decoder aborts if it cannot allocate its own buffer.
    try_allocate::<u8>(decoder.total_bytes() as usize)?;

    // The EXIF orientation is applied, as every viewer applies it.
    let orientation = decoder.orientation().map_err(convert_error)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(convert_error)?;
    image.apply_orientation(orientation);
    let dimensions = (image.height() as usize, image.width() as usize, channel_count);
    let is_16_bit = colour_type.bytes_per_pixel() > colour_type.channel_count();
    match (channel_count, is_16_bit) {
        (3, true) => move_samples(image.into_rgb16().into_raw(), &mut values),
        (_, true) => move_samples(image.into_luma16().into_raw(), &mut values),
        (3, false) => move_samples(image.into_rgb8().into_raw(), &mut values),
        (_, false) => move_samples(image.into_luma8().into_raw(), &mut values),
    }
    Ok(RawFrame {
        samples: Array3::from_shape_vec(dimensions, values).expect("the dimensions are the decoded image's"),
        sample_type: if is_16_bit { SampleType::U16Image } else { SampleType::U8 },
        wavelengths: None,
        no_data_value: None,
        bad_bands: Vec::new(),
    })
}

/// Appends `samples` to `values`. A large image is freed as it is converted, so that it is never in memory twice.
fn move_samples<T: Into<f32>>(mut samples: Vec<T>, values: &mut Vec<f32>) {
    const BLOCK_LENGTH: usize = 16 << 20;
    while !samples.is_empty() {
        values.extend(samples.drain(..BLOCK_LENGTH.min(samples.len())).map(T::into));
        samples.shrink_to_fit();
    }
}

/// Returns true if the JPEG in `bytes` has an end-of-image marker. The decoder fills a truncated image with grey and
/// reports no error. The segments before the first scan are skipped, because a thumbnail there has its own marker.
fn is_complete_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let mut rest = &bytes[2..];
    while let [0xFF, marker @ 0xC0..=0xFE, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}
