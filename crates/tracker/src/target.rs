//! The analysis of the frame in which the user marks the target. It does not depend on the description.

use std::sync::Arc;

use vlhtrack_core::cube::{Bands, Cube, finite_or_zero};
use vlhtrack_core::{Rect, Result};

use crate::bands::{Candidates, Selection, compute_band_gain};
use crate::description::Description;
use crate::grounding::FrameSearch;
use crate::localise::{EncodedCrop, Mask};
use crate::motion::MotionModel;
use crate::preprocess::{Preprocessor, SpectrumUse, compute_search_region};
use crate::repair::FrameRepair;
use crate::spectral::{ColourModel, WhitenedSignature};
use crate::{Model, TrackerConfig};

/// The bands depend on the description, which is not known when the target is marked.
const MARKING_SPECTRUM_USE: SpectrumUse = SpectrumUse { has_signature: true, encoder_bands: None };

/// A marked target. Any number of trackers can start from it, each with its own description and options.
pub struct Target<M: Model> {
    pub(crate) model: Arc<M>,
    pub(crate) config: Arc<TrackerConfig>,
    /// The marked frame, repaired.
    pub(crate) cube: Cube,
    pub(crate) repair: FrameRepair,
    band_candidates: Candidates,
    initial_frame: InitialFrame<M::Features>,
}

/// The state that a tracker starts from.
#[derive(Clone)]
pub(crate) struct InitialFrame<F> {
    /// The user's box, clipped to the frame.
    pub rect: Rect,
    pub preprocessor: Preprocessor,
    pub motion: MotionModel,
    pub crop: EncodedCrop<F>,
    pub mask: Mask,
    /// The fraction of `mask` that each of the signature's materials covers.
    pub material_fractions: Vec<f64>,
    pub whitened: Option<WhitenedSignature>,
    pub colours: Option<ColourModel>,
}

impl<F> InitialFrame<F> {
    async fn new<M: Model<Features = F>>(
        model: &M,
        cube: &Cube,
        rect: Rect,
        spectrum: SpectrumUse,
        config: &TrackerConfig,
    ) -> Result<Self> {
        let preprocessor = Preprocessor::new(cube, &rect, spectrum, config);
        let frame = preprocessor.prepare_around(cube, &rect);
        let crop = EncodedCrop::new(model, &frame, compute_search_region(&rect, &config.preprocess));
        let mask = select_initial_mask(crop.segment_box(model, &rect).await?, &rect, config)
            .unwrap_or_else(|| Mask::from_rect(crop.region, model.spec().mask_size, &rect));
        let material_fractions =
            frame.signature_map.as_ref().map_or_else(Vec::new, |map| map.compute_material_fractions(&mask));
        let motion = MotionModel::new(&frame, rect, config);
        let uses_whitened = spectrum.has_signature && !preprocessor.has_signature();
        let whitened =
            uses_whitened.then(|| WhitenedSignature::new(cube, &rect, &mask, config.whitened)).flatten();
        let colours = (whitened.is_none() && !preprocessor.has_signature())
            .then(|| ColourModel::new(&frame, &mask, config.colour));
        Ok(Self { rect, preprocessor, motion, crop, mask, material_fractions, whitened, colours })
    }
}

impl<M: Model> Target<M> {
    /// Segments and measures the object in `rect`, with the default configuration. Runs the model once.
    pub async fn mark(model: Arc<M>, cube: &Cube, rect: &Rect) -> Result<Self> {
        Self::mark_with_config(model, cube, rect, Arc::default()).await
    }

    /// As [`Target::mark`]. Trackers that start from this target use `config`. Fails if `config` is invalid.
    pub async fn mark_with_config(
        model: Arc<M>,
        cube: &Cube,
        rect: &Rect,
        config: Arc<TrackerConfig>,
    ) -> Result<Self> {
        config.validate()?;
        let rect = cube.clip_box(rect)?;
        let repair = FrameRepair::new(cube, &rect, config.repair);
        let cube = repair.repair_frame(cube).into_owned();
        let initial_frame =
            InitialFrame::new(model.as_ref(), &cube, rect, MARKING_SPECTRUM_USE, &config).await?;
        let band_candidates = Candidates::new(&cube, &rect);
        Ok(Self { model, config, cube, repair, band_candidates, initial_frame })
    }

