//! Visualisations of the network's work on one frame. [`Tracker::update`] computes none of them.

use burn::tensor::Tensor;
use nalgebra::DMatrix;
use ndarray::{Array1, Array2, Axis};
use serde::Serialize;
use vlhtrack_core::cube::{Cube, to_rgba8};
use vlhtrack_core::{Rect, Result};
use vlhtrack_tracker::math::eigen::find_leading_eigenvectors;
use vlhtrack_tracker::trace::TraceEvent;
use vlhtrack_tracker::{Estimate, Mask, Tracker};

use crate::adapters::DtumState;
use crate::tensor::{read_matrix, read_values};
use crate::z_order::{row_major_from_z_order, z_order_from_row_major};
use crate::{GRID_SIZE, MASK_SIZE, Network};

/// One forward pass of the network. Images are 8-bit RGBA. Images and maps are square and row-major.
pub struct Inspection {
    /// The searched region, in cube pixels.
    pub region: Rect,
    /// The image encoder's input, 224 × 224.
    pub crop: Vec<u8>,
    /// The pseudo-colour image `P`, 56 × 56.
    pub pseudo_colour: Vec<u8>,
    /// `1 + c` of Eq. 8, for each channel.
    pub modulation: Vec<f32>,
    /// 14 × 14: the fraction of each token's attention to the initial template that goes to the target.
    pub attention: Vec<f32>,
    /// The candidate masks, each with its predicted IoU.
    pub masks: Vec<(Mask, f32)>,
    /// The initial template, in the colours of [`TemplateView::template`].
    pub initial_template: Vec<u8>,
    /// `None` if DTUM is disabled.
    pub dtum: Option<TemplateView>,
}

/// The dynamic template after a frame. Maps are 14 × 14 and row-major.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TemplateView {
    /// Whether DTUM stepped on this frame.
    pub updated: bool,
    /// RGBA: each token's coordinates on the first three principal components of the initial template.
    #[serde(with = "serde_bytes")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array"))]
    pub template: Vec<u8>,
    /// The L2 norm of each token's change on this frame.
    pub change: Vec<f32>,
    /// The cosine distance between the dynamic template and the initial template.
    pub drift: f32,
    /// The mean of Mamba's step size Δ on its last step, for each token.
    pub step_size: Option<Vec<f32>>,
    /// The root mean square of Mamba's state `h`, for each token.
    pub state: Option<Vec<f32>>,
}

/// Calls [`Tracker::update`], and also returns the forward pass that detected the target. If there was no detection it
/// is the frame's first pass, and if the network did not run it is `None`.
///
/// This consumes the tracker's trace and leaves tracing disabled.
pub async fn inspect(tracker: &mut Tracker<Network>, cube: &Cube) -> Result<(Estimate, Option<Inspection>)> {
    let previous_template = tracker.memory().dtum.as_ref().map(DtumState::template);
    drop(tracker.take_trace());
    tracker.set_tracing(true);
    let result = tracker.update(cube).await;
    let events = tracker.take_trace();
    tracker.set_tracing(false);
    let estimate = result?;

    let updated = events.iter().any(|event| matches!(event, TraceEvent::MemoryUpdated { .. }));
    let passes = events
        .into_iter()
        .filter_map(|event| if let TraceEvent::ForwardPass(pass) = event { Some(pass) } else { None });
    let detection_region = estimate.mask.as_ref().map(|mask| mask.region);
    let Some(pass) = passes.min_by_key(|pass| Some(pass.region) != detection_region) else {
        return Ok((estimate, None));
    };

    let (network, memory) = (tracker.model(), tracker.memory());
    let attention_weights = network
        .compute_attention_weights(memory, previous_template.clone(), &pass.features, &pass.spectral)
        .await?;
    let target_coverage = compute_token_coverage(&tracker.initial_mask().logits);
    let palette = Palette::new(read_matrix(memory.initial.values.clone()).await?);
    let to_pseudo_colour =
        |cell: &[f32; _]| to_rgba8([0, 1, 2].map(|channel: usize| 0.5 + 0.5 * cell[channel]));
    let inspection = Inspection {
        region: pass.region,
        crop: pass.image.into_iter().flat_map(to_rgba8).collect(),
        pseudo_colour: pass.spectral.iter().flat_map(to_pseudo_colour).collect(),
        modulation: read_values(memory.modulation.clone()).await?,
        attention: to_row_major(&attention_weights.dot(&target_coverage).to_vec()),
        masks: Mask::from_proposals(pass.proposals, pass.region).skip(1).collect(),
        initial_template: palette.render_rgba(&palette.initial_template),
        dtum: match memory.dtum.as_ref().zip(previous_template) {
            Some((state, previous)) => Some(TemplateView::new(state, previous, &palette, updated).await?),
            None => None,
        },
    };
    Ok((estimate, Some(inspection)))
}

