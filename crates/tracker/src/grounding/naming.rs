//! Chooses a noun for a box, from a model-written list of objects that people track.

use vlhtrack_core::{Rect, Result};

use super::GroundingModel;
use super::ranking::View;
use crate::config::GroundingConfig;

const NOUNS: &str = include_str!("nouns.txt");

/// Returns the noun with the highest logit among the proposals of `view` that overlap `rect` about as well as any.
pub(super) fn select_noun(
    detector: &impl GroundingModel,
    view: &View,
    rect: &Rect,
    config: &GroundingConfig,
) -> Result<Option<&'static str>> {
    let ious: Vec<f64> = view.list_rects().map(|other| other.iou(rect)).collect();
    let min_iou = ious.iter().fold(config.merge_iou, |min, iou| min.max(iou - config.naming_iou_gap));
    let (mut best_noun, mut best_logit) = (None, config.min_naming_logit);
    for noun in NOUNS.lines() {
        let logits = view.proposals.compute_logits(&detector.embed_phrase(&format!("a {noun}"))?);
        for (logit, iou) in logits.into_iter().zip(&ious) {
            if *iou >= min_iou && logit > best_logit {
                (best_noun, best_logit) = (Some(noun), logit);
            }
        }
    }
    Ok(best_noun)
}
