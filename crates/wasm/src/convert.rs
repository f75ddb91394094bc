//! Conversion of plain data between Rust and JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use vlhtrack_core::Error;
use wasm_bindgen::{JsCast, JsValue};

use crate::error::Result;

/// Serialises `None` as `null`, a map as a plain object and bytes as a `Uint8Array`.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).expect("every exported type is plain data")
}

/// [`to_js`], typed for TypeScript. Unlike `Ts::from_rust`, it applies the same settings to every type, so a type with
/// an `Option` field must declare `#[tsify(missing_as_null)]`.
pub fn to_ts<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    Ts::new_unchecked(to_js(value))
}

/// Deserialises an argument. Doing so in the function body, and not in `FromWasmAbi`, makes invalid input an ordinary
/// `Err`: a throw from the ABI layer would skip destructors and leave the other arguments borrowed.
pub fn from_ts<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    Ok(serde_wasm_bindgen::from_value(value.into()).map_err(|error| Error::Invalid(error.to_string()))?)
}

/// Calls a JavaScript function. An exception becomes an error with its message.
pub fn call_function(function: &js_sys::Function, arguments: &[JsValue]) -> vlhtrack_core::Result<JsValue> {
    function.apply(&JsValue::NULL, &arguments.iter().collect()).map_err(|exception| {
        let message = exception.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
        Error::Invalid(message.unwrap_or_else(|| format!("{exception:?}")))
    })
}

/// Calls `write_file` with `path` and a copy of `bytes`.
pub fn call_writer(write_file: &js_sys::Function, path: &str, bytes: &[u8]) -> vlhtrack_core::Result<()> {
    call_function(write_file, &[path.into(), js_sys::Uint8Array::from(bytes).into()]).map(drop)
}
