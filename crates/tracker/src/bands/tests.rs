//! Compares LBSM with NumPy, SciPy, scikit-learn and PyTorch. `tests/reference/make.py` generates the reference
//! values, and its header says how to run it.

use ndarray::{Array, Array1, Array2, Array3, ArrayD, Dimension, s};
use safetensors::{Dtype, SafeTensors};
use vlhtrack_core::cube::Bands;

use super::*;

/// Reads the reference tensor `lbsm.NAME`.
fn load_reference<D: Dimension>(name: &str) -> Array<f32, D> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference/values.safetensors");
    let bytes = std::fs::read(path).unwrap();
    let tensor = SafeTensors::deserialize(&bytes).unwrap().tensor(&format!("lbsm.{name}")).unwrap();
    assert_eq!(tensor.dtype(), Dtype::F32);
    let values = tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    ArrayD::from_shape_vec(tensor.shape(), values).unwrap().into_dimensionality().unwrap()
}

/// Asserts that the relative L2 error of `actual` against the reference `name` is at most `tolerance`.
fn assert_matches_reference(name: &str, actual: &Array1<f32>, tolerance: f32) {
    let expected: Array1<f32> = load_reference(name);
    assert_eq!(actual.len(), expected.len(), "{name}");
    let error = ((actual - &expected).pow2().sum() / expected.pow2().sum()).sqrt();
    println!("{name}: relative error {error:.1e}");
    assert!(error <= tolerance, "{name}: relative error {error}");
}

#[test]
fn entropy_and_density_peaks_match_scipy() {
    let cube = Cube::new(load_reference("cube"), Bands::Unlabelled).unwrap();
    let entropy = entropy::compute_band_entropies(&cube);
    let peaks = density::find_density_peaks(&entropy::normalise_entropies(&entropy));
    assert_matches_reference("entropy", &entropy, 1e-4);
    assert_matches_reference("density", &peaks.density, 1e-4);
    assert_matches_reference("isolation", &peaks.isolation, 1e-4);
    assert_matches_reference("score", &peaks.score, 1e-4);
}

#[test]
fn clusters_match_scikit_learn() {
    let labels: Array1<f32> = load_reference("groups");
    let clusters = clusters::find_spectral_clusters(load_reference("points").view(), 4);
    assert_eq!(clusters.len(), 4);
    for cluster in clusters {
        let expected: Vec<_> = (0..labels.len()).filter(|row| labels[*row] == labels[cluster[0]]).collect();
        assert_eq!(cluster, expected);
    }
}

#[test]
fn subsampled_clustering_recovers_the_clusters_of_1000_bands() {
    let get_label = |row: usize| row * row % 7;
    let points = Array2::from_shape_fn((1000, 2), |(row, axis)| {
        (get_label(row) * (1 + axis)) as f32 + 0.01 * ((row * (3 + axis)) as f32).sin()
    });
    let clusters = clusters::find_spectral_clusters(points.view(), 4);
    assert_eq!(clusters.len(), 4);
    for cluster in clusters {
        let expected: Vec<_> = (0..1000).filter(|row| get_label(*row) == get_label(cluster[0])).collect();
        assert_eq!(cluster, expected);
    }
}

#[test]
fn candidates_are_ranked_by_cosine_with_text_and_by_score_without() {
    let triples = enumerate_triples(7).map(|triple| (triple, 0.0)).collect();
    let candidates =
        Candidates { bands: (0..7).collect(), descriptors: load_reference("descriptors"), triples };
    let config = BandConfig::default();
    let (projection, text): (Array2<f32>, Array1<f32>) =
        (load_reference("projection"), load_reference("text"));
    let Selection { selected, candidates: mut ranked } =
        candidates.select(projection.view(), text.as_slice(), &config);
    assert!(ranked.is_sorted_by(|a, b| a.similarity >= b.similarity));
    assert_eq!(selected, [0, 1, 2].map(|rank| ranked[rank].band));
    ranked.sort_by_key(|candidate| candidate.band);
    assert_matches_reference("similarity", &ranked.iter().map(|c| c.similarity).collect(), 1e-5);
    assert_eq!(candidates.select(projection.view(), None, &config).selected, [0, 1, 2]);
}

#[test]
fn any_band_count_is_accepted_and_a_dead_band_is_never_a_candidate() {
    let target = Rect::new(2.0, 2.0, 5.0, 5.0);
    for count in [1, 2, 3, 9, 25, 100] {
        let mut values =
            Array3::from_shape_fn((12, 12, count), |(y, x, band)| ((x * y + x) % (band + 3)) as f32);
        values.slice_mut(s![.., .., count - 1]).fill(f32::NAN);
        let candidates = Candidates::new(&Cube::new(values, Bands::Unlabelled).unwrap(), &target);
        assert_eq!(candidates.bands.len(), (count - 1).clamp(1, CLUSTER_COUNT));
        assert!(count == 1 || !candidates.bands.contains(&(count - 1)));
        assert!(candidates.descriptors.iter().all(|value| value.is_finite()));
    }
}

#[test]
fn bands_gain_over_the_false_colour_only_for_a_contrast_that_it_lacks() {
    let rect = Rect::new(16.0, 16.0, 16.0, 16.0);
    let compute_gain_for_contrast_in = |contrast_band: usize| {
        let values = Array3::from_shape_fn((48, 48, 5), |(y, x, band)| {
            let has_contrast = band == contrast_band && rect.contains([x as f64, y as f64]);
            100.0 + ((x * (band + 2) + y * (2 * band + 3)) % 11) as f32 + 40.0 * f32::from(has_contrast)
        });
        let cube = Cube::new(values, Bands::Wavelengths(vec![475.0, 560.0, 668.0, 717.0, 842.0])).unwrap();
        compute_band_gain(&cube, &rect, [0, 2, 4], &vlhtrack_core::cube::FalseColour::new(&cube))
    };
    let min_gain = BandConfig::default().min_gain;
    assert!(compute_gain_for_contrast_in(4) > min_gain && compute_gain_for_contrast_in(0) < min_gain);
}

#[test]
fn a_triple_that_separates_beats_the_three_most_similar_bands() {
    let triples = [([0, 1, 2], 0.2), ([0, 1, 3], 0.9), ([1, 2, 3], 0.9)];
    let similarities = [0.9, 0.8, 0.7, 0.1];
    assert_eq!(joint::select_triple(&triples, &similarities, 0.5), Some([0, 1, 3]));
    assert_eq!(joint::select_triple(&triples, &similarities, 5.0), Some([0, 1, 2]));
}
