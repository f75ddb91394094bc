//! Proposes where to search for a target that was not confirmed at its predicted box.

use vlhtrack_core::Rect;
use vlhtrack_core::cube::Cube;

use super::Policy;
use crate::grounding::FoundObject;
use crate::localise::SearchRequest;
use crate::motion::{FilterPeak, Prediction};
use crate::preprocess::PreparedFrame;

/// A box that contains the target's materials.
#[derive(Clone, Copy, Debug)]
pub struct SpectralProposal {
    pub rect: Rect,
    /// The centre-surround contrast of the signature map at `rect`.
    pub contrast: f64,
}

/// A way to choose the region of the second pass.
#[derive(Clone, Copy, PartialEq)]
enum Strategy {
    /// The best box of the whole frame's signature map, or else `FilterTiles`.
    SignatureMap,
    /// The best of the whitened model's proposals, by appearance.
    WhitenedSpectrum,
    /// An enlarged region around the last confirmed box.
    WideCrop,
    /// The correlation filter's best peak over tiles of the frame.
    FilterTiles,
}

/// One strategy alone can keep proposing the same distractor, so successive searches cycle through these.
const CYCLE_WITH_SIGNATURE: [Strategy; 3] =
    [Strategy::SignatureMap, Strategy::SignatureMap, Strategy::FilterTiles];
const CYCLE_WITH_WHITENED: [Strategy; 3] =
    [Strategy::WhitenedSpectrum, Strategy::WhitenedSpectrum, Strategy::FilterTiles];
const CYCLE_WITHOUT_SPECTRUM: [Strategy; 3] =
    [Strategy::FilterTiles, Strategy::WideCrop, Strategy::FilterTiles];

