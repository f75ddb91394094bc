//! `track` on one sequence in every file format and layout.

use ndarray::{ArrayView3, Axis};
use vlhtrack::cube::Sensor;
use vlhtrack::formats::{boxes, encode_mosaic};
use vlhtrack::simulator::{Challenge, Scene, SceneConfig, Split};

use crate::command::{expect_error, expect_json, expect_success};
use crate::fixture::Fixture;
use crate::writers::{
    DEFAULT_TIFF, Files, TiffOptions, encode_band_files, encode_envi, encode_mat, encode_mat73, encode_npy,
    encode_zip,
};

/// Returns the frame files of `scene` in each format and layout, with a name for each.
fn encode_variants(scene: &Scene) -> Vec<(&'static str, Files)> {
    let cubes = [1, 2, 3].map(|number| scene.render_frame(number));
    let mosaics = cubes.each_ref().map(|cube| cube.to_mosaic(4).unwrap());
    let video = ndarray::stack(Axis(0), &cubes.each_ref().map(|cube| cube.values())).unwrap();
    let (time_first, time_last) =
        (video.view().into_dyn(), video.view().permuted_axes([1, 2, 3, 0]).into_dyn());

    let encode_frames = |encode: &dyn Fn(usize, ArrayView3<f32>) -> Files| -> Files {
        (1..).zip(video.outer_iter()).flat_map(|(number, frame)| encode(number, frame)).collect()
    };
    let create_file = |name: &str, bytes| vec![(name.to_owned(), bytes)];
    let encode_frame_files = |extension: &str, encode: &dyn Fn(ArrayView3<f32>) -> Vec<u8>| {
        encode_frames(&|number, frame| create_file(&format!("{number}.{extension}"), encode(frame)))
    };
    let encode_envi_frames = |interleave| {
        encode_frames(&|number, frame| {
            let [header, data] = encode_envi(frame, interleave, ">u2", "");
            vec![(format!("{number}.hdr"), header), (format!("{number}.raw"), data)]
        })
    };
    let tiled_tiff = TiffOptions { planar: true, tiled: true, ..DEFAULT_TIFF };
    vec![
        (
            "mosaic-png",
            encode_frames(&|number, _| {
                create_file(&format!("HSI/{number}.png"), encode_mosaic(&cubes[number - 1], 4).unwrap())
            }),
        ),
        ("envi-bsq", encode_envi_frames("bsq")),
        ("envi-bil", encode_envi_frames("bil")),
        ("envi-bip", encode_envi_frames("bip")),
        ("tiff", encode_frame_files("tif", &|frame| DEFAULT_TIFF.encode([frame]))),
        ("tiff-tiled", encode_frame_files("tif", &|frame| tiled_tiff.encode([frame]))),
        (
            "tiff-pages",
            encode_frame_files("tif", &|frame| DEFAULT_TIFF.encode(frame.axis_chunks_iter(Axis(2), 1))),
        ),
        ("mat", encode_frame_files("mat", &|frame| encode_mat(&[("c", frame.into_dyn())], "<f8", true))),
        ("mat-hdf", encode_frame_files("mat", &|frame| encode_mat73(&[("c", frame.into_dyn())]))),
        (
            "npy",
            encode_frame_files("npy", &|frame| {
                encode_npy(frame.permuted_axes([2, 0, 1]).into_dyn(), "<f4", true)
            }),
        ),
        (
            "npz",
            encode_frame_files("npz", &|frame| {
                encode_zip([("c.npy", encode_npy(frame.into_dyn(), "<u2", false))], true)
            }),
        ),
        (
            "png-directories",
            encode_frames(&|number, frame| {
                encode_band_files(frame, |band| format!("{number:04}/{band}.png"))
            }),
        ),
        (
            "png-suffixes",
            encode_frames(&|number, frame| {
                encode_band_files(frame, |band| format!("f{number}_band{band}.png"))
            }),
        ),
        ("video-npy", create_file("v.npy", encode_npy(time_first.view(), "<u2", false))),
        (
            "video-npz",
            create_file("v.npz", encode_zip([("v.npy", encode_npy(time_first.view(), "<u2", false))], true)),
        ),
        ("video-mat", create_file("v.mat", encode_mat(&[("v", time_last.view())], "<u2", true))),
        ("video-mat-hdf", create_file("v.mat", encode_mat73(&[("v", time_last.view())]))),
        ("video-tiff", create_file("v.tif", DEFAULT_TIFF.encode(video.outer_iter()))),
        (
            "video-mosaic-tiff",
            create_file("v.tif", DEFAULT_TIFF.encode(mosaics.iter().map(|mosaic| mosaic.values()))),
        ),
    ]
}

#[test]
fn every_format_and_layout_gives_the_same_boxes() {
    let (challenge, camera, split) = (Challenge::Plain, Sensor::Vis.into(), Split::Train);
    let scene =
        Scene::new(SceneConfig { challenge, camera, split, seed: 0, frame_count: 3, size: [128, 96] })
            .unwrap();
    let ground_truth = boxes::format(&scene.ground_truth_boxes().into_iter().flatten().collect::<Vec<_>>());
    let (fixture, mut sequence_names) = (Fixture::new(), Vec::new());
    for (name, mut files) in encode_variants(&scene) {
        files.push(("groundtruth_rect.txt".into(), ground_truth.clone().into()));
        files.iter().for_each(|(path, bytes)| fixture.write_file(&format!("HSI-VIS/{name}/{path}"), bytes));
        sequence_names.push(name.to_owned());
        if ["envi-bsq", "mat", "video-npy"].contains(&name) {
            fixture.write_file(&format!("HSI-VIS/zipped-{name}.zip"), encode_zip(files, true));
            sequence_names.push(format!("zipped-{name}"));
        }
    }

    expect_success(&fixture, "track HSI-VIS --out results");
    assert_eq!(std::fs::read_dir(fixture.resolve_path("results")).unwrap().count(), 22);
    let expected_rows = fixture.read_lines("results/mosaic-png.txt");
    for name in sequence_names {
        assert_eq!(fixture.read_lines(&format!("results/{name}.txt")), expected_rows, "{name}");
    }
    let eval_arguments = "eval --results results --truth HSI-VIS";
    assert!(expect_json(&fixture, eval_arguments)["auc"].as_f64().unwrap() > 0.8);

    // One file holds all three frames, so a result of one row is too short.
    fixture.write_file("results/video-npy.txt", "1,1,5,5\n");
    expect_error(&fixture, eval_arguments, 1, "the result has 1 boxes, but the ground truth has 3");
    expect_error(&fixture, "cube HSI-VIS/video-npy --out HSI-VIS/video-npy/v.npy", 1, "would be overwritten");

    assert_eq!(expect_json(&fixture, "info HSI-VIS/envi-bsq/2.raw")["bands"], 16);
    fixture.write_file("HSI-VIS/envi-bsq/3.raw", [0; 99]);
    expect_error(
        &fixture,
        "cube HSI-VIS/envi-bsq --frame 3 --out cube.npy",
        1,
        "3.raw: the data is truncated",
    );
}
