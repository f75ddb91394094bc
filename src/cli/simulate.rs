//! `simulate`: writes simulated sequences in HOT's directory layout.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::TypedValueParser;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Sensor;
use vlhtrack_formats::{boxes, encode_mosaic};
use vlhtrack_simulator::{Challenge, Scene, SceneConfig, Split};

use super::args::{build_enum_parser, build_sensor_parser, build_split_parser};
use super::output::{create_progress_bar, write_file};

#[derive(clap::Args)]
pub struct SimulateCommand {
    /// The directory to write HSI-SENSOR/sim-CHALLENGE-SEED/ into
    #[arg(long = "out", value_name = "DIR")]
    output_directory: PathBuf,
    /// The kinds of scene, separated by commas
    #[arg(long = "challenge", value_name = "CHALLENGE", value_delimiter = ',', default_value = "look-alike")]
    #[arg(value_parser = build_challenge_parser())]
    challenges: Vec<Challenge>,
    /// The cameras, assigned to the scenes in rotation
    #[arg(long = "sensor", value_name = "SENSOR", value_delimiter = ',', default_value = "vis,nir,rednir")]
    #[arg(ignore_case = true, value_parser = build_sensor_parser())]
    sensors: Vec<Sensor>,
    /// The number of scenes of each kind
    #[arg(long = "count", value_name = "COUNT", default_value_t = 1)]
    scene_count: u32,
    /// The first scene's seed; the others count up from it
    #[arg(long = "seed", value_name = "SEED", default_value_t = 0)]
    first_seed: u32,
    /// Which materials, shapes and phrasings to use
    #[arg(long, default_value = Split::default().name(), value_parser = build_split_parser())]
    split: Split,
    /// Frames in each scene
    #[arg(long = "frames", value_name = "FRAMES", default_value_t = 60)]
    frame_count: usize,
    /// In cube pixels
    #[arg(long, default_value_t = 512)]
    width: usize,
    /// In cube pixels
    #[arg(long, default_value_t = 256)]
    height: usize,
}

impl SimulateCommand {
    pub fn run(self) -> Result<()> {
        for &challenge in &self.challenges {
            let seeds = (u64::from(self.first_seed)..).take(self.scene_count as usize);
            for (seed, &sensor) in seeds.zip(self.sensors.iter().cycle()) {
                let scene = Scene::new(SceneConfig {
                    challenge,
                    camera: sensor.into(),
                    split: self.split,
                    seed,
                    frame_count: self.frame_count,
                    size: [self.width, self.height],
                })?;
                let name = format!("sim-{}-{seed}", challenge.name());
                write_scene(&scene, sensor, &self.output_directory.join(sensor.directory_name()).join(name))?;
            }
        }
        Ok(())
    }
}

fn write_scene(scene: &Scene, sensor: Sensor, directory: &Path) -> Result<()> {
    ensure!(!directory.exists(), "{}: the directory already exists", directory.display());
    let progress_bar = create_progress_bar(&directory.display().to_string(), scene.frame_count(), "frames");
    for number in 1..=scene.frame_count() {
        let png = encode_mosaic(&scene.render_frame(number), sensor.period())?;
        write_file(&directory.join(format!("{number:04}.png")), &png)?;
        progress_bar.inc(1);
    }
    let ground_truth: Vec<Rect> =
        scene.ground_truth_boxes().into_iter().map(Option::unwrap_or_default).collect();
    write_file(&directory.join("groundtruth_rect.txt"), boxes::format(&ground_truth).as_bytes())?;
    write_file(&directory.join("sentence.txt"), format!("{}\n", scene.description()).as_bytes())
}

fn build_challenge_parser() -> impl TypedValueParser<Value = Challenge> {
    build_enum_parser(Challenge::ALL.map(|challenge| (challenge, challenge.name(), challenge.summary())))
}
