//! How well a set of bands discriminates a target from its surround. Not in the paper: step 4's descriptor and
//! step 5's joint choice use it.

use nalgebra::{DMatrix, DVector};
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Cube, finite_or_zero};

/// Side of the sampling grid, which covers twice the width and height of the target's box.
const GRID_SIZE: usize = 48;

/// Two-class statistics, target against surround, over a list of bands. The methods take indices into that list,
/// not band indices.
pub struct ClassSeparation {
    /// The target's mean minus the surround's, `[bands]`.
    mean_difference: DVector<f32>,
    /// The sum of the two classes' covariances, `[bands, bands]`.
    covariance: DMatrix<f32>,
}

/// Yields every combination of three indices below `count`, in lexicographic order.
pub fn enumerate_triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    ndarray::indices((count, count, count)).into_iter().filter(|(a, b, c)| a < b && b < c).map(Into::into)
}

impl ClassSeparation {
    /// Samples `bands` of `cube` in and around `rect`. `is_target` assigns each point to its class.
    pub fn new(cube: &Cube, rect: &Rect, is_target: impl Fn([f64; 2]) -> bool, bands: &[usize]) -> Self {
        let points = (0..GRID_SIZE * GRID_SIZE).map(|cell| rect.scaled(2.0).cell_centre(GRID_SIZE, cell));
        let (target, surround): (Vec<_>, Vec<_>) = points.partition(|point| is_target(*point));
        let [(target_mean, target_covariance), (surround_mean, surround_covariance)] = [target, surround]
            .map(|points| {
                let mut values = DMatrix::from_fn(bands.len(), points.len(), |row, column| {
                    finite_or_zero(cube.spectrum_at(points[column])[bands[row]])
                });
                let mean = values.column_mean();
                values.column_iter_mut().for_each(|mut column| column -= &mean);
                (mean, &values * values.transpose() / points.len().max(1) as f32)
            });
        // Without regularisation, a noise-free or duplicated band would make the covariance singular.
        let ridge =
            DMatrix::from_diagonal(&(&target_mean + &surround_mean).map(|level| (1e-3 * level).powi(2)));
        Self {
            mean_difference: target_mean - surround_mean,
            covariance: target_covariance + surround_covariance + ridge,
        }
    }

    /// Returns one band's difference of means in standard deviations. It is positive if the target is brighter.
    pub fn signed_contrast(&self, index: usize) -> f32 {
        finite_or_zero(self.mean_difference[index] / self.covariance[(index, index)].sqrt())
    }

    /// Returns the mean absolute value of [`ClassSeparation::signed_contrast`] over `indices`.
    pub fn mean_contrast(&self, indices: &[usize]) -> f32 {
        indices.iter().map(|index| self.signed_contrast(*index).abs()).sum::<f32>() / indices.len() as f32
    }

    /// Returns the Mahalanobis distance between the class means. Correlated bands add little to it.
    pub fn mahalanobis_distance(&self, indices: &[usize]) -> f32 {
        let difference = self.mean_difference.select_rows(indices);
        let cholesky = self.covariance.select_rows(indices).select_columns(indices).cholesky();
        finite_or_zero(cholesky.map_or(0.0, |factor| difference.dot(&factor.solve(&difference)).sqrt()))
    }

    /// Combines the Mahalanobis distance and the mean contrast on a logarithmic scale.
    pub fn separability(&self, indices: &[usize]) -> f32 {
        (self.mahalanobis_distance(indices) + 0.3).ln() + 0.4 * (self.mean_contrast(indices) + 0.3).ln()
    }
}
