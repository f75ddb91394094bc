//! A rollout: one run of the tracker over a clip, stored on disk with its ground truth.
//!
//! Training on the tracker's own crops and templates exposes the network to the errors that tracking makes. The
//! encoder is frozen, so its features are stored once and it does not run during optimisation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use burn::tensor::Tensor;
use pollster::block_on;
use serde::{Deserialize, Serialize};
use vlhtrack_checkpoint::TensorEntry;
use vlhtrack_core::atomic_file::write_atomically;
use vlhtrack_core::{Error, Rect, Result};
use vlhtrack_model::tensor::upload;
use vlhtrack_model::text::SentenceEncoder;
use vlhtrack_model::z_order::z_order_from_row_major;
use vlhtrack_model::{Features, MASK_SIZE, Network};
use vlhtrack_tracker::model::SPECTRAL_CHANNELS;
use vlhtrack_tracker::refine::Observation;
use vlhtrack_tracker::trace::{ForwardPass, TraceEvent};
use vlhtrack_tracker::{FrameEvent, Mask, Options, Target, Tracker, run_sequence};

use crate::clip::{Clip, LabelledFrame};
use crate::tensor_io::{encode_f16, write_tensors};

/// Written last, so a rollout that has this file is complete.
const INDEX_FILE: &str = "recording.json";
/// The crop, in the normalised coordinates of [`PassLabel::rect`].
pub const UNIT_RECT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

#[derive(Default, Serialize, Deserialize)]
pub struct Rollout {
    #[serde(skip)]
    pub directory: PathBuf,
    pub text_embedding: Vec<f32>,
    /// Each frame's observation and ground-truth box.
    pub frames: Vec<(Observation, Option<Rect>)>,
    /// One entry per forward pass. Empty unless features were stored.
    pub passes: Vec<PassLabel>,
    /// The number of template updates that were stored.
    update_count: usize,
}

/// The ground truth of one forward pass.
#[derive(Serialize, Deserialize)]
pub struct PassLabel {
    /// The number of template updates before this pass.
    pub update_count: usize,
    /// The target mask's bounding box, as fractions of the crop. `None` if the target is not in the crop.
    pub rect: Option<Rect>,
    /// If false, no ground-truth mask is known, and the stored mask fills the enlarged ground-truth box.
    pub has_mask: bool,
}

impl Rollout {
    /// Loads the rollout in `directory`, or returns `None` if it is missing or incomplete.
    pub fn load(directory: &Path) -> Option<Self> {
        let index = serde_json::from_slice(&std::fs::read(directory.join(INDEX_FILE)).ok()?).ok()?;
        Some(Self { directory: directory.to_owned(), ..index })
    }

    /// The file with the initial `template`, and `pooled`: the target's mean token minus the crop's.
    pub fn initial_path(&self) -> PathBuf {
        self.directory.join("initial.safetensors")
    }

    /// The file with `tokens`, `high_resolution.0`, `high_resolution.1`, `spectral` and `mask` for pass `index`.
    pub fn pass_path(&self, index: usize) -> PathBuf {
        self.directory.join(format!("pass-{index}.safetensors"))
    }

    /// The file with the `template` of update `index`.
    pub fn update_path(&self, index: usize) -> PathBuf {
        self.directory.join(format!("update-{index}.safetensors"))
    }

    /// Tracks `clip` and writes the observations to `directory`. With `store_features`, also writes the inputs of
    /// every forward pass and template update.
    pub fn record(
        directory: PathBuf,
        clip: &dyn Clip,
        network: &Arc<Network>,
        text_encoder: &SentenceEncoder,
        options: &Options,
        store_features: bool,
    ) -> Result<Self> {
        let first_frame = clip.read_frame(1)?;
        let target = block_on(Target::mark(
            network.clone(),
            &first_frame.cube,
            &first_frame.rect.unwrap_or_default(),
        ))?;
        let text_embedding =
            text_encoder.encode(clip.description().unwrap_or(&target.description().to_string()))?;
        let mut tracker = block_on(Tracker::init_with_trace(&target, &text_embedding, options))?;
        let mut rollout = Self { directory, text_embedding, ..Self::default() };
        let mut store_trace = |trace: Vec<TraceEvent<Features>>, frame: &LabelledFrame| {
            let mut events =
                trace.into_iter().filter(|event| store_features || matches!(event, TraceEvent::Observed(_)));
            events.try_for_each(|event| rollout.store_event(event, frame, network))
        };
        store_trace(tracker.take_trace(), &first_frame)?;
        // No prefetching: rollouts run in parallel, so every core is already busy.
        run_sequence(
            &mut tracker,
            2..=clip.frame_count(),
            None,
            |number| clip.read_frame(number),
            |event| match event {
                FrameEvent::Tracked { frame, trace, .. } => store_trace(trace, &frame),
                FrameEvent::Unreadable { error, .. } => Err(error),
            },
        )?;
        let path = rollout.directory.join(INDEX_FILE);
        let index = serde_json::to_vec(&rollout).map_err(|error| Error::write(path.display(), error))?;
        write_atomically(&path, &index)?;
        // Parsing JSON can change a float's last bit. Reading it back gives this run the values that a resumed one gets.
        Self::load(&rollout.directory).ok_or_else(|| Error::write(path.display(), "it cannot be read back"))
    }

