//! SAM 2.1's mask decoder.

use burn::tensor::Tensor;
use ndarray::{Array2, Axis, concatenate};
use vlhtrack_core::Result;
use vlhtrack_kernels::{Activation, ColumnSlice, FusedOps, GatherIndices, Norm, add, normalise, select_rows};
use vlhtrack_tracker::model::{MaskProposals, Prompt};

use super::prompt_encoder::PromptEncoder;
use super::two_way_transformer::{Queries, TwoWayTransformer};
use super::{Features, MASK_SIZE};
use crate::nn::{Affine, Linear, TransposedConvolution, load_layer_norm};
use crate::tensor::{read_values, upload_matrix};
use crate::weights::Weights;
use crate::z_order::row_major_from_z_order;

/// Mask 0 is the single-mask output, for box prompts. The others are the multi-mask outputs, for tracking.
const MASK_COUNT: usize = 4;
/// Each output token has its own prediction head: the object score, the IoUs, and one hypernetwork for each mask.
const OUTPUT_TOKEN_COUNT: usize = 2 + MASK_COUNT;
/// The number of channels of the upscaled image embedding, and so of a hypernetwork's output.
const UPSCALED_DIM: usize = 32;

/// The mask decoder's output, on the device.
pub struct DecoderOutput {
    /// The logits of the four masks: `[56², 4]`, in Z-order.
    pub masks: Tensor<2>,
    /// `[2, 4]` logits. Row 0 is the object score, repeated. Row 1 is the predicted IoU of each mask.
    pub scores: Tensor<2>,
}

pub struct MaskDecoder {
    prompt_encoder: PromptEncoder,
    /// `[OUTPUT_TOKEN_COUNT, 256]`.
    output_tokens: Array2<f32>,
    /// The queries of a tracked frame, which has no prompt. They are constant.
    unprompted_queries: Queries,
    no_mask_embedding: Tensor<2>,
    transformer: TwoWayTransformer,
    upscale_convolutions: [TransposedConvolution; 2],
    upscale_norm: Norm,
    /// The three layers of the prediction heads, each with all heads concatenated. Every token passes through every
    /// head's layer in one product, and `matching_heads` then selects the result of the token's own head.
    head_layers: [Linear; 3],
    matching_heads: GatherIndices,
    /// The rows of the output tokens among the queries.
    output_token_rows: GatherIndices,
    /// The parts of `matching_heads` for the two scores and for the masks.
    output_rows: [GatherIndices; 2],
    row_major_from_z_order: Vec<usize>,
}

