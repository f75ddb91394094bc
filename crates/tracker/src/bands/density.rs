//! Step 2: density peaks among the bands (Eq. 3 and 4, after Rodriguez and Laio, 2014).
//!
//! Band `i` of `N` is the point `(i/N, Ê_i)`. A good representative has two properties. It has many bands nearby
//! (high density), so it can replace them. And it is far from every denser band (high isolation), so it does not
//! duplicate a better representative.
//!
//! | In the code | In the paper | Definition |
//! |---|---|---|
//! | `distance` | D | the Euclidean distance between two bands' points |
//! | `cutoff` | τ | a low quantile of D |
//! | `density` | ρ | `ρ_i = Σ_j exp(-(D_ij / τ)²)` |
//! | `isolation` | δ | the distance to the nearest denser band; for the densest band, to the farthest band |
//! | `score` | s | `s_i = ρ_i δ_i / max(ρδ)` |

use ndarray::{Array1, Array2};
use vlhtrack_core::cube::quantile;

/// The fraction of band pairs that are closer than τ. The paper gives 1 to 2 %.
const CUTOFF_QUANTILE: f32 = 0.02;

/// ρ, δ and s, each `[bands]`.
pub struct DensityPeaks {
    pub density: Array1<f32>,
    pub isolation: Array1<f32>,
    pub score: Array1<f32>,
}

/// Computes ρ, δ and s from `normalised_entropy`, which is `Ê`, `[bands]`.
pub fn find_density_peaks(normalised_entropy: &Array1<f32>) -> DensityPeaks {
    let n = normalised_entropy.len();
    if n == 1 {
        return DensityPeaks {
            density: Array1::zeros(1),
            isolation: Array1::zeros(1),
            score: Array1::ones(1),
        };
    }
    let distance = Array2::from_shape_fn((n, n), |(i, j)| {
        (i.abs_diff(j) as f32 / n as f32).hypot(normalised_entropy[i] - normalised_entropy[j])
    });
    let other_bands = |i: usize| (0..n).filter(move |j| *j != i);

    // The diagonal is excluded: with few bands, its zeros alone would make τ zero.
    let mut pair_distances: Vec<f32> =
        distance.indexed_iter().filter(|((i, j), _)| i != j).map(|(_, d)| *d).collect();
    let cutoff = quantile(&mut pair_distances, CUTOFF_QUANTILE);
    let kernel = |i: usize, j: usize| (-(distance[[i, j]] / cutoff).powi(2)).exp();
    let density: Array1<f32> = (0..n).map(|i| other_bands(i).map(|j| kernel(i, j)).sum()).collect(); // Eq. 3

    // Two bands that are each other's only neighbour have equal density. The lower index counts as denser, or
    // both would be peaks.
    let is_denser = |j: usize, i: usize| density[j] > density[i] || (density[j] == density[i] && j < i);
    let isolation = Array1::from_shape_fn(n, |i| {
        let to_denser =
            other_bands(i).filter(|j| is_denser(*j, i)).map(|j| distance[[i, j]]).reduce(f32::min);
        to_denser.unwrap_or_else(|| distance.row(i).fold(0.0, |max, d| d.max(max)))
    });

    let product = &density * &isolation;
    let score = &product / product.fold(0.0, |max, value| value.max(max)); // Eq. 4
    DensityPeaks { density, isolation, score }
}
