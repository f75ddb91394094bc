//! Measures each GPU dispatch with timestamp queries.

/// The dispatches of one shader.
#[derive(Clone, Debug)]
pub struct KernelTiming {
    /// The operation and its shape.
    pub label: String,
    /// The number of dispatches.
    pub dispatch_count: usize,
    /// The threads of each dispatch.
    pub thread_count: usize,
    /// The multiply-adds of all dispatches.
    pub multiply_add_count: u64,
    /// The time of all dispatches on the GPU. `None` if the adapter has no timestamp queries.
    pub milliseconds: Option<f64>,
}

/// Runs `operations`, and returns its output and the timing of each shader that it dispatched, the slowest first.
/// Each dispatch is then submitted alone, so the whole takes longer than usual.
pub async fn profile_kernels<R>(operations: impl Future<Output = R>) -> (R, Vec<KernelTiming>) {
    #[cfg(feature = "webgpu")]
    return crate::gpu::profile_dispatches(operations).await;
    #[cfg(not(feature = "webgpu"))]
    (operations.await, Vec::new())
}
