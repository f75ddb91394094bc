//! TIFF layouts, compression methods and metadata.

use ndarray::{Axis, s};
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};

use crate::support::{
    create_cube, create_video, expect_error, open_files, open_with_options, read_first_frame,
};
use crate::writers::{DEFAULT_TIFF, TiffOptions};

#[test]
fn bands_may_be_samples_planes_or_pages_in_strips_or_tiles() {
    let cube = create_cube();
    for (case, dtype) in (0..40).zip(["<u2", ">u2", ">i2", "<f4", ">f8"].into_iter().cycle()) {
        let [big_tiff, planar, tiled] = [1, 2, 4].map(|bit| case & bit != 0);
        let options = TiffOptions { dtype, big_tiff, planar, tiled, photometric: case % 3, ..DEFAULT_TIFF };
        assert_eq!(read_first_frame(open_files([("a.tif", options.encode([cube.view()]))])), cube, "{case}");
        let paged =
            TiffOptions { photometric: case % 2, ..options }.encode(cube.axis_chunks_iter(Axis(2), 1));
        assert_eq!(read_first_frame(open_files([("a.TIFF", paged)])), cube, "{case}");
    }
}

#[test]
fn compressed_pages_open() {
    // At this size, the last tile of each row and column overhangs the edge.
    for frame in create_video().slice(s![.., ..90, ..100, ..]).outer_iter() {
        let file = TiffOptions { lzw: true, tiled: true, planar: true, ..DEFAULT_TIFF }.encode([frame]);
        assert_eq!(read_first_frame(open_files([("a.tif", file)])), frame);
    }
    let cube = create_cube();
    for compression in [Compression::Lzw, Compression::Deflate(DeflateLevel::Fast), Compression::Packbits] {
        for predictor in [Predictor::None, Predictor::Horizontal] {
            let mut file = std::io::Cursor::new(Vec::new());
            let mut encoder =
                TiffEncoder::new(&mut file).unwrap().with_compression(compression).with_predictor(predictor);
            for band in cube.axis_iter(Axis(2)) {
                let samples: Vec<u16> = band.iter().map(|value| *value as u16).collect();
                encoder.write_image::<colortype::Gray16>(21, 19, &samples).unwrap();
            }
            assert_eq!(read_first_frame(open_files([("a.tif", file.into_inner())])), cube);
        }
    }
}

#[test]
fn image_description_determines_what_the_pages_are() {
    let (cube, video) = (create_cube(), create_video());
    let with_description = |description| TiffOptions { description, ..DEFAULT_TIFF };
    let rows_as_pages = with_description(r#"{"shape": [19, 21, 5]}"#)
        .encode(cube.outer_iter().map(|row| row.insert_axis(Axis(2))));
    assert_eq!(read_first_frame(open_files([("a.tif", rows_as_pages)])), cube);

    let small_cube = cube.slice(s![..6, ..7, ..]);
    let bands_as_pages =
        with_description(r#"{"shape": [5, 6, 7]}"#).encode(small_cube.axis_chunks_iter(Axis(2), 1));
    assert_eq!(read_first_frame(open_files([("a.tif", bands_as_pages)])), small_cube);

    let planes = video.view().permuted_axes([0, 3, 1, 2]).as_standard_layout().into_owned();
    let planes = planes.into_shape_with_order((48, 96, 128, 1)).unwrap();
    let ome = r#"<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="16" SizeZ="1" SizeT="3"/></Image></OME>"#;
    for description in ["ImageJ=1.54\nimages=48\nchannels=16\nframes=3", ome] {
        let sequence =
            open_files([("a.tif", with_description(description).encode(planes.outer_iter()))]).unwrap();
        assert_eq!(sequence.frame(3).unwrap().values(), video.index_axis(Axis(0), 2));
    }
    let truncated = with_description("ImageJ=1.54\nimages=6").encode(cube.axis_chunks_iter(Axis(2), 1));
    assert!(expect_error(open_files([("a.tif", truncated)])).contains("declares 6 pages, but there are 5"));
    let undescribed = DEFAULT_TIFF.encode(cube.axis_chunks_iter(Axis(2), 1));
    let as_frames = open_with_options([("a.tif", undescribed)], r#"{"axes": "thw", "mosaic": 1}"#);
    assert_eq!(as_frames.unwrap().info().frames, 5);
}

#[test]
fn four_bands_are_kept_even_if_they_are_tagged_as_rgba_or_cmyk() {
    let cube = create_cube().slice_move(s![.., .., ..4]).mapv(|value| value % 251.0);
    for (photometric, planar) in [(2, false), (5, false), (5, true)] {
        let file = TiffOptions { dtype: "<u1", photometric, planar, ..DEFAULT_TIFF }.encode([cube.view()]);
        assert_eq!(read_first_frame(open_files([("a.tif", file)])), cube, "{photometric}");
    }
}

#[test]
fn orientation_is_applied() {
    let cube = create_cube();
    let transposed = cube.view().permuted_axes([1, 0, 2]);
    for (orientation, expected) in [
        (3, cube.slice(s![..;-1, ..;-1, ..])),
        (4, cube.slice(s![..;-1, .., ..])),
        (6, transposed.slice(s![.., ..;-1, ..])),
        (8, transposed.slice(s![..;-1, .., ..])),
    ] {
        let file = TiffOptions { orientation, ..DEFAULT_TIFF }.encode([cube.view()]);
        assert_eq!(read_first_frame(open_files([("a.tif", file)])), expected, "{orientation}");
    }
}

#[test]
fn omitted_tiles_are_zero() {
    let mut cube = create_cube();
    cube.slice_mut(s![..16, 16.., ..]).fill(0.0);
    let file = TiffOptions { tiled: true, sparse: true, ..DEFAULT_TIFF }.encode([cube.view()]);
    assert!(file.len() < TiffOptions { tiled: true, ..DEFAULT_TIFF }.encode([cube.view()]).len());
    assert_eq!(read_first_frame(open_files([("a.tif", file)])), cube);
}

#[test]
fn each_series_is_a_frame() {
    let frames = [create_cube(), create_cube() + 7.0];
    let pages = frames.iter().flat_map(|frame| frame.axis_chunks_iter(Axis(2), 1));
    let file = TiffOptions { description: r#"{"shape": [5, 19, 21]}"#, ..DEFAULT_TIFF }.encode(pages);
    let sequence = open_files([("a.tif", file)]).unwrap();
    assert_eq!((sequence.info().frames, sequence.frame(2).unwrap().values()), (2, frames[1].view()));
}
