//! The network's work for one frame, on a synthetic crop. It makes a GPU compile its shaders, and benchmarks time it.

use std::sync::Arc;

use vlhtrack_core::{Rect, Result};
use vlhtrack_tracker::model::{DEFAULT_ALPHA, Model, Prompt, SPECTRAL_CHANNELS, TemplateUpdate};

use crate::tensor::read_values;
use crate::z_order::list_row_major_coordinates;
use crate::{CROP_SIZE, MASK_SIZE, Memory, Network, TEXT_DIM};

/// Tracks one synthetic crop repeatedly.
pub struct Warmup {
    network: Arc<Network>,
    memory: Memory,
    image: Vec<[f32; 3]>,
    spectral: Vec<[f32; SPECTRAL_CHANNELS]>,
}

/// Returns row-major `side²` logits that are positive in a disc centred at `(centre_x, 0.5)` of the unit square.
pub(crate) fn generate_disc_logits(side: usize, centre_x: f32) -> Vec<f32> {
    let to_unit = |coordinate: usize| (coordinate as f32 + 0.5) / side as f32;
    let to_logit = |[x, y]: [usize; 2]| 60.0 * (0.17 - (to_unit(x) - centre_x).hypot(to_unit(y) - 0.5));
    list_row_major_coordinates(side).into_iter().map(to_logit).collect()
}

/// Returns a `CROP_SIZE²` image of that disc on a sinusoidal background.
pub(crate) fn generate_disc_image(centre_x: f32) -> Vec<[f32; 3]> {
    let compute_background = |[x, y]: [usize; 2]| {
        [1.0, 2.0, 3.0].map(|c| 0.4 + 0.2 * (0.11 * x as f32 + 0.07 * c * y as f32).sin())
    };
    let pixels =
        list_row_major_coordinates(CROP_SIZE).into_iter().zip(generate_disc_logits(CROP_SIZE, centre_x));
    pixels
        .map(|(pixel, logit)| if logit > 0.0 { [0.9, 0.6, 0.1] } else { compute_background(pixel) })
        .collect()
}

impl Warmup {
    /// Segments the disc from a box prompt, and creates its memory.
    pub async fn new(network: Arc<Network>) -> Result<Self> {
        let features = network.encode(&generate_disc_image(0.5));
        let proposals = network.segment(&features, Prompt::Box(Rect::new(74.0, 74.0, 76.0, 76.0))).await?;
        let text = [(TEXT_DIM as f32).sqrt().recip(); TEXT_DIM];
        let update = TemplateUpdate::Mamba { alpha: DEFAULT_ALPHA };
        let memory = network.init_memory(&features, &proposals.masks[0], Some(&text), update);
        let spectral = generate_disc_logits(MASK_SIZE, 0.6)
            .into_iter()
            .map(|logit| [f32::from(logit > 0.0); SPECTRAL_CHANNELS]);
        Ok(Self { network, memory, image: generate_disc_image(0.6), spectral: spectral.collect() })
    }

    /// Encodes the crop, predicts masks and steps DTUM. Returns the four masks, their predicted IoUs and the object
    /// score, concatenated.
    pub async fn run_frame(&mut self) -> Result<Vec<f32>> {
        let spectral = self.network.upload_spectral(&self.spectral);
        let features = self.network.encode(&self.image);
        let proposals = self.network.predict_masks(&self.memory, &features, &spectral).await?;
        self.network.update_memory(&mut self.memory, &features, &proposals.masks[1]);
        Ok([&proposals.masks.concat(), &proposals.predicted_ious[..], &[proposals.object_score]].concat())
    }

    /// Waits for all of the device's work, and returns the dynamic template.
    pub async fn read_template(&self) -> Result<Vec<f32>> {
        read_values(self.memory.dtum.as_ref().expect("the memory was created with DTUM").template()).await
    }

    /// Returns the image, the spectral input and the text modulation. With the initial template, they are the inputs
    /// that another engine needs to do the same work.
    pub async fn read_inputs(&self) -> Result<[Vec<f32>; 3]> {
        Ok([self.image.concat(), self.spectral.concat(), read_values(self.memory.modulation.clone()).await?])
    }
}
