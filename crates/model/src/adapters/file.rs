//! Writes and validates adapter files.
//!
//! The safetensors metadata has one entry, `vlhtrack_adapters`. Its value is JSON:
//! `{"feature_version": 1, "shapes": {"lora_rank": 8, …}}`, where `shapes` is an [`AdapterConfig`].

use serde::{Deserialize, Serialize};
use serde_json::Value;
use vlhtrack_checkpoint::{TensorEntry, TensorFile, serialise_with_metadata};
use vlhtrack_core::{Error, Result};
use vlhtrack_tracker::refine::FEATURE_VERSION;

use super::AdapterConfig;
use super::layout::{TensorSpec, list_tensor_specs};

pub(super) const METADATA_KEY: &str = "vlhtrack_adapters";
/// The feature version of a file that has no metadata.
const RELEASED_FEATURE_VERSION: u32 = 1;

#[derive(Serialize)]
struct Metadata<'a> {
    feature_version: u32,
    shapes: &'a AdapterConfig,
}

/// Returns an adapter file of `entries`. Its metadata holds `config` and the tracker's current feature version.
pub fn serialise_adapters(config: &AdapterConfig, entries: &[TensorEntry]) -> Vec<u8> {
    let metadata = serde_json::to_string(&Metadata { feature_version: FEATURE_VERSION, shapes: config });
    serialise_with_metadata(entries, METADATA_KEY, &metadata.expect("the metadata is plain data"))
}

/// Returns an adapter file with the sizes of `config` whose adapters have no effect. It is deterministic.
pub fn create_untrained_adapters(config: &AdapterConfig) -> Vec<u8> {
    let specs = list_tensor_specs(config);
    let entries =
        specs.iter().map(|spec| TensorEntry::f16(&spec.name, &spec.shape, &spec.generate_initial_values()));
    serialise_adapters(config, &entries.collect::<Vec<_>>())
}

/// Validates the adapter file `bytes`, and returns its sizes.
///
/// The file must have the tracker's feature version, exactly the tensors and shapes that its metadata implies, and only
/// finite values. A file without metadata has feature version 1 and the sizes of [`AdapterConfig::RELEASED`].
pub fn validate_adapters(bytes: &[u8]) -> Result<AdapterConfig> {
    let file = TensorFile::parse(bytes)
        .map_err(|_| Error::Weights("this is not a safetensors file from `vlhtrack train`".into()))?;
    let (config, source) = match file.read_metadata(METADATA_KEY) {
        Some(metadata) => (parse_metadata(&metadata)?, "the file's metadata"),
        None => {
            check_feature_version(&RELEASED_FEATURE_VERSION.into())?;
            (AdapterConfig::RELEASED, "an adapter file without metadata")
        }
    };
    let specs = list_tensor_specs(&config);
    for TensorSpec { name, shape: [rows, columns], .. } in &specs {
        let mismatch = match file.contains(name).then(|| file.read_matrix(name)).transpose()? {
            None => "the file has no such tensor".to_owned(),
            Some(matrix) if matrix.dim() != (*rows, *columns) => {
                format!("its shape is {} × {}", matrix.nrows(), matrix.ncols())
            }
            Some(matrix) if !matrix.iter().all(|value| value.is_finite()) => {
                "it has a non-finite value".to_owned()
            }
            Some(_) => continue,
        };
        return Err(Error::Weights(format!(
            "{source} requires {name} to be {rows} × {columns} finite values, but {mismatch}"
        )));
    }
    // An extra tensor would be ignored, such as a third Mamba block, or used unchecked, such as a bias.
    match file.names().into_iter().find(|name| specs.iter().all(|spec| spec.name != *name)) {
        Some(name) => Err(Error::Weights(format!("{source} does not allow the tensor {name:.100}"))),
        None => Ok(config),
    }
}

fn parse_metadata(text: &str) -> Result<AdapterConfig> {
    // The cause may quote the file, so its length is limited.
    let to_error = |cause: &dyn ToString| {
        Error::Weights(format!("the metadata entry {METADATA_KEY} is invalid: {:.300}", cause.to_string()))
    };
    let json: Value = serde_json::from_str(text).map_err(|error| to_error(&error))?;
    let get_field = |name: &str| json.get(name).ok_or_else(|| to_error(&format!("missing field `{name}`")));
    // The version is checked first, because another version may have other fields.
    check_feature_version(get_field("feature_version")?)?;
    let config = AdapterConfig::deserialize(get_field("shapes")?).map_err(|error| to_error(&error))?;
    config.validate()?;
    Ok(config)
}

fn check_feature_version(version: &Value) -> Result<()> {
    if version.as_u64() == Some(FEATURE_VERSION.into()) {
        return Ok(());
    }
    Err(Error::Weights(format!(
        "the adapters were trained for feature version {:.40}, but this build computes feature version {FEATURE_VERSION}",
        version.to_string()
    )))
}
