//! What files declare about their values: gains, offsets, fill values, bad bands and wavelengths.

use hdf5_pure::{AttrValue, FileBuilder};
use ndarray::{Array3, Axis, s};
use vlhtrack_formats::Sequence;

use crate::support::{create_cube, expect_error, open_files, open_with_options, read_first_frame};
use crate::writers::{DEFAULT_TIFF, TiffOptions, encode_envi};

const WAVELENGTHS_NM: [f32; 5] = [400.0, 500.0, 625.0, 800.0, 1000.0];

fn open_envi(extra_lines: &str) -> vlhtrack_core::Result<Sequence> {
    open_files(["x.hdr", "x.raw"].into_iter().zip(encode_envi(
        create_cube().view(),
        "bsq",
        "<u2",
        extra_lines,
    )))
}

fn encode_hdf5(attributes: &[(&str, AttrValue)]) -> Vec<u8> {
    let mut builder = FileBuilder::new();
    let values: Vec<f32> = create_cube().into_iter().collect();
    let dataset = builder.create_dataset("cube").with_f32_data(&values).with_shape(&[19, 21, 5]);
    for (name, value) in attributes {
        dataset.set_attr(name, value.clone());
    }
    builder.finish().unwrap()
}

/// Returns GDAL's metadata, with an item `name` for each of `texts`.
fn format_gdal_items(name: &str, texts: &[&str]) -> String {
    let items = texts
        .iter()
        .enumerate()
        .map(|(band, text)| format!(r#"<Item name="{name}" sample="{band}">{text}</Item>"#));
    items.collect()
}

fn encode_gdal_tiff(items: &str) -> Vec<u8> {
    let metadata = format!("<GDALMetadata>{items}</GDALMetadata>");
    TiffOptions { text_tags: &[(42112, &metadata)], ..DEFAULT_TIFF }.encode([create_cube().view()])
}

#[test]
fn gains_and_offsets_are_applied() {
    let expected = create_cube() * 0.5 + 3.0;
    let hdf5 = encode_hdf5(&[("scale_factor", AttrValue::F64(0.5)), ("add_offset", AttrValue::F64(3.0))]);
    let tiff = encode_gdal_tiff(
        &(format_gdal_items("SCALE", &["0.5"; 5]) + &format_gdal_items("OFFSET", &["3"; 5])),
    );
    for sequence in [
        open_envi("data gain values = {.5, .5, .5, .5, .5}\ndata offset values = {3, 3, 3, 3, 3}"),
        open_files([("a.nc", hdf5.clone())]),
        open_files([("a.he5", hdf5)]),
        open_files([("a.tif", tiff)]),
    ] {
        assert_eq!(read_first_frame(sequence), expected);
    }
    assert!(expect_error(open_envi("data gain values = {1, 2}")).contains("data gain values"));
    let hdf5 = encode_hdf5(&[("scale_factor", AttrValue::F64Array(vec![1.0, 2.0]))]);
    assert!(expect_error(open_files([("a.h5", hdf5)])).contains("2 gains or offsets for 5 bands"));
}

#[test]
fn a_fill_value_is_compared_before_scaling_and_is_not_a_measurement() {
    let hdf5 = encode_hdf5(&[("_FillValue", AttrValue::F64(1031.0)), ("scale_factor", AttrValue::F64(2.0))]);
    let cube = read_first_frame(open_files([("a.h5", hdf5)]));
    assert!(cube[[1, 1, 1]].is_nan() && cube[[1, 2, 1]] == 2064.0, "{}", cube.slice(s![1, ..3, 1]));
}

#[test]
fn a_bad_band_holds_no_data_and_the_other_wavelengths_are_kept() {
    for lines in [
        "bbl = {1, 1, 0, 1, 1}\nwavelength = {400, 500, 625, 800, 1000}",
        "wavelength = {400, 500, 0, 800, 1000}",
    ] {
        let sequence = open_envi(lines).unwrap();
        assert_eq!(sequence.info().wavelengths_nm.as_ref().unwrap()[3..], WAVELENGTHS_NM[3..]);
        let cube = read_first_frame(Ok(sequence));
        assert!(cube.index_axis(Axis(2), 2).iter().all(|value| value.is_nan()), "{lines}");
        assert_eq!(cube.index_axis(Axis(2), 3), create_cube().index_axis(Axis(2), 3));
    }
}

#[test]
fn wavelengths_are_found_in_any_unit_and_field() {
    let channels = WAVELENGTHS_NM.map(|nm| format!(r#"<Channel EmissionWavelength="{nm}"/>"#)).concat();
    let description = &format!(
        r#"<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="5" SizeZ="1" SizeT="1">{channels}</Pixels></Image></OME>"#
    );
    let ome = TiffOptions { description, ..DEFAULT_TIFF }.encode(create_cube().axis_chunks_iter(Axis(2), 1));
    let sequences = [
        open_envi("wavelength units = Wavenumber\nwavelength = {25000, 20000, 16000, 12500, 10000}"),
        open_envi("wavelength units = Angstroms\nwavelength = {4000, 5000, 6250, 8000, 10000}"),
        open_envi("band names = {Band 1 (400 nm), Band 2 (500 nm), 625nm, 800.0 Nanometers, 1000 nm}"),
        open_files([(
            "a.tif",
            encode_gdal_tiff(&format_gdal_items("wavelength", &["0.4", "0.5", "0.625", "0.8", "1"])),
        )]),
        open_files([("a.ome.tif", ome)]),
        open_files([(
            "a.h5",
            encode_hdf5(&[("wavelengths", AttrValue::F64Array(WAVELENGTHS_NM.map(f64::from).to_vec()))]),
        )]),
    ];
    for (index, sequence) in sequences.into_iter().enumerate() {
        assert_eq!(sequence.unwrap().info().wavelengths_nm, Some(WAVELENGTHS_NM.to_vec()), "case {index}");
    }
    assert_eq!(open_envi("wavelength = {1, 2, 3, 4, 5}").unwrap().info().wavelengths_nm, None);
}

#[test]
fn envi_frame_offsets_are_skipped() {
    let cube: Array3<f32> = create_cube();
    let [header, data] = encode_envi(cube.view(), "bil", "<u2", "major frame offsets = {4, 2}");
    let padded = data.chunks(2 * 21 * 5).flat_map(|line| [&[9; 4], line, &[9; 2]].concat()).collect();
    assert_eq!(read_first_frame(open_files([("x.hdr", header), ("x.raw", padded)])), cube);
}

#[test]
fn given_wavelengths_replace_the_declared_ones_and_must_match_the_band_count() {
    let open_with = |options| {
        let contents =
            encode_envi(create_cube().view(), "bsq", "<u2", "wavelength = {401, 402, 403, 404, 405}");
        open_with_options(["x.hdr", "x.raw"].into_iter().zip(contents), options)
    };
    let sequence = open_with(r#"{"wavelengths": [400, 500, 625, 800, 1000]}"#).unwrap();
    assert_eq!(sequence.frame(1).unwrap().wavelengths(), Some(&WAVELENGTHS_NM[..]));
    assert_eq!(
        expect_error(open_with(r#"{"wavelengths": [400]}"#)),
        "x.hdr: there are 1 wavelengths for 5 bands"
    );
}
