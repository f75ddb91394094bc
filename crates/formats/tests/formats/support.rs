//! Fixtures, and functions that open files in memory.

use std::collections::BTreeMap;

use image::{ImageBuffer, ImageFormat, Rgb};
use ndarray::{Array3, Array4, Axis};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::{Error, Result, Topic};
use vlhtrack_formats::{Folder, ReadOptions, Sequence};
use vlhtrack_simulator::{Challenge, Scene, SceneConfig, Split};

use crate::writers::encode_image;

pub fn scan_files<Name: ToString>(files: impl IntoIterator<Item = (Name, Vec<u8>)>) -> Result<Folder> {
    let source: BTreeMap<_, _> = files.into_iter().map(|(name, bytes)| (name.to_string(), bytes)).collect();
    Folder::new(source, "files")
}

/// Opens the only sequence in `files`. `options` is a [`ReadOptions`] as JSON.
pub fn open_with_options<Name: ToString>(
    files: impl IntoIterator<Item = (Name, Vec<u8>)>,
    options: &str,
) -> Result<Sequence> {
    let sequences = scan_files(files)?;
    assert_eq!(sequences.names().len(), 1, "{:?}", sequences.names());
    sequences.open(0, &serde_json::from_str::<ReadOptions>(options).unwrap())
}

pub fn open_files<Name: ToString>(files: impl IntoIterator<Item = (Name, Vec<u8>)>) -> Result<Sequence> {
    open_with_options(files, "{}")
}

pub fn read_first_frame(sequence: Result<Sequence>) -> Array3<f32> {
    sequence.unwrap().frame(1).unwrap().values().to_owned()
}

/// Returns the message of the error in `result`.
#[track_caller]
pub fn expect_error<T>(result: Result<T>) -> String {
    result.err().expect("expected an error").to_string()
}

/// Returns the topic of the ambiguity in `result`.
#[track_caller]
pub fn expect_ambiguity<T>(result: Result<T>) -> Topic {
    match result.err() {
        Some(Error::Ambiguous(ambiguity)) => ambiguity.topic,
        other => panic!("expected an ambiguity, got {other:?}"),
    }
}

pub fn create_rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(0)
}

/// Returns 19 × 21 × 5 distinct values.
pub fn create_cube() -> Array3<f32> {
    Array3::from_shape_fn((19, 21, 5), |(y, x, band)| (1000 * band + 30 * y + x) as f32)
}

/// `size` is `[width, height]`.
pub fn create_scene(sensor: Sensor, seed: u64, frame_count: usize, size: [usize; 2]) -> Scene {
    let (challenge, camera, split) = (Challenge::Plain, sensor.into(), Split::Train);
    Scene::new(SceneConfig { challenge, camera, split, seed, frame_count, size }).unwrap()
}

/// Returns a simulated video of 3 × 96 × 128 × 16 values.
pub fn create_video() -> Array4<f32> {
    let scene = create_scene(Sensor::Vis, 0, 3, [128, 96]);
    let frames = [1, 2, 3].map(|number| scene.render_frame(number));
    ndarray::stack(Axis(0), &frames.each_ref().map(|frame| frame.values())).unwrap()
}

/// Returns the intensity, from 20 to 220, of a smooth texture.
pub fn sample_texture(x: u32, y: u32) -> f32 {
    120.0 + 60.0 * (x as f32 * 0.21).sin() * (y as f32 * 0.13).cos() + 40.0 * ((x * y) as f32 * 0.003).sin()
}

/// Encodes an RGB image of 64 × 48 pixels.
pub fn encode_photo(format: ImageFormat) -> Vec<u8> {
    encode_image(
        ImageBuffer::from_fn(64, 48, |x, y| Rgb([sample_texture(x, y) as u8, x as u8, y as u8])),
        format,
    )
}
