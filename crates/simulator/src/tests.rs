use std::collections::BTreeSet;

use ndarray::{Array3, Axis, s};
use rand::SeedableRng;
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};
use vlhtrack_core::cube::{Bands, Cube, FalseColour, Sensor};

use super::*;

fn create_config(challenge: Challenge, camera: impl Into<Camera>, seed: u64) -> SceneConfig {
    SceneConfig {
        challenge,
        camera: camera.into(),
        split: Split::Train,
        seed,
        frame_count: 40,
        size: [256, 128],
    }
}

fn create_scene(challenge: Challenge, camera: impl Into<Camera>, seed: u64) -> Scene {
    Scene::new(create_config(challenge, camera, seed)).unwrap()
}

#[test]
fn seed_determines_every_pixel() {
    let camera = Camera::new(vec![450.0, 900.0]).unwrap();
    let render_frame = |seed| create_scene(Challenge::Plain, camera.clone(), seed).render_frame(7);
    assert_eq!(render_frame(1).values(), render_frame(1).values());
    assert_ne!(render_frame(1).values(), render_frame(2).values());
}

#[test]
fn challenge_names_match_their_serialised_form() {
    for challenge in Challenge::ALL {
        assert_eq!(
            Challenge::deserialize(StrDeserializer::<ValueError>::new(challenge.name())),
            Ok(challenge)
        );
    }
}

#[test]
fn target_starts_visible_disappears_and_returns() {
    for challenge in [Challenge::Occlusion, Challenge::Exit] {
        for seed in 0..20 {
            let scene = create_scene(challenge, Sensor::Vis, seed);
            let [first, middle, last] = [1, 19, 40].map(|number| scene.ground_truth(number));
            assert!(first.visible_fraction > 0.99 && last.visible_fraction > 0.5, "{challenge:?} {seed}");
            assert_eq!(middle.rect, None, "{challenge:?} {seed}");
        }
    }
}

#[test]
fn look_alike_is_a_metamer_of_the_target() {
    for (sensor, seed) in Sensor::ALL.into_iter().flat_map(|sensor| (0..10).map(move |seed| (sensor, seed))) {
        let scene = create_scene(Challenge::LookAlike, sensor, seed);
        let [target, metamer] = [0, 1].map(|offset| &scene.objects[scene.target_index + offset].materials[0]);
        let degrees =
            (target.dot(metamer) / (target.dot(target) * metamer.dot(metamer)).sqrt()).acos().to_degrees();
        assert!((7.0..15.0).contains(&degrees), "{sensor:?} {seed}: {degrees}°");
        let white =
            scene.background.estimate_white_point().into_shape_with_order((1, 1, target.len())).unwrap();
        let colour =
            FalseColour::new(&Cube::new(white, Bands::Wavelengths(sensor.wavelengths_nm())).unwrap());
        let [a, b] = [target, metamer].map(|material| colour.linear_rgb(material.as_slice().unwrap()));
        assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.02 * a), "{sensor:?} {seed}: {a:?} {b:?}");
    }
}

#[test]
fn splits_partition_a_table() {
    let table: Vec<usize> = (0..12).collect();
    let mut rng = SeededRng::seed_from_u64(0);
    let [train, test] = Split::ALL
        .map(|split| (0..200).map(|_| *split.choose_entry(&table, &mut rng)).collect::<BTreeSet<_>>());
    assert!(train.is_disjoint(&test) && train.len() + test.len() == table.len());
}

#[test]
fn assets_supply_measured_materials_with_gaps_interpolated() {
    let ramp = MeasuredSpectrum::new([(1000.0, 0.8), (700.0, -1.0), (400.0, 0.2)]).unwrap();
    assert!((ramp.reflectance_at(700.0) - 0.5).abs() < 1e-6);
    assert!(MeasuredSpectrum::new([(500.0, 0.5), (1000.0, 0.5)]).is_none());
    let backgrounds = vec![create_scene(Challenge::Plain, Sensor::Nir, 0).render_frame(1)];
    let assets = Assets { spectra: vec![ramp], backgrounds };
    let seeds_with_measured_target = (0..20).filter(|seed| {
        let scene = Scene::with_assets(create_config(Challenge::Plain, Sensor::Vis, *seed), &assets).unwrap();
        assert!(scene.render_frame(1).values().iter().all(|count| count.is_finite()));
        (scene.target_reflectance()[8] - 0.35).abs() < 0.002
    });
    assert!((2..15).contains(&seeds_with_measured_target.count()));
}

#[test]
fn upsampling_preserves_brightness_and_gives_the_target_a_distinct_spectrum() {
    let photo = Cube::new(Array3::from_elem((40, 80, 3), 200.0), Bands::Photo).unwrap();
    let cube = SpectralUpsampler::new(Sensor::Nir.into(), 3).render_frame(1, &photo, |[x, _]| x < 40.0);
    let [target, background] = [0..38, 42..80].map(|columns| {
        cube.values().slice(s![.., columns, ..]).mean_axis(Axis(0)).unwrap().mean_axis(Axis(0)).unwrap()
    });
    let ratio = target / background;
    assert!((ratio.mean().unwrap() - 1.0).abs() < 0.05 && ratio.std(0.0) > 0.03, "{ratio}");
}

#[test]
fn override_changes_only_its_own_parameter() {
    let config =
        SceneConfig { frame_count: 21, size: [160, 120], ..create_config(Challenge::Plain, Sensor::Vis, 2) };
    let build_scene = |overrides| Scene::with_overrides(config.clone(), &overrides);
    let build_with_colour = |name: &str| {
        build_scene(SceneOverrides { target_colour: Some(name.into()), ..SceneOverrides::default() })
    };
    let [red, blue] = ["red", "blue"].map(|name| build_with_colour(name).unwrap());
    assert!(red.target_reflectance()[15] > red.target_reflectance()[0]);
    assert!(blue.target_reflectance()[15] < blue.target_reflectance()[0]);
    assert_eq!(red.ground_truth_boxes(), Scene::new(config.clone()).unwrap().ground_truth_boxes());

    let occluded =
        build_scene(SceneOverrides { occluder: true, motion: Some(0.0), ..SceneOverrides::default() })
            .unwrap();
    assert_eq!([1, 11, 21].map(|number| occluded.ground_truth(number).visible_fraction), [1.0, 0.0, 1.0]);

    assert!(build_scene(SceneOverrides { noise: Some(f32::NAN), ..SceneOverrides::default() }).is_err());
    assert!(build_with_colour("infrared").is_err());
}
