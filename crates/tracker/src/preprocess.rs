//! Converts a cube into the images that the correlation filter and the model take.

use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube, FalseColour, finite_or_zero, quantile};

use crate::config::{PreprocessConfig, TrackerConfig};
use crate::localise::Mask;
use crate::model::SPECTRAL_CHANNELS;
use crate::spectral::{Signature, SignatureMap};

/// Side of the grid of pixels on which the exposure is measured.
const EXPOSURE_GRID_SIZE: usize = 24;

/// Returns the square that the model searches around `rect`.
pub fn compute_search_region(rect: &Rect, config: &PreprocessConfig) -> Rect {
    let side = (config.search_scale * rect.side())
        .max(config.search_scale_long_side * rect.w.max(rect.h))
        .max(config.min_search_size);
    Rect::from_centre(rect.centre(), [side; 2])
}

/// What a tracker takes from a cube beyond its false colour.
#[derive(Clone, Copy, PartialEq)]
pub struct SpectrumUse {
    /// Whether it has a model of the whole spectrum: the signature or the whitened one.
    pub has_signature: bool,
    /// The bands that the encoder sees as blue, green and red.
    pub encoder_bands: Option<[usize; 3]>,
}

impl SpectrumUse {
    pub const NONE: Self = Self { has_signature: false, encoder_bands: None };
}

/// The false colour, exposure and spectral signature of one target.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Preprocessor {
    config: PreprocessConfig,
    /// The false colour of the first frame, with that frame's exposure.
    pub colour: FalseColour,
    /// `colour`, or three bands that separate the target better. The filter and the encoder see this one.
    input_colour: FalseColour,
    /// Exposure gain, which tracks the illumination around the target.
    gain: f32,
    /// The grey level that distractors fade to: black or white, whichever is further from the target.
    fade_level: f32,
    signature: Option<Signature>,
}

impl Preprocessor {
    pub fn new(cube: &Cube, rect: &Rect, spectrum: SpectrumUse, config: &TrackerConfig) -> Self {
        let region = compute_search_region(rect, &config.preprocess);
        let signature =
            spectrum.has_signature.then(|| Signature::new(cube, rect, region, &config.spectral)).flatten();
        let colour = FalseColour::new(cube);
        let band_weight =
            if cube.band_count() < config.spectral.min_bands { 1.0 } else { config.bands.signature_blend };
        let input_colour = spectrum.encoder_bands.map_or_else(
            || colour.clone(),
            |bands| colour.blend(&FalseColour::from_bands(cube, bands), band_weight),
        );
        let mut this =
            Self { config: config.preprocess, colour, input_colour, gain: 1.0, fade_level: 0.0, signature };
        this.gain = this.measure_gain(cube, rect);
        let colour = this.input_colour.with_gain(this.gain);
        let centre_rgb = cube.sample(&rect.scaled(0.5), 1, |spectrum| colour.rgb(spectrum))[0];
        let brightness = centre_rgb.iter().sum::<f32>() / 3.0;
        this.fade_level = if brightness > this.config.bright_target_level { 0.0 } else { 1.0 };
        this
    }

    pub fn has_signature(&self) -> bool {
        self.signature.is_some()
    }

    /// Moves the gain towards the best one for the search region of `rect`.
    pub fn update_exposure(&mut self, cube: &Cube, rect: &Rect) {
        self.gain *= (self.measure_gain(cube, rect) / self.gain).powf(self.config.exposure_rate);
    }

    /// Moves the signature towards the spectra under `mask`.
    pub fn update_signature(&mut self, frame: &PreparedFrame, mask: &Mask) {
        if let (Some(signature), Some(map)) = (&mut self.signature, &frame.signature_map) {
            signature.update(frame.cube, map, mask);
        }
    }

    /// Returns the current gain for a photo, which its camera has exposed, and for a black region.
    fn measure_gain(&self, cube: &Cube, rect: &Rect) -> f32 {
        if *cube.bands() == Bands::Photo {
            return self.gain;
        }
        let region = compute_search_region(rect, &self.config);
        let points = (0..EXPOSURE_GRID_SIZE.pow(2)).map(|cell| region.cell_centre(EXPOSURE_GRID_SIZE, cell));
        let mut levels: Vec<f32> =
            points.flat_map(|point| self.input_colour.linear_rgb(cube.spectrum_at(point))).collect();
        let white = quantile(&mut levels, self.config.white_quantile);
        if white > 0.0 { self.config.white_level / white.max(1e-3) } else { self.gain }
    }

