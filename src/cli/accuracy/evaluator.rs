//! Runs the tracker on many clips in parallel, and caches each result.
//!
//! A result is stored as `WORK/SETUP/VARIANT/NAME-CLIP.json`. SETUP is a hash of the executable, the weights, the device
//! and the tracker's config, VARIANT of the [`Variant`], and CLIP of the clip's fingerprint.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use pollster::block_on;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use vlhtrack::pretrained::Models;
use vlhtrack_checkpoint::published::sha256_hex;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Sensor;
use vlhtrack_core::metrics::{Protocol, Score};
use vlhtrack_model::Network;
use vlhtrack_model::text::SentenceEncoder;
use vlhtrack_simulator::{Challenge, Scene, SceneConfig, Split};
use vlhtrack_tracker::{FrameEvent, Mode, Module, Options, Target, Tracker, TrackerConfig, run_sequence};

use super::clip::Clip;
use super::defect::Defect;
use crate::cli::output;

/// The length of most simulated scenes.
pub const DEFAULT_FRAME_COUNT: usize = 40;
/// The width and height of a simulated scene.
const SCENE_SIZE: [usize; 2] = [320, 192];

const MAX_MISS_IOU: f64 = 0.1;

/// The description that the tracker is given.
#[derive(Clone, Debug, Default)]
pub enum TextSource {
    /// A scene's description of its target, or the measured one for a clip that is not simulated.
    #[default]
    Correct,
    /// A scene's description of the other object in its initial box.
    Distractor,
    /// The same sentence for every clip.
    Given(Cow<'static, str>),
}

/// One arm of a comparison.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    pub options: Options,
    pub text: TextSource,
    pub defect: Option<Defect>,
    /// Whether three evenly spaced bands replace LBSM's.
    pub has_even_bands: bool,
    /// A box from grounding, which replaces the first one. Re-detection then uses the description too.
    pub found_box: Option<Rect>,
}

impl Variant {
    pub fn fast() -> Self {
        Self { options: Options { mode: Mode::Fast, ..Options::default() }, ..Self::default() }
    }

    pub fn without(module: Module) -> Self {
        Self { options: Options { without: vec![module], ..Options::default() }, ..Self::default() }
    }

    pub fn with_text(text: TextSource) -> Self {
        Self { text, ..Self::default() }
    }
}

/// The tracker's output on one clip. Each vector has an entry for every frame.
#[derive(Serialize, Deserialize)]
pub struct ClipResult {
    pub boxes: Vec<Option<Rect>>,
    pub ground_truth: Vec<Option<Rect>>,
    pub lost: Vec<bool>,
    pub confidences: Vec<f64>,
    /// The number of frames on which the model ran.
    pub model_frame_count: usize,
}

impl ClipResult {
    pub fn compute_score(&self) -> Result<Score> {
        Ok(Protocol::Hot.compute_score(&self.boxes, &self.ground_truth)?)
    }

    /// Yields, for each frame whose box misses the target, whether it is reported as not lost and with confidence.
    pub fn list_confident_misses(&self) -> impl Iterator<Item = bool> {
        let is_miss = |index: &usize| {
            self.boxes[*index]
                .zip(self.ground_truth[*index])
                .is_none_or(|(actual, expected)| actual.iou(&expected) < MAX_MISS_IOU)
        };
        (0..self.boxes.len()).filter(is_miss).map(|index| !self.lost[index] && self.confidences[index] >= 0.5)
    }
}

