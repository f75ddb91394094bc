//! File encoders for tests, written from each format's specification. A `dtype` is a NumPy type string such as `>i2`.
//!
//! The command line's tests include this file too, so it must not import from `crate`.

use std::io::{Cursor, Write};

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma};
use ndarray::{ArrayView2, ArrayView3, ArrayViewD, Axis, s};
use tiff::encoder::compression::{CompressionAlgorithm, Lzw, Uncompressed};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

/// The path and the contents of each file.
pub type Files = Vec<(String, Vec<u8>)>;

fn encode_numbers(values: impl IntoIterator<Item = f32>, dtype: &str) -> Vec<u8> {
    let size: usize = dtype[2..].parse().unwrap();
    let bytes = values.into_iter().flat_map(|value| {
        let mut bytes = match &dtype[1..] {
            "f2" => half::f16::from_f32(value).to_le_bytes().to_vec(),
            "f4" => value.to_le_bytes().to_vec(),
            "f8" => f64::from(value).to_le_bytes().to_vec(),
            _ => (value as i64).to_le_bytes()[..size].to_vec(),
        };
        if dtype.starts_with('>') {
            bytes.reverse();
        }
        bytes
    });
    bytes.collect()
}

pub fn encode_npy_header(dimensions: &[usize], dtype: &str, is_fortran_order: bool) -> Vec<u8> {
    let shape: String = dimensions.iter().map(|length| format!("{length}, ")).collect();
    let order = if is_fortran_order { "True" } else { "False" };
    let dictionary = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    let text = format!("{dictionary:117}\n");
    [b"\x93NUMPY\x01\0", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat()
}

pub fn encode_npy(array: ArrayViewD<f32>, dtype: &str, is_fortran_order: bool) -> Vec<u8> {
    let stored = if is_fortran_order { array.t() } else { array.view() };
    [encode_npy_header(array.shape(), dtype, is_fortran_order), encode_numbers(stored.iter().copied(), dtype)]
        .concat()
}

pub fn encode_zip<Name: ToString>(
    files: impl IntoIterator<Item = (Name, Vec<u8>)>,
    is_deflated: bool,
) -> Vec<u8> {
    let method = if is_deflated { CompressionMethod::Deflated } else { CompressionMethod::Stored };
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name.to_string(), SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Returns the header, which ends with `extra_lines`, and the data.
pub fn encode_envi(cube: ArrayView3<f32>, interleave: &str, dtype: &str, extra_lines: &str) -> [Vec<u8>; 2] {
    const DTYPES_BY_CODE: [&str; 16] =
        ["", "u1", "i2", "i4", "f4", "f8", "", "", "", "", "", "", "u2", "u4", "i8", "u8"];
    let (lines, samples, bands) = cube.dim();
    let type_code = DTYPES_BY_CODE.iter().position(|name| *name == &dtype[1..]).unwrap();
    let byte_order = u8::from(dtype.starts_with('>'));
    let header = format!(
        "ENVI\nsamples = {samples}\nlines = {lines}\nbands = {bands}\ndata type = {type_code}\n\
        interleave = {interleave}\nbyte order = {byte_order}\n{extra_lines}"
    );
    let permutation = match interleave {
        "bsq" => [2, 0, 1],
        "bil" => [0, 2, 1],
        _ => [0, 1, 2],
    };
    [header.into(), encode_numbers(cube.permuted_axes(permutation).iter().copied(), dtype)]
}

/// Encodes a MAT file of version 5 whose `variables` have the class double and are stored as `dtype`. A name such as
/// `s.cube` gives a struct with one field.
pub fn encode_mat(variables: &[(&str, ArrayViewD<f32>)], dtype: &str, is_compressed: bool) -> Vec<u8> {
    const DTYPES_BY_ELEMENT_TYPE: [&str; 10] = ["", "i1", "u1", "i2", "u2", "i4", "u4", "f4", "", "f8"];
    const INT8: usize = 1;
    const INT32: usize = 5;
    const UINT32: usize = 6;
    const ARRAY: usize = 14;
    const COMPRESSED: usize = 15;
    const CLASS_STRUCT: usize = 2;
    const CLASS_DOUBLE: usize = 6;
    let encode_u32s = |values: &[usize]| {
        encode_numbers(values.iter().map(|value| *value as f32), &format!("{}u4", &dtype[..1]))
    };
    let encode_element = |element_type: usize, data: &[u8]| {
        let mut bytes = match data.len() {
            length @ 1..=4 => [encode_u32s(&[(length << 16) + element_type]), data.to_vec()].concat(),
            length => [encode_u32s(&[element_type, length]), data.to_vec()].concat(),
        };
        bytes.resize(bytes.len().next_multiple_of(if element_type == COMPRESSED { 1 } else { 8 }), 0);
        bytes
    };
    let encode_array = |class, dimensions: &[usize], name: &str, contents: &[u8]| {
        let flags = encode_element(UINT32, &encode_u32s(&[class, 0]));
        let dimensions = encode_element(INT32, &encode_u32s(dimensions));
        encode_element(
            ARRAY,
            &[&flags, &dimensions, &encode_element(INT8, name.as_bytes()), contents].concat(),
        )
    };
    let element_type = DTYPES_BY_ELEMENT_TYPE.iter().position(|name| *name == &dtype[1..]).unwrap();
    let mut file = format!("{:124}", "MATLAB 5.0 MAT-file").into_bytes();
    file.extend(if dtype.starts_with('>') { b"\x01\0MI" } else { b"\0\x01IM" });
    for (name, values) in variables {
        let data = encode_element(element_type, &encode_numbers(values.t().iter().copied(), dtype));
        let variable = match name.split_once('.') {
            None => encode_array(CLASS_DOUBLE, values.shape(), name, &data),
            Some((name, field_name)) => {
                let contents = [
                    encode_element(INT32, &encode_u32s(&[32])),
                    encode_element(INT8, format!("{field_name:\0<32}").as_bytes()),
                    encode_array(CLASS_DOUBLE, values.shape(), "", &data),
                ];
                encode_array(CLASS_STRUCT, &[1, 1], name, &contents.concat())
            }
        };
        file.extend(match is_compressed {
            true => encode_element(COMPRESSED, &miniz_oxide::deflate::compress_to_vec_zlib(&variable, 1)),
            false => variable,
        });
    }
    file
}

/// Encodes a MAT file of version 7.3: MATLAB's header, and then HDF5 with the axes reversed.
pub fn encode_mat73(variables: &[(&str, ArrayViewD<f32>)]) -> Vec<u8> {
    let mut builder = hdf5_pure::FileBuilder::new();
    builder.with_userblock(hdf5_pure::UserblockSize::try_from(512u64).unwrap());
    for (name, values) in variables {
        let dimensions: Vec<u64> = values.t().shape().iter().map(|length| *length as u64).collect();
        let chunk_dimensions: Vec<u64> = dimensions.iter().map(|length| length.div_ceil(2)).collect();
        let dataset =
            builder.create_dataset(name).with_f32_data(&values.t().iter().copied().collect::<Vec<_>>());
        dataset.with_shape(&dimensions).with_chunks(&chunk_dimensions);
    }
    let mut file = builder.finish().unwrap();
    file[..128].copy_from_slice(format!("{:124}\0\x02IM", "MATLAB 7.3 MAT-file").as_bytes());
    file
}

pub fn encode_image(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.into().write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    bytes
}

/// Encodes a 16-bit greyscale PNG.
pub fn encode_png(grey: ArrayView2<f32>) -> Vec<u8> {
    let get_pixel = |x: u32, y: u32| Luma([grey[[y as usize, x as usize]] as u16]);
    encode_image(ImageBuffer::from_fn(grey.ncols() as u32, grey.nrows() as u32, get_pixel), ImageFormat::Png)
}

/// Encodes one PNG for each band. `create_name` takes the band's index.
pub fn encode_band_files(cube: ArrayView3<f32>, create_name: impl Fn(usize) -> String) -> Files {
    cube.axis_iter(Axis(2)).enumerate().map(|(band, grey)| (create_name(band), encode_png(grey))).collect()
}

#[derive(Clone, Copy)]
pub struct TiffOptions<'a> {
    pub dtype: &'a str,
    pub big_tiff: bool,
    pub planar: bool,
    /// Tiles of 16 × 16 pixels instead of strips of 16 rows.
    pub tiled: bool,
    pub lzw: bool,
    pub photometric: usize,
    pub description: &'a str,
    pub orientation: usize,
    /// Whether chunks of zeros are omitted.
    pub sparse: bool,
    /// Further tags, each with its text.
    pub text_tags: &'a [(usize, &'a str)],
}

