//! DTUM and Mamba. The reference values come from transformers' Mamba, through `tests/reference/make.py`.

use burn::tensor::Tensor;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use vlhtrack_tracker::model::TemplateUpdate;

use crate::adapters::mamba::MambaBlock;
use crate::adapters::{AdapterConfig, Dtum, create_untrained_adapters, validate_adapters};
use crate::tensor::upload;
use crate::testing::{assert_close, load_reference, to_values};
use crate::weights::Weights;
use crate::{Precision, SHIPPED, cpu};

const MAMBA: TemplateUpdate = TemplateUpdate::Mamba { alpha: 0.7 };
/// The number of tokens in a frame of the reference.
const TOKEN_COUNT: usize = 3;

fn load_frames(reference: &Weights, name: &str, channel_count: i64) -> Vec<Tensor<2>> {
    reference.load_tensor(name, [-1, channel_count]).unwrap().split(TOKEN_COUNT, 0)
}

fn load_dtum(adapters: &[u8]) -> Dtum {
    let weights = Weights::parse(adapters, &cpu(), Precision::Float).unwrap();
    Dtum::load(&weights.scope("dtum"), validate_adapters(adapters).unwrap().mamba_block_count).unwrap()
}

#[test]
fn stepping_mamba_frame_by_frame_equals_scanning_the_sequence() {
    let reference = load_reference("dtum");
    let block = MambaBlock::load(&reference.scope("blocks.0")).unwrap();
    let mut state = block.init_state(TOKEN_COUNT);
    let outputs = load_frames(&reference, "sequence", 6)
        .into_iter()
        .flat_map(|frame| to_values(block.step(&mut state, frame)));
    assert_close(&reference, "scanned", &outputs.collect::<Vec<_>>(), 1e-5);
}

#[test]
fn dtum_matches_a_reference_that_rescans_its_history() {
    let reference = load_reference("dtum");
    let dtum = Dtum::load(&reference, 2).unwrap();
    let mut frames = load_frames(&reference, "currents", 5).into_iter();
    let mut state = dtum.init_state(frames.next().unwrap(), MAMBA).unwrap();
    let templates = frames.flat_map(|current| {
        dtum.step(&mut state, current);
        to_values(state.template())
    });
    assert_close(&reference, "templates", &templates.collect::<Vec<_>>(), 1e-5);
}

#[test]
fn dtum_is_a_running_average_before_training_or_without_mamba() {
    let is_step_close_to = |expected: f32, adapters: &[u8], update| {
        let dtum = load_dtum(adapters);
        let mut state = dtum.init_state(Tensor::full([2, 64], 1.0, &cpu()), update).unwrap();
        dtum.step(&mut state, Tensor::full([2, 64], 11.0, &cpu()));
        to_values(state.template()).iter().all(|value| (value - expected).abs() < 1e-6)
    };
    assert!(is_step_close_to(4.0, &create_untrained_adapters(&AdapterConfig::default()), MAMBA));
    assert!(is_step_close_to(6.0, SHIPPED, TemplateUpdate::RunningAverage { alpha: 0.5 }));
    assert!(!is_step_close_to(4.0, SHIPPED, MAMBA));
}

/// Each token is a separate sequence: one is constant, one alternates in sign, and two are noise.
#[test]
fn trained_dtum_stays_bounded_over_ten_thousand_steps() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut sample_noise =
        |bound: f32| -> Vec<f32> { (0..64).map(|_| rng.random_range(-bound..bound)).collect() };
    let (dtum, constant) = (load_dtum(SHIPPED), sample_noise(3.0));
    let mut state = dtum.init_state(Tensor::zeros([4, 64], &cpu()), MAMBA).unwrap();
    // The largest magnitude in the template and in Mamba's state, for each 1,000 steps.
    let mut maxima = [[0f32; 2]; 10];
    for step in 0..10_000 {
        let alternating = constant.iter().map(|value| if step % 2 == 0 { *value } else { -value }).collect();
        let current = [constant.clone(), alternating, sample_noise(1.0), sample_noise(5.0)].concat();
        dtum.step(&mut state, upload(current, [4, 64], &cpu()));
        let [_, h] = state.collect_mamba_states().unwrap();
        for (maximum, tensor) in maxima[step / 1000].iter_mut().zip([state.template(), h]) {
            *maximum = maximum.max(to_values(tensor.abs().max())[0]);
        }
    }
    assert!(maxima.as_flattened().iter().all(|maximum| *maximum < 10.0), "{maxima:?}");
    let [early, late] = [&maxima[..5], &maxima[5..]].map(|half| half.iter().map(|[_, h]| h).sum::<f32>());
    assert!(late < 2.0 * early, "the state keeps growing: {maxima:?}");
}
