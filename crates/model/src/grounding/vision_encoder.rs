//! OWL-ViT's image encoder, and the two heads that make an object of each patch.

use burn::tensor::{Device, Tensor};
use ndarray::{Array1, Axis, s};
use vlhtrack_core::{Rect, Result};
use vlhtrack_kernels::{Activation, Norm};
use vlhtrack_tracker::grounding::ObjectProposals;

use super::encoder_layer::{EPSILON, EncoderLayer, LAYER_COUNT};
use crate::nn::{Affine, Linear, apply_norm, load_layer_norm};
use crate::tensor::{read_matrix, upload};
use crate::weights::Weights;

/// The width and height of the input image, in pixels.
pub const IMAGE_SIZE: usize = 768;
const PATCH_SIZE: usize = 32;
const GRID_SIZE: usize = IMAGE_SIZE / PATCH_SIZE;
const PATCH_COUNT: usize = GRID_SIZE * GRID_SIZE;
const PATCH_DIM: usize = 3 * PATCH_SIZE * PATCH_SIZE;
const EMBEDDING_DIM: usize = 512;
const PIXEL_MEAN: [f32; 3] = [0.481_454_66, 0.457_827_5, 0.408_210_73];
const PIXEL_STD: [f32; 3] = [0.268_629_54, 0.261_302_6, 0.275_777_1];

pub struct VisionEncoder {
    pub device: Device,
    patch_embedding: Linear,
    /// `[1 + PATCH_COUNT, 768]`. Row 0 includes the class token's embedding.
    position_embedding: Tensor<2>,
    input_norm: Norm,
    layers: Vec<EncoderLayer>,
    output_norm: Norm,
    /// Follows the product of each patch with the class token.
    merge_norm: Norm,
    /// Outputs the embedding, the logit shift and the logit scale.
    class_head: Linear,
    box_head: [Linear; 3],
}

impl VisionEncoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        let (model, heads) = (weights.scope("owlvit.vision_model"), weights.unquantised());
        let mut positions = model.read_matrix("embeddings.position_embedding.weight")?;
        let class_embedding: Array1<f32> = model.read_array("embeddings.class_embedding")?;
        positions.row_mut(0).scaled_add(1.0, &class_embedding);
        let class_layers = ["dense0", "logit_shift", "logit_scale"]
            .map(|name| Affine::read(&heads.scope("class_head"), name));
        let class_layers = class_layers.into_iter().collect::<Result<Vec<_>>>()?;
        let load_box_layer = |name| Linear::load(&heads.scope("box_head"), name);
        Ok(Self {
            device: weights.device.clone(),
            patch_embedding: Linear::load(&model.unquantised(), "embeddings.patch_embedding")?,
            position_embedding: weights.upload(&positions),
            input_norm: load_layer_norm(&model, "pre_layernorm", EPSILON)?,
            layers: model.load_list("encoder.layers", LAYER_COUNT, |layer, _| EncoderLayer::load(layer))?,
            output_norm: load_layer_norm(&model, "post_layernorm", EPSILON)?,
            merge_norm: load_layer_norm(weights, "layer_norm", EPSILON)?,
            class_head: Linear::from_affine(&heads, &Affine::concatenate_outputs(&class_layers)),
            box_head: [load_box_layer("dense0")?, load_box_layer("dense1")?, load_box_layer("dense2")?],
        })
    }

    /// Returns `[PATCH_COUNT, 768]` for a row-major RGB `image` in `0..=1`. Passes each layer's output to `on_layer`.
    pub fn encode_image(&self, image: &[[f32; 3]], mut on_layer: impl FnMut(Tensor<2>)) -> Tensor<2> {
        let patches = upload(split_into_patches(image), [1 + PATCH_COUNT, PATCH_DIM], &self.device);
        let embedded = self.patch_embedding.forward_residual(&patches, &self.position_embedding);
        let mut x = apply_norm(&embedded, &self.input_norm);
        for layer in &self.layers {
            x = layer.forward(&x, false);
            on_layer(x.clone());
        }
        let x = apply_norm(&x, &self.output_norm);
        apply_norm(&(x.clone().narrow(0, 1, PATCH_COUNT) * x.narrow(0, 0, 1)), &self.merge_norm)
    }

    /// Runs both heads on the output of [`VisionEncoder::encode_image`], and reads their results back.
    pub async fn predict_objects(&self, features: &Tensor<2>) -> Result<ObjectProposals> {
        let [first, second, last] = &self.box_head;
        let hidden =
            second.forward_activated(&first.forward_activated(features, Activation::Gelu), Activation::Gelu);
        let outputs = Tensor::cat(vec![last.forward(&hidden), self.class_head.forward(features)], 1);
        let outputs = read_matrix(outputs).await?;
        let (box_logits, class_outputs) = outputs.view().split_at(Axis(1), 4);
        let mut embeddings = class_outputs.slice(s![.., ..EMBEDDING_DIM]).to_owned();
        embeddings.rows_mut().into_iter().for_each(|mut row| row /= row.dot(&row).sqrt() + 1e-6);
        let rects = box_logits.rows().into_iter().enumerate();
        Ok(ObjectProposals {
            rects: rects
                .map(|(patch, logits)| decode_box(patch, std::array::from_fn(|index| logits[index])))
                .collect(),
            embeddings,
            logit_shifts: class_outputs.column(EMBEDDING_DIM).to_owned(),
            // ELU plus 1.
            logit_scales: class_outputs
                .column(EMBEDDING_DIM + 1)
                .mapv(|x| if x > 0.0 { x + 1.0 } else { x.exp() }),
        })
    }
}

/// Returns a row of zeros for the class token, and then each standardised patch with its channels first.
fn split_into_patches(image: &[[f32; 3]]) -> Vec<f32> {
    let mut values = vec![0.0; PATCH_DIM];
    values.reserve_exact(PATCH_COUNT * PATCH_DIM);
    for (row, column, channel, y) in ndarray::indices((GRID_SIZE, GRID_SIZE, 3, PATCH_SIZE)) {
        let pixels = &image[(row * PATCH_SIZE + y) * IMAGE_SIZE + column * PATCH_SIZE..][..PATCH_SIZE];
        values.extend(pixels.iter().map(|rgb| (rgb[channel] - PIXEL_MEAN[channel]) / PIXEL_STD[channel]));
    }
    values
}

/// `logits` are the offsets of the centre and the size from those of a box of one patch, centred on the bottom right
/// corner of `patch`.
fn decode_box(patch: usize, logits: [f32; 4]) -> Rect {
    let priors =
        [patch % GRID_SIZE + 1, patch / GRID_SIZE + 1, 1, 1].map(|cells| cells as f64 / GRID_SIZE as f64);
    let [x, y, w, h] = std::array::from_fn(|index| {
        let prior_odds = (priors[index] + 1e-4) / (1.0 - priors[index] + 1e-4);
        1.0 / (1.0 + f64::from(-logits[index]).exp() / prior_odds)
    });
    Rect::from_centre([x, y], [w, h])
}
