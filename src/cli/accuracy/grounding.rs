//! Finding a target from words alone, and tracking from there.

use std::path::Path;

use anyhow::{Context, Result};
use pollster::block_on;
use rayon::prelude::*;
use vlhtrack_core::cube::Cube;
use vlhtrack_core::{Error, FileError, Rect};
use vlhtrack_formats::{Descriptions, Folder, ReadOptions, boxes};
use vlhtrack_tracker::grounding::{FindOptions, FoundObject, FrameSearch};

use super::clip::Clip;
use super::evaluator::{Evaluator, TextSource, Variant};
use super::table::Table;

const MIN_FOUND_IOU: f64 = 0.5;
/// Objects that are in none of the clips.
const ABSENT_PHRASES: [&str; 5] =
    ["a giraffe", "a red umbrella", "a laptop", "a yellow school bus", "a black cat"];
/// Rows of a CAVE scene, a model-written phrase and the model-labelled boxes that fit it, at 256 × 256 pixels.
const CAVE_PHRASES: &str = include_str!("cave_phrases.csv");

/// Returns what each of `phrases` finds in `cube`.
fn find_phrases(evaluator: &Evaluator, cube: &Cube, phrases: &[&str]) -> Result<Vec<Vec<FoundObject>>> {
    let mut search = FrameSearch::new(evaluator.network.clone(), cube, evaluator.config.clone())?;
    phrases.iter().map(|phrase| Ok(block_on(search.find_objects(phrase, &FindOptions::default()))?)).collect()
}

/// Returns the index of the first of `objects` that is one of `expected`.
fn find_rank(objects: &[FoundObject], expected: &[Rect]) -> Option<usize> {
    objects.iter().position(|object| expected.iter().any(|rect| rect.iou(&object.rect) >= MIN_FOUND_IOU))
}

fn add_count(table: &mut Table, label: &str, outcomes: impl Iterator<Item = bool>) {
    let outcomes: Vec<bool> = outcomes.collect();
    table.add_row(&[
        label.into(),
        format!("{} of {}", outcomes.iter().filter(|is_true| **is_true).count(), outcomes.len()),
    ]);
}

/// Evaluates those of `videos` that the descriptions file at `phrases_path` names, and CAVE's scenes if given.
pub fn evaluate_grounding(
    evaluator: &Evaluator,
    mut videos: Vec<Clip>,
    phrases_path: &Path,
    cave_directory: Option<&Path>,
) -> Result<Vec<Table>> {
    let read_descriptions = |videos: &[Clip]| {
        Descriptions::read(phrases_path, &videos.iter().map(|clip| clip.name.clone()).collect::<Vec<_>>())
    };
    if let Err(Error::File { cause, .. }) = read_descriptions(&videos)
        && let FileError::MissingDescriptions { sequences } = *cause
        && sequences.len() < videos.len()
    {
        videos.retain(|clip| !sequences.contains(&clip.name));
    }
    let descriptions = read_descriptions(&videos)?;
    let results = videos.par_iter().map(|clip| {
        let phrase = descriptions.get(&clip.name).expect("the others are removed");
        let mut found =
            find_phrases(evaluator, &clip.read_frame(1)?, &[&[phrase][..], &ABSENT_PHRASES].concat())?;
        let objects = found.remove(0);
        let rank = find_rank(&objects, clip.read_ground_truth()?[0].as_slice());
        let mut aucs = [0.0, evaluator.compute_aucs(std::slice::from_ref(clip), &Variant::fast())?[0]];
        if let Some(best) = objects.first() {
            let text = TextSource::Given(phrase.to_owned().into());
            let variant = Variant { text, found_box: Some(best.rect), ..Variant::fast() };
            aucs[0] = evaluator.compute_aucs(std::slice::from_ref(clip), &variant)?[0];
        }
        Ok((rank, found, aucs))
    });
    let results: Vec<_> = results.collect::<Result<_>>()?;

    let mut counts = Table::new(&["From words", "Count"]);
    add_count(
        &mut counts,
        "Video: the first candidate is right",
        results.iter().map(|(rank, ..)| *rank == Some(0)),
    );
    add_count(&mut counts, "Video: one of three is right", results.iter().map(|(rank, ..)| rank.is_some()));
    let absent_results = results.iter().flat_map(|(_, found, _)| found);
    add_count(&mut counts, "Video: an absent object is refused", absent_results.map(Vec::is_empty));
    if let Some(directory) = cave_directory {
        add_count(
            &mut counts,
            "CAVE: the first candidate is right",
            evaluate_cave(evaluator, directory)?.into_iter(),
        );
    }
    let mut tracking = Table::for_comparisons("Tracking from words, against from the true box", "AUC");
    for (label, is_filtered) in [("All clips", false), ("Those whose first candidate is right", true)] {
        let included = results.iter().filter(|(rank, ..)| !is_filtered || *rank == Some(0));
        let (aucs, box_aucs): (Vec<f64>, Vec<f64>) = included.map(|(.., aucs)| (aucs[0], aucs[1])).unzip();
        tracking.add_comparison(label, &aucs, &box_aucs);
    }
    Ok(vec![counts, tracking])
}

/// Returns whether each of `CAVE_PHRASES` finds its object first. `directory` holds `SCENE.npz`.
fn evaluate_cave(evaluator: &Evaluator, directory: &Path) -> Result<Vec<bool>> {
    let rows: Vec<Vec<&str>> = CAVE_PHRASES.lines().map(|line| line.split(',').collect()).collect();
    let mut outcomes = Vec::new();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let cube = Folder::at(&directory.join(rows[0][0]).with_extension("npz"))?
            .open(0, &ReadOptions::default())?
            .frame(1)?;
        let found = find_phrases(evaluator, &cube, &rows.iter().map(|row| row[1]).collect::<Vec<_>>())?;
        for (row, objects) in rows.iter().zip(found) {
            let expected: Option<Vec<Rect>> = row[2].split(';').map(boxes::parse_row).collect();
            outcomes
                .push(find_rank(&objects, &expected.context("a box in CAVE_PHRASES is invalid")?) == Some(0));
        }
    }
    Ok(outcomes)
}