    fn store_event(
        &mut self,
        event: TraceEvent<Features>,
        frame: &LabelledFrame,
        network: &Network,
    ) -> Result<()> {
        match event {
            TraceEvent::Observed(observation) => self.frames.push((observation, frame.rect)),
            TraceEvent::Initialised { features, mask } => {
                let template = network.encode_initial_template(&features, &mask.logits);
                let pooled = pool_tokens(features.tokens, &mask);
                write_tensors(
                    &self.initial_path(),
                    &[encode_f16("template", template)?, encode_f16("pooled", pooled)?],
                )?;
            }
            TraceEvent::MemoryUpdated { features, mask_logits } => {
                let template = network.encode_tracked_template(&features, &mask_logits);
                write_tensors(&self.update_path(self.update_count), &[encode_f16("template", template)?])?;
                self.update_count += 1;
            }
            TraceEvent::ForwardPass(ForwardPass { region, features, spectral, .. }) => {
                let (label, mask) = self.label_pass(region, frame);
                let [coarse, fine] = features.high_resolution;
                let entries = [
                    encode_f16("tokens", features.tokens)?,
                    encode_f16("high_resolution.0", coarse)?,
                    encode_f16("high_resolution.1", fine)?,
                    TensorEntry::f16(
                        "spectral",
                        &[spectral.len(), SPECTRAL_CHANNELS],
                        spectral.as_flattened(),
                    ),
                    TensorEntry::f16("mask", &[1, mask.len()], &mask),
                ];
                write_tensors(&self.pass_path(self.passes.len()), &entries)?;
                self.passes.push(label);
            }
        }
        Ok(())
    }

    /// Returns the label of a pass over `region`, and the fraction of each mask cell that the target covers.
    fn label_pass(&self, region: Rect, frame: &LabelledFrame) -> (PassLabel, Vec<f32>) {
        let is_target = |point| match (&frame.mask, frame.rect) {
            (Some(mask), _) => mask(point),
            (None, rect) => rect.is_some_and(|rect| rect.scaled(1.15).contains(point)),
        };
        let compute_coverage = |cell| {
            let square =
                Rect::from_centre(region.cell_centre(MASK_SIZE, cell), [region.w / MASK_SIZE as f64; 2]);
            (0..9).filter(|subcell| is_target(square.cell_centre(3, *subcell))).count() as f32 / 9.0
        };
        let coverages: Vec<f32> = (0..MASK_SIZE * MASK_SIZE).map(compute_coverage).collect();
        let initial = &self.frames[0].0;
        let rect = match &frame.mask {
            Some(_) => {
                Mask { region, logits: coverages.iter().map(|coverage| coverage - 0.5).collect() }.bounds()
            }
            // Assumes that the mask has the same position within the annotated box as in frame 1.
            None => frame.rect.zip(initial.mask.as_ref()).and_then(|(rect, initial_mask)| {
                initial_mask
                    .bounds
                    .remap(&initial.rect, &rect)
                    .intersection(&region)?
                    .intersection(&frame.cube.bounds())
            }),
        };
        let rect = rect.map(|rect| rect.remap(&region, &UNIT_RECT));
        (PassLabel { update_count: self.update_count, rect, has_mask: frame.mask.is_some() }, coverages)
    }
}

/// Returns the mean of the `tokens` under `mask` minus the mean of all `tokens`, `[1, channels]`.
fn pool_tokens(tokens: Tensor<2>, mask: &Mask) -> Tensor<2> {
    let token_count = tokens.dims()[0];
    // In Z-order, the mask cells of one token are consecutive.
    let inside: Vec<f32> =
        z_order_from_row_major(MASK_SIZE).iter().map(|cell| f32::from(mask.logits[*cell] > 0.0)).collect();
    let area = inside.iter().sum::<f32>().max(1.0);
    let weights = inside
        .chunks(inside.len() / token_count)
        .map(|cells| cells.iter().sum::<f32>() / area - 1.0 / token_count as f32);
    upload(weights.collect(), [1, token_count], &tokens.device()).matmul(tokens)
}
