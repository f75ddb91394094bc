//! One Mamba block (Gu and Dao, 2023) in its recurrent form, stepped one frame at a time: the paper's Eq. 14 and 15.
//!
//! The sequence axis is time. Each of the `n` template tokens is a separate sequence, and all use the same weights.
//!
//! | Here | In Mamba | Shape | Meaning |
//! |---|---|---|---|
//! | `d` | D | | the size of the block's input and output |
//! | `e` | E·D | | the number of inner channels |
//! | `s` | N | | the size of each inner channel's state |
//! | `k` | | | the number of frames under the causal convolution |
//! | `h` | h | `[n · s, e]` | the state, which summarises all earlier frames |
//! | `a` | A | `[s, e]` | the decay rates, all negative |
//! | `delta` | Δ | `[n, e]` | the step size: a large one discards the past, and a small one ignores this frame |
//! | `b`, `c` | B, C | `[n, s]` | how this frame writes to the state, and how it reads from it |
//! | `skip` | D, the parameter | `[1, e]` | the weight of the path that bypasses the state |

use burn::tensor::Tensor;
use vlhtrack_core::Result;
use vlhtrack_kernels::{
    Activation, FusedOps, GatherIndices, Norm, StateSpaceStep, concatenate, depthwise_conv, step_state_space,
};

use crate::nn::Linear;
use crate::tensor::{TensorUploader, read_values};
use crate::weights::Weights;

pub struct MambaBlock {
    norm: Norm,
    input_projection: Linear,
    gate_projection: Linear,
    /// `[k, e]`: one row for each frame under the causal convolution, the oldest first.
    conv_kernel: Tensor<2>,
    conv_bias: Tensor<1>,
    /// Gives Δ, before its softplus.
    delta_projection: Linear,
    /// Give B and C.
    selection_projections: [Linear; 2],
    a: Tensor<2>,
    skip: Tensor<2>,
    output_projection: Linear,
}

/// What a block carries from one frame to the next. Its size is constant.
pub struct MambaState {
    /// `[k · n, e]`: the convolution's inputs on the last `k` frames, the oldest first.
    conv_inputs: Tensor<2>,
    /// Each token's `k` rows of `conv_inputs`.
    conv_gather: GatherIndices,
    pub h: Tensor<2>,
    /// The last Δ. It is kept only for inspection.
    pub delta: Tensor<2>,
}

impl MambaBlock {
    /// Advances `state` by one frame: `[n, d]` → `[n, d]`.
    pub fn step(&self, state: &mut MambaState, input: Tensor<2>) -> Tensor<2> {
        let with_norm = FusedOps { norm: Some(&self.norm), ..FusedOps::default() };
        let x = self.input_projection.forward_fused(&input, with_norm);
        let gate = self
            .gate_projection
            .forward_fused(&input, FusedOps { activation: Activation::Silu, ..with_norm });

        let x = self.step_convolution(state, x);
        let y = self.step_state_space(state, &x, &gate); // Eq. 14
        self.output_projection.forward_residual(&y, &input) // Eq. 15
    }

    /// The causal convolution and its SiLU, over this frame and the `k - 1` before it: `[n, e]` → `[n, e]`.
    fn step_convolution(&self, state: &mut MambaState, x: Tensor<2>) -> Tensor<2> {
        // The oldest frame's `n` rows are dropped.
        state.conv_inputs = concatenate(&state.conv_inputs, &x, 0, x.dims()[0]);
        depthwise_conv(
            &state.conv_inputs,
            &state.conv_gather,
            &self.conv_kernel,
            &self.conv_bias,
            Activation::Silu,
        )
    }

    /// The state space model. It is selective: Δ, B and C are functions of the input `x`. `[n, e]` → `[n, e]`.
    ///
    /// ```text
    /// h ← exp(ΔA) h + Δ B x        Because Δ > 0 and A < 0, the old state can only decay.
    /// y = (C h + D x) ⊙ gate
    /// ```
    fn step_state_space(
        &self,
        MambaState { h, delta, .. }: &mut MambaState,
        x: &Tensor<2>,
        gate: &Tensor<2>,
    ) -> Tensor<2> {
        *delta = self.delta_projection.forward_activated(x, Activation::Softplus);
        let [b, c] = &self.selection_projections.each_ref().map(|layer| layer.forward(x));
        let y;
        [*h, y] = step_state_space(h, StateSpaceStep { x, delta, a: &self.a, b, c, skip: &self.skip, gate });
        y
    }

    /// Returns the zero state of `n` tokens.
    pub fn init_state(&self, n: usize) -> MambaState {
        let ([s, e], [k, _], device) = (self.a.dims(), self.conv_kernel.dims(), self.a.device());
        MambaState {
            conv_inputs: Tensor::zeros([k * n, e], &device),
            conv_gather: GatherIndices::new(
                (0..n).flat_map(|token| (token..).step_by(n).take(k)),
                k,
                &device,
            ),
            h: Tensor::zeros([n * s, e], &device),
            delta: Tensor::zeros([n, e], &device),
        }
    }

    /// Loads a block with the tensor names of transformers' `MambaBlock`.
    pub fn load(weights: &Weights) -> Result<Self> {
        let mixer = weights.scope("mixer");
        // The file has one row for each output channel, and the block needs one column.
        let load_transposed = |name| mixer.load_parameter(name).map(Tensor::transpose);
        let [input, gate] =
            load_transposed("in_proj.weight")?.chunk(2, 1).try_into().expect("there are two chunks");
        let (x_projection, a) = (load_transposed("x_proj.weight")?, -load_transposed("A_log")?.exp());
        // `x_proj` outputs a low-rank input for `dt_proj`, and then B and C. The first part is merged with `dt_proj`.
        let s = a.dims()[0];
        let sizes = vec![x_projection.dims()[1] - 2 * s, s, s];
        let [low_rank, b, c] =
            x_projection.split_with_sizes(sizes, 1).try_into().expect("there are three parts");
        let delta_weight = Linear::from_tensors(load_transposed("dt_proj.weight")?, None).forward(&low_rank);
        let delta_bias = mixer.load_parameter("dt_proj.bias")?.reshape([-1]);
        Ok(Self {
            norm: Norm {
                gain: weights.load_parameter("norm.weight")?.reshape([-1]),
                bias: None,
                epsilon: 1e-5,
            },
            input_projection: Linear::from_tensors(input, None),
            gate_projection: Linear::from_tensors(gate, None),
            conv_kernel: load_transposed("conv1d.weight")?,
            conv_bias: mixer.load_parameter("conv1d.bias")?.reshape([-1]),
            delta_projection: Linear::from_tensors(delta_weight, Some(delta_bias)),
            selection_projections: [b, c].map(|weight| Linear::from_tensors(weight, None)),
            a,
            skip: load_transposed("D")?,
            output_projection: Linear::load_trainable(&mixer, "out_proj")?,
        })
    }
}

impl MambaState {
    /// Reads the state back from the device.
    pub async fn read_tensors(&self) -> Result<[Vec<f32>; 3]> {
        Ok([
            read_values(self.conv_inputs.clone()).await?,
            read_values(self.h.clone()).await?,
            read_values(self.delta.clone()).await?,
        ])
    }

    /// Replaces the state with the output of [`MambaState::read_tensors`].
    pub(crate) fn restore_tensors(&mut self, uploader: &mut TensorUploader) -> Result<()> {
        self.conv_inputs = uploader.upload_next(self.conv_inputs.dims())?;
        self.h = uploader.upload_next(self.h.dims())?;
        self.delta = uploader.upload_next(self.delta.dims())?;
        Ok(())
    }
}
