//! The one or two forward passes of a frame.

use vlhtrack_core::{Rect, Result};

use super::Policy;
use crate::Model;
use crate::localise::{Detection, Localisation, Localiser, SearchRequest};
use crate::motion::Prediction;
use crate::preprocess::PreparedFrame;
use crate::trace::UpdateLog;

pub struct SearchResult<'a, F> {
    /// The frame, prepared around the region in which `localisation` lies.
    pub frame: PreparedFrame<'a>,
    pub localisation: Option<Localisation<F>>,
    /// The box of the second pass, if that did not find the target.
    pub failed_region: Option<Rect>,
}

/// A second forward pass, whose detection replaces the first one's if it costs less than `max_cost`.
struct SecondPass {
    request: SearchRequest,
    max_cost: f64,
}

impl Policy<'_> {
    /// Searches at the predicted box and, unless that is conclusive, in one more region. With a `proposal`, it
    /// searches only there.
    pub async fn search_frame<'a, M: Model>(
        &self,
        localiser: &Localiser<M>,
        frame: PreparedFrame<'a>,
        prediction: &Prediction,
        proposal: Option<Rect>,
        log: &mut UpdateLog<M::Features>,
    ) -> Result<SearchResult<'a, M::Features>> {
        let (config, filter) = (&self.config.detection, &self.motion.filter);
        let first = match proposal {
            Some(_) => None,
            None => localiser.localise(&frame, filter, self.plan_first_pass(prediction), log).await?,
        };
        let first = first.filter(|Localisation { detection, .. }| {
            detection.is_acceptable(prediction, config) && !self.is_vetoed(detection, prediction)
        });
        let first_detection = first.as_ref().map(|first| &first.detection);
        let Some(SecondPass { request, max_cost }) =
            self.plan_second_pass(&frame, prediction, first_detection, proposal)
        else {
            return Ok(SearchResult { frame, localisation: first, failed_region: None });
        };

        let second_frame = self.preprocessor.prepare_around(frame.cube, &request.rect);
        log.timer.end_stage("recovery");
        let second = localiser.localise(&second_frame, filter, request, log).await?;
        let second = second.filter(|Localisation { detection, .. }| {
            detection.is_plausible(config)
                && !detection.is_distractor(config)
                && !self.is_vetoed(detection, prediction)
                && self.compute_cost(detection) < max_cost
        });
        Ok(match second {
            Some(_) => SearchResult { frame: second_frame, localisation: second, failed_region: None },
            None => SearchResult {
                frame,
                localisation: first,
                failed_region: (!request.is_wide).then_some(request.rect),
            },
        })
    }

    /// A target seldom reappears exactly where it was occluded, so some of the searches there are wide.
    fn plan_first_pass(&self, prediction: &Prediction) -> SearchRequest {
        let search_count = self.state.absence().search_count;
        let is_wide_turn =
            search_count > 0 && search_count.is_multiple_of(self.config.redetection.wide_interval);
        SearchRequest { rect: prediction.rect, is_wide: is_wide_turn && !prediction.is_located() }
    }

    fn plan_second_pass(
        &self,
        frame: &PreparedFrame,
        prediction: &Prediction,
        first: Option<&Detection>,
        proposal: Option<Rect>,
    ) -> Option<SecondPass> {
        let config = &self.config.redetection;
        let Some(first) = first else {
            let request = match proposal {
                Some(rect) => SearchRequest { rect, is_wide: false },
                None => self.select_search_region(frame.cube, None)?,
            };
            return Some(SecondPass { request, max_cost: config.max_cost });
        };
        if first.mask.is_truncated() && !first.is_distractor(&self.config.detection) {
            let rect = Rect::from_centre(first.rect.centre(), prediction.rect.size());
            let request = SearchRequest { rect, is_wide: false };
            return Some(SecondPass { request, max_cost: self.compute_cost(first) });
        }
        if self.is_confirmed(first) && self.history.compute_deficit(first) < config.trigger_deficit {
            return None;
        }
        let request = self.select_search_region(frame.cube, Some(first.rect))?;
        Some(SecondPass { request, max_cost: self.compute_cost(first) - config.min_cost_gain })
    }

    fn is_vetoed(&self, detection: &Detection, prediction: &Prediction) -> bool {
        let config = &self.config.detection;
        self.state.frames_since_seen() < config.veto_frames && detection.is_vetoed_by(prediction, config)
    }
}
