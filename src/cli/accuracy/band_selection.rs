//! How well the bands that a sentence selects separate the target from its surround.

use anyhow::Result;
use ndarray::Axis;
use rayon::prelude::*;
use vlhtrack_core::cube::{Cube, Sensor};
use vlhtrack_simulator::{Challenge, Scene};
use vlhtrack_tracker::Model;
use vlhtrack_tracker::bands::{Candidates, ClassSeparation};

use super::clip::Clip;
use super::evaluator::{Evaluator, space_bands_evenly};
use super::table::Table;

const SCENE_COUNT: usize = 300;
const BASELINES: [&str; 4] =
    ["another scene's sentence", "`--without language`", "evenly spaced bands", "the highest-variance bands"];

/// The measurements on one scene's first frame.
struct SelectionScores {
    /// `[mean contrast, Mahalanobis distance]` of the bands of the correct sentence, and then of each of `BASELINES`.
    separations: [[f64; 2]; 1 + BASELINES.len()],
    /// The mean wavelength in nm of the bands selected for a red object and for a blue one.
    mean_wavelengths: [f64; 2],
}

pub fn compare_methods(evaluator: &Evaluator) -> Result<Table> {
    let mut table = Table::for_comparisons("The right sentence's bands against", "Separation");
    let mut visible_wavelengths = Vec::new();
    let red = evaluator.text_encoder.embed("I mean the tile that is red.")?;
    let blue = evaluator.text_encoder.embed("I mean the tile that is blue.")?;
    for (group, sensors) in [("VIS", &[Sensor::Vis][..]), ("NIR and RedNIR", &[Sensor::Nir, Sensor::Rednir])]
    {
        let clips = evaluator.simulate_clips(Challenge::Plain, sensors, SCENE_COUNT, 2)?;
        let scenes: Vec<&Scene> = clips.iter().filter_map(Clip::as_scene).collect();
        let embeddings =
            scenes.par_iter().map(|scene| Ok(evaluator.text_encoder.embed(scene.description())?));
        let embeddings = embeddings.collect::<Result<Vec<_>>>()?;
        let scores: Vec<SelectionScores> = (0..SCENE_COUNT)
            .into_par_iter()
            .map(|index| {
                let (correct, wrong) = (&embeddings[index], &embeddings[(index + 1) % SCENE_COUNT]);
                score_selections(evaluator, scenes[index], [correct, wrong, &red, &blue])
            })
            .collect();
        for (metric_index, metric) in ["each band", "jointly"].into_iter().enumerate() {
            let collect_column = |method_index: usize| -> Vec<f64> {
                scores.iter().map(|scene| scene.separations[method_index][metric_index]).collect()
            };
            for (method_index, baseline) in (1..).zip(BASELINES) {
                let label = format!("{group}, {metric}: {baseline}");
                table.add_comparison(label, &collect_column(0), &collect_column(method_index));
            }
        }
        if sensors == [Sensor::Vis] {
            visible_wavelengths = scores.iter().map(|scene| scene.mean_wavelengths).collect();
        }
    }
    let (red_nm, blue_nm): (Vec<f64>, Vec<f64>) =
        visible_wavelengths.iter().map(|&[red, blue]| (red, blue)).unzip();
    let shorter_count = visible_wavelengths.iter().filter(|[red, blue]| blue < red).count();
    let label = format!("VIS, mean nm: \"red\" against \"blue\", which is shorter in {shorter_count}");
    table.add_comparison(label, &red_nm, &blue_nm);
    Ok(table)
}

/// `embeddings` are those of the scene's own sentence, another scene's, a red object's and a blue object's.
fn score_selections(evaluator: &Evaluator, scene: &Scene, embeddings: [&[f32]; 4]) -> SelectionScores {
    let (cube, rect) = (scene.render_frame(1), scene.initial_box());
    let candidates = Candidates::new(&cube, &rect);
    let select_bands = |embedding| {
        candidates.select(evaluator.network.band_projection(), embedding, &evaluator.config.bands).selected
    };
    let [correct, wrong, red, blue] = embeddings.map(|embedding| select_bands(Some(embedding)));
    let evenly_spaced = space_bands_evenly(cube.band_count());

    let all_bands: Vec<usize> = (0..cube.band_count()).collect();
    let separation = ClassSeparation::new(&cube, &rect, scene.target_mask(1), &all_bands);
    let wavelengths = cube.wavelengths().expect("a simulated cube has wavelengths");
    SelectionScores {
        separations: [correct, wrong, select_bands(None), evenly_spaced, find_highest_variance_bands(&cube)]
            .map(|bands| {
                [separation.mean_contrast(&bands), separation.mahalanobis_distance(&bands)].map(f64::from)
            }),
        mean_wavelengths: [red, blue]
            .map(|bands| bands.iter().map(|&band| f64::from(wavelengths[band]) / 3.0).sum()),
    }
}

fn find_highest_variance_bands(cube: &Cube) -> [usize; 3] {
    let variances: Vec<f32> = cube.values().axis_iter(Axis(2)).map(|band| band.var(0.0)).collect();
    let mut bands: Vec<usize> = (0..variances.len()).collect();
    bands.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
    [bands[0], bands[1], bands[2]]
}
