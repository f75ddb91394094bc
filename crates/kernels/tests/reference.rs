//! Compares the CPU's SIMD kernels with burn's operations.
//!
//! Whether a CPU has those kernels is known only at run time. This file has its own harness so that, without them, the
//! test is reported as ignored.

use burn::tensor::Device;
use libtest_mimic::{Arguments, Trial};
use vlhtrack_kernels::{KernelCheck, has_simd_kernels, run_kernel_checks};

fn assert_kernels_match(seed: u64) {
    let checks = run_kernel_checks(seed, &Device::flex());
    assert!(!checks.is_empty(), "this CPU has no SIMD kernels to check");
    for KernelCheck { name, actual, expected, tolerance } in checks {
        assert_eq!(actual.dims(), expected.dims(), "{name}, seed {seed}");
        let [actual, expected]: [Vec<f32>; 2] =
            [actual, expected].map(|tensor| tensor.try_into_vec_as().unwrap());
        for (actual, expected) in actual.into_iter().zip(expected) {
            assert!(
                (actual - expected).abs() <= tolerance,
                "{name}, seed {seed}: got {actual}, expected {expected}"
            );
        }
    }
}

fn main() {
    let trial = Trial::test("every_kernel_matches_burn", || {
        (0..300).for_each(assert_kernels_match);
        Ok(())
    });
    let trial = trial.with_ignored_flag(!has_simd_kernels(&Device::flex()));
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit();
}
