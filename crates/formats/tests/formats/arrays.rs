//! NPY, NPZ and MAT files, and their axis orders.

use ndarray::{Array1, Array2, Array3, Axis, s};
use rand::RngExt;
use vlhtrack_core::Topic;

use crate::support::{
    create_cube, create_rng, create_video, expect_ambiguity, expect_error, open_files, open_with_options,
    read_first_frame,
};
use crate::writers::{encode_mat, encode_mat73, encode_npy, encode_npy_header, encode_zip};

#[test]
fn every_data_type_axis_order_and_container_gives_the_same_cube() {
    let cube = create_cube();
    for array in [cube.view().into_dyn(), cube.view().permuted_axes([2, 0, 1]).into_dyn()] {
        let mut files = vec![("a.mat", encode_mat73(&[("c", array.view())]))];
        for dtype in ["<u2", ">u2", ">i2", "<i4", ">f4", "<f8", ">f8"] {
            // `variant` selects Fortran order, compression, and a struct's field.
            for variant in [false, true] {
                let name = if variant { "s.cube" } else { "c" };
                files.push(("a.npy", encode_npy(array.view(), dtype, variant)));
                files.push((
                    "a.npz",
                    encode_zip([("c.npy", encode_npy(array.view(), dtype, false))], variant),
                ));
                files.push(("a.MAT", encode_mat(&[(name, array.view())], dtype, variant)));
            }
        }
        for (index, file) in files.into_iter().enumerate() {
            assert_eq!(read_first_frame(open_files([file])), cube, "{index}");
        }
    }
    let small_values = cube % 251.0;
    for file in [
        ("a.mat", encode_mat(&[("doubles", small_values.view().into_dyn())], "<u1", false)),
        ("a.npy", encode_npy(small_values.view().into_dyn(), ">f2", false)),
    ] {
        assert_eq!(read_first_frame(open_files([file])), small_values);
    }
}

#[test]
fn single_cube_is_selected_with_its_wavelengths_and_two_cubes_are_ambiguous() {
    let (cube, labels) = (create_cube().into_dyn(), Array2::zeros((19, 21)).into_dyn());
    let micrometres = Array1::linspace(0.5, 0.9, 5).insert_axis(Axis(0)).into_dyn();
    let variables = [
        ("gt", labels.view()),
        ("hsi", cube.view()),
        ("Wavelengths", micrometres.view()),
        ("other", cube.t()),
    ];
    let encoders: [fn(&[_]) -> Vec<u8>; 2] =
        [|variables| encode_mat(variables, "<f8", true), |variables| encode_mat73(variables)];
    for encode in encoders {
        let sequence = open_files([("a.mat", encode(&variables[..3]))]).unwrap();
        assert_eq!(sequence.info().wavelengths_nm, Some(vec![500.0, 600.0, 700.0, 800.0, 900.0]));
        assert!(sequence.info().inferred[0].contains("hsi"));
        let files = [("a.mat", encode(&variables))];
        assert_eq!(expect_ambiguity(open_files(files.clone())), Topic::Variable);
        assert_eq!(read_first_frame(open_with_options(files.clone(), r#"{"var": "HSI"}"#)).into_dyn(), cube);
        assert!(expect_error(open_with_options(files, r#"{"var": "none"}"#)).contains("hsi (19×21×5)"));
    }
}

#[test]
fn axes_come_from_the_dimensions_or_else_the_values_or_else_the_options() {
    let crop = create_video().slice_move(s![0, 30..50, 40..66, ..]);
    for array in [crop.view(), crop.view().permuted_axes([2, 0, 1])] {
        assert_eq!(
            read_first_frame(open_files([("a.npy", encode_npy(array.into_dyn(), "<u2", false))])),
            crop
        );
    }
    let mut rng = create_rng();
    let noise = Array3::from_shape_simple_fn((16, 20, 26), || rng.random::<f32>());
    let files = [("a.npy", encode_npy(noise.view().into_dyn(), "<f4", false))];
    assert_eq!(expect_ambiguity(open_files(files.clone())), Topic::Axes);
    assert_eq!(
        read_first_frame(open_files([("a.npy", encode_npy(noise.t().into_dyn(), "<f4", false))])),
        noise.t()
    );
    let bands_first = open_with_options(files.clone(), r#"{"axes": "B,Y,X"}"#);
    assert_eq!(read_first_frame(bands_first), noise.view().permuted_axes([1, 2, 0]));
    assert!(expect_error(open_with_options(files, r#"{"axes": "thwb"}"#)).contains("do not match"));
}

#[test]
fn frames_of_a_single_file_video_have_random_access() {
    let video = create_video();
    for permutation in [[0, 1, 2, 3], [0, 3, 1, 2], [1, 2, 3, 0]] {
        let array = video.view().permuted_axes(permutation).into_dyn();
        let files = [
            ("v.npy", encode_npy(array.view(), "<u2", false)),
            ("v.npy", encode_npy(array.view(), ">u2", true)),
            ("v.npz", encode_zip([("v.npy", encode_npy(array.view(), "<f8", false))], true)),
            ("v.mat", encode_mat(&[("v", array.view())], "<f8", true)),
            ("v.mat", encode_mat73(&[("v", array.view())])),
        ];
        for file in files {
            let sequence = open_files([file, ("groundtruth.txt", "1,1,9,9\n".repeat(3).into())]).unwrap();
            for number in [3, 1, 2] {
                let expected = video.index_axis(Axis(0), number - 1);
                assert_eq!(sequence.frame(number).unwrap().values(), expected, "{permutation:?}");
            }
        }
    }
}

#[test]
fn arrays_that_exceed_a_limit_or_are_not_real_are_rejected() {
    let encode_zeros = |dimensions: &[usize]| {
        [encode_npy_header(dimensions, "|u1", false), vec![0; dimensions.iter().product()]].concat()
    };
    for (file, expected) in [
        (encode_npy_header(&[1 << 20, 1 << 20, 16], "<f8", false), "truncated"),
        (encode_npy_header(&[1 << 40, 1 << 40, 1 << 40], "<f8", false), "too large"),
        (encode_npy_header(&[0, 1 << 40, 1 << 40], "<f8", false), "real numbers"),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff{".to_vec(), "truncated"),
        (encode_npy_header(&[2, 2], "<c8", false), "real numbers"),
        (encode_npy_header(&[2, 2], "|O", false), "real numbers"),
        (encode_zeros(&[100_001, 2, 2, 1]), "frames is 100001, and the limit is 100000"),
        (encode_zeros(&[9, 9, 1025]), "bands is 1025, and the limit is 1024"),
        (encode_zeros(&[2; 5]), "two to four axes"),
    ] {
        let message = expect_error(open_files([("a.npy", file)]));
        assert!(message.starts_with("a.npy: ") && message.contains(expected), "{message}");
    }
    assert_eq!(open_files([("a.npy", encode_zeros(&[9, 9, 1024]))]).unwrap().info().bands, 1024);
}

/// h5py wrote the file with HDF5 2.0, `libver="latest"` and gzip. It also has an RGB array named `preview`.
#[test]
fn hdf5_with_float16_and_layout_version_5_opens() {
    let file = include_bytes!("fixtures/float16-layout-5.h5").to_vec();
    let expected = ndarray::Array::range(0.0, 36.0, 0.25).into_shape_with_order((6, 8, 3)).unwrap();
    assert_eq!(read_first_frame(open_files([("a.h5", file)])), expected);
}