    /// Prepares `cube`, with a signature map of the square `region` at a resolution that suits `target`.
    pub fn prepare_region<'a>(&self, cube: &'a Cube, region: Rect, target: &Rect) -> PreparedFrame<'a> {
        PreparedFrame {
            cube,
            config: self.config,
            colour: self.colour.with_gain(self.gain),
            input_colour: self.input_colour.with_gain(self.gain),
            fade_level: self.fade_level,
            signature_map: self
                .signature
                .as_ref()
                .map(|signature| signature.compute_map(cube, region, target)),
        }
    }

    /// Prepares all of `cube` that the correlation filter and the model can reach from `target`.
    pub fn prepare_around<'a>(&self, cube: &'a Cube, target: &Rect) -> PreparedFrame<'a> {
        let region = compute_search_region(target, &self.config).scaled(self.config.signature_map_scale);
        self.prepare_region(cube, region, target)
    }
}

/// A cube with its false colour and the signature map of one region. Images are square and row-major.
pub struct PreparedFrame<'a> {
    pub cube: &'a Cube,
    config: PreprocessConfig,
    colour: FalseColour,
    input_colour: FalseColour,
    fade_level: f32,
    pub signature_map: Option<SignatureMap>,
}

impl PreparedFrame<'_> {
    /// Returns the false-colour image `F` of `region`.
    pub fn sample_false_colour(&self, region: &Rect, size: usize) -> Vec<[f32; 3]> {
        self.cube.sample(region, size, |spectrum| self.colour.rgb(spectrum))
    }

    /// Returns the false colour of the pixel at `point`.
    pub fn get_false_colour_at(&self, point: [f64; 2]) -> [f32; 3] {
        self.colour.rgb(self.cube.spectrum_at(point))
    }

    /// Returns `F`, or the bands that replace it, with distractors faded.
    pub fn sample_image(&self, region: &Rect, size: usize) -> Vec<[f32; 3]> {
        let mut image = self.cube.sample(region, size, |spectrum| self.input_colour.rgb(spectrum));
        let Some(map) = &self.signature_map else { return image };
        let (fade, fade_level) = (self.config.distractor_fade, self.fade_level);
        for (pixel, [_, distractor_score]) in image.iter_mut().zip(map.sample_scores(region, size)) {
            *pixel = pixel.map(|level| level + fade * distractor_score * (fade_level - level));
        }
        image
    }

    /// Returns how well each cell of `region` matches the target's materials: all 0 without a signature.
    pub fn sample_target_scores(&self, region: &Rect, size: usize) -> Vec<f32> {
        self.signature_map.as_ref().map_or_else(
            || vec![0.0; size * size],
            |map| map.sample_scores(region, size).iter().map(|[target_score, _]| *target_score).collect(),
        )
    }

    /// Returns the encoder's input. It is grey outside the frame: a repeated edge would extend the target.
    pub fn sample_crop(&self, region: &Rect, size: usize) -> Vec<[f32; 3]> {
        let mut image = self.sample_image(region, size);
        let bounds = self.cube.bounds();
        let diagonal: Vec<[f64; 2]> =
            (0..size).map(|index| region.cell_centre(size, index * (size + 1))).collect();
        for (row, [_, y]) in image.chunks_exact_mut(size).zip(&diagonal) {
            for (pixel, [x, _]) in row.iter_mut().zip(&diagonal) {
                if !bounds.contains([*x, *y]) {
                    *pixel = [self.config.padding_level; 3];
                }
            }
        }
        image
    }

    /// Returns the pseudo-colour image `P` of `region` (Eq. 7), and the target scores. Each band is relative to its
    /// mean in `region`, and clipped so that a highlight cannot dominate the image tokens.
    pub fn sample_spectral_input(
        &self,
        region: &Rect,
        size: usize,
        bands: [usize; 3],
    ) -> Vec<[f32; SPECTRAL_CHANNELS]> {
        let pseudo =
            self.cube.sample(region, size, |spectrum| bands.map(|band| finite_or_zero(spectrum[band])));
        let means = [0, 1, 2].map(|channel| {
            pseudo.iter().map(|pixel| pixel[channel].abs()).sum::<f32>() / pseudo.len() as f32
        });
        let normalise =
            |value: f32, mean: f32| if mean > 0.0 { (value / mean - 1.0).clamp(-1.0, 1.0) } else { 0.0 };
        let cells =
            pseudo.iter().zip(self.sample_target_scores(region, size)).map(|(pixel, target_score)| {
                let [a, b, c] = [0, 1, 2].map(|channel| normalise(pixel[channel], means[channel]));
                [a, b, c, target_score]
            });
        cells.collect()
    }
}
