//! Runs the target that `VLHTRACK_FUZZ` names under libFuzzer. `fuzz/run` builds and starts it.

#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8]) -> bool> =
    LazyLock::new(|| targets::get_target(&std::env::var("VLHTRACK_FUZZ").unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});
