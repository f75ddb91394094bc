//! Builds the objects and trajectories for each [`Challenge`].

use std::f32::consts::PI;

use crate::background::Background;
use crate::camera::Exposure;
use crate::captions::generate_caption;
use crate::illuminant::Illuminant;
use crate::material::Pigment;
use crate::object::{Pattern, SceneObject};
use crate::sampler::SceneSampler;
use crate::shape::{POLE, WALL};
use crate::{Assets, Challenge, Scene, SceneConfig, SceneOverrides};

/// Static clutter objects per 100 × 100 pixels.
const CLUTTER_DENSITY: f32 = 0.8;
/// The progress at which a look-alike crosses the target.
pub const CROSSING_PROGRESS: f32 = 0.45;

/// Generates the scene for `config`. `config` and `overrides` must be valid.
pub fn build_scene(config: SceneConfig, assets: &Assets, overrides: &SceneOverrides) -> Scene {
    let mut sampler = SceneSampler::new(&config, assets);
    let [width, height] = config.size.map(|side| side as f32);
    let mut background = sampler.sample_background();
    let clutter_count = (CLUTTER_DENSITY * width * height / 1e4) as usize;
    let mut objects: Vec<SceneObject> =
        (0..clutter_count).map(|_| sampler.sample_object(6.0..22.0).0).collect();
    let (mut target, pigment) = sampler.sample_object(7.0..(0.09 * height.min(width)).min(40.0));
    let pigment = overrides.apply_colours(&mut target, &mut background, &config.camera).unwrap_or(pigment);
    target.trajectory = sampler.sample_random_walk(3.0);
    target.angular_velocity = sampler.sample_uniform(-0.01..0.01);
    target.final_scale = sampler.sample_uniform(0.85..1.2);
    target.deformation = sampler.sample_uniform(0.0..0.05);
    let mut illuminants = [Illuminant { intensity: 1.0, kelvin: sampler.sample_uniform(3000.0..6500.0) }; 2];
    let mut colour_name = pigment.choose_name(&mut sampler.rng);
    let (mut foreground, mut distractor_description) = (Vec::new(), None);

    match config.challenge {
        Challenge::Plain => {}
        Challenge::LookAlike => foreground.push(build_look_alike(&mut sampler, &mut target, &background)),
        Challenge::Occlusion => foreground.push(build_occlusion(&mut sampler, &mut target)),
        Challenge::Morph => foreground = build_morph(&mut sampler, &mut target),
        Challenge::Pair => {
            let (distractor, colour_name) = build_pair(&mut sampler, &mut target, pigment);
            distractor_description =
                Some(generate_caption(&distractor, colour_name, config.split, &mut sampler.rng));
            foreground.push(distractor);
        }
        Challenge::Exit => {
            let mut sample_outside =
                |y_range| [width + 4.0 * target.radius + 20.0, sampler.sample_position(0.0..1.0, y_range)[1]];
            let (exit, entry) = (sample_outside(0.15..0.4), sample_outside(0.6..0.85));
            target.trajectory = vec![
                (0.0, sampler.sample_position(0.7..0.8, 0.2..0.5)),
                (0.35, exit),
                (0.5, entry),
                (1.0, sampler.sample_position(0.6..0.7, 0.4..0.8)),
            ];
        }
        Challenge::Camouflage => {
            let base = background.materials[0].clone();
            background.image = None;
            background.materials = [&base * 1.0, &base * 0.9, &base * 1.1];
            target.materials[0] = sampler.sample_metamer(&base, &background);
            target.pattern = Pattern::Camouflaged(base.sum());
            colour_name = "dull";
        }
        Challenge::Light => {
            let kelvin = if illuminants[0].kelvin < 4500.0 { 7000.0 } else { 2600.0 };
            let intensity = if sampler.sample_uniform(0.0..1.0) > 0.6 { 2.2 } else { 0.3 };
            illuminants[1] = Illuminant { intensity, kelvin };
        }
        Challenge::Change => {
            target.angular_velocity = 0.06;
            target.final_scale = sampler.sample_uniform(1.5..2.2);
            target.deformation = 0.15;
        }
        Challenge::Tiny => {
            target.radius = sampler.sample_uniform(3.0..5.0);
            target.trajectory = sampler.sample_random_walk(6.0);
        }
    }

    overrides.apply_motion(&mut target, &mut foreground, config.challenge);
    foreground.extend(overrides.create_occluder(&target, &config));
    let illuminants = overrides.apply_illumination(illuminants);
    let description = generate_caption(&target, colour_name, config.split, &mut sampler.rng);
    let pan_amplitude = [sampler.sample_uniform(-14.0..14.0), sampler.sample_uniform(-6.0..6.0)];
    let exposure = Exposure::new(&config.camera, overrides.noise.unwrap_or(1.0), &mut sampler.rng);
    let target_index = objects.len();
    objects.push(target);
    objects.extend(foreground);
    Scene {
        config,
        background,
        objects,
        target_index,
        pan_amplitude,
        illuminants,
        exposure,
        description,
        distractor_description,
    }
}

