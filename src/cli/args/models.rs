//! The flags that select the device and the weights.

use std::path::PathBuf;

use anyhow::Result;
use vlhtrack::pretrained::Models;
use vlhtrack_checkpoint::hub::Hub;
use vlhtrack_checkpoint::published::sha256_hex;
use vlhtrack_model::Precision;

const HEADING: &str = "The models";

#[derive(Clone, clap::Args)]
pub struct HubArgs {
    /// Read the pretrained models from this directory and download nothing. It holds
    /// sam2.1-hiera-tiny/model.safetensors, all-MiniLM-L6-v2/{model.safetensors,tokenizer.json} and, to find objects,
    /// owlvit-base-patch32/{model.safetensors,vocab.json,merges.txt}
    #[arg(long = "models", help_heading = HEADING, env = "VLHTRACK_MODELS", value_name = "DIR")]
    models_directory: Option<PathBuf>,
}

impl HubArgs {
    pub fn to_hub(&self) -> Hub {
        Hub::new(self.models_directory.clone())
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DeviceName {
    Cpu,
    Webgpu,
}

#[derive(Clone, clap::Args)]
pub struct ModelArgs {
    /// Where the network runs
    #[arg(long, help_heading = HEADING, value_enum, default_value = "cpu")]
    device: DeviceName,
    /// The CPU threads that share the network's work [default: one for each core, up to 8]
    #[arg(long = "threads", help_heading = HEADING, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    thread_count: Option<u8>,
    /// Use the published f32 weights and f32 arithmetic: several times slower
    #[arg(long = "f32", help_heading = HEADING)]
    use_f32: bool,
    /// Weights that `train` wrote, instead of the shipped ones
    #[arg(long = "weights", help_heading = HEADING, value_name = "FILE")]
    adapters_path: Option<PathBuf>,
    #[command(flatten)]
    hub: HubArgs,
}

impl ModelArgs {
    /// Returns these arguments with `--f32` set.
    pub fn with_f32(&self) -> Self {
        Self { use_f32: true, ..self.clone() }
    }

    pub fn is_on_cpu(&self) -> bool {
        matches!(self.device, DeviceName::Cpu)
    }

    /// Opens the device and reads `--weights`. The pretrained models are loaded on first use.
    pub fn open_models(&self) -> Result<Models> {
        if let Some(count) = self.thread_count {
            vlhtrack_model::set_thread_pool(vlhtrack_model::build_thread_pool(count.into()));
        }
        let device = match self.device {
            DeviceName::Cpu => vlhtrack_model::cpu(),
            DeviceName::Webgpu => pollster::block_on(vlhtrack_model::webgpu())?,
        };
        let precision = if self.use_f32 { Precision::Float } else { Precision::Integer };
        Ok(Models::new(self.hub.to_hub(), device, precision, self.adapters_path.as_deref())?)
    }

    /// Returns a string that identifies the device, the precision and the adapters of the opened `models`.
    pub fn compute_fingerprint(&self, models: &Models) -> String {
        format!("{:?} {} {}", self.device, self.use_f32, sha256_hex(models.adapters()))
    }

    /// Returns the name of the adapters in a result's provenance.
    pub fn format_weights_name(&self) -> String {
        let file_name = self.adapters_path.as_ref().and_then(|path| path.file_name());
        file_name.map_or("built-in".into(), |name| name.to_string_lossy().into_owned())
    }
}
