//! Seeded property checks of each kernel against the reference implementation on the CPU, with irregular shapes and
//! extreme values.
//!
//! They are compiled into the library, not only into its tests, because a GPU must pass one seed before it is used,
//! and so that a browser can run them on each released bundle.

use burn::tensor::{Device, Tensor, TensorData};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{
    Activation, ColumnSlice, FusedOps, GatherIndices, LinearWeights, Norm, RotaryEmbedding, StateSpaceStep,
    has_simd_kernels, reference,
};

/// The outputs of one kernel and of its reference implementation for the same operands.
pub struct KernelCheck {
    /// The kernel's name.
    pub name: &'static str,
    /// The kernel's output, on the device under test.
    pub actual: Tensor<2>,
    /// The reference's output, on the CPU.
    pub expected: Tensor<2>,
    /// The largest permitted absolute difference between two corresponding values.
    pub tolerance: f32,
}

/// Runs each kernel of `device` on operands generated from `seed`.
///
/// The result is empty for a CPU without [SIMD kernels](has_simd_kernels): it runs the reference implementation, so
/// there is nothing to compare.
pub fn run_kernel_checks(seed: u64, device: &Device) -> Vec<KernelCheck> {
    if *device == Device::flex() && !has_simd_kernels(device) {
        return Vec::new();
    }
    let mut runners: Vec<(_, Runner)> = vec![
        ("linear", run_linear),
        ("integer linear", run_integer_linear),
        ("normalise", run_normalise),
        ("attention", run_attention),
        ("max pool", run_max_pool),
        ("depthwise convolution", run_depthwise_conv),
    ];
    // The CPU runs the reference implementation of these.
    if !has_simd_kernels(device) {
        runners.extend([("element-wise", run_elementwise as Runner), ("state space", run_state_space)]);
    }
    let checks = runners.into_iter().map(|(name, run)| {
        let create_case = |device: Device, is_reference| TestCase {
            seed,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            device,
            is_reference,
        };
        let (expected, tolerance) = run(&mut create_case(Device::flex(), true));
        KernelCheck { name, actual: run(&mut create_case(device.clone(), false)).0, expected, tolerance }
    });
    checks.collect()
}

/// Generates operands and runs one operation on them. Returns its output and the tolerance.
type Runner = fn(&mut TestCase) -> (Tensor<2>, f32);

/// The source of a [`Runner`]'s operands. Each runner is called twice with the same seed: once for the reference
/// implementation and once for the kernel.
struct TestCase {
    seed: u64,
    rng: Xoshiro256PlusPlus,
    device: Device,
    is_reference: bool,
}

/// Calls the implementation of `$operation` that `$case` selects.
macro_rules! run_operation {
    ($case:ident, $operation:ident($($argument:expr),*)) => {
        if $case.is_reference { reference::$operation($($argument),*) } else { crate::$operation($($argument),*) }
    };
}

impl TestCase {
    /// Returns a column count from 1 to about `max`. For half of the seeds it is a multiple of four, which a GPU reads
    /// as vectors.
    fn sample_width(&mut self, max: usize) -> usize {
        self.sample_count(max).next_multiple_of(self.select_by_seed(&[4, 1, 1, 4]))
    }

    /// Returns an integer in `1..=max`.
    fn sample_count(&mut self, max: usize) -> usize {
        self.rng.random_range(1..=max as u32) as usize
    }

    /// Cycles through `choices` as the seed increases.
    fn select_by_seed<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.seed as usize % choices.len()]
    }

    fn select_activation(&self) -> Activation {
        use Activation::*;
        self.select_by_seed(&[Gelu, Identity, Relu, Silu, Softplus])
    }

    /// Calls `sample` with probability ½.
    fn sample_option<T>(&mut self, sample: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.random::<bool>().then(|| sample(self))
    }

    /// Returns a contiguous matrix. `sample_value` receives each value's column index.
    fn generate_matrix(
        &mut self,
        shape: [usize; 2],
        sample_value: impl Fn(&mut Xoshiro256PlusPlus, usize) -> f32,
    ) -> Tensor<2> {
        let values = (0..shape[0] * shape[1]).map(|index| sample_value(&mut self.rng, index % shape[1]));
        Tensor::from_data(TensorData::new(values.collect(), shape), &self.device)
    }

    /// Returns values within `±magnitude` in one of three layouts: contiguous, sliced from a wider matrix, or
    /// transposed.
    fn sample_matrix(&mut self, [rows, columns]: [usize; 2], magnitude: f32) -> Tensor<2> {
        let sample_value = |rng: &mut Xoshiro256PlusPlus, _| rng.random_range(-magnitude..magnitude);
        match self.sample_count(3) {
            1 => self.generate_matrix([rows, columns], sample_value),
            2 => self.generate_matrix([rows, columns + 3], sample_value).narrow(1, 2, columns),
            _ => self.generate_matrix([columns, rows], sample_value).transpose(),
        }
    }

    fn sample_vector(&mut self, length: usize, magnitude: f32) -> Tensor<1> {
        self.sample_matrix([1, length], magnitude).reshape([length])
    }

    fn sample_norm(&mut self, channel_count: usize) -> Norm {
        Norm {
            gain: self.sample_vector(channel_count, 1.0),
            bias: self.sample_option(|case| case.sample_vector(channel_count, 1.0)),
            epsilon: 1e-5,
        }
    }

    fn sample_gather(&mut self, token_count: usize) -> GatherIndices {
        let (row_count, tap_count) = (self.sample_count(70), self.sample_count(9));
        let indices: Vec<usize> =
            (0..row_count * tap_count).map(|_| self.sample_count(token_count + 1) - 1).collect();
        GatherIndices::new(indices, tap_count, &self.device)
    }
}