/// Routes `target` through the middle of the frame. Returns a metameric copy that crosses it there.
fn build_look_alike(
    sampler: &mut SceneSampler,
    target: &mut SceneObject,
    background: &Background,
) -> SceneObject {
    let crossing = sampler.sample_position(0.45..0.55, 0.4..0.6);
    let x_travel = (1.5 * sampler.config.frame_count as f32).min(0.3 * sampler.config.size[0] as f32);
    let y_travel = sampler.sample_uniform(-0.25..0.25) * x_travel;
    let offset_crossing = |x_fraction: f32, dy: f32| [crossing[0] + x_fraction * x_travel, crossing[1] + dy];
    let exit_direction = if sampler.sample_uniform(0.0..1.0) < 0.6 { -1.0 } else { 1.0 };
    target.trajectory = vec![
        (0.0, offset_crossing(-1.0, y_travel)),
        (CROSSING_PROGRESS, crossing),
        (1.0, offset_crossing(exit_direction, -y_travel)),
    ];
    let y_offset = sampler.sample_uniform(-0.7..0.7) * target.radius;
    SceneObject {
        materials: target.materials.each_ref().map(|material| sampler.sample_metamer(material, background)),
        trajectory: vec![
            (0.0, offset_crossing(2.2, -y_travel)),
            (CROSSING_PROGRESS, offset_crossing(0.0, y_offset)),
            (1.0, offset_crossing(-exit_direction, y_travel)),
        ],
        ..target.clone()
    }
}

/// Routes `target` through the middle of the frame, where it changes course. Returns a wall that occludes it there.
fn build_occlusion(sampler: &mut SceneSampler, target: &mut SceneObject) -> SceneObject {
    let centre = sampler.sample_position(0.45..0.55, 0.45..0.55);
    let half_width = 2.4 * target.radius;
    let x_travel = (half_width + 2.0 * target.radius + sampler.config.frame_count as f32)
        .min(0.38 * sampler.config.size[0] as f32);
    let y_offset = sampler.sample_uniform(-1.5..1.5) * target.radius;
    let offset_centre = |dx: f32, dy: f32| [centre[0] + dx, centre[1] + dy];
    target.trajectory = vec![
        (0.0, offset_centre(-x_travel, 0.0)),
        (0.4, offset_centre(0.0, -y_offset)),
        (0.55, offset_centre(0.0, y_offset)),
        (1.0, offset_centre(x_travel, 2.0 * y_offset)),
    ];
    SceneObject {
        outline: &WALL,
        radius: 1.7 * half_width,
        trajectory: vec![(0.0, centre)],
        initial_angle: 0.0,
        ..sampler.sample_object(1.0..2.0).0
    }
}

/// Routes `target` and an adjacent distractor so that they move together and then separate. Returns the distractor
/// and the name of its colour, which differs clearly from `target_pigment`.
fn build_pair(
    sampler: &mut SceneSampler,
    target: &mut SceneObject,
    target_pigment: &Pigment,
) -> (SceneObject, &'static str) {
    let (mut distractor, pigment) = loop {
        let (object, pigment) = sampler.sample_object(0.8 * target.radius..1.25 * target.radius);
        if pigment.colour_distance(|nm| target_pigment.reflectance_at(nm)) > 0.2 {
            break (object, pigment);
        }
    };
    let centre = sampler.sample_position(0.45..0.55, 0.45..0.55);
    let drift = sampler.sample_position(-0.06..0.06, -0.06..0.06);
    let angle =
        sampler.sample_uniform(-0.6..0.6) + if sampler.sample_uniform(0.0..1.0) < 0.5 { PI } else { 0.0 };
    let spacing = sampler.sample_uniform(0.9..1.25);
    let travel = (1.5 * sampler.config.frame_count as f32).min(0.28 * sampler.config.size[0] as f32);
    for (object, sign) in [(&mut *target, 1.0), (&mut distractor, -1.0)] {
        let compute_position = |drift_fraction: f32, separation: f32| {
            let offset = sign * (spacing * object.radius + separation);
            [
                centre[0] + drift_fraction * drift[0] + offset * angle.cos(),
                centre[1] + drift_fraction * drift[1] + offset * angle.sin(),
            ]
        };
        object.trajectory = vec![
            (0.0, compute_position(0.0, 0.0)),
            (0.1, compute_position(0.3, 0.0)),
            (1.0, compute_position(1.0, travel)),
        ];
    }
    (distractor, pigment.choose_name(&mut sampler.rng))
}

/// Makes `target` change its outline and materials. Returns four occluders, of which the wall covers it completely.
fn build_morph(sampler: &mut SceneSampler, target: &mut SceneObject) -> Vec<SceneObject> {
    let final_appearance = sampler.sample_object(1.0..2.0).0;
    target.morph_target = Some((final_appearance.outline, final_appearance.materials));
    target.angular_velocity = sampler.sample_uniform(-0.04..0.04);
    target.deformation = sampler.sample_uniform(0.05..0.15);
    target.final_scale = sampler.sample_uniform(-0.4..0.5).exp();
    let sample_occluder = |index: usize| {
        let progress = (index as f32 + sampler.sample_uniform(0.7..1.3)) / 5.0;
        let [x, y] = target.position_at(progress);
        let mut occluder = sampler.sample_object(0.7 * target.radius..1.3 * target.radius).0;
        let y_offset = sampler.sample_uniform(0.6..1.3) * target.radius;
        match index {
            0 => {
                (occluder.outline, occluder.radius) = (&POLE, 2.0 * target.radius);
                occluder.initial_angle = sampler.sample_uniform(-0.5..0.5);
            }
            2 => (occluder.outline, occluder.radius) = (&WALL, 2.6 * target.radius),
            _ => {}
        }
        // Each occluder enters from outside the frame, so that none covers the target in frame 1.
        let position = [x, y + if index % 2 == 1 { y_offset } else { 0.0 }];
        let [entry, exit] = [1.0, -1.0].map(|sign: f32| {
            [x + sign * 0.8 * sampler.config.size[0] as f32, y + sign * 6.0 * target.radius]
        });
        occluder.trajectory = vec![
            (0.0, entry),
            ((progress - 0.2).max(0.01), entry),
            (progress - 0.03, position),
            (progress + 0.03, position),
            (progress + 0.2, exit),
        ];
        occluder
    };
    (0..4).map(sample_occluder).collect()
}
