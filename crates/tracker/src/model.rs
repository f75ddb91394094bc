//! The interface between the tracker and a segmentation network.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use vlhtrack_core::{Error, Rect, Result};

use crate::grounding::GroundingModel;
use crate::refine::{Refinement, RefinerInput};

/// Channels of the spectral input: the pseudo-colour image `P`, then the signature map.
pub const SPECTRAL_CHANNELS: usize = 4;
/// The paper's α (Eq. 18): the fraction of the previous template that each DTUM step keeps.
pub const DEFAULT_ALPHA: f32 = 0.7;

/// The input and output sizes of a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelSpec {
    /// Side of the square input image, in pixels.
    pub crop_size: usize,
    /// Side of the square masks and of the spectral input, in cells.
    pub mask_size: usize,
    /// Length of a text embedding.
    pub text_dim: usize,
}

impl ModelSpec {
    /// Returns the input image's bounds in its own pixels.
    pub fn crop_bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.crop_size as f64, self.crop_size as f64)
    }

    /// Fails unless `embedding` has `text_dim` finite values.
    pub fn check_embedding(&self, embedding: &[f32]) -> Result<()> {
        let finite_count = embedding.iter().filter(|value| value.is_finite()).count();
        if embedding.len() == self.text_dim && finite_count == self.text_dim {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "embedding must have {} finite values, got {} values of which {finite_count} are finite",
            self.text_dim,
            embedding.len()
        )))
    }
}

/// A point with one of SAM's two labels: foreground or background.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PromptPoint {
    /// Distance from the left edge, in pixels.
    pub x: f64,
    /// Distance from the top edge, in pixels.
    pub y: f64,
    /// True if the point is on the object, and false if the object must exclude it.
    pub foreground: bool,
}

impl PromptPoint {
    /// Returns `[x, y]`.
    pub fn position(&self) -> [f64; 2] {
        [self.x, self.y]
    }
}

/// A segmentation prompt, in crop pixels.
#[derive(Clone, Copy, Debug)]
pub enum Prompt<'a> {
    /// A box around the object.
    Box(Rect),
    /// Points on and off the object.
    Points(&'a [PromptPoint]),
    /// A box around the object, and points on and off it.
    BoxAndPoints(Rect, &'a [PromptPoint]),
}

/// The candidate masks of one forward pass.
#[derive(Clone, Debug)]
pub struct MaskProposals {
    /// Row-major logits, `mask_size²` for each mask. As in SAM, mask 0 is the single-mask output, which is
    /// used only with a box prompt.
    pub masks: Vec<Vec<f32>>,
    /// The predicted IoU of each mask with the ground truth.
    pub predicted_ious: Vec<f32>,
    /// The logit that the target is present in the crop.
    pub object_score: f32,
}

/// How the template changes after the first frame.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TemplateUpdate {
    /// Only the first template is used.
    Fixed,
    /// Eq. 18 with the current features as the prediction.
    RunningAverage {
        /// The fraction of the previous template that each step keeps.
        alpha: f32,
    },
    /// DTUM: Eq. 18 with the Mamba blocks' prediction.
    Mamba {
        /// The fraction of the previous template that each step keeps.
        alpha: f32,
    },
}

/// A promptable segmentation network with a memory of one target. Methods that read results back from a
/// device are `async`.
#[expect(async_fn_in_trait, reason = "WebGPU futures are not `Send`, so no bound can be promised")]
pub trait Model {
    /// An encoded crop. Cloning must be cheap.
    type Features: Clone;
    /// The spectral input of one crop, on the device.
    type SpectralInput;
    /// The templates and text conditioning of one target.
    type Memory;
    /// The detector that finds objects from words.
    type Grounding: GroundingModel;

    /// Returns the model's sizes.
    fn spec(&self) -> ModelSpec;

    /// Returns the detector, if it has been loaded.
    fn grounding(&self) -> Option<&Self::Grounding>;

    /// Encodes a row-major `crop_size²` RGB image with values in `0..=1`.
    fn encode(&self, image: &[[f32; 3]]) -> Self::Features;

    /// Copies the row-major `mask_size²` spectral input to the device. Call it before `encode`, because a GPU submits
    /// its queued work at each upload.
    fn upload_spectral(&self, spectral: &[[f32; SPECTRAL_CHANNELS]]) -> Self::SpectralInput;

    /// Proposes masks for the object at `prompt`, without a memory.
    async fn segment(&self, features: &Self::Features, prompt: Prompt<'_>) -> Result<MaskProposals>;

    /// Creates the memory of the target under `mask_logits`. Without `text`, features are not modulated.
    fn init_memory(
        &self,
        features: &Self::Features,
        mask_logits: &[f32],
        text: Option<&[f32]>,
        update: TemplateUpdate,
    ) -> Self::Memory;

    /// Proposes masks for the target in `memory`.
    async fn predict_masks(
        &self,
        memory: &Self::Memory,
        features: &Self::Features,
        spectral: &Self::SpectralInput,
    ) -> Result<MaskProposals>;

    /// Steps the template towards the target under `mask_logits`. Not called for [`TemplateUpdate::Fixed`].
    fn update_memory(&self, memory: &mut Self::Memory, features: &Self::Features, mask_logits: &[f32]);

    /// Reads `memory` back from the device, as the flattened tensors that [`Model::rebuild_memory`] takes.
    async fn read_memory(&self, memory: &Self::Memory) -> Result<Vec<Vec<f32>>>;

    /// Returns the memory from which [`Model::read_memory`] read `tensors`. It was created with `update`. Fails if the
    /// number or the lengths of `tensors` are wrong.
    fn rebuild_memory(&self, tensors: Vec<Vec<f32>>, update: TemplateUpdate) -> Result<Self::Memory>;

    /// Returns a checksum of the weights on which a memory depends. With `None`, no state can be saved or restored.
    fn weights_checksum(&self) -> Option<u32>;

    /// Predicts a correction to the tracker's box, and the IoU of the corrected box.
    async fn refine_box(&self, input: &RefinerInput) -> Result<Refinement>;

    /// Returns the `[text_dim, descriptor length]` map from a band's descriptor to text space (Eq. 5).
    fn band_projection(&self) -> ArrayView2<'_, f32>;

    /// Returns the `[text_dim, APPEARANCE_DIM]` map from an object's appearance to text space.
    fn appearance_projection(&self) -> ArrayView2<'_, f32>;
}
