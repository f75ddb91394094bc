//! Finding, naming and finding again from words.

use super::*;
use crate::Model;
use crate::grounding::{FindOptions, FrameSearch};

const MIDDLE: Rect = Rect::new(60.0, 12.0, 24.0, 24.0);

/// Searches one frame, and counts the detector's passes.
struct SearchFixture(Arc<ScriptedModel>, FrameSearch<ScriptedModel>);

impl SearchFixture {
    fn new(frame: &Cube) -> Self {
        let model = Arc::new(ScriptedModel::default());
        Self(model.clone(), FrameSearch::new(model, frame, Arc::default()).unwrap())
    }

    fn find_boxes(&mut self, text: &str) -> Vec<Rect> {
        let objects = block_on(self.1.find_objects(text, &FindOptions::default())).unwrap();
        assert!(objects.is_sorted_by(|a, b| a.score >= b.score));
        objects.iter().map(|object| object.rect).collect()
    }

    fn take_pass_count(&self) -> usize {
        self.0.grounding().unwrap().take_pass_count()
    }
}

#[test]
fn position_and_size_decide_among_like_objects_after_one_pass() {
    let mut fixture =
        SearchFixture::new(&draw_frame(&[START, MIDDLE, FAR].map(|rect| (rect, Material::Target))));
    for (text, expected) in
        [("the ball on the left", START), ("the rightmost ball", FAR), ("the larger ball", MIDDLE)]
    {
        let rects = fixture.find_boxes(text);
        assert!(rects.len() == 3 && rects[0].iou(&expected) > 0.7, "{text}: {rects:?}");
    }
    assert_eq!(fixture.take_pass_count(), 1);
}

#[test]
fn a_colour_word_outweighs_the_preference_for_a_large_object() {
    let values = Array3::from_shape_fn((48, 144, 3), |(y, x, channel)| match [x as f64, y as f64] {
        point if START.contains(point) => [30.0, 40.0, 200.0][channel],
        point if MIDDLE.contains(point) => [200.0, 30.0, 30.0][channel],
        _ => 120.0,
    });
    let mut fixture = SearchFixture::new(&Cube::new(values, Bands::Photo).unwrap());
    for (text, expected) in [("a ball", MIDDLE), ("a navy ball", START), ("a red ball", MIDDLE)] {
        assert!(fixture.find_boxes(text)[0].iou(&expected) > 0.7, "{text}");
    }
}

#[test]
fn an_absent_object_is_refused_and_a_small_one_is_found_in_a_tile() {
    let small = Rect::new(20.0, 8.0, 6.0, 6.0);
    let mut fixture = SearchFixture::new(&draw_target(small));
    assert_eq!(block_on(fixture.1.find_objects("a ball", &FindOptions { skip_tiles: true })).unwrap(), []);
    assert_eq!(fixture.take_pass_count(), 1);
    assert!(fixture.find_boxes("a ball")[0].iou(&small) > 0.6);
    assert_eq!((fixture.find_boxes("a giraffe"), fixture.take_pass_count()), (vec![], 4));
    assert!(block_on(fixture.1.find_objects("红色的球", &FindOptions::default())).is_err());
}

#[test]
fn the_description_names_the_object_that_the_detector_recognises() {
    let describe_box = |rect: Rect| {
        let target =
            block_on(Target::mark(Arc::new(ScriptedModel::default()), &draw_target(START), &rect)).unwrap();
        (block_on(target.describe()).unwrap(), target.description().to_string())
    };
    assert!(describe_box(START).0.ends_with("ball."));
    let (named, measured) = describe_box(FAR);
    assert_eq!(named, measured);
}

#[test]
fn a_phrase_finds_a_lost_target_sooner() {
    let count_frames_until_found = |phrase: Option<&str>| {
        // As in a frame so large that the correlation filter needs many searches to cover it.
        let mut config = TrackerConfig::default();
        (config.redetection.near_tile_count, config.redetection.far_tile_count) = (1, 1);
        let mut fixture = Fixture::with_config(Mode::Full, false, config);
        phrase.inspect(|phrase| fixture.tracker.set_phrase(phrase));
        fixture.update(&draw_target(START));
        fixture.repeat(&draw_frame(&[]), 2);
        let estimates = fixture.repeat(&draw_target(FAR), 12);
        estimates.iter().take_while(|estimate| estimate.lost || estimate.rect.iou(&FAR) < 0.5).count()
    };
    let [described, wrong, undescribed] = [Some("a ball"), Some("a dog"), None].map(count_frames_until_found);
    assert!(described <= 2 && undescribed > described + 2, "{described} {undescribed}");
    assert_eq!(wrong, undescribed);
}