pub const DEFAULT_TIFF: TiffOptions = TiffOptions {
    dtype: "<u2",
    big_tiff: false,
    planar: false,
    tiled: false,
    lzw: false,
    photometric: 1,
    description: "",
    orientation: 1,
    sparse: false,
    text_tags: &[],
};

impl TiffOptions<'_> {
    /// Each of `pages` is height × width × samples.
    pub fn encode<'a>(self, pages: impl IntoIterator<Item = ArrayView3<'a, f32>>) -> Vec<u8> {
        let encode_uint = |value: usize, size: usize| {
            encode_numbers([value as f32], &format!("{}u{size}", &self.dtype[..1]))
        };
        let offset_size = if self.big_tiff { 8 } else { 4 };
        let byte_order = if self.dtype.starts_with('>') { b"MM" } else { b"II" };
        let version = match self.big_tiff {
            true => [encode_uint(43, 2), encode_uint(8, 2), encode_uint(0, 2)].concat(),
            false => encode_uint(42, 2),
        };
        let mut file = [byte_order.to_vec(), version, encode_uint(0, offset_size)].concat();
        for page in pages {
            let (next_directory_field, (height, width, sample_count)) =
                (file.len() - offset_size, page.dim());
            let chunk_width = if self.tiled { 16 } else { width };
            let channel_count = if self.planar { 1 } else { sample_count };
            let grid = (sample_count / channel_count, height.div_ceil(16), width.div_ceil(chunk_width));
            let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
            for (plane, row, column) in ndarray::indices(grid) {
                let rest = page.slice(s![16 * row.., chunk_width * column.., plane * channel_count..]);
                let chunk_height = if self.tiled { 16 } else { rest.dim().0.min(16) };
                let indices = ndarray::indices((chunk_height, chunk_width, channel_count)).into_iter();
                let chunk =
                    encode_numbers(indices.map(|index| rest.get(index).copied().unwrap_or(0.0)), self.dtype);
                if self.sparse && chunk.iter().all(|byte| *byte == 0) {
                    offsets.push(0);
                    lengths.push(0);
                    continue;
                }
                offsets.push(file.len());
                let length = match self.lzw {
                    true => Lzw.write_to(&mut file, &chunk),
                    false => Uncompressed.write_to(&mut file, &chunk),
                };
                lengths.push(length.unwrap() as usize);
            }
            let bits = 8 * self.dtype[2..].parse::<usize>().unwrap();
            let sample_format = 1 + "uif".find(&self.dtype[1..2]).unwrap();
            // Each entry is a tag, the size of one value in bytes, and the values.
            let mut entries = vec![
                (256, 4, vec![width]),
                (257, 4, vec![height]),
                (258, 2, vec![bits; sample_count]),
                (259, 2, vec![if self.lzw { 5 } else { 1 }]),
                (262, 2, vec![self.photometric]),
                (270, 1, self.description.bytes().chain([0]).map(usize::from).collect()),
                (274, 2, vec![self.orientation]),
                (277, 2, vec![sample_count]),
                (284, 2, vec![1 + usize::from(self.planar)]),
                (339, 2, vec![sample_format; sample_count]),
            ];
            entries.extend(
                (sample_count > 3 && self.photometric == 2).then(|| (338, 2, vec![0; sample_count - 3])),
            );
            entries.extend(match self.tiled {
                true => vec![(322, 4, vec![16]), (323, 4, vec![16]), (324, 4, offsets), (325, 4, lengths)],
                false => vec![(273, 4, offsets), (278, 4, vec![16]), (279, 4, lengths)],
            });
            let texts = self.text_tags.iter();
            entries.extend(
                texts.map(|(tag, text)| (*tag, 1, text.bytes().chain([0]).map(usize::from).collect())),
            );
            entries.sort();
            let mut directory = encode_uint(entries.len(), if self.big_tiff { 8 } else { 2 });
            for (tag, size, values) in entries {
                let mut data: Vec<u8> = values.iter().flat_map(|value| encode_uint(*value, size)).collect();
                if data.len() > offset_size {
                    let offset = encode_uint(file.len(), offset_size);
                    file.extend(std::mem::replace(&mut data, offset));
                }
                data.resize(offset_size, 0);
                // XMP's type is BYTE, where other texts are ASCII.
                let field_type = encode_uint(if tag == 700 { 1 } else { [0, 2, 3, 0, 4][size] }, 2);
                directory.extend(
                    [encode_uint(tag, 2), field_type, encode_uint(values.len(), offset_size), data].concat(),
                );
            }
            let directory_offset = encode_uint(file.len(), offset_size);
            file[next_directory_field..][..offset_size].copy_from_slice(&directory_offset);
            file.extend([directory, encode_uint(0, offset_size)].concat());
        }
        file
    }
}

