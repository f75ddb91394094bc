//! Trains the two projections to text space: of a band's descriptor (LBSM's Eq. 5), and of an object's appearance.

use burn::tensor::Tensor;
use burn::tensor::activation::softmax;
use ndarray::Array1;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use vlhtrack_core::cube::{Cube, FalseColour};
use vlhtrack_core::{Rect, Result};
use vlhtrack_model::TEXT_DIM;
use vlhtrack_model::tensor::{Tensors, normalise_rows, upload};
use vlhtrack_model::text::SentenceEncoder;
use vlhtrack_simulator::{Challenge, Scene, SceneConfig, Split};
use vlhtrack_tracker::bands::{CLUSTER_COUNT, Candidates, DESCRIPTOR_DIM};
use vlhtrack_tracker::description::{APPEARANCE_DIM, compute_appearance};

use crate::SeededRng;
use crate::clip::{Clip, LabelledFrame, sample_camera};
use crate::data::Dataset;
use crate::losses::compute_contrastive_loss;
use crate::phrases::{Reflectance, sample_phrase};

pub const TRAINABLE_PREFIXES: [&str; 2] = ["lbsm.", "naming."];
const BATCH_SIZE: usize = 384;
/// Scales a band's preference before the softmax. The preference is the described material's reflectance in that band
/// minus its mean over the candidates, relative to its maximum.
const INVERSE_TEMPERATURE: f32 = 4.0;
/// A lower maximum is replaced by this, so that a black material prefers no band.
const MIN_REFLECTANCE_SCALE: f32 = 0.2;
/// Generated phrases with which each pair of frames is also trained.
const PHRASES_PER_SEED: usize = 4;
/// The probability that those phrases are also paired with one of the dataset's real backgrounds.
const REAL_BACKGROUND_PROBABILITY: f64 = 0.3;
/// The probability that a seed yields a real frame, if any sequence has a description.
const REAL_FRAME_PROBABILITY: f64 = 0.15;

/// One frame with a marked target, paired with one description.
pub struct Example {
    text_embedding: Vec<f32>,
    /// `None` unless the description is a generated phrase.
    bands: Option<BandTargets>,
    /// `None` unless the description is of this target and the camera's colours can be named.
    appearance: Option<Array1<f32>>,
}

struct BandTargets {
    /// `[CLUSTER_COUNT, DESCRIPTOR_DIM]`, row-major.
    descriptors: Vec<f32>,
    /// Each candidate's preference.
    preferences: Vec<f32>,
}

/// A description's embedding, and the reflectance that it implies.
type Caption<'a> = (Vec<f32>, Reflectance<'a>);

/// Returns one real frame with its description, or two simulated frames from one camera, each with its description and
/// with generated phrases.
pub fn generate_examples(dataset: &Dataset, encoder: &SentenceEncoder, seed: usize) -> Result<Vec<Example>> {
    let rng = &mut SeededRng::seed_from_u64(seed as u64);
    let pair_with_own_caption = |clip: &dyn Clip| -> Result<_> {
        let frame = clip.read_frame(1)?;
        let text_embedding = encoder.encode(clip.description().unwrap_or_default())?;
        let example = Example { text_embedding, bands: None, appearance: measure_appearance(&frame) };
        Ok((example, frame.cube, frame.rect.unwrap_or_default()))
    };
    if dataset.has_descriptions()
        && rng.random_bool(REAL_FRAME_PROBABILITY)
        && let Some(clip) = dataset.sample_clip(2, rng)?
    {
        return Ok(vec![pair_with_own_caption(&clip)?.0]);
    }
    let captions = (0..PHRASES_PER_SEED).map(|_| {
        let (phrase, reflectance) = sample_phrase(&dataset.materials, rng);
        Ok((encoder.encode(&phrase)?, reflectance))
    });
    let captions: Vec<Caption> = captions.collect::<Result<_>>()?;
    let (camera, mut examples) = (sample_camera(rng), Vec::new());
    for _ in 0..2 {
        let (challenge, camera, seed) = (Challenge::Plain, camera.clone(), rng.random());
        let config =
            SceneConfig { challenge, camera, split: Split::Train, seed, frame_count: 2, size: [128; 2] };
        let (example, cube, rect) = pair_with_own_caption(&Scene::with_assets(config, &dataset.assets)?)?;
        examples.push(example);
        examples.extend(pair_with_captions(&cube, &rect, &captions));
    }
    if let Some(cube) =
        dataset.assets.backgrounds.choose(rng).filter(|_| rng.random_bool(REAL_BACKGROUND_PROBABILITY))
    {
        let centre = cube.bounds().size().map(|side| side * rng.random_range(0.15..0.85));
        let rect = Rect::from_centre(centre, [cube.bounds().side() * rng.random_range(0.05..0.25); 2]);
        examples.extend(pair_with_captions(cube, &rect, &captions));
    }
    Ok(examples)
}

