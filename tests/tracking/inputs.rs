//! Unusual frames, boxes and band counts.

use ndarray::{Array1, Array3};
use vlhtrack::Error;
use vlhtrack::cube::Bands;
use vlhtrack::simulator::Camera;

use super::*;

#[test]
fn degenerate_frames_and_boxes_give_a_box_or_an_error() {
    let create_cube = |shape, value| Cube::new(Array3::from_elem(shape, value), Bands::Unlabelled).unwrap();
    let cases = [
        ((1, 1, 1), 0.0, Rect::new(0.0, 0.0, 1.0, 1.0)),
        ((30, 400, 33), f32::NAN, Rect::new(-50.0, 3.0, 1e6, 1.0)),
        ((40, 40, 6), 1e30, Rect::new(39.0, 39.0, 9.0, 9.0)),
    ];
    for (shape, value, rect) in cases {
        let mut tracker = init_tracker(&create_cube(shape, value), &rect, &Options::default());
        assert!(matches!(
            block_on(tracker.update(&create_cube((2, 2, 2), 0.0))),
            Err(Error::ShapeMismatch { .. })
        ));
        assert!(block_on(tracker.update(&create_cube(shape, -1.0))).unwrap().rect.is_valid());
    }
    let frame = create_cube((40, 40, 6), 1.0);
    assert!(matches!(frame.clip_box(&Rect::new(40.0, 0.0, 5.0, 5.0)), Err(Error::BoxOutside { .. })));
    assert!(matches!(frame.clip_box(&Rect::new(1.0, f64::NAN, 5.0, 5.0)), Err(Error::BoxEmpty { .. })));
}

#[test]
fn any_band_count_gives_distinct_bands_and_is_tracked() {
    for band_count in [1, 2, 3, 5, 6, 33, 1024] {
        let camera = Camera::new(Array1::linspace(450.0, 950.0, band_count).to_vec()).unwrap();
        let config = create_scene_config(Challenge::Plain, Sensor::Vis);
        let scene =
            Scene::new(SceneConfig { camera, seed: 3, frame_count: 3, size: [128, 96], ..config }).unwrap();
        let labelled = [1, 2, 3].map(|number| scene.render_frame(number));
        let unlabelled =
            labelled.each_ref().map(|cube| Cube::new(cube.values().to_owned(), Bands::Unlabelled).unwrap());
        for [first, second, third] in [labelled, unlabelled] {
            let mut tracker = init_tracker(&first, &scene.initial_box(), &Options::default());
            let distinct = std::collections::BTreeSet::from(tracker.bands().selected);
            assert_eq!(distinct.len(), band_count.min(3), "{band_count} bands: {distinct:?}");
            let [_, rect] = [second, third].map(|cube| block_on(tracker.update(&cube)).unwrap().rect);
            assert!(rect.iou(&scene.ground_truth(3).rect.unwrap()) > 0.6, "{band_count} bands");
        }
    }
}
