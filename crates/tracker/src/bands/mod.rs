//! LBSM, language-guided band selection: the paper's Eq. 2 to 7.
//!
//! A hyperspectral camera has 15 or more bands, most of them strongly correlated with their neighbours, and a
//! pretrained network takes three. LBSM first reduces the bands to a few candidates using the frame alone, and
//! then ranks those candidates by the target's description.
//!
//! | Step | Question | File | Eq. |
//! |---|---|---|---|
//! | 1 | How much information does each band hold? | `entropy.rs` | 2 |
//! | 2 | Which bands represent many others, yet differ from every better representative? | `density.rs` | 3, 4 |
//! | 3 | Which bands form a cluster? Each cluster contributes one candidate. | `clusters.rs` | |
//! | 4 | Which candidates match the description? | `descriptor.rs`, [`cosine_similarity`] | 5, 6 |
//! | 5 | Which three form the pseudo-colour image `P`? | `joint.rs`, [`Candidates::select`] | 7 |
//!
//! [`Candidates::new`] runs everything that does not depend on the description, so a new description costs only
//! [`Candidates::select`].
//!
//! | In the code | In the paper | Shape |
//! |---|---|---|
//! | `entropy`, `normalised_entropy` | E, Ê | `[bands]` |
//! | `density`, `isolation`, `score` | ρ, δ, s | `[bands]` |
//! | `cluster_count` | K | |
//! | `text_embedding` | c | `[text_dim]` |

mod clusters;
mod density;
mod descriptor;
mod entropy;
mod joint;
mod separation;
mod statistics;
#[cfg(test)]
mod tests;

pub use descriptor::DESCRIPTOR_DIM;
pub(crate) use joint::compute_band_gain;
pub use separation::{ClassSeparation, enumerate_triples};
pub use statistics::BandStatistics;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, stack};
use serde::Serialize;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::Cube;

use crate::config::BandConfig;

/// K, the number of clusters. The paper gives no value. Its figure shows 5, which would leave the description
/// only ten triples to choose from.
pub const CLUSTER_COUNT: usize = 8;

/// The bands that steps 1 to 3 retain. They do not depend on the description.
pub struct Candidates {
    /// Band indices, in descending order of score `s`.
    pub bands: Vec<usize>,
    /// `[candidates, DESCRIPTOR_DIM]`, in the order of `bands`.
    pub descriptors: Array2<f32>,
    /// How well each combination of three candidates separates the target from its surround.
    triples: Vec<joint::ScoredTriple>,
}

/// A candidate band and its similarity to the description.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Candidate {
    /// The band index, from 0.
    pub band: usize,
    /// The cosine similarity of Eq. 6.
    pub similarity: f32,
}

/// The output of LBSM.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "BandSelection"))]
pub struct Selection {
    /// The three bands of `P`, most similar first. With fewer than three candidates, bands repeat.
    pub selected: [usize; 3],
    /// All candidates, most similar first.
    pub candidates: Vec<Candidate>,
}

/// The results of steps 1 to 3, which depend on the frame alone.
struct BandAnalysis {
    /// `E`, `[bands]`.
    entropy: Array1<f32>,
    /// `Ê`, `[bands]`.
    normalised_entropy: Array1<f32>,
    peaks: density::DensityPeaks,
    /// The band indices of each cluster.
    clusters: Vec<Vec<usize>>,
    /// The highest-scoring band of each cluster, in descending order of score.
    candidates: Vec<usize>,
}

