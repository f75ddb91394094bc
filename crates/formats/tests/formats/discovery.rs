//! Which files are frames, which are bands, and which are sequences.

use ndarray::{Array3, Axis};
use vlhtrack_core::Topic;

use crate::support::{
    create_cube, create_video, encode_photo, expect_ambiguity, expect_error, open_files, open_with_options,
    read_first_frame, scan_files,
};
use crate::writers::{Files, encode_band_files, encode_npy};

fn create_box_file(path: &str, row_count: usize) -> (String, Vec<u8>) {
    (path.into(), "1,1,9,9\n".repeat(row_count).into())
}

#[test]
fn images_with_band_names_are_one_cube() {
    let naming_schemes: [fn(usize) -> String; 3] = [
        |band| format!("toy_ms/toy_ms_{:02}.png", band + 1),
        |band| format!("Band{}.png", band + 7),
        |band| format!("s2_{}nm.png", 980 + 10 * band),
    ];
    let cube = create_cube();
    for create_name in naming_schemes {
        let preview =
            (create_name(0).replace(".png", "_RGB.bmp").replace(char::is_numeric, ""), b"BM".to_vec());
        let files = encode_band_files(cube.view(), create_name).into_iter().chain([preview]);
        assert_eq!(read_first_frame(open_files(files)), cube);
    }
    let by_wavelength = open_files(encode_band_files(cube.view(), naming_schemes[2])).unwrap();
    assert_eq!(by_wavelength.info().wavelengths_nm, Some(vec![980.0, 990.0, 1000.0, 1010.0, 1020.0]));
    let by_number = encode_band_files(cube.view(), naming_schemes[1]);
    assert_eq!(open_with_options(by_number, r#"{"stack": "frames", "mosaic": 1}"#).unwrap().info().frames, 5);
}

#[test]
fn numbered_greyscale_images_are_frames_unless_they_resemble_bands() {
    let (video, create_name) = (create_video(), |index| format!("s/{index}.png"));
    let count_frames = |files: Files| open_with_options(files, r#"{"mosaic": 1}"#).unwrap().info().frames;
    let one_band_over_time = video.index_axis(Axis(3), 7).permuted_axes([1, 2, 0]);
    assert_eq!(count_frames(encode_band_files(one_band_over_time, create_name)), 3);

    let gains = Array3::from_shape_fn((1, 1, 16), |(.., band)| 1.0 + band as f32);
    let frame = &video.index_axis(Axis(0), 0) * &gains;
    let files = encode_band_files(frame.view(), create_name);
    assert_eq!(expect_ambiguity(open_files(files.clone())), Topic::Stack);
    assert_eq!(read_first_frame(open_with_options(files.clone(), r#"{"stack": "bands"}"#)), frame);
    assert_eq!(count_frames([files, vec![create_box_file("s/groundtruth.txt", 16)]].concat()), 16);
}

#[test]
fn videos_and_unrelated_cubes_are_sequences_and_numbered_cubes_are_frames() {
    let cube = encode_npy(create_cube().view().into_dyn(), "<u2", false);
    let video =
        encode_npy(ndarray::stack![Axis(0), create_cube(), create_cube()].view().into_dyn(), "<u2", false);
    let matrix = encode_npy(create_cube().index_axis(Axis(2), 0).into_dyn(), "<u2", false);
    let arrays = [
        ("v/take1.npy", &video),
        ("v/take2.npy", &video),
        ("c/leaf.npy", &cube),
        ("c/soil.npy", &cube),
        ("c/labels.npy", &matrix),
        ("f/1.npy", &cube),
        ("f/2.npy", &cube),
        ("f/3.npy", &matrix),
        ("anno/boxes.npy", &matrix),
    ];
    let mut files: Files = arrays.map(|(path, bytes)| (path.into(), bytes.clone())).into();
    files.push(create_box_file("v/take2_gt.txt", 2));
    files.push(("f/description.txt".into(), b"Occlusion\r\nFast Motion".into()));
    let sequences = scan_files(files).unwrap();
    assert_eq!(sequences.names(), ["f", "leaf", "soil", "take1", "take2"]);
    let [numbered, take2] = [0, 4].map(|index| sequences.open(index, &Default::default()).unwrap());
    assert_eq!((take2.info().frames, take2.ground_truth().len()), (2, 2));
    assert_eq!(numbered.info().attributes, ["Occlusion", "Fast Motion"]);
    assert!(numbered.frame(2).is_ok());
    assert_eq!(
        expect_error(numbered.frame(3)),
        "f/3.npy: the axes hwb do not match the array's dimensions, 19×21"
    );
}

#[test]
fn unsupported_files_give_conversion_advice() {
    for (name, expected) in [
        ("a.cu3s", "ENVI or multi-channel TIFF"),
        ("a.cu3", "SDK"),
        ("a.mp4", "in the page"),
        ("a.7z", "unpack"),
    ] {
        assert!(expect_error(scan_files([(name, vec![0])])).contains(expected), "{name}");
    }
}

#[test]
fn cubes_are_preferred_to_their_previews_and_images_to_their_masks() {
    let count_bands = |array: Vec<u8>, array_count: usize| {
        let images = (1..=3).map(|number| (format!("{number}.png"), encode_photo(image::ImageFormat::Png)));
        let arrays = (1..=array_count).map(|number| (format!("{number}.npy"), array.clone()));
        open_files(images.chain(arrays)).unwrap().info().bands
    };
    assert_eq!(count_bands(encode_npy(create_cube().view().into_dyn(), "<u2", false), 2), 5);
    assert_eq!(count_bands(encode_npy(create_cube().index_axis(Axis(2), 0).into_dyn(), "<u2", false), 3), 3);
}