fn run_linear(case: &mut TestCase) -> (Tensor<2>, f32) {
    const ROTARY_BLOCK: usize = 2 * RotaryEmbedding::PAIR_STRIDE;
    let (token_count, channel_count) = (case.sample_count(70), case.sample_width(40));
    let magnitude = case.select_by_seed(&[1.0, 1e-12, 1e12]);
    // Some operations exclude others, because WebGPU guarantees only eight storage bindings.
    let has_rotary = case.sample_count(3) == 1;
    let gather = case.sample_option(|case| case.sample_gather(token_count)).filter(|_| !has_rotary);
    let [row_count, input_dim] = (gather.as_ref()).map_or([token_count, channel_count], |gather| {
        [gather.row_count(), channel_count * gather.tap_count]
    });
    let sample_table = |case: &mut TestCase| case.sample_matrix([row_count, ROTARY_BLOCK], 1.0);
    let rotary =
        has_rotary.then(|| RotaryEmbedding { cos: sample_table(case), signed_sin: sample_table(case) });
    let output_dim = if has_rotary { ROTARY_BLOCK * case.sample_count(2) } else { case.sample_width(80) };
    // In a short row the values may be nearly equal, and rounding error then dominates their normalisation.
    let norm = case.sample_option(|case| case.sample_norm(input_dim)).filter(|_| input_dim > 7);
    let input_offset = case
        .sample_option(|case| case.sample_matrix([row_count, input_dim], magnitude))
        .filter(|_| norm.is_none());
    let residual = case
        .sample_option(|case| case.sample_matrix([row_count, output_dim], magnitude))
        .filter(|_| !has_rotary);
    let weight = case.sample_matrix([input_dim, output_dim], 1.0);
    let bias = case.sample_option(|case| case.sample_vector(output_dim, magnitude));
    let ops = FusedOps {
        gather: gather.as_ref(),
        input_offset: input_offset.as_ref(),
        norm: norm.as_ref(),
        residual: residual.as_ref(),
        activation: case.select_activation(),
        rotary: rotary.as_ref(),
    };
    let x = case.sample_matrix([token_count, channel_count], magnitude);
    let weights = LinearWeights::Float { weight, bias };
    let scales_with_input = norm.is_none() && ops.activation != Activation::Softplus;
    let output_magnitude = if scales_with_input { magnitude } else { magnitude.max(1.0) };
    (run_operation!(case, linear(&x, &weights, &ops)), 1e-5 * output_magnitude * (input_dim + 1) as f32)
}

/// The operands are exactly on quantisation levels, so only floating-point rounding error remains. The weights are
/// below, at and above the limit for 16-bit accumulation.
fn run_integer_linear(case: &mut TestCase) -> (Tensor<2>, f32) {
    let [row_count, input_dim, output_dim] =
        [case.sample_count(210), 1 + case.sample_count(90), case.sample_count(50)];
    let magnitude = case.select_by_seed(&[1.0, 1e-12, 1e-3, 1e12]);
    let max_level = [20, 32, 33, 60, 88][case.sample_count(5) - 1];
    let is_saturated = case.sample_count(3) == 1;
    // The first two columns hold `extremes`, which fix each row's quantisation scale.
    let sample_level =
        |rng: &mut Xoshiro256PlusPlus, column: usize, extremes: [i32; 2], [low, high]: [i32; 2]| match column
        {
            0 | 1 => extremes[column] as f32,
            _ if is_saturated => high as f32,
            _ => rng.random_range(low..=high) as f32,
        };
    let x = case.generate_matrix([row_count, input_dim], |rng, column| {
        (sample_level(rng, column, [0, 127], [0, 127]) - 40.0) * magnitude / 64.0
    });
    let sign = if case.rng.random() { 1.0 } else { -1.0 };
    let weight: Vec<f32> = (0..output_dim * input_dim)
        .map(|index| {
            sign * sample_level(&mut case.rng, index % input_dim, [-88, 0], [-max_level, max_level]) / 128.0
        })
        .collect();
    let bias: Vec<f32> = (0..output_dim).map(|_| case.rng.random_range(-magnitude..magnitude)).collect();
    let residual = case.sample_option(|case| case.sample_matrix([row_count, output_dim], magnitude));
    let weights = if case.is_reference {
        let weight = Tensor::<2>::from_data(TensorData::new(weight, [output_dim, input_dim]), &case.device);
        let bias = Tensor::from_data(TensorData::new(bias, [output_dim]), &case.device);
        LinearWeights::Float { weight: weight.transpose(), bias: Some(bias) }
    } else {
        LinearWeights::quantise(&weight, &bias, &case.device)
    };
    let activation = case.select_by_seed(&[Activation::Identity, Activation::Relu, Activation::Gelu]);
    let ops = FusedOps { residual: residual.as_ref(), activation, ..FusedOps::default() };
    (run_operation!(case, linear(&x, &weights, &ops)), 2e-6 * magnitude * input_dim as f32)
}

