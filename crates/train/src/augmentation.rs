//! Clips of real video with random augmentations, so that a few sequences yield many different clips.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ndarray::{Array3, Axis, s};
use rand::RngExt;
use rand::seq::IndexedRandom;
use vlhtrack_core::cube::{Bands, Cube};
use vlhtrack_core::{Error, Rect, Result};
use vlhtrack_formats::Sequence;
use vlhtrack_simulator::SpectralUpsampler;

use crate::SeededRng;
use crate::clip::{Clip, LabelledFrame, MaskPredicate, sample_camera};

/// The probability of downscaling a clip until the target is 8 to 20 pixels wide.
const TINY_TARGET_PROBABILITY: f64 = 0.2;
const OCCLUSION_PROBABILITY: f64 = 0.25;
/// The probability of synthesising spectra for an RGB clip that has masks.
const UPSAMPLING_PROBABILITY: f64 = 0.4;

/// A patch, copied from the frame's top-left corner, that moves across the target.
#[derive(Clone, Copy)]
struct Occluder {
    /// A unit vector.
    direction: [f64; 2],
    /// The patch's size divided by the target's.
    scale: f64,
}

pub struct AugmentedClip {
    sequence: Arc<Sequence>,
    description: Option<String>,
    /// The frame number in `sequence` and the ground-truth box, for each frame of the clip.
    frames: Vec<(usize, Option<Rect>)>,
    is_mirrored: bool,
    downscale_factor: usize,
    occluder: Option<Occluder>,
    upsampler: Option<SpectralUpsampler>,
}

impl AugmentedClip {
    /// Samples at most `max_length` frames of `sequence`, forwards or backwards, with a stride of 1 to 4.
    pub fn new(
        sequence: Arc<Sequence>,
        description: Option<String>,
        max_length: usize,
        rng: &mut SeededRng,
    ) -> Result<Self> {
        let info = sequence.info();
        let mut frames: Vec<_> = (1..=info.frames).zip(sequence.ground_truth()).collect();
        if rng.random() {
            frames.reverse();
        }
        let stride = rng.random_range(1..=(frames.len() / max_length).clamp(1, 4) as u32) as usize;
        let bounds = Rect::new(0.0, 0.0, info.width as f64, info.height as f64);
        let is_valid_start = |start: &usize| {
            frames[*start].1.is_some_and(|rect| rect.side() >= 3.0 && bounds.contains(rect.centre()))
        };
        let mut starts: Vec<usize> = (0..frames.len().saturating_sub(1)).filter(is_valid_start).collect();
        starts.truncate(starts.partition_point(|start| start + max_length * stride <= frames.len()).max(1));
        let start = *starts.choose(rng).ok_or_else(|| {
            Error::Invalid(format!("{}: training needs two frames or more, and a box for each", info.name))
        })?;
        let target_side = frames[start].1.unwrap_or_default().side();

        let is_masked_photo = info.bands == 3 && read_mask(&sequence, frames[start].0)?.is_some();
        let upsampler = (is_masked_photo && rng.random_bool(UPSAMPLING_PROBABILITY))
            .then(|| SpectralUpsampler::new(sample_camera(rng), rng.random()));
        let downscaled_side = if rng.random_bool(TINY_TARGET_PROBABILITY) {
            rng.random_range(8.0..20.0)
        } else if upsampler.is_some() {
            40.0
        } else {
            target_side
        };
        let direction = rng.random_range(0.0..std::f64::consts::TAU).sin_cos().into();
        Ok(Self {
            frames: frames.into_iter().skip(start).step_by(stride).take(max_length).collect(),
            is_mirrored: rng.random(),
            downscale_factor: ((target_side / downscaled_side).min(bounds.w.min(bounds.h) / 32.0) as usize)
                .max(1),
            occluder: rng
                .random_bool(OCCLUSION_PROBABILITY)
                .then(|| Occluder { direction, scale: rng.random_range(0.7..1.8) }),
            upsampler,
            sequence,
            description,
        })
    }