impl Policy<'_> {
    /// Scans the whole frame's spectra, which costs less than a forward pass. The proposal must have more contrast
    /// than the last rejected one, so that a distractor is searched only once.
    pub fn find_spectral_proposal(&self, cube: &Cube) -> Option<SpectralProposal> {
        let min_contrast =
            self.config.redetection.retry_contrast_ratio * self.state.absence().rejected_contrast;
        let proposal = self.scan_signature_map(&self.prepare_whole_frame(cube), |_| true);
        proposal.filter(|proposal| proposal.contrast > min_contrast)
    }

    /// Returns the most promising region that does not overlap `excluded` and has not failed recently.
    pub(super) fn select_search_region(&self, cube: &Cube, excluded: Option<Rect>) -> Option<SearchRequest> {
        let (config, absence) = (&self.config.redetection, self.state.absence());
        let cycle = match self.reference.whitened {
            Some(_) => CYCLE_WITH_WHITENED,
            None if self.preprocessor.has_signature() => CYCLE_WITH_SIGNATURE,
            None => CYCLE_WITHOUT_SPECTRUM,
        };
        let (cycle_count, position) =
            (absence.search_count / cycle.len(), absence.search_count % cycle.len());
        if cycle[position] == Strategy::WideCrop {
            return Some(SearchRequest { rect: self.history.full_rect(), is_wide: true });
        }
        let is_allowed = |rect: &Rect| {
            cube.bounds().contains(rect.centre())
                && !self.has_failed_near(rect)
                && excluded.is_none_or(|excluded| excluded.iou(rect) < config.max_excluded_overlap)
        };
        let frame = self.prepare_whole_frame(cube);
        let spectral_rect = match cycle[position] {
            Strategy::SignatureMap => {
                self.scan_signature_map(&frame, is_allowed).map(|proposal| proposal.rect)
            }
            Strategy::WhitenedSpectrum => self.scan_whitened_spectra(&frame, is_allowed),
            Strategy::WideCrop | Strategy::FilterTiles => None,
        };
        if let Some(rect) = spectral_rect {
            return Some(SearchRequest { rect, is_wide: false });
        }
        // Counting every search would always skip the batches of tiles that fall on another strategy's turn.
        let count_tile_turns = |strategies: &[Strategy]| {
            strategies.iter().filter(|strategy| **strategy == Strategy::FilterTiles).count()
        };
        let batch_index = cycle_count * count_tile_turns(&cycle) + count_tile_turns(&cycle[..position]);
        self.scan_tiles(&frame, batch_index, is_allowed).map(|rect| SearchRequest { rect, is_wide: false })
    }

    /// Returns true if the whole frame is to be searched for the target's phrase.
    pub fn is_grounding_due(&self, prediction: &Prediction) -> bool {
        let config = &self.config.grounding;
        let overdue_count = self.state.frames_since_seen().checked_sub(config.redetection_delay);
        !prediction.is_reliable()
            && overdue_count.is_some_and(|count| count.is_multiple_of(config.redetection_interval))
    }

    /// Returns the box of the best of `objects` that has not failed recently, allowing for its size.
    pub fn select_described_object(&self, objects: &[FoundObject]) -> Option<Rect> {
        let expected = self.history.full_rect();
        let score = |object: &FoundObject| object.score.ln() - object.rect.log_size_distance(&expected);
        let allowed = objects.iter().filter(|object| !self.has_failed_near(&object.rect));
        allowed.max_by(|a, b| score(a).total_cmp(&score(b))).map(|object| object.rect)
    }

    fn has_failed_near(&self, rect: &Rect) -> bool {
        let radius = self.config.redetection.failed_region_radius;
        self.state
            .absence()
            .failed_regions
            .iter()
            .any(|failed| failed.distance(rect) < radius * failed.side())
    }

    fn prepare_whole_frame<'a>(&self, cube: &'a Cube) -> PreparedFrame<'a> {
        let bounds = cube.bounds();
        let square = Rect::from_centre(bounds.centre(), [bounds.w.max(bounds.h); 2]);
        self.preprocessor.prepare_region(cube, square, &self.history.full_rect())
    }

    fn scan_signature_map(
        &self,
        frame: &PreparedFrame,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Option<SpectralProposal> {
        let (bounds, size) = (frame.cube.bounds(), self.history.full_rect().size());
        let min_area = self.config.redetection.min_visible_fraction * size[0] * size[1];
        let is_allowed = |rect: &Rect| {
            rect.intersection(&bounds).is_some_and(|part| part.area() >= min_area) && is_allowed(rect)
        };
        let (rect, contrast) = frame.signature_map.as_ref()?.find_best_box(
            size,
            &self.reference.material_fractions,
            frame.cube,
            is_allowed,
        )?;
        (contrast > self.config.redetection.min_contrast).then_some(SpectralProposal { rect, contrast })
    }

    fn scan_whitened_spectra(
        &self,
        frame: &PreparedFrame,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Option<Rect> {
        let proposals = self.reference.whitened.as_ref()?.find_proposals(
            frame.cube,
            &self.history.full_rect(),
            &is_allowed,
        );
        self.select_best_peak(frame, proposals.iter(), is_allowed)
    }

    /// Runs the correlation filter on the nearest tiles and on one batch of the others, and returns the best peak.
    fn scan_tiles(
        &self,
        frame: &PreparedFrame,
        batch_index: usize,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Option<Rect> {
        let (config, filter, rect) =
            (&self.config.redetection, &self.motion.filter, self.history.full_rect());
        let strides = filter.compute_region(&rect).size().map(|side| config.tile_stride * side);
        let tiles = create_tiles(&rect, strides, &frame.cube.bounds());
        let (near, far) = tiles.split_at(config.near_tile_count.min(tiles.len()));
        let batch_count = far.len().div_ceil(config.far_tile_count).max(1);
        let batch = far.chunks(config.far_tile_count).nth(batch_index % batch_count).unwrap_or_default();
        self.select_best_peak(frame, near.iter().chain(batch), is_allowed)
    }

    /// Runs the correlation filter around each of `rects`, and returns the allowed peak with the highest score.
    fn select_best_peak<'r>(
        &self,
        frame: &PreparedFrame,
        rects: impl Iterator<Item = &'r Rect>,
        is_allowed: impl Fn(&Rect) -> bool,
    ) -> Option<Rect> {
        let config = &self.config.redetection;
        let peaks = rects.map(|rect| self.motion.filter.locate(frame, rect));
        let score = |peak: &FilterPeak| {
            let penalty = self.history.compute_distance_penalty(&peak.rect, self.state.frames_since_seen());
            peak.appearance_similarity - config.tile_distance_weight * penalty
        };
        peaks
            .filter(|peak| is_allowed(&peak.rect))
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .map(|peak| peak.rect)
    }
}

/// Returns copies of `rect`, `strides` apart, that cover `bounds`, sorted by distance from `rect`.
fn create_tiles(rect: &Rect, strides: [f64; 2], bounds: &Rect) -> Vec<Rect> {
    let [xs, ys] = [0, 1].map(|axis| {
        let (centre, stride) = (rect.centre()[axis], strides[axis]);
        let first = -(centre / stride).round() as i32;
        let last = ((bounds.size()[axis] - centre) / stride).round() as i32;
        (first..=last).map(|index| centre + f64::from(index) * stride).collect::<Vec<_>>()
    });
    let mut tiles: Vec<Rect> =
        ys.iter().flat_map(|y| xs.iter().map(|x| Rect::from_centre([*x, *y], rect.size()))).collect();
    tiles.sort_by(|a, b| a.distance(rect).total_cmp(&b.distance(rect)));
    tiles
}
