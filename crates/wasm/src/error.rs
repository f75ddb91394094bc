//! Conversion of library errors to JavaScript exceptions.

use serde::Serialize;
use tsify::Tsify;
use vlhtrack_core::Error;
use vlhtrack_formats::ReadOptions;
use wasm_bindgen::prelude::*;

use crate::convert::to_js;

pub type Result<T> = std::result::Result<T, Exception>;

/// A JavaScript `Error` with the English message, and the typed error as its `detail` property.
pub struct Exception(js_sys::Error);

// tsify cannot derive an interface that extends a JavaScript class.
#[wasm_bindgen(typescript_custom_section)]
const AMBIGUITY_ERROR: &str = r#"
/** Thrown by `Folder.open` if the files do not determine how to read them. Retry with the `options` of one choice. */
export interface AmbiguityError extends Error {
    name: "SensorUnclear" | "AxesUnclear" | "VariableUnclear" | "StackUnclear";
    detail: ErrorDetail;
    choices: AmbiguityChoice[];
}"#;

/// One way to resolve an `AmbiguityError`.
#[derive(Serialize, Tsify)]
struct AmbiguityChoice {
    label: String,
    // A `Value` sorts its keys. The page compares these options with stored ones as JSON text, so the order matters.
    #[tsify(type = "ReadOptions")]
    options: serde_json::Value,
}

impl Exception {
    /// Converts an error from opening a sequence with `options`. An ambiguity becomes an `AmbiguityError`.
    pub fn from_open_error(error: &Error, options: &ReadOptions) -> Self {
        let exception = Self::new(error);
        if let Error::Ambiguous(ambiguity) = error {
            let choices = ambiguity.choices.iter().map(|choice| AmbiguityChoice {
                label: choice.label.to_string(),
                options: serde_json::json!(options.with_answer(ambiguity.topic, &choice.answer)),
            });
            exception.0.set_name(&format!("{:?}Unclear", ambiguity.topic));
            exception.set_property("choices", &choices.collect::<Vec<_>>());
        }
        exception
    }

    fn new(error: &Error) -> Self {
        let exception = Self(js_sys::Error::new(&error.to_string()));
        exception.set_property("detail", error);
        exception
    }

    fn set_property(&self, name: &str, value: &impl Serialize) {
        js_sys::Reflect::set(&self.0, &name.into(), &to_js(value)).expect("an Error is an object");
    }
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        Self::new(&error)
    }
}

impl From<Exception> for JsValue {
    fn from(exception: Exception) -> Self {
        exception.0.into()
    }
}
