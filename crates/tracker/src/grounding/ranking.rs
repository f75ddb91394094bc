//! Merges the detector's proposals for a phrase, and ranks them.

use serde::Serialize;
use vlhtrack_core::Rect;
use vlhtrack_core::cube::{Cube, FalseColour};

use super::phrase::Relation;
use super::{ObjectProposals, Phrase};
use crate::config::GroundingConfig;
use crate::description::compute_colour_fraction;

/// The number of merged proposals that are scored in full.
const SHORTLIST_LENGTH: usize = 24;
/// Two boxes with a lower IoU are different members of a group.
const MAX_MEMBER_IOU: f64 = 0.1;
/// Side of the grid on which a box's colours are sampled.
const COLOUR_GRID_SIZE: usize = 16;

/// An object that fits a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FoundObject {
    /// Its box, in cube pixels.
    #[serde(rename = "box")]
    pub rect: Rect,
    /// How well it fits, in `0..=1`. It orders the objects, and is not a probability: a right one may have 0.02.
    pub score: f64,
}

/// One image of a frame that the detector has seen.
pub(super) struct View {
    pub region: Rect,
    pub proposals: ObjectProposals,
}

impl View {
    /// Returns the proposals' boxes in cube pixels.
    pub fn list_rects(&self) -> impl Iterator<Item = Rect> {
        self.proposals.rects.iter().map(|rect| rect.remap(&Rect::new(0.0, 0.0, 1.0, 1.0), &self.region))
    }
}

#[derive(Clone, Copy)]
struct Proposal {
    rect: Rect,
    /// The higher of the logits for the whole phrase and for its head, plus a term for the right colour.
    presence: f64,
    score: f64,
}

pub(super) struct Ranker<'a> {
    pub config: &'a GroundingConfig,
    pub cube: &'a Cube,
    pub colour: &'a FalseColour,
    pub phrase: &'a Phrase,
}