/// Encodes the calibration of a 12 × 10 sensor with a 2 × 2 mosaic on an 8 × 6 area. The correction matrix gives two
/// bands: the sum and the difference of a cell's first two pixels.
pub fn encode_calibration() -> Vec<u8> {
    let format_peak = |nm, contribution| {
        format!("<peak><wavelength_nm>{nm}</wavelength_nm><contribution>{contribution}</contribution></peak>")
    };
    let bands = [(0, 600), (1, 500), (2, 650), (3, 550)].map(|(index, nm)| {
        format!(
            "<band index=\"{index}\"><peaks>{}{}</peaks></band>",
            format_peak(900, 0.7),
            format_peak(nm, 0.3)
        )
    });
    format!(
        "<?xml version=\"1.0\"?>\n<sensor_calibration><sensor_info><width>12</width><height>10</height></sensor_info>
        <filter_zone layout=\"MOSAIC\"><filter_area><offset_x>1</offset_x><offset_y>3</offset_y><width>8</width><height>6</height>
        </filter_area><pattern_width>2</pattern_width><pattern_height>2</pattern_height>
        <spectral_range_start_nm>480</spectral_range_start_nm><spectral_range_end_nm>660</spectral_range_end_nm>{}</filter_zone>
        <correction_matrix><type>reflectance</type>
        <virtual_band><wavelength_nm>510</wavelength_nm><coefficients>1, 1, 0, 0</coefficients></virtual_band>
        <virtual_band><wavelength_nm>610</wavelength_nm><coefficients values=\"1 -1 0 0\"/></virtual_band>
        </correction_matrix></sensor_calibration>",
        bands.concat()
    )
    .into()
}
