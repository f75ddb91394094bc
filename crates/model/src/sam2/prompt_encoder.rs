//! SAM 2.1's prompt encoder, for points and one box. It runs on the host.

use ndarray::{Array2, Axis, concatenate};
use vlhtrack_core::Result;
use vlhtrack_tracker::model::Prompt;

use super::CROP_SIZE;
use super::position_encoding::encode_fourier;
use crate::weights::Weights;

/// SAM's point labels, which index `point_embeddings`.
const BACKGROUND: usize = 0;
const FOREGROUND: usize = 1;
const TOP_LEFT: usize = 2;
const BOTTOM_RIGHT: usize = 3;

pub struct PromptEncoder {
    /// The embedding of a padding point: `[1, 256]`.
    not_a_point_embedding: Array2<f32>,
    point_embeddings: Array2<f32>,
    frequencies: Array2<f32>,
}

impl PromptEncoder {
    pub fn load(weights: &Weights) -> Result<Self> {
        Ok(Self {
            not_a_point_embedding: weights.read_matrix("not_a_point_embed.weight")?,
            point_embeddings: weights.read_matrix("point_embed.weight")?,
            frequencies: weights.read_matrix("shared_embedding.positional_embedding")?,
        })
    }

    /// Returns the sparse prompt embeddings, `[n + 1, 256]`: a box's two corners, the points, and one padding point.
    /// Without a prompt, SAM 2 uses two padding points.
    pub fn forward(&self, prompt: Option<Prompt>) -> Array2<f32> {
        let (rect, points) = match prompt {
            Some(Prompt::Box(rect)) => (Some(rect), &[][..]),
            Some(Prompt::Points(points)) => (None, points),
            Some(Prompt::BoxAndPoints(rect, points)) => (Some(rect), points),
            None => return concatenate![Axis(0), self.not_a_point_embedding, self.not_a_point_embedding],
        };
        let corners = rect.into_iter().flat_map(|rect| {
            [(TOP_LEFT, [rect.x, rect.y]), (BOTTOM_RIGHT, [rect.x + rect.w, rect.y + rect.h])]
        });
        let points = points
            .iter()
            .map(|point| (if point.foreground { FOREGROUND } else { BACKGROUND }, point.position()));
        let mut embeddings = Array2::zeros((0, self.point_embeddings.ncols()));
        for (label, position) in corners.chain(points) {
            let position = position.map(|coordinate| (coordinate as f32 + 0.5) / CROP_SIZE as f32);
            let embedding = encode_fourier(&self.frequencies, position) + self.point_embeddings.row(label);
            embeddings.push_row(embedding.view()).expect("a sum with a row has that row's length");
        }
        concatenate![Axis(0), embeddings, self.not_a_point_embedding]
    }
}
