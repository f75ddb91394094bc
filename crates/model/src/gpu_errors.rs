//! Captures the first error that the GPU runtime logs.
//!
//! A shader that fails validation is only logged. Its output buffer keeps stale data that can seem plausible, so every
//! readback after a logged error must fail.

use std::sync::OnceLock;

struct ErrorLogger {
    first_error: OnceLock<String>,
}

static LOGGER: ErrorLogger = ErrorLogger { first_error: OnceLock::new() };

/// Starts capturing. A program that has installed its own logger keeps it, and receives the errors there.
#[cfg(feature = "webgpu")]
pub fn install_logger() {
    if log::set_logger(&LOGGER).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
}

/// Returns the first captured error.
pub fn get_first_error() -> Option<&'static String> {
    LOGGER.first_error.get()
}

impl log::Log for ErrorLogger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error && metadata.target().starts_with("cubecl")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            self.first_error.get_or_init(|| record.args().to_string());
        }
    }

    fn flush(&self) {}
}
