//! PNG, JPEG and BMP frames, and mosaic detection.

use image::{ImageBuffer, ImageFormat, Luma, Rgb};
use rand::RngExt;
use vlhtrack_core::cube::{Sensor, Shape};
use vlhtrack_core::{Rect, Topic};
use vlhtrack_formats::encode_mosaic;

use crate::support::{
    create_rng, create_scene, encode_photo, expect_ambiguity, expect_error, open_files, read_first_frame,
    sample_texture,
};
use crate::writers::encode_image;

/// Encodes a 16-bit greyscale PNG of 163 × 122 pixels. `get_value` takes `x` and `y`.
fn encode_grey16(mut get_value: impl FnMut(u32, u32) -> f32) -> Vec<u8> {
    encode_image(ImageBuffer::from_fn(163, 122, |x, y| Luma([get_value(x, y) as u16])), ImageFormat::Png)
}

#[test]
fn each_sensor_is_detected_and_round_trips_exactly() {
    for (seed, sensor) in (0..6).zip(Sensor::ALL.into_iter().cycle()) {
        let cube = create_scene(sensor, seed, 2, [131, 97]).render_frame(1);
        let sequence = open_files([("1.png", encode_mosaic(&cube, sensor.period()).unwrap())]).unwrap();
        assert_eq!((sequence.info().sensor, &sequence.info().warnings[..]), (Some(sensor), &[][..]));
        assert_eq!(sequence.frame(1).unwrap().values(), cube.values());
    }
}

#[test]
fn bands_are_row_major_in_a_cell_and_partial_cells_are_cropped() {
    let mosaic = encode_grey16(|x, y| (1000 * (y % 5 * 5 + x % 5) + 30 * (y / 5) + x / 5) as f32);
    let cube = open_files([("1.png", mosaic)]).unwrap().frame(1).unwrap();
    assert_eq!(cube.shape(), Shape { width: 32, height: 24, bands: 25 });
    assert!(
        cube.values().indexed_iter().all(|((y, x, band), value)| *value == (1000 * band + 30 * y + x) as f32)
    );
}

#[test]
fn low_contrast_mosaics_are_distinguished_from_photos() {
    let count_bands = |path, bytes| open_files([(path, bytes)]).map(|sequence| sequence.info().bands);
    let low_contrast =
        encode_grey16(|x, y| sample_texture(x, y) * (1.0 + 0.005 * (y % 4 * 4 + x % 4) as f32));
    assert_eq!(count_bands("1.png", low_contrast).unwrap(), 16);
    assert_eq!(count_bands("1.png", encode_grey16(|x, y| sample_texture(x / 5 * 5, y / 5 * 5))).unwrap(), 25);
    assert_eq!(
        count_bands("nir_camera/1.png", encode_grey16(|x, y| 100.0 * sample_texture(x, y))).unwrap(),
        1
    );
    let grey8 = ImageBuffer::from_fn(160, 120, |x, y| Luma([sample_texture(x, y) as u8]));
    assert_eq!(count_bands("1.jpg", encode_image(grey8, ImageFormat::Jpeg)).unwrap(), 1);
    assert_eq!(count_bands("1.png", encode_photo(ImageFormat::Png)).unwrap(), 3);

    let mut rng = create_rng();
    let noise = encode_grey16(|_, _| rng.random_range(0.0..400.0));
    assert_eq!(count_bands("HSI-RedNIR/a/1.png", noise.clone()).unwrap(), 15);
    let period_4 = encode_grey16(|x, y| (y % 4 * 4 + x % 4) as f32);
    for (path, bytes) in [("1.png", noise), ("HSI-NIR/a/1.png", period_4)] {
        assert_eq!(expect_ambiguity(count_bands(path, bytes)), Topic::Sensor, "{path}");
    }
}

#[test]
fn invalid_frame_names_its_file_and_cause_and_leaves_the_others_readable() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let valid = encode_photo(format);
        let sequence = open_files([
            ("1.png", valid.clone()),
            ("2.png", Vec::new()),
            ("3.png", valid[..valid.len() * 3 / 4].to_vec()),
            ("5.png", encode_grey16(sample_texture)),
            ("6.png", b"<html>".to_vec()),
            ("7.png", [&valid[..], &[0xFF, 0xDA, 1, 2]].concat()),
        ])
        .unwrap();
        for (number, expected) in (2..).zip(["empty", "truncated", "missing", "wrong size", "not in PNG"]) {
            let message = expect_error(sequence.frame(number));
            assert!(
                message.starts_with(&format!("{number}.png: ")) && message.contains(expected),
                "{message}"
            );
        }
        assert!(sequence.frame(7).is_ok() && sequence.frame(8).is_err() && sequence.frame(0).is_err());
    }
}

#[test]
fn excerpt_takes_the_rows_of_its_numbers_and_first_box_survives_a_later_invalid_row() {
    let read_first_box = |rows: &str| {
        let frame = encode_photo(ImageFormat::Png);
        let files = [("3.png", frame.clone()), ("4.png", frame), ("groundtruth_rect.txt", rows.into())];
        open_files(files).unwrap().first_box().map(Option::unwrap)
    };
    assert_eq!(read_first_box("1,1,1,1\n2,2,2,2\n3,3,3,3\n4,4,4,4").unwrap(), Rect::new(3.0, 3.0, 3.0, 3.0));
    assert_eq!(read_first_box("1,1,1,1\nbroken").unwrap(), Rect::new(1.0, 1.0, 1.0, 1.0));
    assert!(expect_error(read_first_box("0,0,0,0\n1,1,1,1")).contains("absent in the first frame"));
}

#[test]
fn mosaic_is_detected_in_any_image_format_and_an_upscaled_photo_is_not_a_mosaic() {
    let get_value =
        |x: u32, y: u32| (sample_texture(x / 5, y / 5) * (0.3 + 0.02 * (y % 5 * 5 + x % 5) as f32)) as u8;
    let grey = ImageBuffer::from_fn(200, 150, |x, y| Luma([get_value(x, y)]));
    let grey_as_rgb = ImageBuffer::from_fn(200, 150, |x, y| Rgb([get_value(x, y); 3]));
    let files = [
        ("a.bmp", encode_image(grey, ImageFormat::Bmp)),
        ("a.BMP", encode_image(grey_as_rgb.clone(), ImageFormat::Bmp)),
        ("a.png", encode_image(grey_as_rgb, ImageFormat::Png)),
    ];
    for file in files {
        assert_eq!(read_first_frame(open_files([file]))[[3, 7, 11]], f32::from(get_value(36, 17)));
    }
    let upscaled = encode_grey16(|x, y| 99.0 * sample_texture(x / 2, y / 2));
    assert_eq!(open_files([("a.png", upscaled)]).unwrap().info().bands, 1);
}