impl Ranker<'_> {
    /// Returns the objects in `views` that fit the phrase, best first, or none if the best does not fit well enough.
    pub fn rank_objects(&self, views: &[&View]) -> Vec<FoundObject> {
        let config = self.config;
        let mut proposals: Vec<Proposal> = views.iter().flat_map(|view| self.list_proposals(view)).collect();
        sort_by_score(&mut proposals);
        let mut shortlist = suppress_duplicates(proposals, config.merge_iou);
        for proposal in &mut shortlist {
            proposal.score += self.compute_size_score(&proposal.rect);
            if let Some(fraction) = self.measure_colour_fraction(&proposal.rect) {
                proposal.score += config.colour_weight
                    * ((fraction + config.colour_floor) / config.full_colour_fraction).min(1.0).ln();
                proposal.presence += config.colour_presence_weight * fraction;
            }
        }
        sort_by_score(&mut shortlist);
        let mut objects = self.penalise_groups_and_parts(shortlist);
        let Some(&best) = objects.first().filter(|best| best.presence >= config.min_presence) else {
            return Vec::new();
        };
        objects.retain(|object| object.score >= best.score - config.max_score_gap);
        self.apply_relations(&mut objects);
        let to_found =
            |object: &Proposal| FoundObject { rect: object.rect, score: 1.0 / (1.0 + (-object.score).exp()) };
        objects.iter().map(to_found).collect()
    }

    fn list_proposals(&self, view: &View) -> Vec<Proposal> {
        let bounds = self.cube.bounds();
        let penalty = if view.region == bounds { 0.0 } else { self.config.tile_penalty };
        let max_area = self.config.max_area * bounds.area();
        // A box that reaches a tile's edge inside the frame is only a part of its object.
        let is_truncated = |rect: &Rect| {
            rect.scaled(1.1)
                .intersection(&bounds)
                .is_some_and(|rect| view.region.union(&rect).area() > view.region.area() + 1.0)
        };
        let [whole_logits, head_logits] =
            self.phrase.embeddings.each_ref().map(|embedding| view.proposals.compute_logits(embedding));
        let proposals =
            view.list_rects().zip(whole_logits).zip(head_logits).filter_map(|((rect, whole), head)| {
                let rect = rect.intersection(&bounds).filter(|rect| {
                    rect.w.min(rect.h) >= 1.0 && rect.area() < max_area && !is_truncated(rect)
                })?;
                let [whole, head] = [whole, head].map(|logit| f64::from(logit) - penalty);
                Some(Proposal {
                    rect,
                    presence: whole.max(head),
                    score: whole + self.config.head_weight * (head - whole),
                })
            });
        proposals.collect()
    }

    /// Lowers the score of a box around several like objects, and then that of a part of a better box. `proposals` and
    /// the result are sorted by score.
    fn penalise_groups_and_parts(&self, proposals: Vec<Proposal>) -> Vec<Proposal> {
        let config = self.config;
        let contains = |whole: &Proposal, part: &Proposal| {
            let overlap = whole.rect.intersection(&part.rect).map_or(0.0, |overlap| overlap.area());
            whole.rect != part.rect && overlap > config.part_overlap * part.rect.area()
        };
        let mut objects = proposals.clone();
        for object in &mut objects {
            let is_member = |other: &&Proposal| {
                contains(object, other)
                    && other.presence >= config.min_member_presence
                    && other.score > object.score - config.group_score_gap
            };
            let members: Vec<Rect> = proposals.iter().filter(is_member).map(|member| member.rect).collect();
            if members.iter().any(|a| members.iter().any(|b| a.iou(b) < MAX_MEMBER_IOU)) {
                object.score -= config.group_penalty;
            }
        }
        sort_by_score(&mut objects);
        for index in 0..objects.len() {
            if objects[..index].iter().any(|better| contains(better, &objects[index])) {
                objects[index].score -= config.part_penalty;
            }
        }
        sort_by_score(&mut objects);
        objects
    }

    /// Returns the geometric mean of the fractions of the middle of `rect` that have each of the phrase's colours.
    fn measure_colour_fraction(&self, rect: &Rect) -> Option<f64> {
        let colours =
            Some(&self.phrase.colours).filter(|colours| !colours.is_empty() && self.colour.is_natural())?;
        let pixels =
            self.cube.sample(&rect.scaled(0.75), COLOUR_GRID_SIZE, |spectrum| self.colour.rgb(spectrum));
        let product: f64 = colours.iter().map(|colour| compute_colour_fraction(&pixels, colour)).product();
        Some(product.powf(1.0 / colours.len() as f64))
    }

    /// People name the prominent object, unless they give a size.
    fn compute_size_score(&self, rect: &Rect) -> f64 {
        let has_size = self.phrase.relations.iter().any(|relation| relation.is_size());
        if has_size { 0.0 } else { self.config.size_weight * (rect.side() / self.cube.bounds().side()).ln() }
    }

    /// Reorders the leading `objects` that fit about equally well by the phrase's relations. Their scores stay in
    /// descending order.
    fn apply_relations(&self, objects: &mut [Proposal]) {
        let bounds = self.cube.bounds();
        let compute_preference = |rect: &Rect| -> f64 {
            let [x, y] = rect.centre();
            let terms = self.phrase.relations.iter().map(|relation| match relation {
                Relation::Left => -x,
                Relation::Right => x,
                Relation::Top => -y,
                Relation::Bottom => y,
                Relation::Centre => -rect.distance(&bounds),
                Relation::Large => rect.side(),
                Relation::Small => -rect.side(),
            });
            terms.sum()
        };
        let like_count =
            objects.partition_point(|object| object.score >= objects[0].score - self.config.like_score_gap);
        let mut rects: Vec<Rect> = objects[..like_count].iter().map(|object| object.rect).collect();
        rects.sort_by(|a, b| compute_preference(b).total_cmp(&compute_preference(a)));
        objects.iter_mut().zip(rects).for_each(|(object, rect)| object.rect = rect);
    }
}

fn sort_by_score(proposals: &mut [Proposal]) {
    proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// Returns the first `SHORTLIST_LENGTH` of the sorted `proposals` whose IoU with each better one is at most `max_iou`.
fn suppress_duplicates(proposals: Vec<Proposal>, max_iou: f64) -> Vec<Proposal> {
    let mut kept: Vec<Proposal> = Vec::new();
    for proposal in proposals {
        if kept.len() < SHORTLIST_LENGTH
            && kept.iter().all(|better| better.rect.iou(&proposal.rect) <= max_iou)
        {
            kept.push(proposal);
        }
    }
    kept
}
