//! Packs the published models into the shards that the package loads.

use std::path::Path;

use js_sys::{Function, Uint8Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use vlhtrack_checkpoint::published::{self, HubFile, ModelSource};
use vlhtrack_core::Error;
use wasm_bindgen::prelude::*;

use crate::convert::{call_function, call_writer, to_ts};
use crate::error::Result;

/// A file on the Hugging Face Hub.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelFile {
    /// Relative to the hub's endpoint.
    url_path: String,
    /// Relative to a models directory.
    cache_path: String,
    byte_count: u64,
    sha256: String,
}

fn format_cache_path(file: &HubFile) -> String {
    file.resolve_path(Path::new("")).display().to_string()
}

/// Lists the files that `packWeights` reads.
#[wasm_bindgen(js_name = listModelFiles)]
pub fn list_model_files(includes_grounding: bool) -> Vec<Ts<ModelFile>> {
    let to_model_file = |file: &HubFile| ModelFile {
        url_path: file.format_url_path(),
        cache_path: format_cache_path(file),
        byte_count: file.byte_count,
        sha256: file.sha256.into(),
    };
    published::list_model_files(includes_grounding).iter().map(|file| to_ts(&to_model_file(file))).collect()
}

struct CallbackSource<'a>(&'a Function);

impl ModelSource for CallbackSource<'_> {
    fn read(&self, file: &HubFile) -> vlhtrack_core::Result<Vec<u8>> {
        let path = format_cache_path(file);
        let bytes: Uint8Array = call_function(self.0, &[path.as_str().into()])?.unchecked_into();
        file.verify_hash(bytes.to_vec()).map_err(|error| Error::io(path, error))
    }
}

/// Verifies and packs the files that `read_file` returns. Passes the shards to `write_file`, and then `manifest.json`.
#[wasm_bindgen(js_name = packWeights)]
pub fn pack_weights(
    includes_grounding: bool,
    #[wasm_bindgen(unchecked_param_type = "(cachePath: string) => Uint8Array")] read_file: &Function,
    #[wasm_bindgen(unchecked_param_type = "(name: string, bytes: Uint8Array<ArrayBuffer>) => void")]
    write_file: &Function,
) -> Result<()> {
    let write_file = |name: &str, bytes: &[u8]| call_writer(write_file, name, bytes);
    Ok(published::build_shards(&CallbackSource(read_file), includes_grounding, &write_file)?)
}
