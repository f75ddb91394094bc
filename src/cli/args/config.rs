//! `--config`: the tracker's parameters, from a TOML or JSON file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use vlhtrack_core::Error;
use vlhtrack_formats::decode_text;
use vlhtrack_tracker::TrackerConfig;

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// Tracker parameters to override: TOML, or JSON if the extension is .json. `vlhtrack config` prints every key
    #[arg(long = "config", value_name = "FILE")]
    config_path: Option<PathBuf>,
}

impl ConfigArgs {
    /// Returns the defaults, overridden by the keys of the file if there is one.
    pub fn load_config(&self) -> Result<Arc<TrackerConfig>> {
        let Some(path) = &self.config_path else { return Ok(Arc::default()) };
        let bytes = std::fs::read(path).map_err(|error| Error::file(path.display(), error))?;
        parse_config(path, &decode_text(&bytes)).map(Arc::new).with_context(|| path.display().to_string())
    }
}

fn parse_config(path: &Path, text: &str) -> Result<TrackerConfig> {
    // Both syntaxes go through `toml::Table`, because its errors have the key's full path and `serde_json`'s do not.
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let table: toml::Table = if is_json {
        serde_json::from_str(text)?
    } else {
        text.parse().map_err(|error: toml::de::Error| anyhow!("{}", error.to_string().trim_end()))?
    };
    // toml prints the cause and the key's path on separate lines.
    let config: TrackerConfig =
        table.try_into().map_err(|error| anyhow!("{}", error.to_string().trim_end().replace('\n', " ")))?;
    config.validate()?;
    Ok(config)
}
