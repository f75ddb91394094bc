//! Brackets each dispatch with timestamp queries while a profile is being taken.

use std::cell::RefCell;
use std::pin::Pin;

use burn_cubecl::cubecl::client::Client;

use super::THREAD_COUNT;
use super::source::ShaderSource;
use crate::KernelTiming;

/// A dispatch, and its duration in milliseconds once the GPU has run it.
type Measurement = (ShaderSource, Pin<Box<dyn Future<Output = Option<f64>>>>);

thread_local! {
    static MEASUREMENTS: RefCell<Option<Vec<Measurement>>> = const { RefCell::new(None) };
}

/// If a profile is being taken, runs and measures `launch` and returns true.
pub fn try_measure(client: &Client, source: &ShaderSource, launch: impl FnOnce()) -> bool {
    MEASUREMENTS.with_borrow_mut(|measurements| {
        let Some(measurements) = measurements else { return false };
        let window = client.profile_start();
        launch();
        let duration = window.and_then(|window| client.profile_end(window)).ok();
        // Without timestamp queries CubeCL uses the host's clock, which is not a GPU's time.
        let duration = duration.filter(|duration| duration.timing_method().to_string() == "device");
        let milliseconds = async { Some(1e3 * duration?.resolve().await?.duration().as_secs_f64()) };
        measurements.push((source.clone(), Box::pin(milliseconds)));
        true
    })
}

pub async fn profile_dispatches<R>(operations: impl Future<Output = R>) -> (R, Vec<KernelTiming>) {
    MEASUREMENTS.set(Some(Vec::new()));
    let output = operations.await;
    let mut timings: Vec<KernelTiming> = Vec::new();
    for (source, milliseconds) in MEASUREMENTS.take().unwrap_or_default() {
        let (label, milliseconds) = (source.format_label(), milliseconds.await);
        let multiply_add_count = (source.shape[0] * source.shape[1]) as u64 * source.depth as u64;
        match timings.iter_mut().find(|timing| timing.label == label) {
            Some(timing) => {
                timing.dispatch_count += 1;
                timing.multiply_add_count += multiply_add_count;
                timing.milliseconds = timing.milliseconds.zip(milliseconds).map(|(a, b)| a + b);
            }
            None => {
                let thread_count = THREAD_COUNT * source.workgroup_counts.iter().product::<usize>();
                timings.push(KernelTiming {
                    label,
                    dispatch_count: 1,
                    thread_count,
                    multiply_add_count,
                    milliseconds,
                });
            }
        }
    }
    timings.sort_by(|a, b| b.milliseconds.unwrap_or(0.0).total_cmp(&a.milliseconds.unwrap_or(0.0)));
    (output, timings)
}
