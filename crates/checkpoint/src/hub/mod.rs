//! Obtains the pretrained models: from a local directory, the cache or the Hugging Face Hub. Every published file is
//! verified against a pinned hash.

mod download;
#[cfg(test)]
mod tests;

pub use download::configure_http_client;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use vlhtrack_core::atomic_file::write_atomically;
use vlhtrack_core::{Error, Result};

use crate::published::{HubFile, ModelSource, build_shards};
use crate::{PACK_VERSION, TensorFile, pack};
use download::Downloader;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// The source of the pretrained models.
#[derive(Clone)]
pub struct Hub {
    /// If set, published files are read from here and nothing is downloaded.
    models_directory: Option<PathBuf>,
    /// Holds downloads in `models/` and packed weights in `packed/`. `None` if the user has no cache directory.
    cache_directory: Option<PathBuf>,
    /// The cache of Hugging Face's own clients. A file that is there is not downloaded.
    hub_cache_directory: Option<PathBuf>,
    /// Whether downloads go to `hub_cache_directory`.
    uses_hub_cache: bool,
    endpoint: String,
    downloader: Downloader,
}

impl Hub {
    /// Reads the environment: `VLHTRACK_MODELS` if `models_directory` is `None`, `VLHTRACK_CACHE`, `HF_ENDPOINT`,
    /// `HF_TOKEN`, `HF_HOME` and `HF_HUB_CACHE`.
    pub fn new(models_directory: Option<PathBuf>) -> Self {
        Self::from_variables(models_directory, |name| std::env::var_os(name))
    }

    fn from_variables(
        models_directory: Option<PathBuf>,
        get_variable: impl Fn(&str) -> Option<OsString>,
    ) -> Self {
        let get_path = |name| get_variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let get_text = |name| Some(get_path(name)?.to_str()?.trim().to_owned());
        let hub_cache_directory = get_path("HF_HUB_CACHE").or_else(|| Some(get_path("HF_HOME")?.join("hub")));
        Self {
            models_directory: models_directory.or_else(|| get_path("VLHTRACK_MODELS")),
            cache_directory: get_path("VLHTRACK_CACHE").or_else(|| Some(dirs::cache_dir()?.join("vlhtrack"))),
            uses_hub_cache: hub_cache_directory.is_some() && get_path("VLHTRACK_CACHE").is_none(),
            hub_cache_directory: hub_cache_directory
                .or_else(|| Some(dirs::home_dir()?.join(".cache/huggingface/hub"))),
            endpoint: get_text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned()),
            downloader: Downloader::new(get_text("HF_TOKEN")),
        }
    }

    /// Writes the shards of every model, and their manifest, to `output_directory`.
    pub fn write_shards(&self, output_directory: &Path) -> Result<()> {
        build_shards(self, true, &|name, bytes| write_atomically(&output_directory.join(name), bytes))
    }

    /// Returns `VLHTRACK_CACHE`, or `vlhtrack` in the user's cache directory.
    pub fn get_cache_directory(&self) -> Result<&Path> {
        (self.cache_directory.as_deref())
            .ok_or_else(|| Error::Invalid("there is no cache directory: set VLHTRACK_CACHE".into()))
    }
}

impl ModelSource for Hub {
    /// Without a models directory, `file` is downloaded unless a cache has a valid copy.
    fn read(&self, file: &HubFile) -> Result<Vec<u8>> {
        if let Some(models_directory) = &self.models_directory {
            let path = file.resolve_path(models_directory);
            return file.read_verified(&path).map_err(|error| Error::io(path.display(), error));
        }
        let cache_path = file.resolve_path(&self.get_cache_directory()?.join("models"));
        let snapshot_path =
            self.hub_cache_directory.as_deref().map(|directory| file.resolve_snapshot_path(directory));
        if let Some(bytes) =
            [&cache_path].into_iter().chain(&snapshot_path).find_map(|path| file.read_verified(path).ok())
        {
            return Ok(bytes);
        }
        let url = format!("{}/{}", self.endpoint.trim_end_matches('/'), file.format_url_path());
        let path = snapshot_path.filter(|_| self.uses_hub_cache).unwrap_or(cache_path);
        self.downloader.download_file(file, &url, &path).map_err(|error| {
            let advice = "--models DIR or VLHTRACK_MODELS names a local copy instead";
            Error::Invalid(format!("{url} could not be downloaded ({advice}): {error}"))
        })
    }

    /// The result is cached.
    fn read_packed(&self, file: &HubFile) -> Result<Vec<u8>> {
        let file_name = format!("{:.16}-{PACK_VERSION}.safetensors", file.sha256);
        let path = self.get_cache_directory()?.join("packed").join(file_name);
        if let Ok(bytes) = std::fs::read(&path)
            && TensorFile::parse(&bytes).is_ok()
        {
            return Ok(bytes);
        }
        let bytes = pack(&self.read(file)?)?;
        write_atomically(&path, &bytes)?;
        Ok(bytes)
    }
}
