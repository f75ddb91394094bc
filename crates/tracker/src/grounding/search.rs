//! The search of one frame. It keeps what the networks have computed, so that a further phrase costs little.

use std::sync::Arc;

use serde::Deserialize;
use vlhtrack_core::cube::{Cube, FalseColour};
use vlhtrack_core::{Error, Rect, Result};

use super::naming::select_noun;
use super::ranking::{Ranker, View};
use super::{FoundObject, GroundingModel, Phrase};
use crate::localise::EncodedCrop;
use crate::preprocess::{Preprocessor, SpectrumUse, compute_search_region};
use crate::{Model, TrackerConfig};

/// The optional steps of [`FrameSearch::find_objects`].
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct FindOptions {
    /// If nothing fits in the whole frame, stop there. Otherwise four tiles are searched, at four times the cost.
    pub skip_tiles: bool,
}

/// Finds and names objects in one frame.
pub struct FrameSearch<M: Model> {
    model: Arc<M>,
    config: Arc<TrackerConfig>,
    cube: Cube,
    colour: FalseColour,
    views: Vec<View>,
    /// The detector's boxes that have been tightened, each with the result.
    tightened_rects: Vec<(Rect, Rect)>,
}

impl<M: Model> FrameSearch<M> {
    /// Copies `cube`, and runs no network. Fails if `config` is invalid.
    pub fn new(model: Arc<M>, cube: &Cube, config: Arc<TrackerConfig>) -> Result<Self> {
        config.validate()?;
        let colour = FalseColour::new(cube);
        Ok(Self { model, config, cube: cube.clone(), colour, views: Vec::new(), tightened_rects: Vec::new() })
    }

    /// Returns the objects that `text` describes, best first: at most `grounding.max_count`, and none if nothing fits.
    /// Fails if the model's grounding is not loaded.
    pub async fn find_objects(&mut self, text: &str, options: &FindOptions) -> Result<Vec<FoundObject>> {
        let (phrase, bounds) = (Phrase::new(self.get_detector()?, text)?, self.cube.bounds());
        let mut objects = self.find_untightened_objects(&phrase).await?;
        if objects.is_empty() && !options.skip_tiles {
            let tiles = create_tiles(&bounds, self.config.grounding.tile_size);
            objects = self.rank_objects(&phrase, &[&[bounds][..], &tiles].concat()).await?;
        }
        let mut distinct: Vec<FoundObject> = Vec::new();
        for object in objects.into_iter().take(self.config.grounding.max_count) {
            let rect = self.tighten_box(object.rect).await?;
            if distinct.iter().all(|better| better.rect.iou(&rect) <= self.config.grounding.merge_iou) {
                distinct.push(FoundObject { rect, ..object });
            }
        }
        Ok(distinct)
    }

    /// Returns all the objects that fit `phrase` in the whole frame, with the detector's own boxes.
    pub(crate) async fn find_untightened_objects(&mut self, phrase: &Phrase) -> Result<Vec<FoundObject>> {
        self.rank_objects(phrase, &[self.cube.bounds()]).await
    }

    /// Returns a common noun for the object in `rect`, if the detector recognises it.
    pub(crate) async fn name_object(&mut self, rect: &Rect) -> Result<Option<&'static str>> {
        let index = self.encode_view(self.cube.bounds()).await?;
        select_noun(self.get_detector()?, &self.views[index], rect, &self.config.grounding)
    }

    fn get_detector(&self) -> Result<&M::Grounding> {
        self.model.grounding().ok_or_else(|| Error::Invalid("the grounding model is not loaded".into()))
    }

    async fn rank_objects(&mut self, phrase: &Phrase, regions: &[Rect]) -> Result<Vec<FoundObject>> {
        let mut indices = Vec::new();
        for region in regions {
            indices.push(self.encode_view(*region).await?);
        }
        let ranker =
            Ranker { config: &self.config.grounding, cube: &self.cube, colour: &self.colour, phrase };
        Ok(ranker.rank_objects(&indices.iter().map(|index| &self.views[*index]).collect::<Vec<_>>()))
    }

    /// Returns the index of `region` in `views`. The detector runs only if it is not there yet.
    async fn encode_view(&mut self, region: Rect) -> Result<usize> {
        if let Some(index) = self.views.iter().position(|view| view.region == region) {
            return Ok(index);
        }
        let detector = self.get_detector()?;
        let image = self.cube.sample(&region, detector.image_size(), |spectrum| self.colour.rgb(spectrum));
        let proposals = detector.propose_objects(&image).await?;
        self.views.push(View { region, proposals });
        Ok(self.views.len() - 1)
    }

    /// Moves `rect` towards the bounds of the mask that it prompts, unless that mask is of a part or another object.
    async fn tighten_box(&mut self, rect: Rect) -> Result<Rect> {
        if let Some((_, tightened)) = self.tightened_rects.iter().find(|(original, _)| *original == rect) {
            return Ok(*tightened);
        }
        let (config, bounds) = (self.config.as_ref(), self.cube.bounds());
        let frame =
            Preprocessor::new(&self.cube, &rect, SpectrumUse::NONE, config).prepare_around(&self.cube, &rect);
        let crop =
            EncodedCrop::new(self.model.as_ref(), &frame, compute_search_region(&rect, &config.preprocess));
        let masks = crop.segment_box(self.model.as_ref(), &rect).await?.into_iter();
        let mask_bounds = masks.filter_map(|(mask, _)| {
            mask.select_components(&rect, &config.mask).bounds()?.intersection(&bounds)
        });
        let tightened = mask_bounds
            .filter(|other| other.iou(&rect) >= config.grounding.min_mask_iou && other.w.min(other.h) >= 1.0)
            .max_by(|a, b| a.iou(&rect).total_cmp(&b.iou(&rect)))
            .map_or(rect, |other| rect.interpolate(&other, config.grounding.mask_weight));
        self.tightened_rects.push((rect, tightened));
        Ok(tightened)
    }
}

/// Returns a tile in each corner of `bounds`, with `fraction` of its width and height.
fn create_tiles(bounds: &Rect, fraction: f64) -> [Rect; 4] {
    let [w, h] = bounds.size().map(|side| fraction * side);
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
        .map(|[x, y]| Rect::new(x * (bounds.w - w), y * (bounds.h - h), w, h))
}
