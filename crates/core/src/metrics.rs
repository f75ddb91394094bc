//! One-pass evaluation: the area under the success curve, and precision at 20 pixels.

use serde::{Deserialize, Serialize};

use crate::{Error, Rect, Result};

/// A benchmark's evaluation protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// The Hyperspectral Object Tracking challenge's: IoU thresholds are inclusive and distances exclusive.
    #[default]
    Hot,
    /// The Object Tracking Benchmark's: IoU thresholds are exclusive and distances inclusive.
    Otb,
}

/// The two summary metrics, each in `0..=1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Score {
    /// The fraction of frames whose IoU with the ground truth passes a threshold, averaged over the thresholds.
    pub auc: f64,
    /// The fraction of frames whose centre error is within 20 pixels.
    pub dp20: f64,
}

/// A score, with the success and precision curves that it summarises.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Curves {
    /// The mean of `success`, and `precision` at 20 pixels.
    #[serde(flatten)]
    pub score: Score,
    /// `[IoU threshold, fraction of frames that pass it]`.
    pub success: Vec<[f64; 2]>,
    /// `[distance, fraction of frames whose centre error is within it]`, for 0 to 50 pixels.
    pub precision: Vec<[f64; 2]>,
}

/// Returns the IoU of each entry of `results`, or `None` where either box is missing.
pub fn compute_ious(results: &[Option<Rect>], ground_truth: &[Option<Rect>]) -> Vec<Option<f64>> {
    results
        .iter()
        .enumerate()
        .map(|(index, result)| Some((*result)?.iou(ground_truth.get(index)?.as_ref()?)))
        .collect()
}

impl Protocol {
    /// Every protocol.
    pub const ALL: [Self; 2] = [Self::Hot, Self::Otb];

    /// The value of `--protocol`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hot => "hot",
            Self::Otb => "otb",
        }
    }

    /// The protocol's thresholds, as one line of help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Hot => "IoU ≥ 0.02, 0.04 … 1; centres less than 20 px apart",
            Self::Otb => "IoU > 0, 0.05 … 1; centres at most 20 px apart",
        }
    }

    /// Scores one sequence. A frame that lacks either box counts as a failure.
    pub fn compute_score(self, results: &[Option<Rect>], ground_truth: &[Option<Rect>]) -> Result<Score> {
        Ok(self.compute_curves(results, ground_truth)?.score)
    }

    /// Like [`Protocol::compute_score`], but also returns the curves.
    pub fn compute_curves(self, results: &[Option<Rect>], ground_truth: &[Option<Rect>]) -> Result<Curves> {
        if results.len() != ground_truth.len() || ground_truth.is_empty() {
            return Err(Error::Invalid(format!(
                "the result has {} boxes, but the ground truth has {}",
                results.len(),
                ground_truth.len()
            )));
        }
        let pairs = results.iter().zip(ground_truth).filter_map(|(result, expected)| result.zip(*expected));
        let (ious, distances): (Vec<f64>, Vec<f64>) = pairs.map(|(a, b)| (a.iou(&b), a.distance(&b))).unzip();
        type Comparison = fn(&f64, &f64) -> bool;
        let (steps, passes_iou, passes_distance): (_, Comparison, Comparison) = match self {
            Self::Hot => (1..=50, f64::ge, f64::lt),
            Self::Otb => (0..=20, f64::gt, f64::le),
        };
        let compute_point = |values: &[f64], passes: Comparison, threshold: f64| {
            let pass_count = values.iter().filter(|value| passes(value, &threshold)).count();
            [threshold, pass_count as f64 / ground_truth.len() as f64]
        };
        let last_step = f64::from(*steps.end());
        let success: Vec<[f64; 2]> =
            steps.map(|step| compute_point(&ious, passes_iou, f64::from(step) / last_step)).collect();
        let precision: Vec<[f64; 2]> =
            (0..=50).map(|pixels| compute_point(&distances, passes_distance, pixels.into())).collect();
        let auc = success.iter().map(|[_, fraction]| fraction).sum::<f64>() / success.len() as f64;
        Ok(Curves { score: Score { auc, dp20: precision[20][1] }, success, precision })
    }
}

impl Curves {
    /// Returns the mean of `sequences`, which must be non-empty and scored by one protocol.
    pub fn mean(sequences: &[Self]) -> Result<Self> {
        let get_lengths = |curves: &Self| (curves.success.len(), curves.precision.len());
        if sequences.is_empty()
            || sequences.iter().any(|curves| get_lengths(curves) != get_lengths(&sequences[0]))
        {
            return Err(Error::Invalid("a mean needs at least one score, and all by one protocol".into()));
        }
        let average_curve = |get_curve: fn(&Self) -> &[[f64; 2]]| {
            let average_point = |(index, [threshold, _]): (usize, &[f64; 2])| {
                let sum: f64 = sequences.iter().map(|curves| get_curve(curves)[index][1]).sum();
                [*threshold, sum / sequences.len() as f64]
            };
            get_curve(&sequences[0]).iter().enumerate().map(average_point).collect()
        };
        Ok(Self {
            score: Score::mean(sequences.iter().map(|curves| curves.score)),
            success: average_curve(|curves| &curves.success),
            precision: average_curve(|curves| &curves.precision),
        })
    }
}

impl Score {
    /// Returns the unweighted mean: a short sequence counts as much as a long one.
    pub fn mean(scores: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = scores.len() as f64;
        let (auc, dp20) = scores.fold((0.0, 0.0), |(auc, dp20), score| (auc + score.auc, dp20 + score.dp20));
        Self { auc: auc / count, dp20: dp20 / count }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn protocols_differ_exactly_at_their_thresholds() {
        let ground_truth = [Some(Rect::new(0.0, 0.0, 40.0, 40.0)), None];
        // IoU is exactly 0.5, and the centres are exactly 20 px apart.
        let results = [Some(Rect::new(0.0, 0.0, 80.0, 40.0)); 2];
        let scores = Protocol::ALL.map(|protocol| protocol.compute_score(&results, &ground_truth).unwrap());
        assert_eq!(scores, [Score { auc: 0.25, dp20: 0.0 }, Score { auc: 5.0 / 21.0, dp20: 0.5 }]);
        assert!(Protocol::Hot.compute_score(&results[..1], &ground_truth).is_err());
    }
}
