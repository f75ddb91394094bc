//! Optimises a subset of the adapters with AdamW, and checkpoints its state.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use burn::lr_scheduler::composed::ComposedLrSchedulerConfig;
use burn::lr_scheduler::cosine::CosineAnnealingLrSchedulerConfig;
use burn::lr_scheduler::linear::LinearLrSchedulerConfig;
use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;
use pollster::block_on;
use rand::SeedableRng;
use rayon::prelude::*;
use vlhtrack_checkpoint::TensorEntry;
use vlhtrack_core::{Error, Result};
use vlhtrack_model::tensor::{Tensors, read_values};

use crate::tensor_io::{encode_f32, read_tensors, write_tensors};
use crate::{Log, SeededRng};

/// The fraction of the steps over which the learning rate warms up.
const WARMUP_FRACTION: f64 = 0.03;
/// Each worker's gradient is clipped to this L2 norm, so that one outlier clip cannot dominate a step.
const MAX_GRADIENT_NORM: f32 = 1.0;

/// The optimiser of one stage: AdamW, with a linear warm-up and cosine annealing to zero.
pub struct StageOptimiser<'a> {
    /// The stage's name in the log.
    pub stage: &'static str,
    /// Only tensors whose names start with one of these are updated.
    pub trainable_prefixes: &'a [&'a str],
    pub step_count: usize,
    /// The peak learning rate, in `(0, 1]`.
    pub learning_rate: f64,
    pub weight_decay: f32,
    pub checkpoint_path: PathBuf,
    pub checkpoint_interval: Duration,
    pub log: Log<'a>,
}

/// The contents of a checkpoint.
struct OptimiserState {
    completed_steps: usize,
    parameters: Tensors,
    moments: BTreeMap<String, AdamWState<2>>,
}

impl StageOptimiser<'_> {
    /// Updates `weights` to minimise the sum of `compute_loss` over `workers`, which run in parallel.
    /// `compute_loss` gets all the adapters, and a generator that is seeded by the step and the worker alone, so a
    /// resumed run ends with the same weights.
    pub fn run<W: Send>(
        &self,
        weights: &mut Tensors,
        workers: &mut [W],
        compute_loss: impl Fn(&mut W, Tensors, &mut SeededRng) -> Result<Tensor<1>> + Sync,
    ) -> Result<()> {
        let adamw = AdamWConfig::new().with_weight_decay(self.weight_decay).with_epsilon(1e-8).build();
        let mut state = self.load_state(weights)?;
        let (mut last_checkpoint, mut losses) = (Instant::now(), Vec::new());
        for learning_rate in create_schedule(self.learning_rate, self.step_count).skip(state.completed_steps)
        {
            let results = workers.par_iter_mut().enumerate().map(|(index, worker)| {
                let mut rng = SeededRng::seed_from_u64((state.completed_steps * 64 + index) as u64);
                compute_gradients(weights, &state.parameters, |weights| {
                    compute_loss(worker, weights, &mut rng)
                })
            });
            let (step_losses, gradients): (Vec<f32>, Vec<Tensors>) = results.collect::<Result<_>>()?;
            losses.extend(step_losses);

            for (name, parameter) in &mut state.parameters {
                let gradient = gradients
                    .iter()
                    .filter_map(|worker_gradients| worker_gradients.get(name).cloned())
                    .fold(parameter.zeros_like(), Tensor::add);
                let (updated, moments) =
                    adamw.step(learning_rate, parameter.clone(), gradient, state.moments.remove(name));
                *parameter = updated;
                state.moments.extend(moments.map(|moments| (name.clone(), moments)));
            }
            state.completed_steps += 1;
            if last_checkpoint.elapsed() >= self.checkpoint_interval
                || state.completed_steps == self.step_count
            {
                self.save_state(&state)?;
                let mean_loss = losses.iter().sum::<f32>() / losses.len() as f32;
                (self.log)(format!(
                    "{}: step {} of {}, loss {mean_loss:.4}",
                    self.stage, state.completed_steps, self.step_count
                ));
                (last_checkpoint, losses) = (Instant::now(), Vec::new());
            }
        }
        weights.extend(state.parameters);
        Ok(())
    }

    /// Returns true if the checkpoint has completed every step, so that the stage's data is not needed.
    pub fn is_complete(&self, weights: &Tensors) -> Result<bool> {
        Ok(self.load_state(weights)?.completed_steps >= self.step_count)
    }

    /// Reads the checkpoint, or starts from `weights` if there is none.
    fn load_state(&self, weights: &Tensors) -> Result<OptimiserState> {
        let mut parameters = weights.clone();
        parameters.retain(|name, _| self.trainable_prefixes.iter().any(|prefix| name.starts_with(prefix)));
        let mut state = OptimiserState { completed_steps: 0, parameters, moments: BTreeMap::new() };
        if !self.checkpoint_path.exists() {
            return Ok(state);
        }
        for (name, parameter) in &mut state.parameters {
            let names = [name.as_str(), &format!("{name}.mean"), &format!("{name}.square"), "step"];
            let [saved, moment_1, moment_2, step] =
                read_tensors(&self.checkpoint_path, names, &parameter.device())?;
            (*parameter, state.completed_steps) = (saved, block_on(read_values(step))?[0] as usize);
            let momentum =
                AdaptiveMomentumState { time: state.completed_steps, moment_1, moment_2, max_moment_2: None };
            state.moments.insert(name.clone(), AdamWState { momentum });
        }
        Ok(state)
    }

    fn save_state(&self, state: &OptimiserState) -> Result<()> {
        let mut entries = vec![TensorEntry::f32("step", &[1, 1], &[state.completed_steps as f32])];
        for (name, parameter) in &state.parameters {
            entries.push(encode_f32(name, parameter.clone())?);
        }
        for (name, AdamWState { momentum }) in &state.moments {
            entries.push(encode_f32(&format!("{name}.mean"), momentum.moment_1.clone())?);
            entries.push(encode_f32(&format!("{name}.square"), momentum.moment_2.clone())?);
        }
        write_tensors(&self.checkpoint_path, &entries)
    }
}

