//! DTUM, the dynamic template update module: the paper's Eq. 11 to 19.
//!
//! # The problem
//!
//! The tracker finds the target by comparing each frame with a template of it. A fixed template stops matching as the
//! target turns or the illumination changes. A template that is replaced on every frame drifts: after one wrong mask it
//! describes an occluder, and the tracker then follows that.
//!
//! # The method
//!
//! DTUM keeps a dynamic template `T`, and updates it in two stages.
//!
//! 1. **Predict.** It concatenates `T` with the current frame's features and passes the pair through Mamba blocks
//!    (`mamba.rs`). Their recurrent state summarises all earlier frames, so they can respond differently to a lasting
//!    change and to a one-frame outlier. Their output is a prediction of what the template should now be.
//! 2. **Blend.** It moves `T` only a fraction `1 − α` of the way to that prediction, so no single frame can replace it.
//!
//! ```text
//! x          = φ([T, current])                 Eq. 12, 13
//! x, state   = Mamba(x, state)                 Eq. 14, 15, once for each block
//! prediction = current + ψ(x)                  Eq. 16, 17
//! T          = α · T + (1 − α) · prediction    Eq. 18
//! ```
//!
//! | Here | In the paper | Shape | Meaning |
//! |---|---|---|---|
//! | `template` | T | `[14², 64]` | the dynamic template |
//! | `current` | the current features | `[14², 64]` | the memory encoder's output for this frame's crop and mask |
//! | `down` | φ | 128 → `d` | the projection into the Mamba blocks; `d` is 32 in the shipped weights |
//! | `up` | ψ | `d` → 64 | the projection back to a template's channels |
//! | `alpha` | α | | the fraction of `T` that each step keeps; 0.7 by default |
//!
//! # Departures from the paper
//!
//! - The paper flattens the whole template into one vector (Eq. 11, undone in Eq. 19), which costs about 57 M weights.
//!   Here each of the 14² tokens is a separate sequence, and all tokens use the same weights.
//! - ψ gives a correction to the current features, not the prediction itself. With ψ at zero, DTUM is an exponential
//!   moving average of the current features, which is where training starts.
//! - The tracker steps DTUM only on frames with a confident detection of the whole target, and the memory attention
//!   always sees the initial template too. At α = 0.7, the initial template's weight in `T` falls to 3 % in ten steps.

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{blend, concatenate};
use vlhtrack_tracker::model::TemplateUpdate;

use super::mamba::{MambaBlock, MambaState};
use crate::nn::Linear;
use crate::tensor::{TensorUploader, read_values};
use crate::weights::Weights;

/// DTUM's weights. All targets use the same ones.
pub struct Dtum {
    down: Linear,
    blocks: Vec<MambaBlock>,
    up: Linear,
}

/// DTUM's state for one target. Its size does not grow with the number of frames.
pub struct DtumState {
    template: Tensor<2>,
    alpha: f32,
    /// One for each block. `None` with [`TemplateUpdate::RunningAverage`], the ablation without Mamba.
    block_states: Option<Vec<MambaState>>,
}

impl Dtum {
    /// Advances `state` by one frame. `current` is `[14², 64]`.
    pub fn step(&self, state: &mut DtumState, current: Tensor<2>) {
        let prediction = match &mut state.block_states {
            Some(block_states) => self.predict_template(block_states, state.template.clone(), current),
            None => current,
        };
        state.template = blend(&state.template, &prediction, state.alpha); // Eq. 18
    }

    /// Advances each block's state, and returns the predicted template: `[14², 64]`.
    fn predict_template(
        &self,
        block_states: &mut [MambaState],
        template: Tensor<2>,
        current: Tensor<2>,
    ) -> Tensor<2> {
        let pair = concatenate(&template, &current, 1, 0); // Eq. 12: [14², 128]
        let mut x = self.down.forward(&pair); // Eq. 13: [14², d]
        for (block, state) in self.blocks.iter().zip(block_states) {
            x = block.step(state, x); // Eq. 14, 15: [14², d]
        }
        self.up.forward_residual(&x, &current) // Eq. 16, 17: ψ(x) + current
    }

    /// Returns the state before the first step: `T` is the marked frame's `template`, and the Mamba states are zero.
    /// Returns `None` for [`TemplateUpdate::Fixed`], which has no dynamic template.
    pub fn init_state(&self, template: Tensor<2>, update: TemplateUpdate) -> Option<DtumState> {
        let (alpha, block_states) = match update {
            TemplateUpdate::Fixed => return None,
            TemplateUpdate::RunningAverage { alpha } => (alpha, None),
            TemplateUpdate::Mamba { alpha } => {
                let token_count = template.dims()[0];
                (alpha, Some(self.blocks.iter().map(|block| block.init_state(token_count)).collect()))
            }
        };
        Some(DtumState { template, alpha, block_states })
    }

    pub fn load(weights: &Weights, block_count: usize) -> Result<Self> {
        Ok(Self {
            down: Linear::load_trainable(weights, "down")?,
            blocks: weights.load_list("blocks", block_count, |block, _| MambaBlock::load(block))?,
            up: Linear::load_trainable(weights, "up")?,
        })
    }
}

impl DtumState {
    /// The dynamic template `T`.
    pub fn template(&self) -> Tensor<2> {
        self.template.clone()
    }

    /// Reads `T` and each block's state back from the device.
    pub async fn read_tensors(&self) -> Result<Vec<Vec<f32>>> {
        let mut tensors = vec![read_values(self.template()).await?];
        for state in self.block_states.iter().flatten() {
            tensors.extend(state.read_tensors().await?);
        }
        Ok(tensors)
    }

    /// Replaces the state with the output of [`DtumState::read_tensors`].
    pub(crate) fn restore_tensors(&mut self, uploader: &mut TensorUploader) -> Result<()> {
        self.template = uploader.upload_next(self.template.dims())?;
        self.block_states.iter_mut().flatten().try_for_each(|state| state.restore_tensors(uploader))
    }

    /// For inspection: returns the last Δ and the state `h`, each with one row for each token and all blocks
    /// concatenated. Returns `None` without Mamba.
    pub fn collect_mamba_states(&self) -> Option<[Tensor<2>; 2]> {
        let states = self.block_states.as_ref()?;
        let concatenate_blocks =
            |get_field: fn(&MambaState) -> Tensor<2>| Tensor::cat(states.iter().map(get_field).collect(), 1);
        Some([
            concatenate_blocks(|state| state.delta.clone()),
            concatenate_blocks(|state| state.h.clone().reshape([state.delta.dims()[0] as i64, -1])),
        ])
    }
}