impl MaskDecoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        let (decoder, prompts) = (weights.scope("mask_decoder"), weights.scope("prompt_encoder"));
        let [object_score_token, iou_token, mask_tokens] = ["obj_score_token", "iou_token", "mask_tokens"]
            .map(|name| decoder.scope(name).read_matrix("weight"));
        let output_tokens = concatenate![Axis(0), object_score_token?, iou_token?, mask_tokens?];
        let (prompt_encoder, transformer) =
            (PromptEncoder::load(&prompts)?, TwoWayTransformer::load(weights)?);
        let unprompted_tokens = concatenate![Axis(0), output_tokens, prompt_encoder.forward(None)];
        let diagonal = (0..OUTPUT_TOKEN_COUNT).map(|token| token * OUTPUT_TOKEN_COUNT + token);
        Ok(Self {
            prompt_encoder,
            output_tokens,
            unprompted_queries: transformer.prepare_queries(weights.upload(&unprompted_tokens)),
            no_mask_embedding: prompts.load_tensor("no_mask_embed.weight", [1, -1])?,
            transformer,
            upscale_convolutions: [
                TransposedConvolution::load(&decoder.scope("upscale_conv1"))?,
                TransposedConvolution::load(&decoder.scope("upscale_conv2"))?,
            ],
            upscale_norm: load_layer_norm(&decoder, "upscale_layer_norm", 1e-6)?,
            head_layers: [
                load_head_layer(&decoder, "proj_in")?,
                load_head_layer(&decoder, "layers.0")?,
                load_head_layer(&decoder, "proj_out")?,
            ],
            matching_heads: GatherIndices::new(diagonal.clone(), 1, &weights.device),
            output_token_rows: GatherIndices::new(0..OUTPUT_TOKEN_COUNT, 1, &weights.device),
            output_rows: [
                GatherIndices::new(diagonal.clone().take(2), 1, &weights.device),
                GatherIndices::new(diagonal.skip(2), 1, &weights.device),
            ],
            row_major_from_z_order: row_major_from_z_order(MASK_SIZE),
        })
    }

    /// `tokens` is the image embedding after memory attention, `[14², 256]`. `features` gives the skip connections.
    pub fn forward(&self, tokens: Tensor<2>, features: &Features, prompt: Option<Prompt>) -> DecoderOutput {
        let prompted_queries = prompt.map(|prompt| {
            let prompt_tokens =
                concatenate![Axis(0), self.output_tokens, self.prompt_encoder.forward(Some(prompt))];
            self.transformer.prepare_queries(upload_matrix(&prompt_tokens, &tokens.device()))
        });
        let queries = prompted_queries.as_ref().unwrap_or(&self.unprompted_queries);
        let (queries, image) = self.transformer.forward(queries, add(&tokens, &self.no_mask_embedding));

        let image =
            self.upscale_convolutions[0].forward(&image, &features.high_resolution[0], Activation::Identity);
        let image = normalise(&image, &self.upscale_norm, Activation::Gelu);
        let image =
            self.upscale_convolutions[1].forward(&image, &features.high_resolution[1], Activation::Gelu);

        let predictions = self.forward_heads(queries);
        let mask_filters = select_rows(ColumnSlice::all(&predictions), &self.output_rows[1]).transpose();
        DecoderOutput {
            masks: Linear::from_tensors(mask_filters, None).forward(&image),
            scores: select_rows(
                ColumnSlice { matrix: &predictions, start: 0, width: MASK_COUNT },
                &self.output_rows[0],
            ),
        }
    }

    /// `[queries, 256]` → `[OUTPUT_TOKEN_COUNT², UPSCALED_DIM]`.
    fn forward_heads(&self, queries: Tensor<2>) -> Tensor<2> {
        // Gives one row for each pair of a token and a head.
        let split_heads = |x: Tensor<2>| x.reshape([(OUTPUT_TOKEN_COUNT * OUTPUT_TOKEN_COUNT) as i64, -1]);
        let [input, hidden, output] = &self.head_layers;
        let ops = |gather, activation| FusedOps { gather: Some(gather), activation, ..FusedOps::default() };
        let x = split_heads(input.forward_fused(&queries, ops(&self.output_token_rows, Activation::Relu)));
        let x = split_heads(hidden.forward_fused(&x, ops(&self.matching_heads, Activation::Relu)));
        split_heads(output.forward_fused(&x, ops(&self.matching_heads, Activation::Identity)))
    }

    /// Copies the decoder's output to the host in one readback.
    pub async fn read_proposals(
        &self,
        DecoderOutput { masks, scores }: DecoderOutput,
    ) -> Result<MaskProposals> {
        let values = read_values(vlhtrack_kernels::concatenate(&masks, &scores, 0, 0)).await?;
        let (cells, scores) = values.as_chunks::<MASK_COUNT>().0.split_at(MASK_SIZE * MASK_SIZE);
        let extract_mask =
            |mask: usize| self.row_major_from_z_order.iter().map(|cell| cells[*cell][mask]).collect();
        Ok(MaskProposals {
            masks: (0..MASK_COUNT).map(extract_mask).collect(),
            predicted_ious: scores[1].map(|logit| 1.0 / (1.0 + (-logit).exp())).into(),
            object_score: scores[0][0],
        })
    }
}

/// Loads the layer `name` of every prediction head as one layer. A head with fewer than `UPSCALED_DIM` outputs has
/// them repeated, so that all heads have the same output size.
fn load_head_layer(decoder: &Weights, name: &str) -> Result<Linear> {
    let score_heads = ["pred_obj_score_head", "iou_prediction_head"].map(|head| decoder.scope(head));
    let hypernetworks = (0..MASK_COUNT).map(|mask| decoder.scope("output_hypernetworks_mlps").scope(mask));
    let layers = score_heads.into_iter().chain(hypernetworks).map(|head| {
        let layer = Affine::read(&head, name)?;
        Ok(layer.select_outputs((0..layer.bias.len()).cycle().take(layer.bias.len().max(UPSCALED_DIM))))
    });
    Ok(Linear::from_affine(decoder, &Affine::concatenate_outputs(&layers.collect::<Result<Vec<_>>>()?)))
}
