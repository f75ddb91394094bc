//! The effect of the description.

use std::cmp::Ordering::{Greater, Less};

use vlhtrack::language::SentenceEncoder;
use vlhtrack::tracker::bands::Candidates;
use vlhtrack::tracker::{Mode, Model, TrackerConfig};
use vlhtrack_checkpoint::published::{MINILM, ModelSource, TOKENIZER};

use super::*;

fn load_encoder() -> SentenceEncoder {
    let hub = Hub::new(None);
    SentenceEncoder::load(&hub.read(&MINILM).unwrap(), &hub.read(&TOKENIZER).unwrap()).unwrap()
}

#[test]
fn the_description_selects_which_of_two_objects_in_the_box_is_tracked() {
    let (scene, encoder) = (create_scene(Challenge::Pair, Sensor::Vis), load_encoder());
    let target =
        block_on(Target::mark(NETWORK.clone(), &scene.render_frame(1), &scene.initial_box())).unwrap();
    let [target_iou, distractor_iou] =
        [scene.description(), scene.distractor_description().unwrap()].map(|sentence| {
            let options = Options { mode: Mode::Fast, ..Options::default() };
            let mut tracker =
                block_on(Tracker::init(&target, &encoder.encode(sentence).unwrap(), &options)).unwrap();
            let boxes: Vec<Rect> = (2..=15)
                .map(|number| block_on(tracker.update(&scene.render_frame(number))).unwrap().rect)
                .collect();
            assert!(boxes[0].iou(&scene.initial_box()) > 0.7, "both objects are tracked until they separate");
            boxes[13].iou(&scene.ground_truth(15).rect.unwrap())
        });
    assert!(target_iou > 0.6 && distractor_iou < 0.1, "{target_iou} {distractor_iou}");
}

#[test]
fn a_blue_object_gets_shorter_wavelengths_than_a_red_one() {
    let encoder = load_encoder();
    let [red, blue] = ["a red kite", "a blue kite"].map(|sentence| encoder.encode(sentence).unwrap());
    let orderings = (0..20).map(|seed| {
        let config = create_scene_config(Challenge::Plain, Sensor::Vis);
        let scene =
            Scene::new(SceneConfig { split: Split::Test, seed, frame_count: 2, size: [128; 2], ..config })
                .unwrap();
        let candidates = Candidates::new(&scene.render_frame(1), &scene.initial_box());
        let sum_bands = |text: &[f32]| {
            candidates
                .select(NETWORK.band_projection(), Some(text), &TrackerConfig::default().bands)
                .selected
                .iter()
                .sum::<usize>()
        };
        sum_bands(&blue).cmp(&sum_bands(&red))
    });
    // The measured contrast also counts, and on some frames it outweighs the description.
    let orderings: Vec<_> = orderings.collect();
    let [shorter, longer] =
        [Less, Greater].map(|expected| orderings.iter().filter(|order| **order == expected).count());
    assert!(shorter > 10 && shorter > 3 * longer, "{orderings:?}");
}