    /// Returns the occluder's box in frame `number` of the clip, in the sequence's pixels. It crosses the target at
    /// the clip's midpoint.
    fn locate_occluder(&self, number: usize) -> Option<Rect> {
        let (Occluder { direction, scale }, target) = (self.occluder?, self.frames[number - 1].1?);
        let offset = 8.0 * (number as f64 / self.frames.len() as f64 - 0.5) * scale;
        let centre =
            [0, 1].map(|axis| target.centre()[axis] + offset * direction[axis] * target.size()[axis]);
        Some(Rect::from_centre(centre, target.scaled(scale).size()))
    }

    /// Draws the occluder on a copy of `cube`, then downscales and mirrors it.
    fn augment_cube(&self, cube: &Cube, occluder: Option<Rect>) -> Result<Cube> {
        let mut values = cube.values().to_owned();
        if let Some(occluder) = occluder
            && let Some(clipped) = occluder.intersection(&cube.bounds())
        {
            for (y, x) in ndarray::indices((clipped.h as usize, clipped.w as usize)) {
                let (x, y) = (x + clipped.x as usize, y + clipped.y as usize);
                let source = cube.spectrum_at([x as f64 - occluder.x, y as f64 - occluder.y]);
                values.slice_mut(s![y, x, ..]).assign(&ndarray::aview1(source));
            }
        }
        let factor = self.downscale_factor;
        let (height, width) = (cube.height() / factor, cube.width() / factor);
        let mut downscaled = Array3::zeros((height, width, cube.band_count()));
        for (dy, dx) in ndarray::indices((factor, factor)) {
            let pixels = values.slice(s![dy..height * factor; factor, dx..width * factor; factor, ..]);
            downscaled.scaled_add(1.0 / (factor * factor) as f32, &pixels);
        }
        if self.is_mirrored {
            downscaled.invert_axis(Axis(1));
        }
        Cube::new(downscaled, cube.bands().clone())
    }
}

impl Clip for AugmentedClip {
    fn frame_count(&self) -> usize {
        self.frames.len()
    }

    fn read_frame(&self, number: usize) -> Result<LabelledFrame<'_>> {
        let ((source_number, rect), occluder) = (self.frames[number - 1], self.locate_occluder(number));
        let mut cube = self.augment_cube(&self.sequence.frame(source_number)?, occluder)?;
        let (factor, width) = (self.downscale_factor as f64, cube.width() as f64);
        let mirror_x = move |x: f64| if self.is_mirrored { width - x } else { x };

        let mask = read_mask(&self.sequence, source_number)?.map(|image| -> MaskPredicate {
            Box::new(move |[x, y]| {
                let point @ [x, y] = [mirror_x(x) * factor, y * factor];
                let is_target = x.min(y) >= 0.0
                    && image.get_pixel_checked(x as u32, y as u32).is_some_and(|pixel| pixel.0 != [0; 3]);
                is_target && !occluder.is_some_and(|occluder| occluder.contains(point))
            })
        });
        if let (Some(upsampler), Some(mask), Bands::Photo) = (&self.upsampler, &mask, cube.bands()) {
            cube = upsampler.render_frame(number, &cube, mask);
        }
        let compute_occluded_fraction = |rect: &Rect| {
            occluder
                .and_then(|occluder| occluder.intersection(rect))
                .map_or(0.0, |overlap| overlap.area() / rect.area())
        };
        let rect = rect.filter(|rect| 1.0 - compute_occluded_fraction(rect) > 1e-6).map(|rect| {
            let [x, y] = rect.centre().map(|coordinate| coordinate / factor);
            Rect::from_centre([mirror_x(x), y], rect.size().map(|side| side / factor))
        });
        Ok(LabelledFrame { cube, rect, mask })
    }

    fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }
}

/// Reads the mask of frame `number`, if it exists. The mask of `SEQUENCE/img/NAME.jpg` is
/// `SEQUENCE/mask/NAME.png`, in which every pixel that is not black is the target.
fn read_mask(sequence: &Sequence, number: usize) -> Result<Option<image::RgbImage>> {
    let frame_path = Path::new(sequence.frame_path(number)?).with_extension("png");
    let mask_path = frame_path
        .parent()
        .zip(frame_path.file_name())
        .map(|(directory, name)| directory.with_file_name("mask").join(name));
    let read_image = |path: PathBuf| image::open(&path).map_err(|error| Error::io(path.display(), error));
    Ok(mask_path
        .filter(|path| path.is_file())
        .map(read_image)
        .transpose()?
        .map(image::DynamicImage::into_rgb8))
}
