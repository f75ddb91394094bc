//! Accuracy on each kind of scene.

use vlhtrack::network::inspect;
use vlhtrack::tracker::model::PromptPoint;
use vlhtrack::tracker::{Estimate, Mode, Module, TrackerConfig, find_boxes_at};

use super::*;

/// The estimate of one frame, and its IoU if the target is visible.
type ScoredFrame = (Estimate, Option<f64>);

fn track_scene(scene: &Scene, options: &Options) -> Vec<ScoredFrame> {
    let mut tracker = init_tracker(&scene.render_frame(1), &scene.ground_truth(1).rect.unwrap(), options);
    let frames = (2..=scene.frame_count()).map(|number| {
        let estimate = block_on(tracker.update(&scene.render_frame(number))).unwrap();
        let iou = scene.ground_truth(number).rect.map(|expected| expected.iou(&estimate.rect));
        (estimate, iou)
    });
    frames.collect()
}

fn get_last_iou(frames: &[ScoredFrame]) -> f64 {
    frames[frames.len() - 1].1.unwrap()
}

#[test]
fn fast_mode_tracks_a_plain_target_with_few_model_frames() {
    let options = Options { mode: Mode::Fast, without: vec![Module::Dtum], ..Options::default() };
    let frames = track_scene(&create_scene(Challenge::Plain, Sensor::Rednir), &options);
    for (estimate, iou) in &frames {
        assert!(iou.unwrap() > 0.6 && !estimate.lost && estimate.mask.is_some() == estimate.model_ran);
    }
    assert!((3..FRAME_COUNT / 2).contains(&frames.iter().filter(|(estimate, _)| estimate.model_ran).count()));
}

#[test]
fn a_camouflaged_target_is_tracked_only_with_the_spectrum() {
    let scene = create_scene(Challenge::Camouflage, Sensor::Vis);
    let track_without = |without| {
        get_last_iou(&track_scene(&scene, &Options { mode: Mode::Fast, without, ..Options::default() }))
    };
    assert!(track_without(vec![]) > 0.6);
    assert!(track_without(vec![Module::Spectral]) < 0.3);
}

#[test]
fn a_look_alike_that_crosses_in_front_is_not_tracked() {
    let frames = track_scene(&create_scene(Challenge::LookAlike, Sensor::Nir), &Options::default());
    assert!(get_last_iou(&frames) > 0.6);
}

#[test]
fn an_occluded_target_is_lost_and_then_redetected() {
    let frames = track_scene(&create_scene(Challenge::Occlusion, Sensor::Vis), &Options::default());
    let occluded: Vec<&Estimate> =
        frames.iter().filter(|(_, iou)| iou.is_none()).map(|(estimate, _)| estimate).collect();
    assert!(occluded.len() > 3 && occluded[1..].iter().all(|estimate| estimate.lost));
    assert!(get_last_iou(&frames) > 0.6 && !frames[frames.len() - 1].0.lost);
}

/// This target's signature includes some of the background, which also runs along the frame's edge.
#[test]
fn fast_mode_seldom_runs_the_model_during_an_occlusion_and_redetects_the_target() {
    let config = create_scene_config(Challenge::Occlusion, Sensor::Vis);
    let scene = Scene::new(SceneConfig { seed: 0, frame_count: 100, size: [512, 256], ..config }).unwrap();
    let frames = track_scene(&scene, &Options { mode: Mode::Fast, ..Options::default() });
    let occluded: Vec<usize> = (0..frames.len()).filter(|index| frames[*index].1.is_none()).collect();
    let search_count = occluded.iter().filter(|index| frames[**index].0.model_ran).count();
    assert!(occluded.len() > 20 && search_count * 5 < occluded.len(), "{search_count} of {}", occluded.len());
    assert!(get_last_iou(&frames[..occluded[occluded.len() - 1] + 12]) > 0.6);
}

#[test]
fn a_click_gives_the_box_of_the_object_under_it() {
    for sensor in Sensor::ALL {
        let scene = create_scene(Challenge::Plain, sensor);
        let (frame, expected) = (scene.render_frame(1), scene.initial_box());
        let [x, y] = expected.centre();
        let points = [PromptPoint { x, y, foreground: true }];
        let boxes =
            block_on(find_boxes_at(NETWORK.as_ref(), &frame, &points, &TrackerConfig::default())).unwrap();
        assert!(boxes[0].iou(&expected) > 0.7, "{sensor:?}: {boxes:?}");
    }
}

#[test]
fn inspection_changes_no_box_and_shows_the_effect_of_alpha() {
    let scene = create_scene(Challenge::Plain, Sensor::Vis);
    let [first, second] = [1, 2].map(|number| scene.render_frame(number));
    let init_with_alpha =
        |alpha| init_tracker(&first, &scene.initial_box(), &Options { alpha, ..Options::default() });
    let expected = block_on(init_with_alpha(None).update(&second)).unwrap();
    let [default_change, slow_change] = [None, Some(0.97)].map(|alpha| {
        let (estimate, inspection) = block_on(inspect(&mut init_with_alpha(alpha), &second)).unwrap();
        let inspection = inspection.unwrap();
        assert_eq!(estimate.rect, expected.rect);
        let [centre, corner] = [7 * 14 + 7, 0].map(|index| inspection.attention[index]);
        assert!(centre > 3.0 * corner && centre <= 1.0, "{centre} {corner}");
        inspection.dtum.unwrap().change.iter().sum::<f32>()
    });
    assert!((default_change / slow_change - 10.0).abs() < 0.1, "{default_change} {slow_change}");
}