/// Returns `None` unless the camera's colours can be named.
fn measure_appearance(LabelledFrame { cube, rect, mask }: &LabelledFrame) -> Option<Array1<f32>> {
    let (colour, rect) = (Some(FalseColour::new(cube)).filter(FalseColour::is_natural)?, (*rect)?);
    let points = (0..400).map(|cell| rect.cell_centre(20, cell));
    let points = points.filter(|point| mask.as_ref().is_none_or(|is_target| is_target(*point)));
    Some(compute_appearance(points.map(|point| colour.rgb(cube.spectrum_at(point)))))
}

/// Pairs the candidate bands of `cube` with each of `captions`. The preferences depend on the caption alone, because
/// the joint choice of bands already takes the measured contrast into account.
fn pair_with_captions(cube: &Cube, rect: &Rect, captions: &[Caption]) -> Vec<Example> {
    let Candidates { bands, descriptors, .. } = Candidates::new(cube, rect);
    let Some(wavelengths) = cube.wavelengths().filter(|_| bands.len() == CLUSTER_COUNT) else {
        return Vec::new();
    };
    let examples = captions.iter().map(|(text_embedding, reflectance)| {
        let levels: Vec<Option<f32>> =
            bands.iter().map(|band| reflectance.evaluate_at(wavelengths[*band])).collect();
        let known_levels = levels.iter().flatten().copied();
        let mean = known_levels.clone().sum::<f32>() / known_levels.clone().count().max(1) as f32;
        let scale = known_levels.fold(MIN_REFLECTANCE_SCALE, f32::max);
        let preferences =
            levels.iter().map(|level| level.map_or(0.0, |level| (level - mean) / scale)).collect();
        let bands = Some(BandTargets { descriptors: descriptors.flatten().to_vec(), preferences });
        Example { text_embedding: text_embedding.clone(), bands, appearance: None }
    });
    examples.collect()
}

/// Returns the sum of two contrastive losses on a batch of `examples`: of each description against a frame's candidate
/// bands, and against the batch's appearances.
pub fn compute_loss(examples: &[Example], weights: &Tensors, rng: &mut SeededRng) -> Tensor<1> {
    let band_projection = weights["lbsm.projection"].clone();
    let appearance_projection = weights["naming.projection"].clone();
    let device = band_projection.device();
    let upload_rows = |values: Vec<f32>, column_count: usize| {
        let shape = [values.len() / column_count, column_count];
        upload(values, shape, &device)
    };
    let (mut descriptors, mut preferences, mut band_texts) = (vec![], vec![], vec![]);
    let (mut appearances, mut appearance_texts) = (vec![], vec![]);
    for example in examples.sample(rng, BATCH_SIZE) {
        if let Some(targets) = &example.bands {
            descriptors.extend(&targets.descriptors);
            preferences.extend(&targets.preferences);
            band_texts.extend(&example.text_embedding);
        }
        if let Some(appearance) = &example.appearance {
            appearances.extend(appearance);
            appearance_texts.extend(&example.text_embedding);
        }
    }

    // A zero that depends on a parameter, so that a batch with neither term still has a gradient.
    let mut loss = band_projection.clone().sum() * 0.0;
    if !band_texts.is_empty() {
        let projected =
            normalise_rows(upload_rows(descriptors, DESCRIPTOR_DIM).matmul(band_projection.transpose()));
        let per_example = projected.reshape([-1, CLUSTER_COUNT as i64, TEXT_DIM as i64]);
        let cosines: Tensor<2> =
            per_example.matmul(upload_rows(band_texts, TEXT_DIM).unsqueeze_dim(2)).squeeze_dim(2);
        let targets = softmax(upload_rows(preferences, CLUSTER_COUNT) * INVERSE_TEMPERATURE, 1);
        loss = loss + compute_contrastive_loss(cosines, targets);
    }
    if !appearance_texts.is_empty() {
        let projected = normalise_rows(
            upload_rows(appearances, APPEARANCE_DIM).matmul(appearance_projection.transpose()),
        );
        let cosines = upload_rows(appearance_texts, TEXT_DIM).matmul(projected.transpose());
        let targets = Tensor::eye(cosines.dims()[0], &device);
        loss = loss + compute_contrastive_loss(cosines, targets);
    }
    loss
}