impl BandAnalysis {
    fn new(cube: &Cube, cluster_count: usize) -> Self {
        let entropy = entropy::compute_band_entropies(cube); // Step 1, Eq. 2
        let normalised_entropy = entropy::normalise_entropies(&entropy);
        let peaks = density::find_density_peaks(&normalised_entropy); // Step 2, Eq. 3 and 4

        // Step 3. Departure from the paper: a constant (dead) band is excluded. It is an outlier, so it would
        // form its own cluster and become a candidate.
        let mut valid_bands: Vec<usize> = (0..entropy.len()).filter(|band| entropy[*band] > 0.0).collect();
        if valid_bands.is_empty() {
            valid_bands.push(0);
        }
        let points = stack![Axis(1), normalised_entropy, peaks.score].select(Axis(0), &valid_bands);
        let mut clusters = clusters::find_spectral_clusters(points.view(), cluster_count);
        clusters.iter_mut().flatten().for_each(|row| *row = valid_bands[*row]);

        let compare_scores = |a: &usize, b: &usize| peaks.score[*a].total_cmp(&peaks.score[*b]);
        let mut candidates: Vec<usize> =
            clusters.iter().filter_map(|cluster| cluster.iter().copied().max_by(compare_scores)).collect();
        candidates.sort_by(|a, b| compare_scores(b, a));
        Self { entropy, normalised_entropy, peaks, clusters, candidates }
    }
}

impl Candidates {
    /// Finds the candidates in `cube`, the frame in which the user marked `target`, and computes their descriptors.
    pub fn new(cube: &Cube, target: &Rect) -> Self {
        let BandAnalysis { normalised_entropy, peaks, candidates: bands, .. } =
            BandAnalysis::new(cube, CLUSTER_COUNT);
        let separation = ClassSeparation::new(cube, target, |point| target.contains(point), &bands);
        let triples: Vec<_> =
            enumerate_triples(bands.len()).map(|triple| (triple, separation.separability(&triple))).collect();
        let descriptors = descriptor::compute_descriptors(
            cube,
            &bands,
            &separation,
            &triples,
            &normalised_entropy,
            &peaks.score,
        );
        Self { bands, descriptors, triples }
    }

    /// Ranks the candidates by similarity to `text_embedding`, and selects the three that are similar and together
    /// separate the target well. `projection` is `[text_dim, DESCRIPTOR_DIM]`. If `text_embedding` is `None`, the score
    /// `s` decides alone.
    pub fn select(
        &self,
        projection: ArrayView2<f32>,
        text_embedding: Option<&[f32]>,
        config: &BandConfig,
    ) -> Selection {
        let compute_similarity =
            |descriptor| text_embedding.map_or(0.0, |text| cosine_similarity(projection, descriptor, text));
        let similarities: Vec<f32> = self.descriptors.rows().into_iter().map(compute_similarity).collect();
        // The sorts are stable, so equal similarities stay in order of `s`.
        let compare_similarities = |a: &usize, b: &usize| similarities[*b].total_cmp(&similarities[*a]);
        let mut ranking: Vec<usize> = (0..self.bands.len()).collect();
        ranking.sort_by(compare_similarities);
        let mut triple = text_embedding // Eq. 7
            .and_then(|_| joint::select_triple(&self.triples, &similarities, config.text_weight))
            .unwrap_or_else(|| [0, 1, 2].map(|rank| ranking[rank % ranking.len()]));
        triple.sort_by(compare_similarities);
        let to_candidate =
            |index: usize| Candidate { band: self.bands[index], similarity: similarities[index] };
        Selection {
            selected: triple.map(|index| self.bands[index]),
            candidates: ranking.into_iter().map(to_candidate).collect(),
        }
    }
}

/// Projects `descriptor` to text space and returns its cosine with `text_embedding`, or 0 if either vector is zero.
///
/// `projection` is `[text_dim, descriptor_dim]`, `descriptor` is `[descriptor_dim]` and `text_embedding` is
/// `[text_dim]`.
pub fn cosine_similarity(
    projection: ArrayView2<f32>,
    descriptor: ArrayView1<f32>,
    text_embedding: &[f32],
) -> f32 {
    let (projected, c) = (projection.dot(&descriptor), ArrayView1::from(text_embedding)); // Eq. 5
    let norm_product = (projected.dot(&projected) * c.dot(&c)).sqrt();
    if norm_product > 0.0 { projected.dot(&c) / norm_product } else { 0.0 } // Eq. 6
}
