//! Step 4: the feature vector of a candidate band, which Eq. 5 projects to text space.
//!
//! The paper does not specify its contents. Ours encodes the wavelength and not the band index, so that one
//! trained projection serves every camera.
//!
//! | Entries | Count | What the projection can represent with them |
//! |---|--:|---|
//! | Gaussian basis functions of the wavelength | 21 | "a red object has high contrast at 620 nm" |
//! | the same, times the signed contrast of the box against its surround | 21 | "… because it is brighter there" |
//! | the band's absolute contrast, and the separability of the best triple that includes it | 2 | preferences that hold for any description |
//! | `Ê`, `s` and a constant 1 | 3 | the results of steps 1 and 2, and a bias |

use ndarray::{Array1, Array2};
use vlhtrack_core::cube::{Bands, Cube};

use super::joint::ScoredTriple;
use super::separation::ClassSeparation;

/// The basis functions overlap and span 400 to 1,000 nm, so a linear map of them can favour any wavelength.
const BASIS_COUNT: usize = 21;
const BASIS_START_NM: f32 = 400.0;
const BASIS_SPACING_NM: f32 = 30.0;
/// Length of a band's descriptor.
pub const DESCRIPTOR_DIM: usize = 2 * BASIS_COUNT + 5;

/// Returns `[candidates, DESCRIPTOR_DIM]`. `separation` and `triples` are those of `candidates`, and
/// `normalised_entropy` and `score` are `[bands]`. Every entry is invariant to exposure.
pub fn compute_descriptors(
    cube: &Cube,
    candidates: &[usize],
    separation: &ClassSeparation,
    triples: &[ScoredTriple],
    normalised_entropy: &Array1<f32>,
    score: &Array1<f32>,
) -> Array2<f32> {
    let max_separability = triples.iter().map(|(_, separability)| *separability).fold(f32::MIN, f32::max);
    // 1 for a member of the most separable triple, and towards 0 for a band that is only in worse ones.
    let compute_triple_score = |index: usize| {
        let including = triples.iter().filter(|(triple, _)| triple.contains(&index));
        let best = including.map(|(_, separability)| *separability).reduce(f32::max);
        best.map_or(0.0, |separability| (8.0 * (separability - max_separability)).exp())
    };

    let descriptors = candidates.iter().enumerate().flat_map(|(index, band)| {
        let nm = get_wavelength_nm(cube, *band);
        let basis = (0..BASIS_COUNT).map(move |centre| {
            nm.map_or(0.0, |nm| (-((nm - BASIS_START_NM) / BASIS_SPACING_NM - centre as f32).powi(2)).exp())
        });
        let contrast = separation.signed_contrast(index);
        let signed_basis = basis.clone().map(move |value| value * contrast.tanh());
        basis.chain(signed_basis).chain([
            contrast.abs().ln_1p(),
            compute_triple_score(index),
            normalised_entropy[*band],
            score[*band],
            1.0,
        ])
    });
    Array2::from_shape_vec((candidates.len(), DESCRIPTOR_DIM), descriptors.collect())
        .expect("each candidate yields DESCRIPTOR_DIM values")
}

/// Returns the centre wavelength of `band`, if known. An RGB image uses nominal values.
fn get_wavelength_nm(cube: &Cube, band: usize) -> Option<f32> {
    match cube.bands() {
        Bands::Wavelengths(nm) => Some(nm[band]),
        Bands::Photo if cube.band_count() == 3 => Some([610.0, 550.0, 465.0][band]),
        _ => None,
    }
}
