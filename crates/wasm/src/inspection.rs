//! The JavaScript form of the network's intermediate values.

use serde::Serialize;
use serde_bytes::ByteBuf;
use tsify::Tsify;
use vlhtrack_core::Rect;
use vlhtrack_model::{self as model, TemplateView};

use crate::estimate::{Estimate, Mask};

#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct InspectedEstimate {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// `null` if the network did not run on this frame.
    pub inspection: Option<Inspection>,
}

/// One forward pass. Images are RGBA and maps are 14 × 14; all are row-major and cover `region`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Inspection {
    region: Rect,
    /// The input image, 224 × 224.
    crop: ByteBuf,
    /// The pseudo-colour image, 56 × 56.
    #[serde(rename = "pseudo")]
    pseudo_colour: ByteBuf,
    /// The sentence's gain on each of the 256 channels.
    modulation: Vec<f32>,
    /// For each token, the fraction of its attention to the first template that falls on the target.
    attention: Vec<f32>,
    masks: Vec<MaskProposal>,
    /// The first template, in the palette of `dtum.template`.
    first_template: ByteBuf,
    /// `null` if DTUM is disabled.
    dtum: Option<TemplateView>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct MaskProposal {
    mask: Mask,
    predicted_iou: f32,
}

impl From<model::Inspection> for Inspection {
    fn from(inspection: model::Inspection) -> Self {
        let model::Inspection {
            region,
            crop,
            pseudo_colour,
            modulation,
            attention,
            masks,
            initial_template,
            dtum,
        } = inspection;
        let masks = masks
            .iter()
            .map(|(mask, predicted_iou)| MaskProposal { mask: mask.into(), predicted_iou: *predicted_iou });
        Self {
            region,
            crop: crop.into(),
            pseudo_colour: pseudo_colour.into(),
            modulation,
            attention,
            masks: masks.collect(),
            first_template: initial_template.into(),
            dtum,
        }
    }
}