    /// Returns `bands` in ascending order of wavelength, if they separate the target better than the false colour does.
    pub(crate) fn select_encoder_bands(&self, bands: [usize; 3]) -> Option<[usize; 3]> {
        let InitialFrame { rect, preprocessor, .. } = &self.initial_frame;
        let is_better = self.cube.band_count() > 3
            && compute_band_gain(&self.cube, rect, bands, &preprocessor.colour) > self.config.bands.min_gain;
        is_better.then(|| self.cube.sort_by_wavelength(bands))
    }

    /// `spectrum` changes the model's input, so any but the marking's costs another forward pass.
    pub(crate) async fn create_initial_frame(
        &self,
        spectrum: SpectrumUse,
    ) -> Result<InitialFrame<M::Features>> {
        if spectrum == MARKING_SPECTRUM_USE || *self.cube.bands() == Bands::Photo {
            return Ok(self.initial_frame.clone());
        }
        InitialFrame::new(self.model.as_ref(), &self.cube, self.initial_frame.rect, spectrum, &self.config)
            .await
    }

    /// Returns true if every pixel of the search region has the same spectrum, as in a constant, black or all-NaN frame.
    /// A tracker that starts from such a target reports every frame as lost, with a confidence of 0.
    pub fn is_blank(&self) -> bool {
        let region = self.mask().region;
        let read_spectrum = |point| self.cube.spectrum_at(point).iter().copied().map(finite_or_zero);
        let size = self.model.spec().crop_size;
        (0..size * size)
            .all(|cell| read_spectrum(region.cell_centre(size, cell)).eq(read_spectrum(region.centre())))
    }

    /// Returns the colour, shape and texture measured under the mask.
    pub fn description(&self) -> Description {
        let (mask, colour) = (self.mask(), &self.initial_frame.preprocessor.colour);
        let image = self.cube.sample(&mask.region, mask.size(), |spectrum| colour.rgb(spectrum));
        let is_inside: Vec<bool> = mask.logits.iter().map(|logit| *logit > 0.0).collect();
        Description::measure(&image, &is_inside, mask.size(), colour.is_natural())
    }

    /// Returns a sentence that names the object, such as "A white car.", if the model's grounding is loaded and
    /// recognises it. Otherwise returns [`Target::description`].
    pub async fn describe(&self) -> Result<String> {
        let mut noun = None;
        if self.model.grounding().is_some() {
            let mut search = FrameSearch::new(self.model.clone(), &self.cube, self.config.clone())?;
            noun = search.name_object(&self.initial_frame.rect).await?;
        }
        let description = self.description();
        Ok(noun.map_or_else(|| description.to_string(), |noun| description.format_with_noun(noun)))
    }

    /// Returns LBSM's selection for the embedding `text`, or for no description. Does not run the model.
    pub fn select_bands(&self, text: Option<&[f32]>) -> Result<Selection> {
        text.map(|text| self.model.spec().check_embedding(text)).transpose()?;
        Ok(self.band_candidates.select(self.model.band_projection(), text, &self.config.bands))
    }

    /// Returns the mask in the marked frame.
    pub fn mask(&self) -> &Mask {
        &self.initial_frame.mask
    }
}

/// Returns the proposal that best fills `rect`, clipped to it, or `None` if every proposal is another object.
fn select_initial_mask(proposals: Vec<(Mask, f32)>, rect: &Rect, config: &TrackerConfig) -> Option<Mask> {
    let scored = proposals.into_iter().filter_map(|(mask, predicted_iou)| {
        let mask = mask.select_components(rect, &config.mask);
        let score = mask.bounds()?.iou(rect) + config.mask.initial_iou_weight * f64::from(predicted_iou);
        let mask = mask.clip_to(&rect.scaled(config.mask.initial_clip_scale));
        (mask.bounds()?.iou(rect) >= config.mask.min_initial_iou).then_some((score, mask))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mask)| mask)
}
