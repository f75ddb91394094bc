//! One forward pass over a search region, and the choice among its masks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vlhtrack_core::{Rect, Result};

use super::{Detection, Mask, TargetReference};
use crate::TrackerConfig;
use crate::model::{MaskProposals, Model, SPECTRAL_CHANNELS, TemplateUpdate};
use crate::motion::CorrelationFilter;
use crate::preprocess::{PreparedFrame, compute_search_region};
use crate::target::InitialFrame;
use crate::trace::{ForwardPass, TraceEvent, UpdateLog};

/// Where to run a forward pass.
#[derive(Clone, Copy, Debug)]
pub struct SearchRequest {
    /// The expected box of the target.
    pub rect: Rect,
    /// Whether the search region is enlarged by `redetection.wide_zoom`.
    pub is_wide: bool,
}

/// A detection and the features of the crop that contains it.
pub struct Localisation<F> {
    pub detection: Detection,
    features: F,
}

pub struct Localiser<M: Model> {
    pub model: Arc<M>,
    pub memory: M::Memory,
    pub reference: TargetReference,
    config: Arc<TrackerConfig>,
    /// The bands of `P`, or `None` if the spectral input is disabled.
    bands: Option<[usize; 3]>,
    template_update: TemplateUpdate,
}

/// A [`Localiser`] without its model, and with its memory on the host.
#[derive(Serialize, Deserialize)]
pub struct SavedLocaliser {
    memory: Vec<Vec<f32>>,
    reference: TargetReference,
    bands: Option<[usize; 3]>,
    template_update: TemplateUpdate,
}

impl<M: Model> Localiser<M> {
    pub fn new(
        model: Arc<M>,
        config: Arc<TrackerConfig>,
        initial: &InitialFrame<M::Features>,
        text: Option<&[f32]>,
        bands: Option<[usize; 3]>,
        template_update: TemplateUpdate,
    ) -> Self {
        let memory = model.init_memory(&initial.crop.features, &initial.mask.logits, text, template_update);
        let reference = TargetReference {
            rect: initial.rect,
            mask_bounds: initial.mask.bounds().unwrap_or(initial.rect),
            material_fractions: initial.material_fractions.clone(),
            whitened: initial.whitened.clone(),
            colours: initial.colours.clone(),
        };
        Self { model, memory, reference, config, bands, template_update }
    }

    pub async fn save(&self) -> Result<SavedLocaliser> {
        Ok(SavedLocaliser {
            memory: self.model.read_memory(&self.memory).await?,
            reference: self.reference.clone(),
            bands: self.bands,
            template_update: self.template_update,
        })
    }

    pub fn restore(model: Arc<M>, config: Arc<TrackerConfig>, saved: SavedLocaliser) -> Result<Self> {
        let SavedLocaliser { memory, reference, bands, template_update } = saved;
        let memory = model.rebuild_memory(memory, template_update)?;
        Ok(Self { model, memory, reference, config, bands, template_update })
    }

    /// Runs the model once. Returns `None` if every mask is empty.
    pub async fn localise(
        &self,
        frame: &PreparedFrame<'_>,
        filter: &CorrelationFilter,
        request: SearchRequest,
        log: &mut UpdateLog<M::Features>,
    ) -> Result<Option<Localisation<M::Features>>> {
        let (spec, expected) = (self.model.spec(), request.rect);
        let zoom = if request.is_wide { self.config.redetection.wide_zoom } else { 1.0 };
        let region = compute_search_region(&expected, &self.config.preprocess).scaled(zoom);
        let image = frame.sample_crop(&region, spec.crop_size);
        let spectral = match self.bands {
            Some(bands) => frame.sample_spectral_input(&region, spec.mask_size, bands),
            None => vec![[0.0; SPECTRAL_CHANNELS]; spec.mask_size.pow(2)],
        };
        let spectral_input = self.model.upload_spectral(&spectral);
        log.timer.end_stage("crop");
        let features = self.model.encode(&image);
        log.timer.end_stage("encode");
        let proposals = self.model.predict_masks(&self.memory, &features, &spectral_input).await?;
        log.emit(|| {
            let (features, proposals) = (features.clone(), proposals.clone());
            TraceEvent::ForwardPass(ForwardPass { region, image, spectral, features, proposals })
        });
        let best = self.select_detection(frame, proposals, region, &expected);
        log.timer.end_stage("search");

        let localisation = best.map(|mut detection| {
            let peak = filter.locate(frame, &Rect::from_centre(detection.rect.centre(), expected.size()));
            detection.complete_scores(peak.appearance_similarity, &self.config.detection);
            Localisation { detection, features }
        });
        log.timer.end_stage("motion");
        Ok(localisation)
    }

    /// Returns the best-ranked mask. Its appearance similarity and evidence are not yet measured.
    fn select_detection(
        &self,
        frame: &PreparedFrame,
        proposals: MaskProposals,
        region: Rect,
        expected: &Rect,
    ) -> Option<Detection> {
        let (config, reference) = (&self.config.detection, &self.reference);
        let object_score = f64::from(proposals.object_score);
        let detections =
            Mask::from_proposals(proposals, region).skip(1).filter_map(|(mask, predicted_iou)| {
                let mask = mask.clip_to(&frame.cube.bounds()).select_components(expected, &self.config.mask);
                Some(Detection {
                    rect: reference.rect.remap(&reference.mask_bounds, &mask.bounds()?),
                    predicted_iou: predicted_iou.into(),
                    object_score,
                    spectral_similarity: reference.compute_spectral_similarity(frame, &mask, config),
                    appearance_similarity: 0.0,
                    evidence: 0.0,
                    identity_score: 0.0,
                    mask,
                })
            });
        let rank = |detection: &Detection| detection.compute_rank_score(expected, config);
        detections.max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// Steps DTUM with the part of the mask near `rect`, so that a leak onto a neighbour stays out of the template.
    pub fn update_memory(
        &mut self,
        Localisation { detection, features }: &Localisation<M::Features>,
        rect: &Rect,
        log: &mut UpdateLog<M::Features>,
    ) {
        if self.template_update == TemplateUpdate::Fixed {
            return;
        }
        let bounds = self.reference.mask_bounds.remap(&self.reference.rect, rect);
        let mask_logits =
            detection.mask.clone().clip_to(&bounds.scaled(self.config.template.clip_scale)).logits;
        self.model.update_memory(&mut self.memory, features, &mask_logits);
        log.emit(|| TraceEvent::MemoryUpdated { features: features.clone(), mask_logits });
    }
}
