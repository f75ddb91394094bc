//! JavaScript bindings. Each function converts its arguments, calls the library and converts the result.
//!
//! Plain data crosses the boundary as [`tsify::Ts`], so its TypeScript declaration is generated from the Rust type.
//! The crate is empty on other targets.

#![allow(missing_docs, reason = "each wrapper is documented by the library item that it wraps")]
#![cfg(target_arch = "wasm32")]

mod annotations;
mod comparison;
mod convert;
mod cube;
mod error;
mod estimate;
mod file_source;
mod grounding;
mod inspection;
mod metrics;
mod model;
mod packing;
mod project;
mod render;
mod scene;
mod sequence;
mod text;
mod threads;
mod tracker;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn install_panic_hook() {
    console_error_panic_hook::set_once();
}
