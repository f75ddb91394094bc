//! Multispectral cameras' layouts, with a file for each band, and the previews that lie beside cubes.

use image::ImageFormat;
use ndarray::{Array2, Axis};
use vlhtrack_core::Rect;

use crate::support::{create_cube, encode_photo, open_files, read_first_frame};
use crate::writers::{DEFAULT_TIFF, Files, TiffOptions, encode_npy, encode_png};

fn encode_band(name: &str, value: f32, xmp: &str) -> Vec<u8> {
    let band = Array2::from_elem((6, 8), value);
    match name.ends_with(".png") {
        true => encode_png(band.view()),
        false => TiffOptions { text_tags: &[(700, xmp)], ..DEFAULT_TIFF }
            .encode([band.view().insert_axis(Axis(2))]),
    }
}

#[test]
fn bands_are_sorted_by_the_wavelengths_that_their_names_imply() {
    let layouts: [(&str, &[(&str, f32)]); 6] = [
        ("IMG_000#_*.tif", &[("1", 475.0), ("2", 560.0), ("3", 668.0), ("5", 717.0), ("4", 842.0)]),
        ("DJI_2023051210000#_000#_MS_*.TIF", &[("G", 560.0), ("R", 650.0), ("RE", 730.0), ("NIR", 860.0)]),
        ("IMG_170616_14265#_000#_*.TIF", &[("GRE", 550.0), ("RED", 660.0), ("REG", 735.0), ("NIR", 790.0)]),
        (
            "frame#/*.png",
            &[("Blue", 475.0), ("Green", 560.0), ("Red", 668.0), ("red_edge", 717.0), ("NIR", 842.0)],
        ),
        ("*/000#.png", &[("blue", 475.0), ("green", 560.0), ("red", 668.0), ("nir", 842.0)]),
        ("*nm/#.png", &[("450", 450.0), ("700", 700.0), ("1050", 1050.0)]),
    ];
    for (pattern, bands) in layouts {
        let files = (1..=3u8).flat_map(|number| {
            bands.iter().map(move |(label, nm)| {
                let name = pattern.replace('#', &number.to_string()).replace('*', label);
                (format!("s/{name}"), encode_band(&name, nm + f32::from(number), ""))
            })
        });
        let sequence = open_files(files).unwrap();
        let wavelengths: Vec<f32> = bands.iter().map(|(_, nm)| *nm).collect();
        assert_eq!(
            (sequence.info().frames, &sequence.info().wavelengths_nm),
            (3, &Some(wavelengths.clone())),
            "{pattern}"
        );
        let expected: Vec<f32> = wavelengths.iter().map(|nm| nm + 2.0).collect();
        assert_eq!(sequence.frame(2).unwrap().spectrum_at([1.0, 1.0]), expected, "{pattern}");
    }
}

#[test]
fn xmp_wavelengths_replace_the_nominal_ones() {
    let files = [480u16, 550, 670, 850, 720].into_iter().zip(1..).map(|(nm, band)| {
        let name = format!("IMG_0001_{band}.tif");
        let xmp = format!("<Camera:CentralWavelength>{nm}</Camera:CentralWavelength>");
        (name.clone(), encode_band(&name, nm.into(), &xmp))
    });
    let (sequence, expected) = (open_files(files).unwrap(), [480.0, 550.0, 670.0, 720.0, 850.0]);
    assert_eq!(sequence.info().wavelengths_nm, Some(expected.to_vec()));
    assert_eq!(sequence.frame(1).unwrap().spectrum_at([1.0, 1.0]), expected);
}

#[test]
fn cubes_are_preferred_to_previews_and_masks_and_take_the_box_file_above_them() {
    let cube = create_cube();
    let create_series = |prefix: &str, extension: &str, bytes: Vec<u8>| -> Files {
        (1..=2).map(|number| (format!("{prefix}{number}.{extension}"), bytes.clone())).collect()
    };
    let npy = encode_npy(cube.view().into_dyn(), "<u2", false);
    let mask = encode_png(cube.index_axis(Axis(2), 0));
    let rgb_tiff = TiffOptions { dtype: "<u1", photometric: 2, ..DEFAULT_TIFF }
        .encode([cube.slice(ndarray::s![.., .., ..3])]);
    for (cubes, others) in [
        (
            create_series("s/cubes/", "npy", npy.clone()),
            create_series("s/", "jpg", encode_photo(ImageFormat::Jpeg)),
        ),
        (create_series("s/cubes/", "npy", npy.clone()), create_series("s/mask/", "png", mask)),
        (
            create_series("s/hs_", "tif", DEFAULT_TIFF.encode([cube.view()])),
            create_series("s/a_", "tif", rgb_tiff),
        ),
        (create_series("s/frames/", "npy", npy), vec![]),
    ] {
        let files = [cubes, others, vec![("s/groundtruth.txt".into(), "1,2,3,4\n1,2,3,4".into())]].concat();
        let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
        let sequences = crate::support::scan_files(files).unwrap();
        let index =
            sequences.names().iter().position(|name| name == "s").unwrap_or_else(|| panic!("{names:?}"));
        let sequence = sequences.open(index, &Default::default()).unwrap();
        assert_eq!(sequence.first_box().unwrap(), Some(Rect::new(1.0, 2.0, 3.0, 4.0)), "{names:?}");
        assert_eq!(read_first_frame(Ok(sequence)), cube, "{names:?}");
    }
}
