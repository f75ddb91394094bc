//! Step 5: the joint choice of three bands, and whether the image encoder sees them.
//!
//! A departure from the paper, which takes the three bands that rank highest one by one. Those are usually neighbours,
//! and so nearly copies of one another.

use ndarray::Array3;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Bands, Cube, FalseColour};

use super::ClassSeparation;

/// Side of the grid on which the target and its surround are resampled.
const GRID_SIZE: usize = 48;

/// Three indices into the candidates, and their [`ClassSeparation::separability`].
pub type ScoredTriple = ([usize; 3], f32);

/// Returns the triple with the highest separability plus `text_weight` times the sum of its `similarities`.
pub fn select_triple(triples: &[ScoredTriple], similarities: &[f32], text_weight: f32) -> Option<[usize; 3]> {
    let compute_score = |(triple, separability): &ScoredTriple| {
        separability + text_weight * triple.iter().map(|index| similarities[*index]).sum::<f32>()
    };
    triples.iter().max_by(|a, b| compute_score(a).total_cmp(&compute_score(b))).map(|(triple, _)| *triple)
}

/// Returns the [`ClassSeparation::separability`] of `bands` minus that of `false_colour`, for the target in `rect`.
pub fn compute_band_gain(cube: &Cube, rect: &Rect, bands: [usize; 3], false_colour: &FalseColour) -> f32 {
    // The bands and then the false colour's three channels, over twice the box.
    let region = rect.scaled(2.0);
    let values = Array3::from_shape_fn((GRID_SIZE, GRID_SIZE, 6), |(y, x, channel)| {
        let spectrum = cube.spectrum_at(region.cell_centre(GRID_SIZE, y * GRID_SIZE + x));
        bands
            .get(channel)
            .map_or_else(|| false_colour.linear_rgb(spectrum)[channel - 3], |band| spectrum[*band])
    });
    let patch = Cube::new(values, Bands::Unlabelled).expect("the grid is not empty");
    let target = patch.bounds().scaled(0.5);
    let separation =
        ClassSeparation::new(&patch, &target, |point| target.contains(point), &[0, 1, 2, 3, 4, 5]);
    separation.separability(&[0, 1, 2]) - separation.separability(&[3, 4, 5])
}
