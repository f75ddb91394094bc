//! Two small MLPs that correct the reported box and predict its IoU.
//!
//! Their inputs are the tracker's scores and boxes, not pixels, so a few clips are enough to train them. They always
//! run on the CPU, where they need no readback.

use burn::tensor::activation::sigmoid;
use burn::tensor::{Device, Tensor};
use vlhtrack_core::Result;
use vlhtrack_kernels::Activation;
use vlhtrack_tracker::refine::{DELTA_COUNT, Refinement, RefinerInput};

use crate::nn::Linear;
use crate::tensor::{Tensors, read_values, upload};
use crate::weights::Weights;

/// The box correction and the confidence.
pub struct BoxRefiner {
    correction: [Linear; 2],
    confidence: [Linear; 2],
}

fn forward_mlp([hidden, output]: &[Linear; 2], features: Tensor<2>) -> Tensor<2> {
    output.forward(&hidden.forward_activated(&features, Activation::Relu))
}

impl BoxRefiner {
    pub(crate) fn load(weights: &Weights) -> Result<Self> {
        let load_mlp = |name| -> Result<_> {
            let weights = weights.on_cpu().scope(name);
            Ok([Linear::load_trainable(&weights, "hidden")?, Linear::load_trainable(&weights, "output")?])
        };
        Ok(Self { correction: load_mlp("correction")?, confidence: load_mlp("confidence")? })
    }

    /// Builds the refiner from `tensors` on the CPU, for training: gradients flow back to them.
    pub fn from_tensors(tensors: &Tensors) -> Result<Self> {
        Self::load(&Weights::from_tensors(tensors, &Device::flex()))
    }

    /// Predicts the change to each box's centre and log size: `[n, FEATURE_COUNT]`, `[n, DELTA_COUNT · 4]` → `[n, 4]`.
    ///
    /// The result is a weighted sum of the candidate `deltas`. Each weight is shared by the x and y axes, so the MLP
    /// cannot learn a directional bias from its training clips.
    pub fn predict_delta(&self, features: Tensor<2>, deltas: Tensor<2>) -> Tensor<2> {
        let count = features.dims()[0];
        let weights = forward_mlp(&self.correction, features).reshape([count, DELTA_COUNT, 2, 1]);
        (deltas.reshape([count, DELTA_COUNT, 2, 2]) * weights).sum_dim(1).reshape([count, 4])
    }

    /// Predicts the logit of each corrected box's IoU: `[n, FEATURE_COUNT]` → `[n, 1]`.
    pub fn predict_confidence_logit(&self, features: Tensor<2>) -> Tensor<2> {
        forward_mlp(&self.confidence, features)
    }

    pub(crate) async fn refine_box(
        &self,
        RefinerInput { features, deltas }: &RefinerInput,
    ) -> Result<Refinement> {
        let upload_row = |values: &[f32]| upload(values.to_vec(), [1, values.len()], &Device::flex());
        let delta =
            read_values(self.predict_delta(upload_row(features), upload_row(deltas.as_flattened()))).await?;
        let confidence = read_values(sigmoid(self.predict_confidence_logit(upload_row(features)))).await?[0];
        Ok(Refinement { delta: delta.try_into().expect("a box delta has four values"), confidence })
    }
}
