//! Loads each pretrained model on first use, from a local directory, the cache or the Hugging Face Hub.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub use vlhtrack_checkpoint::hub::Hub;
use vlhtrack_checkpoint::published::{self, HubFile, ModelSource};
use vlhtrack_model::adapters::validate_adapters;
use vlhtrack_model::text::{self, SentenceEncoder};
use vlhtrack_model::{Device, Network, Precision};
use vlhtrack_tracker::{Model, Options};

use crate::tracker::{Target, Tracker};
use crate::{Error, Result};

/// The models of one device. Threads can share it, and each model is loaded once.
pub struct Models {
    hub: Hub,
    device: Device,
    precision: Precision,
    adapters: Vec<u8>,
    network: OnceLock<Arc<Network>>,
    text_encoder: OnceLock<SentenceEncoder>,
    load_lock: Mutex<()>,
}

impl Models {
    /// `adapters_path` is a file that `vlhtrack train` wrote, which replaces the shipped weights. Loads no model.
    pub fn new(hub: Hub, device: Device, precision: Precision, adapters_path: Option<&Path>) -> Result<Self> {
        let adapters = adapters_path.map_or_else(|| Ok(vlhtrack_model::SHIPPED.to_vec()), read_adapters)?;
        let (network, text_encoder, load_lock) = Default::default();
        Ok(Self { hub, device, precision, adapters, network, text_encoder, load_lock })
    }

    /// Returns the device on which the networks run.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Returns the contents of the adapters' file.
    pub fn adapters(&self) -> &[u8] {
        &self.adapters
    }

    /// Reads SAM 2.1's weights.
    pub fn read_base_weights(&self) -> Result<Vec<u8>> {
        self.read_weights(&published::SAM)
    }

    fn read_weights(&self, file: &HubFile) -> Result<Vec<u8>> {
        match self.precision {
            Precision::Float => self.hub.read(file),
            Precision::Integer => self.hub.read_packed(file),
        }
    }

    /// Returns the tracking network.
    pub fn load_network(&self) -> Result<Arc<Network>> {
        let load = || Network::load(&self.read_base_weights()?, &self.adapters, &self.device, self.precision);
        self.load_once(&self.network, || load().map(Arc::new)).cloned()
    }

    /// Returns the network, after adding the model that finds objects from words.
    pub fn load_network_with_grounding(&self) -> Result<Arc<Network>> {
        let network = self.load_network()?;
        let _guard = self.load_lock.lock();
        if network.grounding().is_none() {
            network.load_grounding(
                &self.read_weights(&published::OWL_VIT)?,
                &published::build_clip_tokenizer(&self.hub)?,
            )?;
        }
        Ok(network)
    }

    /// Returns the sentence encoder.
    pub fn load_text_encoder(&self) -> Result<&SentenceEncoder> {
        self.load_once(&self.text_encoder, || {
            SentenceEncoder::load(
                &self.hub.read_packed(&published::MINILM)?,
                &self.hub.read(&published::TOKENIZER)?,
            )
        })
    }

    /// Embeds `sentence`. The sentence encoder is loaded only if the embedding is not precomputed.
    pub fn embed_text(&self, sentence: &str) -> Result<Vec<f32>> {
        text::precomputed(sentence).map_or_else(|| self.load_text_encoder()?.encode(sentence), Ok)
    }

    /// Starts a tracker of `target` with the description `text`, or with the measured one if that is `None` or blank.
    pub async fn start_tracker(
        &self,
        target: &Target,
        text: Option<&str>,
        options: &Options,
    ) -> Result<Tracker> {
        let text = text.filter(|text| !text.trim().is_empty());
        let text = text.map_or_else(|| target.description().to_string(), str::to_owned);
        let mut tracker = Tracker::init(target, &self.embed_text(&text)?, options).await?;
        tracker.set_description(text);
        Ok(tracker)
    }

    fn load_once<'a, T>(&self, cell: &'a OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&'a T> {
        let _guard = self.load_lock.lock();
        match cell.get() {
            Some(value) => Ok(value),
            None => load().map(|value| cell.get_or_init(|| value)),
        }
    }
}

fn read_adapters(path: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(path).map_err(|error| Error::io(path.display(), error))?;
    validate_adapters(&bytes).map_err(|error| Error::io(path.display(), error))?;
    Ok(bytes)
}
