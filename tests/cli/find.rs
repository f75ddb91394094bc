//! `find` and `track --find`.

use vlhtrack::Rect;
use vlhtrack::formats::boxes;

use crate::command::{expect_json, expect_success};
use crate::fixture::Fixture;

#[test]
fn a_phrase_selects_one_of_two_objects_and_it_is_tracked() {
    let fixture = Fixture::new();
    for number in 1..=2u8 {
        let is_in_disc = |x: u32, y: u32, centre: f32| {
            (x as f32 - centre - 4.0 * f32::from(number)).hypot(y as f32 - 60.0) < 20.0
        };
        let get_pixel = |x, y| match [is_in_disc(x, y, 36.0), is_in_disc(x, y, 106.0)] {
            [true, _] => [220, 30, 30],
            [_, true] => [30, 50, 220],
            _ => [150, 150, 150],
        };
        let image = image::RgbImage::from_fn(160, 120, |x, y| image::Rgb(get_pixel(x, y)));
        image.save(fixture.resolve_path(&format!("{number}.png"))).unwrap();
    }
    let found = expect_json(&fixture, "find . --text navy-ball");
    let [x, y, w, h] = serde_json::from_value(found["candidates"][0]["box"].clone()).unwrap();
    assert!(Rect::new(x, y, w, h).iou(&Rect::new(90.0, 40.0, 40.0, 40.0)) > 0.7, "{found}");

    let (stdout, _) = expect_success(&fixture, "track . --find --text red-ball --out -");
    let rects = boxes::parse("", stdout.as_bytes()).unwrap();
    assert!(rects[1].unwrap().iou(&Rect::new(24.0, 40.0, 40.0, 40.0)) > 0.7, "{stdout}");

    let (_, stderr) = expect_success(&fixture, "bands . --box 20,40,40,40 --text 红色的球");
    assert!(stderr.contains("does not look like English"), "{stderr}");
}