pub struct Evaluator<'a> {
    pub models: &'a Models,
    pub network: Arc<Network>,
    pub text_encoder: &'a SentenceEncoder,
    pub config: Arc<TrackerConfig>,
    split: Split,
    cache_directory: PathBuf,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        models: &'a Models,
        config: Arc<TrackerConfig>,
        work_directory: &Path,
        split: Split,
    ) -> Result<Self> {
        let setup = [
            std::fs::read(std::env::current_exe()?)?,
            models.read_base_weights()?,
            models.adapters().to_vec(),
            format!("{:?} {config:?}", models.device()).into(),
        ];
        let cache_directory = work_directory.join(compute_short_hash(setup.concat()));
        let (network, text_encoder) = (models.load_network()?, models.load_text_encoder()?);
        Ok(Self { models, network, text_encoder, config, split, cache_directory })
    }

    /// Creates scenes with seeds from 0 and `sensors` in rotation, as `simulate` does.
    pub fn simulate_clips(
        &self,
        challenge: Challenge,
        sensors: &[Sensor],
        scene_count: usize,
        frame_count: usize,
    ) -> Result<Vec<Clip>> {
        let split = self.split;
        let clips = (0..scene_count as u64).zip(sensors.iter().cycle()).map(|(seed, &sensor)| {
            Clip::from_scene_config(
                format!("{split:?}-{challenge:?}-{sensor:?}-{seed}"),
                SceneConfig { challenge, camera: sensor.into(), split, seed, frame_count, size: SCENE_SIZE },
            )
        });
        clips.collect()
    }

    /// Returns each clip's result, from the cache if it is there.
    pub fn track_clips(&self, clips: &[Clip], variant: &Variant) -> Result<Vec<ClipResult>> {
        let directory = self.cache_directory.join(compute_short_hash(format!("{variant:?}")));
        let progress_bar = output::create_progress_bar("tracking", clips.len(), "clips");
        let results = clips.par_iter().with_max_len(1).map(|clip| {
            let path =
                directory.join(format!("{}-{}.json", clip.name, compute_short_hash(&clip.fingerprint)));
            if let Ok(bytes) = std::fs::read(&path)
                && let Ok(cached_result) = serde_json::from_slice(&bytes)
            {
                return Ok(cached_result);
            }
            let result = self.track_clip(clip, variant).context(clip.name.clone())?;
            output::write_file(&path, &serde_json::to_vec(&result)?)?;
            Ok(result)
        });
        results.inspect(|_| progress_bar.inc(1)).collect()
    }

    /// Returns each clip's AUC by HOT's protocol.
    pub fn compute_aucs(&self, clips: &[Clip], variant: &Variant) -> Result<Vec<f64>> {
        self.track_clips(clips, variant)?.iter().map(|result| Ok(result.compute_score()?.auc)).collect()
    }

    fn track_clip(&self, clip: &Clip, variant: &Variant) -> Result<ClipResult> {
        let ground_truth = clip.read_ground_truth()?;
        let initial_box = variant.found_box.or(ground_truth[0]).context("frame 1 has no box")?;
        let read_frame = |number| {
            let cube = clip.read_frame(number)?;
            match variant.defect {
                Some(defect) => defect.apply_to_frame(cube, number),
                None => Ok(cube),
            }
        };
        let (network, config) = (self.network.clone(), self.config.clone());
        let first_frame = read_frame(1)?;
        let target = block_on(Target::mark_with_config(network, &first_frame, &initial_box, config))?;
        let measured_text = target.description().to_string();
        let text = match &variant.text {
            TextSource::Correct => clip.as_scene().map(Scene::description),
            TextSource::Distractor => clip.as_scene().and_then(Scene::distractor_description),
            TextSource::Given(sentence) => Some(sentence.as_ref()),
        };
        let embedding = self.text_encoder.embed(text.unwrap_or(&measured_text))?;
        let bands = variant.has_even_bands.then(|| space_bands_evenly(first_frame.band_count()));
        let mut tracker =
            block_on(Tracker::init(&target, &embedding, &Options { bands, ..variant.options.clone() }))?;
        if let Some(text) = text.filter(|_| variant.found_box.is_some()) {
            tracker.set_phrase(text);
        }

        let frame_numbers = 2..=ground_truth.len();
        let mut result = ClipResult {
            boxes: vec![Some(initial_box)],
            lost: vec![false],
            confidences: vec![1.0],
            model_frame_count: 1,
            ground_truth,
        };

        // No prefetch thread: the clips already occupy every core.
        run_sequence(&mut tracker, frame_numbers, None, read_frame, |event| match event {
            FrameEvent::Tracked { estimate, .. } => {
                result.boxes.push(Some(estimate.rect));
                result.lost.push(estimate.lost);
                result.confidences.push(estimate.confidence);
                result.model_frame_count += usize::from(estimate.model_ran);
                Ok(())
            }
            FrameEvent::Unreadable { error, .. } => Err(error),
        })?;
        Ok(result)
    }
}

/// Returns the middle band of each third of `band_count` bands.
pub fn space_bands_evenly(band_count: usize) -> [usize; 3] {
    [1, 3, 5].map(|sixths| sixths * band_count / 6)
}

/// Returns the first 12 hexadecimal digits of the SHA-256 of `bytes`.
fn compute_short_hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:.12}", sha256_hex(bytes.as_ref()))
}

/// Formats the number of misses in `results` that have a confidence of 0.5 or more, and the number of all misses.
pub fn format_confident_misses(results: &[ClipResult]) -> String {
    let flags: Vec<bool> = results.iter().flat_map(ClipResult::list_confident_misses).collect();
    format!("{} of {}", flags.iter().filter(|is_confident| **is_confident).count(), flags.len())
}
