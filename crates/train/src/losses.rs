//! The paper's loss (Eq. 20): focal + 2 GIoU + 5 L1 + alignment.
//!
//! The paper's head predicts a centre map and a box; ours predicts masks. So the focal term applies to the mask,
//! together with SAM's Dice term, and the box terms apply to the mask's bounding box. Two further terms keep SAM's
//! predicted IoU and object score calibrated as the masks change.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_sigmoid, log_softmax, sigmoid};
use pollster::block_on;
use vlhtrack_core::{Rect, Result};
use vlhtrack_model::tensor::{read_values, upload};
use vlhtrack_model::z_order::{row_major_from_z_order, upload_indices};
use vlhtrack_model::{DecoderOutput, MASK_SIZE};

const GIOU_WEIGHT: f32 = 2.0;
const L1_WEIGHT: f32 = 5.0;
/// With the focal term alone, mask logits stay small. That weakens the templates, and the mask erodes over time.
const DICE_WEIGHT: f32 = 3.0;
const PREDICTED_IOU_WEIGHT: f32 = 2.0;
const OBJECT_SCORE_WEIGHT: f32 = 0.1;
/// The object score that means a probability of 0.5. It matches the pretrained decoder's, because the tracker's
/// thresholds must suit the network both before and after training.
const OBJECT_SCORE_OFFSET: f32 = 3.0;
/// Divides the similarities before the contrastive softmax.
const TEMPERATURE: f32 = 0.1;

/// Returns the loss of one forward pass. `target_mask` is `[1, MASK_SIZE²]`, row-major. `target_box` is in
/// fractions of the crop, or `None` if the target is not in the crop.
pub fn compute_pass_loss(
    output: DecoderOutput,
    target_box: Option<Rect>,
    target_mask: Tensor<2>,
) -> Result<Tensor<1>> {
    let device = target_mask.device();
    let masks = output
        .masks
        .transpose()
        .narrow(0, 1, 3)
        .select(1, upload_indices(row_major_from_z_order(MASK_SIZE), &device));
    let predicted_ious = sigmoid(output.scores.clone().slice([1..2, 1..4])).reshape([3]);
    let object_score = output.scores.slice([0..1, 0..1]);
    let is_present = object_score.ones_like() * f32::from(target_box.is_some());
    let mut loss =
        compute_cross_entropy(object_score - OBJECT_SCORE_OFFSET, is_present).sum() * OBJECT_SCORE_WEIGHT;

    // The mask terms apply to the mask with the highest predicted IoU, which is the one that the tracker uses.
    let scores = block_on(read_values(predicted_ious.clone()))?;
    let best_index = (0..3).max_by(|a, b| scores[*a].total_cmp(&scores[*b])).expect("the range is not empty");
    let mask = masks.clone().narrow(0, best_index, 1);
    let target_area = target_mask.clone().sum();
    loss = loss + compute_focal_loss(mask.clone(), target_mask.clone()).sum() / (target_area.clone() + 100.0);
    let probabilities = sigmoid(mask.clone());
    let dice = ((probabilities.clone() * target_mask.clone()).sum() * 2.0 + 10.0)
        / (probabilities.sum() + target_area + 10.0);
    loss = loss + (1.0 - dice) * DICE_WEIGHT;

    let (predicted, target) =
        (masks.detach().greater_elem(0.0).float(), target_mask.greater_elem(0.5).float());
    let intersection = (predicted.clone() * target.clone()).sum_dim(1);
    let ious = intersection.clone() / (predicted.sum_dim(1) + target.sum_dim(1) - intersection + 1e-3);
    loss = loss + (predicted_ious - ious.reshape([3])).square().mean() * PREDICTED_IOU_WEIGHT;
    Ok(match target_box {
        Some(rect) => loss + compute_box_loss(compute_soft_corners(mask), &rect),
        None => loss,
    })
}

/// Returns the element-wise binary cross-entropy of `logits` against the probabilities `targets`.
pub fn compute_cross_entropy(logits: Tensor<2>, targets: Tensor<2>) -> Tensor<2> {
    -log_sigmoid(logits.clone()) + logits * (1.0 - targets)
}

fn compute_focal_loss(logits: Tensor<2>, targets: Tensor<2>) -> Tensor<2> {
    (sigmoid(logits.clone()) - targets.clone()).square() * compute_cross_entropy(logits, targets)
}

