//! Opens a device, and verifies its kernels.

use burn::tensor::Device;
use vlhtrack_core::{Error, Result};
use vlhtrack_kernels::{KernelCheck, run_kernel_checks};

use crate::tensor::read_values;

/// More than a frame has, so that only an upload or a readback submits them.
#[cfg(feature = "webgpu")]
const MAX_QUEUED_DISPATCHES: usize = 1024;

/// Returns the CPU.
pub fn cpu() -> Device {
    Device::flex()
}

/// Opens the default GPU, and fails unless it passes [`check_kernels`].
#[cfg(feature = "webgpu")]
pub async fn webgpu() -> Result<Device> {
    crate::gpu_errors::install_logger();
    vlhtrack_kernels::use_single_stream();
    // One buffer for each tensor, as in a browser: a shader cannot read one range of a buffer and write another.
    let options = Device::wgpu_options()
        .memory_config(burn::tensor::wgpu::MemoryConfiguration::ExclusivePages)
        .tasks_max(MAX_QUEUED_DISPATCHES);
    let result = options.init_async().await;
    let device = result.map_err(|error| Error::Device(format!("WebGPU did not start: {error}")))?;
    check_kernels(&device, 0).await?;
    Ok(device)
}

/// Always fails, because this build lacks the `webgpu` feature.
#[cfg(not(feature = "webgpu"))]
pub async fn webgpu() -> Result<Device> {
    Err(Error::Device("this build has no WebGPU: it needs the `webgpu` feature".into()))
}

/// Runs each kernel of `device` on random operands generated from `seed`. Fails if one disagrees with burn's
/// operations on the CPU, or if `device` has no kernels to check.
pub async fn check_kernels(device: &Device, seed: u64) -> Result<()> {
    let checks = run_kernel_checks(seed, device);
    if checks.is_empty() {
        return Err(Error::Device("this CPU has no SIMD kernels to check".into()));
    }
    for KernelCheck { name, actual, expected, tolerance } in checks {
        let has_expected_shape = actual.dims() == expected.dims();
        let pairs = read_values(actual).await?.into_iter().zip(read_values(expected).await?);
        let max_error = pairs.map(|(actual, expected)| (actual - expected).abs()).fold(0.0, f32::max);
        if !has_expected_shape || max_error > tolerance {
            return Err(Error::Device(format!(
                "the {name} kernel gave a wrong answer for seed {seed}: \
                 its maximum error is {max_error}, and the tolerance is {tolerance}"
            )));
        }
    }
    Ok(())
}