/// Yields the learning rate of each of `step_count` steps: a linear warm-up times a cosine from `peak_rate` to 0.
fn create_schedule(peak_rate: f64, step_count: usize) -> impl Iterator<Item = f64> {
    // burn requires a positive initial rate and at least one iteration.
    let warmup_steps = (WARMUP_FRACTION * step_count as f64) as usize;
    let initial_factor = 1.0 / (warmup_steps + 1) as f64;
    let mut scheduler = ComposedLrSchedulerConfig::new()
        .linear(LinearLrSchedulerConfig::new(initial_factor, 1.0, warmup_steps.max(1)))
        .cosine(CosineAnnealingLrSchedulerConfig::new(peak_rate, step_count.max(1)))
        .init()
        .expect("`peak_rate` is in (0, 1]");
    std::iter::repeat_with(move || scheduler.step().base()).take(step_count)
}

/// Returns the loss, and its clipped gradient for each of `parameters` that it depends on. The other `weights`
/// are constants.
fn compute_gradients(
    weights: &Tensors,
    parameters: &Tensors,
    compute_loss: impl FnOnce(Tensors) -> Result<Tensor<1>>,
) -> Result<(f32, Tensors)> {
    let leaves: Tensors = parameters
        .iter()
        .map(|(name, value)| (name.clone(), value.clone().autodiff().require_grad()))
        .collect();
    let loss = compute_loss(weights.clone().into_iter().chain(leaves.clone()).collect())?;
    let loss_value = block_on(read_values(loss.clone()))
        .map_err(|error| Error::Invalid(format!("training failed: {error}")))?[0];
    let mut all_gradients = loss.backward();
    let gradients: Tensors = leaves
        .into_iter()
        .filter_map(|(name, leaf)| Some((name, leaf.grad_remove(&mut all_gradients)?)))
        .collect();
    let squared_norms = gradients.values().map(|gradient| gradient.clone().square().sum()).collect();
    let norm = block_on(read_values(Tensor::cat(squared_norms, 0).sum().sqrt()))?[0];
    let scale = (MAX_GRADIENT_NORM / norm).min(1.0);
    Ok((loss_value, gradients.into_iter().map(|(name, gradient)| (name, gradient * scale)).collect()))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use vlhtrack_model::cpu;

    use super::*;

    #[test]
    fn schedule_warms_up_to_its_peak_and_anneals_to_zero() {
        let rates: Vec<f64> = create_schedule(0.1, 1000).collect();
        assert_eq!(rates.len(), 1000);
        assert!(rates[..=30].is_sorted() && rates[30..].iter().rev().is_sorted());
        assert!(
            rates[0] < 0.005 && rates[30] > 0.099 && (rates[500] - 0.05).abs() < 1e-9 && rates[999] < 1e-6
        );
        assert_eq!(create_schedule(0.1, 0).count(), 0);
        assert_eq!(create_schedule(0.1, 1).collect::<Vec<_>>(), [0.1]);
    }

    #[test]
    fn optimiser_converges_and_resumes_to_the_same_weights() {
        let directory = tempfile::tempdir().unwrap();
        let run_stage = |checkpoint_name: &str, failing_call: Option<usize>| {
            let optimiser = StageOptimiser {
                stage: "test",
                trainable_prefixes: &["free"],
                step_count: 100,
                learning_rate: 0.1,
                weight_decay: 0.0,
                checkpoint_path: directory.path().join(checkpoint_name),
                checkpoint_interval: Duration::ZERO,
                log: &drop,
            };
            let mut weights: Tensors =
                ["free", "frozen"].map(|name| (name.into(), Tensor::ones([1, 1], &cpu()))).into();
            optimiser.run(&mut weights, &mut [0, 0], |call_count, weights, rng| {
                *call_count += 1;
                let residual =
                    weights["free"].clone() + weights["frozen"].clone() - rng.random_range(2.9..3.1);
                if Some(*call_count) == failing_call {
                    return Err(Error::Invalid("interrupted".into()));
                }
                Ok(residual.square().sum())
            })?;
            block_on(read_values(Tensor::cat(weights.into_values().collect(), 0)))
        };
        let expected = run_stage("uninterrupted", None).unwrap();
        assert!((expected[0] - 2.0).abs() < 0.05 && expected[1] == 1.0, "{expected:?}");
        assert!(run_stage("interrupted", Some(40)).is_err());
        // A run that restarted from step 0 would fail at call 70.
        assert_eq!(run_stage("interrupted", Some(70)).unwrap(), expected);
    }
}
