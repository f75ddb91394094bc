//! Connects SAM 2.1 and the adapters into the tracker's [`Model`].

#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use burn::tensor::{Device, Tensor};
use ndarray::{Array2, ArrayView2};
use vlhtrack_core::Result;
use vlhtrack_kernels::{release_caches, run_batched, upload_input};
use vlhtrack_tracker::model::{MaskProposals, Model, ModelSpec, Prompt, SPECTRAL_CHANNELS, TemplateUpdate};
use vlhtrack_tracker::refine::{Refinement, RefinerInput};

use crate::OwlVit;
use crate::adapters::{AdapterConfig, Adapters, Dtum, DtumState, Fusion, merge_lora, validate_adapters};
use crate::sam2::{
    CROP_SIZE, DecoderOutput, Features, GRID_SIZE, ImageEncoder, KeyValues, MASK_SIZE, MEMORY_DIM,
    MaskDecoder, MemoryAttention, MemoryEncoder,
};
use crate::tensor::{TensorUploader, Tensors, read_values};
use crate::text::TEXT_DIM;
use crate::weights::{Precision, Weights};

/// SAM 2.1 tiny and this project's adapters, loaded on a device.
pub struct Network {
    device: Device,
    image_encoder: ImageEncoder,
    memory_attention: MemoryAttention,
    mask_decoder: MaskDecoder,
    memory_encoder: MemoryEncoder,
    adapters: Adapters,
    /// The CRC-32 of the adapter file. `None` once [`Network::set_adapters`] has replaced its tensors.
    adapters_checksum: Option<u32>,
    precision: Precision,
    grounding: OnceLock<OwlVit>,
}

/// The network's state for one target. It stays on the device.
pub struct Memory {
    /// `1 + c` of Eq. 8: `[1, 256]`.
    pub(crate) modulation: Tensor<2>,
    /// The template of the marked frame.
    pub(crate) initial: KeyValues,
    /// `None` with [`TemplateUpdate::Fixed`].
    pub(crate) dtum: Option<DtumState>,
}

impl Network {
    /// Loads two safetensors files. `base` is SAM 2.1 tiny, as published or packed. `adapters` is
    /// [`SHIPPED`](crate::SHIPPED) or the output of `vlhtrack train`.
    pub fn load(base: &[u8], adapters: &[u8], device: &Device, precision: Precision) -> Result<Self> {
        let config = validate_adapters(adapters)?;
        let adapters_checksum = Some(crc32fast::hash(adapters));
        let adapters = Weights::parse(adapters, device, precision)?;
        let base = Weights::parse(base, device, precision)?;
        let mut memory_attention = MemoryAttention::load(&base)?;
        merge_lora(&mut memory_attention, &adapters.scope("lora"))?;
        Ok(Self {
            device: device.clone(),
            image_encoder: ImageEncoder::load(&base)?,
            memory_attention,
            mask_decoder: MaskDecoder::load(&base)?,
            memory_encoder: MemoryEncoder::load(&base.scope("memory_encoder"))?,
            adapters: Adapters::load(&adapters, &config)?,
            adapters_checksum,
            precision,
            grounding: OnceLock::new(),
        })
    }

    /// Adds the detector that finds objects from words, unless it is loaded already. See [`OwlVit::load`].
    pub fn load_grounding(&self, weights: &[u8], tokenizer: &[u8]) -> Result<()> {
        if self.grounding.get().is_none() {
            let detector = OwlVit::load(weights, tokenizer, &self.device, self.precision)?;
            self.grounding.get_or_init(|| detector);
        }
        Ok(())
    }

    /// Replaces the fusion, LoRA and DTUM with `tensors`, for training: gradients flow back to them. `tensors` must
    /// have the shapes of `config`, and the network must have been loaded with [`Precision::Float`].
    pub fn set_adapters(&mut self, config: &AdapterConfig, tensors: &Tensors) -> Result<()> {
        let weights = Weights::from_tensors(tensors, &self.device);
        self.adapters_checksum = None;
        self.adapters.fusion = Fusion::load(&weights.scope("fusion"))?;
        self.adapters.dtum = Dtum::load(&weights.scope("dtum"), config.mamba_block_count)?;
        merge_lora(&mut self.memory_attention, &weights.scope("lora"))
    }

    /// Projects text embeddings to the L2-normalised `c` of Eq. 8: `[n, TEXT_DIM]` → `[n, 256]`.
    pub fn project_text(&self, embeddings: Tensor<2>) -> Tensor<2> {
        self.adapters.fusion.project_text(embeddings)
    }

    /// Encodes the template of the marked crop: `[14², 64]`.
    pub fn encode_initial_template(&self, features: &Features, mask_logits: &[f32]) -> Tensor<2> {
        self.memory_encoder.encode_binarised(features.tokens.clone(), mask_logits)
    }

    /// Encodes the template of a tracked crop: `[14², 64]`.
    pub fn encode_tracked_template(&self, features: &Features, mask_logits: &[f32]) -> Tensor<2> {
        self.memory_encoder.encode_soft(features.tokens.clone(), mask_logits)
    }

    /// Like [`Model::init_memory`], from a `template` that is already encoded.
    pub fn init_memory_from_template(
        &self,
        template: Tensor<2>,
        text: Option<&[f32]>,
        update: TemplateUpdate,
    ) -> Memory {
        Memory {
            modulation: self.adapters.fusion.compute_modulation(text),
            initial: self.memory_attention.project_initial_template(template.clone()),
            dtum: self.adapters.dtum.init_state(template, update),
        }
    }