/// Returns a differentiable bounding box of the logits `mask`, as fractions of the crop: `[[left, top], [right,
/// bottom]]`. Each margin is a soft count of the rows or columns at which the cumulative maximum is still negative.
fn compute_soft_corners(mask: Tensor<2>) -> [Tensor<2>; 2] {
    let square = mask.reshape([MASK_SIZE, MASK_SIZE]);
    let profiles = Tensor::cat(vec![square.clone().max_dim(0), square.max_dim(1).transpose()], 0);
    let compute_margin = |is_included: fn(usize, usize) -> bool| {
        let bias = (0..MASK_SIZE * MASK_SIZE)
            .map(|index| if is_included(index % MASK_SIZE, index / MASK_SIZE) { 0.0 } else { -1e4 });
        let bias = upload(bias.collect(), [1, MASK_SIZE, MASK_SIZE], &profiles.device());
        let cumulative_max = (profiles.clone().unsqueeze_dim(1) + bias).max_dim(2);
        sigmoid(-cumulative_max).mean_dim(1).reshape([1, 2])
    };
    [compute_margin(|line, limit| line <= limit), 1.0 - compute_margin(|line, limit| line >= limit)]
}

/// Returns the IoU and the generalised IoU of each row's two boxes. A box is its minimum and maximum corners,
/// each `[n, 2]`.
pub fn compute_iou_and_giou(
    [a_min, a_max]: [Tensor<2>; 2],
    [b_min, b_max]: [Tensor<2>; 2],
) -> (Tensor<2>, Tensor<2>) {
    let compute_area = |min: Tensor<2>, max: Tensor<2>| {
        let sides = (max - min).clamp_min(0.0);
        sides.clone().narrow(1, 0, 1) * sides.narrow(1, 1, 1)
    };
    let intersection =
        compute_area(a_min.clone().max_pair(b_min.clone()), a_max.clone().min_pair(b_max.clone()));
    let hull = compute_area(a_min.clone().min_pair(b_min.clone()), a_max.clone().max_pair(b_max.clone()));
    let union = compute_area(a_min, a_max) + compute_area(b_min, b_max) - intersection.clone();
    let iou = intersection / union.clone();
    (iou.clone(), iou - 1.0 + union / hull)
}

fn compute_box_loss(predicted: [Tensor<2>; 2], target: &Rect) -> Tensor<1> {
    let upload_corner = |[x, y]: [f64; 2]| upload(vec![x as f32, y as f32], [1, 2], &predicted[0].device());
    let target = [[target.x, target.y], [target.x + target.w, target.y + target.h]].map(upload_corner);
    let l1 = (Tensor::cat(predicted.to_vec(), 1) - Tensor::cat(target.to_vec(), 1)).abs().mean();
    (1.0 - compute_iou_and_giou(predicted, target).1.sum()) * GIOU_WEIGHT + l1 * L1_WEIGHT
}

/// Returns the mean cross-entropy between the softmax of each row of `similarities` and that row of `targets`.
pub fn compute_contrastive_loss(similarities: Tensor<2>, targets: Tensor<2>) -> Tensor<1> {
    -(log_softmax(similarities / TEMPERATURE, 1) * targets).sum_dim(1).mean()
}

#[cfg(test)]
mod tests {
    use vlhtrack_model::cpu;

    use super::*;

    #[test]
    fn box_loss_uses_the_bounding_box_of_the_mask() {
        let is_inside =
            |cell: usize| (14..28).contains(&(cell % MASK_SIZE)) && (7..42).contains(&(cell / MASK_SIZE));
        let logits = (0..MASK_SIZE * MASK_SIZE).map(|cell| if is_inside(cell) { 30.0 } else { -30.0 });
        let mask = upload(logits.collect(), [1, MASK_SIZE * MASK_SIZE], &cpu());
        let compute_loss = |target: Rect| {
            block_on(read_values(compute_box_loss(compute_soft_corners(mask.clone()), &target))).unwrap()[0]
        };
        assert!(compute_loss(Rect::new(0.25, 0.125, 0.25, 0.625)).abs() < 1e-4);
        // Shifted right by a quarter of the crop: no overlap, and the hull is twice one box.
        assert!(
            (compute_loss(Rect::new(0.5, 0.125, 0.25, 0.625)) - (GIOU_WEIGHT + L1_WEIGHT * 0.125)).abs()
                < 1e-4
        );
    }
}
