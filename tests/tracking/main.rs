//! The whole tracker with the pretrained weights, on small simulated scenes.

mod inputs;
mod language;
mod scenes;

use std::sync::{Arc, LazyLock};

use pollster::block_on;
use vlhtrack::Rect;
use vlhtrack::cube::{Cube, Sensor};
use vlhtrack::language::precomputed;
use vlhtrack::network::{self, Network, Precision};
use vlhtrack::simulator::{Challenge, Scene, SceneConfig, Split};
use vlhtrack::tracker::{Options, Target, Tracker};
use vlhtrack_checkpoint::hub::Hub;
use vlhtrack_checkpoint::published::{ModelSource, SAM};

const FRAME_COUNT: usize = 30;

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = Hub::new(None).read_packed(&SAM).unwrap();
    Arc::new(Network::load(&weights, network::SHIPPED, &network::cpu(), Precision::Integer).unwrap())
});

fn create_scene_config(challenge: Challenge, sensor: Sensor) -> SceneConfig {
    let camera = sensor.into();
    SceneConfig {
        challenge,
        camera,
        split: Split::Train,
        seed: 1,
        frame_count: FRAME_COUNT,
        size: [256, 160],
    }
}

fn create_scene(challenge: Challenge, sensor: Sensor) -> Scene {
    Scene::new(create_scene_config(challenge, sensor)).unwrap()
}

/// Starts a tracker with the measured description.
fn init_tracker(cube: &Cube, rect: &Rect, options: &Options) -> Tracker {
    let target = block_on(Target::mark(NETWORK.clone(), cube, rect)).unwrap();
    let text = precomputed(&target.description().to_string()).unwrap();
    block_on(Tracker::init(&target, &text, options)).unwrap()
}
