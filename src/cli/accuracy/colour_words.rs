//! Whether colour words and phrasings that training never saw steer LBSM, on real frames.

use anyhow::{Context, Result};
use vlhtrack_tracker::Model;
use vlhtrack_tracker::bands::Candidates;

use super::clip::Clip;
use super::evaluator::Evaluator;
use super::table::Table;

/// The bluer colour comes first. All are names of the simulator's test split.
const COLOUR_PAIRS: [[&str; 2]; 10] = [
    ["navy", "crimson"],
    ["navy", "vermilion"],
    ["navy", "golden"],
    ["azure", "crimson"],
    ["azure", "vermilion"],
    ["azure", "mustard"],
    ["turquoise", "crimson"],
    ["turquoise", "golden"],
    ["emerald", "crimson"],
    ["emerald", "vermilion"],
];
const PHRASINGS: [&str; 5] = [
    "a rather battered {} woollen scarf",
    "keep watching the lorry with the {} cab",
    "the wheelbarrow, {} all over",
    "a teenager whose raincoat is {}",
    "{} teapot beside the window",
];

/// Each pair of sentences is tried on one of `clips`, in rotation.
pub fn evaluate_colour_words(evaluator: &Evaluator, clips: &[Clip]) -> Result<Table> {
    let mut frames = Vec::new();
    for clip in clips {
        let (cube, rect) = (clip.read_frame(1)?, clip.read_ground_truth()?[0].context("frame 1 has no box")?);
        let wavelengths =
            cube.wavelengths().with_context(|| format!("{}: it has no wavelengths", clip.name))?;
        frames.push((Candidates::new(&cube, &rect), wavelengths.to_vec()));
    }
    let pairs = PHRASINGS
        .iter()
        .flat_map(|phrasing| COLOUR_PAIRS.map(|pair| pair.map(|word| phrasing.replace("{}", word))));
    let (mut bluer_nm, mut redder_nm) = (Vec::new(), Vec::new());
    for (sentences, (candidates, wavelengths)) in pairs.zip(frames.iter().cycle()) {
        for (sentence, means) in sentences.iter().zip([&mut bluer_nm, &mut redder_nm]) {
            let embedding = evaluator.text_encoder.embed(sentence)?;
            let selection = candidates.select(
                evaluator.network.band_projection(),
                Some(&embedding),
                &evaluator.config.bands,
            );
            means
                .push(selection.selected.iter().map(|band| f64::from(wavelengths[*band])).sum::<f64>() / 3.0);
        }
    }
    let shorter_count = bluer_nm.iter().zip(&redder_nm).filter(|(bluer, redder)| bluer < redder).count();
    let mut table = Table::for_comparisons("Unseen words, on real frames", "Mean nm");
    table.add_comparison(
        format!("The redder against the bluer, which is shorter in {shorter_count}"),
        &redder_nm,
        &bluer_nm,
    );
    Ok(table)
}