/// For each token in Z-order, returns the fraction of its cells whose `mask_logits` are positive.
fn compute_token_coverage(mask_logits: &[f32]) -> Array1<f32> {
    const CELLS_PER_TOKEN: usize = (MASK_SIZE / GRID_SIZE).pow(2);
    let count_covered = |cells: &[usize]| cells.iter().filter(|cell| mask_logits[**cell] > 0.0).count();
    let cells = z_order_from_row_major(MASK_SIZE);
    cells.chunks(CELLS_PER_TOKEN).map(|cells| count_covered(cells) as f32 / CELLS_PER_TOKEN as f32).collect()
}

impl TemplateView {
    async fn new(dtum: &DtumState, previous: Tensor<2>, palette: &Palette, updated: bool) -> Result<Self> {
        let (current, initial) = (read_matrix(dtum.template()).await?, &palette.initial_template);
        let change = (&current - read_matrix(previous).await?).pow2().sum_axis(Axis(1)).sqrt();
        let (mut step_size, mut state) = (None, None);
        if let Some([delta, h]) = dtum.collect_mamba_states() {
            let average_rows =
                |matrix: Array2<f32>| matrix.mean_axis(Axis(1)).expect("the rows are not empty");
            step_size = Some(to_row_major(&average_rows(read_matrix(delta).await?).to_vec()));
            state = Some(to_row_major(&average_rows(read_matrix(h).await?.pow2()).sqrt().to_vec()));
        }
        Ok(Self {
            updated,
            template: palette.render_rgba(&current),
            change: to_row_major(&change.to_vec()),
            drift: 1.0 - (&current * initial).sum() / (current.pow2().sum() * initial.pow2().sum()).sqrt(),
            step_size,
            state,
        })
    }
}

/// Maps template tokens to colours, by the first three principal components of the initial template.
struct Palette {
    initial_template: Array2<f32>,
    mean: Array1<f32>,
    /// `[channels, 3]`, scaled so that the projections are in standard deviations.
    components: Array2<f32>,
}

impl Palette {
    fn new(initial_template: Array2<f32>) -> Self {
        let mean = initial_template.mean_axis(Axis(0)).expect("a template has tokens");
        let centred = &initial_template - &mean;
        let covariance = centred.t().dot(&centred) / centred.nrows() as f32;
        let covariance = DMatrix::from_fn(mean.len(), mean.len(), |i, j| f64::from(covariance[[i, j]]));
        let (variances, components) = find_leading_eigenvectors(covariance, 3);
        Self {
            initial_template,
            mean,
            components: (components / variances.sqrt()).mapv(|entry| entry as f32),
        }
    }

    fn render_rgba(&self, template: &Array2<f32>) -> Vec<u8> {
        let scores = (template - &self.mean).dot(&self.components);
        let colours =
            scores.rows().into_iter().map(|token| to_rgba8([0, 1, 2].map(|axis| 0.5 + token[axis] / 5.0)));
        to_row_major(&colours.collect::<Vec<_>>()).into_flattened()
    }
}

/// Reorders one value for each token from Z-order to row-major order.
fn to_row_major<T: Copy>(values: &[T]) -> Vec<T> {
    row_major_from_z_order(GRID_SIZE).into_iter().map(|token| values[token]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn token_coverage_keeps_the_orientation_of_the_mask() {
        // The top six rows of cells: all of the first row of tokens, and half of the second.
        let logits: Vec<f32> =
            (0..MASK_SIZE * MASK_SIZE).map(|cell| if cell < 6 * MASK_SIZE { 1.0 } else { -1.0 }).collect();
        let mut expected = [[0.0; GRID_SIZE]; GRID_SIZE];
        (expected[0], expected[1]) = ([1.0; GRID_SIZE], [0.5; GRID_SIZE]);
        assert_eq!(to_row_major(&compute_token_coverage(&logits).to_vec()), expected.as_flattened());
    }
}