fn run_normalise(case: &mut TestCase) -> (Tensor<2>, f32) {
    let shape = [case.sample_count(70), 8 + case.sample_width(300)];
    let x = case.sample_matrix(shape, case.select_by_seed(&[1.0, 1e-12, 1e12]));
    let norm = case.sample_norm(shape[1]);
    (run_operation!(case, normalise(&x, &norm, case.select_activation())), 1e-4)
}

fn run_attention(case: &mut TestCase) -> (Tensor<2>, f32) {
    let [head_count, window_count, query_count, key_count] = [3, 3, 20, 90].map(|max| case.sample_count(max));
    let (key_dim, value_dim) = (case.sample_width(70), case.sample_width(70));
    let magnitude = case.select_by_seed(&[1.0, 0.01, 10.0]);
    let tensors =
        [(query_count, key_dim, magnitude), (key_count, key_dim, magnitude), (key_count, value_dim, 1.0)]
            .map(|(rows, dim, magnitude)| {
                case.sample_matrix([window_count * rows, 2 * head_count * dim], magnitude)
            });
    let operands = tensors.each_ref().map(|tensor| ColumnSlice::chunk(tensor, case.sample_count(2) - 1, 2));
    (run_operation!(case, attention(operands, head_count, window_count)), 2e-4)
}

fn run_max_pool(case: &mut TestCase) -> (Tensor<2>, f32) {
    let shape = [4 * case.sample_count(20), 2 * case.sample_width(20)];
    let x = case.sample_matrix(shape, case.select_by_seed(&[1.0, 1e-30, 1e30]));
    (run_operation!(case, max_pool(ColumnSlice::chunk(&x, 1, 2))), 0.0)
}

fn run_depthwise_conv(case: &mut TestCase) -> (Tensor<2>, f32) {
    let shape @ [token_count, channel_count] = [case.sample_count(30), case.sample_width(70)];
    let magnitude = case.select_by_seed(&[1.0, 1e-12, 1e12]);
    let (x, gather) = (case.sample_matrix(shape, magnitude), case.sample_gather(token_count));
    let kernel = case.sample_matrix([gather.tap_count, channel_count], 1.0);
    let bias = case.sample_vector(channel_count, magnitude);
    let activation = case.select_by_seed(&[Activation::Silu, Activation::Identity]);
    (run_operation!(case, depthwise_conv(&x, &gather, &kernel, &bias, activation)), 1e-5 * magnitude)
}

/// Chains the operations that only add, scale or move values.
fn run_elementwise(case: &mut TestCase) -> (Tensor<2>, f32) {
    let [run_count, run_length, width] =
        [case.sample_count(9), 1 + case.sample_count(4), case.sample_width(30)];
    let row_count = run_count * run_length;
    let [x, runs, factors, other] =
        [row_count, run_count, 1, row_count].map(|rows| case.sample_matrix([rows, width], 1.0));
    let x = run_operation!(case, add(&x, &runs));
    let x = run_operation!(case, scale_columns(&x, &factors));
    let x = run_operation!(case, blend(&x, &other, 0.7));
    let [x, other] = [[&x, &other], [&other, &x]].map(|[x, y]| run_operation!(case, concatenate(x, y, 1, 0)));
    let x = run_operation!(case, concatenate(&x, &other, 0, run_count));
    let gather = GatherIndices::new((0..x.dims()[0]).rev(), 1, &case.device);
    (run_operation!(case, select_rows(ColumnSlice::chunk(&x, case.sample_count(2) - 1, 2), &gather)), 1e-5)
}

fn run_state_space(case: &mut TestCase) -> (Tensor<2>, f32) {
    let [n, s, e] = [case.sample_count(30), case.sample_width(16), case.sample_width(70)];
    let [state, x, b, c, skip, gate] =
        &[[n * s, e], [n, e], [n, s], [n, s], [1, e], [n, e]].map(|shape| case.sample_matrix(shape, 1.0));
    let delta = &case.generate_matrix([n, e], |rng, _| rng.random_range(0.0..2.0));
    let a = &case.generate_matrix([s, e], |rng, _| rng.random_range(-16.0..0.0));
    let [state, output] =
        run_operation!(case, step_state_space(state, StateSpaceStep { x, delta, a, b, c, skip, gate }));
    (Tensor::cat(vec![state, output], 0), 1e-4)
}
