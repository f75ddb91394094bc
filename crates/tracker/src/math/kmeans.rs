//! k-means with deterministic initialisation, so that every device finds the same clusters.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

const MAX_ITERATIONS: usize = 20;

/// Returns the squared Euclidean distance between `a` and `b`.
#[inline]
pub fn squared_distance(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// Returns the index of the row of `centroids` nearest to `point`, and the squared distance to it.
pub fn find_nearest_centroid(centroids: &Array2<f32>, point: ArrayView1<f32>) -> (usize, f32) {
    let distances = centroids.rows().into_iter().map(|centroid| squared_distance(centroid, point));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("`centroids` is not empty")
}

/// Partitions the rows of `points` into at most `cluster_count` non-empty clusters, and returns each cluster's
/// row indices. Initialisation is farthest-first, starting from row 0.
pub fn cluster_rows(points: ArrayView2<f32>, cluster_count: usize) -> Vec<Vec<usize>> {
    let mut centroids = points.select(Axis(0), &[0]);
    while centroids.nrows() < cluster_count {
        let distance = |point: &ArrayView1<f32>| find_nearest_centroid(&centroids, *point).1;
        let farthest = points.rows().into_iter().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        centroids.push_row(farthest.expect("`points` is not empty")).expect("the rows have equal lengths");
    }
    let mut clusters = Vec::new();
    for _ in 0..MAX_ITERATIONS {
        let mut assignments = vec![Vec::new(); cluster_count];
        for (row, point) in points.rows().into_iter().enumerate() {
            assignments[find_nearest_centroid(&centroids, point).0].push(row);
        }
        if assignments == clusters {
            break;
        }
        for (mut centroid, rows) in centroids.rows_mut().into_iter().zip(&assignments) {
            if let Some(mean) = points.select(Axis(0), rows).mean_axis(Axis(0)) {
                centroid.assign(&mean);
            }
        }
        clusters = assignments;
    }
    clusters.retain(|rows| !rows.is_empty());
    clusters
}
