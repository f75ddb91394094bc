//! The effect of the description on the AUC.

use std::borrow::Cow;

use anyhow::Result;
use vlhtrack_core::cube::Sensor;
use vlhtrack_simulator::Challenge;
use vlhtrack_tracker::Module;

use super::evaluator::{DEFAULT_FRAME_COUNT, Evaluator, TextSource, Variant};
use super::table::Table;

const WRONG_TEXT: TextSource = TextSource::Given(Cow::Borrowed("A large purple umbrella with white dots."));

pub fn compare_sentences(evaluator: &Evaluator) -> Result<Table> {
    let mut table = Table::for_comparisons("The right sentence against", "AUC");
    let pairs = evaluator.simulate_clips(Challenge::Pair, &[Sensor::Vis], 12, DEFAULT_FRAME_COUNT)?;
    let correct_aucs = evaluator.compute_aucs(&pairs, &Variant::default())?;
    for (label, variant) in [
        ("the other object's", Variant::with_text(TextSource::Distractor)),
        ("`--without language`", Variant::without(Module::Language)),
    ] {
        let aucs = evaluator.compute_aucs(&pairs, &variant)?;
        table.add_comparison(format!("Two objects in the box: {label}"), &correct_aucs, &aucs);
    }

    let mut scenes = evaluator.simulate_clips(Challenge::Plain, &Sensor::ALL, 3, DEFAULT_FRAME_COUNT)?;
    scenes.extend(evaluator.simulate_clips(Challenge::LookAlike, &Sensor::ALL, 3, DEFAULT_FRAME_COUNT)?);
    let correct_aucs = evaluator.compute_aucs(&scenes, &Variant::default())?;
    let aucs = evaluator.compute_aucs(&scenes, &Variant::with_text(WRONG_TEXT))?;
    table.add_comparison("Plain and look-alike scenes: a wrong one", &correct_aucs, &aucs);
    Ok(table)
}