    /// Steps DTUM with `current`, the template of this frame. Does nothing with [`TemplateUpdate::Fixed`].
    pub fn update_template(&self, memory: &mut Memory, current: Tensor<2>) {
        if let Some(state) = &mut memory.dtum {
            self.adapters.dtum.step(state, current);
        }
    }

    /// Like [`Model::predict_masks`], without the readback.
    pub fn predict_masks_on_device(
        &self,
        memory: &Memory,
        features: &Features,
        spectral: &Tensor<2>,
    ) -> DecoderOutput {
        let fused = self.adapters.fusion.forward(&features.tokens, spectral, &memory.modulation);
        let dynamic_template = memory.dtum.as_ref().map(DtumState::template);
        let conditioned = self.memory_attention.forward(fused, &memory.initial, dynamic_template);
        self.mask_decoder.forward(conditioned, features, None)
    }

    /// Recomputes the attention weights of a forward pass whose dynamic template was `dynamic_template`. The result is
    /// `[image tokens, tokens of the initial template]`.
    pub(crate) async fn compute_attention_weights(
        &self,
        memory: &Memory,
        dynamic_template: Option<Tensor<2>>,
        features: &Features,
        spectral: &[[f32; SPECTRAL_CHANNELS]],
    ) -> Result<Array2<f32>> {
        let fused = self.adapters.fusion.forward(
            &features.tokens,
            &self.upload_spectral(spectral),
            &memory.modulation,
        );
        self.memory_attention.compute_attention_weights(fused, &memory.initial, dynamic_template).await
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        release_caches();
    }
}

impl Model for Network {
    type Features = Features;
    type SpectralInput = Tensor<2>;
    type Memory = Memory;
    type Grounding = OwlVit;

    fn spec(&self) -> ModelSpec {
        ModelSpec { crop_size: CROP_SIZE, mask_size: MASK_SIZE, text_dim: TEXT_DIM }
    }

    fn grounding(&self) -> Option<&OwlVit> {
        self.grounding.get()
    }

    fn encode(&self, image: &[[f32; 3]]) -> Features {
        run_batched(&self.device, || self.image_encoder.forward(image, &self.device))
    }

    fn upload_spectral(&self, spectral: &[[f32; SPECTRAL_CHANNELS]]) -> Tensor<2> {
        upload_input(
            spectral.as_flattened().to_vec(),
            [MASK_SIZE * MASK_SIZE, SPECTRAL_CHANNELS],
            &self.device,
        )
    }

    async fn segment(&self, features: &Features, prompt: Prompt<'_>) -> Result<MaskProposals> {
        let tokens = self.memory_attention.add_no_memory_embedding(features.tokens.clone());
        self.mask_decoder.read_proposals(self.mask_decoder.forward(tokens, features, Some(prompt))).await
    }

    fn init_memory(
        &self,
        features: &Features,
        mask_logits: &[f32],
        text: Option<&[f32]>,
        update: TemplateUpdate,
    ) -> Memory {
        self.init_memory_from_template(self.encode_initial_template(features, mask_logits), text, update)
    }

    /// This is the only readback from the device in a tracked frame.
    async fn predict_masks(
        &self,
        memory: &Memory,
        features: &Features,
        spectral: &Tensor<2>,
    ) -> Result<MaskProposals> {
        let output = run_batched(&self.device, || self.predict_masks_on_device(memory, features, spectral));
        self.mask_decoder.read_proposals(output).await
    }

    fn update_memory(&self, memory: &mut Memory, features: &Features, mask_logits: &[f32]) {
        run_batched(&self.device, || {
            self.update_template(memory, self.encode_tracked_template(features, mask_logits))
        });
    }

    /// The initial template's keys are left out, because they are computed from its values.
    async fn read_memory(&self, Memory { modulation, initial, dtum }: &Memory) -> Result<Vec<Vec<f32>>> {
        let mut tensors =
            vec![read_values(initial.values.clone()).await?, read_values(modulation.clone()).await?];
        if let Some(state) = dtum {
            tensors.extend(state.read_tensors().await?);
        }
        Ok(tensors)
    }

    fn rebuild_memory(&self, tensors: Vec<Vec<f32>>, update: TemplateUpdate) -> Result<Memory> {
        let mut uploader = TensorUploader::new(tensors, &self.device);
        let template = uploader.upload_next([GRID_SIZE * GRID_SIZE, MEMORY_DIM])?;
        let mut memory = self.init_memory_from_template(template, None, update);
        memory.modulation = uploader.upload_next(memory.modulation.dims())?;
        if let Some(state) = &mut memory.dtum {
            state.restore_tensors(&mut uploader)?;
        }
        uploader.check_finished()?;
        Ok(memory)
    }

    fn weights_checksum(&self) -> Option<u32> {
        self.adapters_checksum
    }

    async fn refine_box(&self, input: &RefinerInput) -> Result<Refinement> {
        self.adapters.box_refiner.refine_box(input).await
    }

    fn band_projection(&self) -> ArrayView2<'_, f32> {
        self.adapters.band_projection.view()
    }

    fn appearance_projection(&self) -> ArrayView2<'_, f32> {
        self.adapters.appearance_projection.view()
    }
}
