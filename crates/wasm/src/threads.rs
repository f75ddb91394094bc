//! Runs the kernels' thread pool on workers that share this module's memory.
//!
//! Every bundle has these functions, so that all have the same declarations.

use std::sync::{Condvar, Mutex};

use rayon::{ThreadBuilder, ThreadPoolBuilder};
use vlhtrack_core::Error;
use wasm_bindgen::prelude::*;

use crate::error::Result;

const NOT_POISONED: &str = "a panic aborts";

/// The pool's threads that no worker has taken yet.
static PENDING_THREADS: Mutex<Vec<ThreadBuilder>> = Mutex::new(Vec::new());
static THREAD_ADDED: Condvar = Condvar::new();

/// Returns the number of threads that the kernels should use on `core_count` cores. It is 1 without shared memory.
#[wasm_bindgen(js_name = selectThreadCount)]
pub fn select_thread_count(core_count: usize) -> usize {
    if cfg!(feature = "threads") { core_count.clamp(1, vlhtrack_model::MAX_THREAD_COUNT) } else { 1 }
}

/// Makes the kernels use this thread and `worker_count` workers, each of which must call `runPoolThread`. Throws if a
/// kernel has run already.
#[wasm_bindgen(js_name = createThreadPool)]
pub fn create_thread_pool(worker_count: usize) -> Result<()> {
    let builder = ThreadPoolBuilder::new().num_threads(worker_count + 1).use_current_thread();
    let builder = builder.spawn_handler(|thread| {
        PENDING_THREADS.lock().expect(NOT_POISONED).push(thread);
        THREAD_ADDED.notify_one();
        Ok(())
    });
    let pool = builder.build().map_err(|error| Error::Device(error.to_string()))?;
    let is_set = vlhtrack_model::set_thread_pool(Some(pool));
    Ok(is_set
        .ok_or_else(|| Error::Device("the kernels' threads were chosen before createThreadPool".into()))?)
}

/// Waits for `createThreadPool`, and then runs one of its threads. It never returns.
#[wasm_bindgen(js_name = runPoolThread)]
pub fn run_pool_thread() {
    let threads = PENDING_THREADS.lock().expect(NOT_POISONED);
    let thread = THREAD_ADDED.wait_while(threads, |threads| threads.is_empty()).expect(NOT_POISONED).pop();
    thread.expect("the list is not empty").run();
}
