//! Step 3: spectral clustering of the bands (Ng, Jordan and Weiss, 2001).
//!
//! "Spectral" here refers to the eigenvalues of a graph, not to light. Each band is a node, and similar bands are
//! joined by heavy edges. Nodes that are strongly connected have similar entries in the graph's leading
//! eigenvectors, so k-means on those entries finds the clusters.

use nalgebra::DMatrix;
use ndarray::{ArrayView2, Axis};
use vlhtrack_core::cube::quantile;

use crate::math::eigen::find_leading_eigenvectors;
use crate::math::kmeans::{cluster_rows, find_nearest_centroid, squared_distance};

/// Eigendecomposition takes cubic time, so more bands than this are subsampled.
const MAX_NODES: usize = 256;

/// Partitions the rows of `points`, `[bands, 2]` with columns `Ê` and `s`, into at most `cluster_count` clusters.
/// Returns each cluster's row indices.
pub fn find_spectral_clusters(points: ArrayView2<f32>, cluster_count: usize) -> Vec<Vec<usize>> {
    let n = points.nrows();
    if n <= cluster_count {
        return (0..n).map(|row| vec![row]).collect();
    }
    if n > MAX_NODES {
        return cluster_subsample(points, cluster_count);
    }

    // The affinity matrix, `A_ij = exp(-|p_i - p_j|² / 2σ²)`. The paper gives no σ: ours is the distance within
    // which a band has about `n / cluster_count` neighbours. The `1 / n` skips the zeros of the diagonal.
    let squared = DMatrix::from_fn(n, n, |i, j| squared_distance(points.row(i), points.row(j)));
    let fraction = 1.0 / cluster_count as f32 + 1.0 / n as f32;
    let variance = quantile(&mut squared.as_slice().to_vec(), fraction).max(1e-6);
    let affinity = squared.map(|squared| f64::from(-squared / (2.0 * variance)).exp());

    // Symmetric normalisation, `A_ij / √(d_i d_j)`, where the degree `d_i` is the sum of row `i`.
    let degree = affinity.column_sum();
    let normalised = affinity.map_with_location(|i, j, weight| weight / (degree[i] * degree[j]).sqrt());

    // The embedding, `[n, cluster_count]`, has the leading eigenvectors as columns and rows of unit length.
    let (_, eigenvectors) = find_leading_eigenvectors(normalised, cluster_count);
    let mut embedding = eigenvectors.mapv(|entry| entry as f32);
    for mut row in embedding.rows_mut() {
        row /= row.dot(&row).sqrt().max(1e-12);
    }
    cluster_rows(embedding.view(), cluster_count)
}

/// Clusters `MAX_NODES` evenly spaced rows, and assigns every row to the cluster of the nearest of those.
fn cluster_subsample(points: ArrayView2<f32>, cluster_count: usize) -> Vec<Vec<usize>> {
    let sampled_rows: Vec<usize> = (0..MAX_NODES).map(|node| node * points.nrows() / MAX_NODES).collect();
    let sample = points.select(Axis(0), &sampled_rows);
    let nearest_nodes: Vec<usize> =
        points.rows().into_iter().map(|point| find_nearest_centroid(&sample, point).0).collect();
    let collect_rows = |nodes: Vec<usize>| -> Vec<usize> {
        (0..points.nrows()).filter(|row| nodes.contains(&nearest_nodes[*row])).collect()
    };
    let clusters = find_spectral_clusters(sample.view(), cluster_count);
    clusters.into_iter().map(collect_rows).filter(|rows| !rows.is_empty()).collect()
}
