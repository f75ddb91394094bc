//! A target that was marked at the frame's edge, and may still be entering the frame.
//!
//! The template, the filter and the signature then describe only a part of it. The filter is the most misled, because
//! the frame's edge is its strongest feature and never moves. So the target is marked again as more of it appears.

use vlhtrack_core::Rect;

use crate::config::FrameEntryConfig;
use crate::localise::Detection;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct FrameEntry {
    config: FrameEntryConfig,
    marked_rect: Rect,
    /// Whether the marked box is cut by the frame along x, and along y.
    is_truncated: [bool; 2],
    frame_count: usize,
    confirmed_count: usize,
}

/// Returns, for each axis, whether `rect` touches exactly one of the two edges of `bounds`.
fn find_truncated_axes(rect: &Rect, bounds: &Rect, margin: f64) -> [bool; 2] {
    [0, 1].map(|axis| {
        let (centre, half_size) = (rect.centre()[axis], rect.size()[axis] / 2.0);
        (centre - half_size < margin) != (centre + half_size > bounds.size()[axis] - margin)
    })
}

impl FrameEntry {
    /// Returns `None` unless `rect` touches an edge of `bounds`.
    pub fn new(rect: Rect, bounds: &Rect, config: FrameEntryConfig) -> Option<Self> {
        let is_truncated = find_truncated_axes(&rect, bounds, config.edge_margin);
        is_truncated.contains(&true).then_some(Self {
            config,
            marked_rect: rect,
            is_truncated,
            frame_count: 0,
            confirmed_count: 0,
        })
    }

    /// Returns true until the target has been confirmed on a few frames. Until then the filter is not to be followed.
    pub fn is_recent(&self) -> bool {
        self.confirmed_count < self.config.unfiltered_frames
    }

    /// Returns the box in which to mark the target again, if `detection` shows enough more of it. It need not be
    /// confirmed if it covers the marked box: the part that has come into view may look quite different.
    pub fn find_revealed_box(
        &self,
        detection: &Detection,
        is_confirmed: bool,
        bounds: &Rect,
    ) -> Option<Rect> {
        let (config, marked, mask_bounds) = (&self.config, self.marked_rect, detection.mask.bounds()?);
        // The detection's own box would scale the first mask's offset from the marked box, which for a sliver is
        // arbitrary. Along the edge, the box keeps at least the marked size, and moves only to enclose the mask.
        let [(x, w), (y, h)] = [0, 1].map(|axis| {
            let (centre, size) = (mask_bounds.centre()[axis], mask_bounds.size()[axis]);
            let slack =
                if self.is_truncated[axis] { 0.0 } else { (marked.size()[axis] - size).max(0.0) / 2.0 };
            (marked.centre()[axis].clamp(centre - slack, centre + slack), size + 2.0 * slack)
        });
        let rect = Rect::from_centre([x, y], [w, h]).intersection(bounds)?;
        let min_growth = if self.touches_edge(&rect, bounds) { config.min_growth } else { 1.0 };
        let has_grown = |axis: usize| {
            self.is_truncated[axis]
                && rect.size()[axis] > min_growth * marked.size()[axis] + config.edge_margin
        };
        let covers_marked_box = mask_bounds
            .intersection(&marked)
            .is_some_and(|part| part.area() > config.min_coverage * marked.area());
        ((has_grown(0) || has_grown(1)) && (is_confirmed || covers_marked_box)).then_some(rect)
    }

    /// Ends a frame that has a `confirmed` detection or none. Returns `None` once that has left the edge, or after
    /// `max_frames`.
    pub fn advance(mut self, confirmed: Option<&Detection>, bounds: &Rect) -> Option<Self> {
        let mask_bounds = confirmed.and_then(|detection| detection.mask.bounds());
        self.frame_count += 1;
        self.confirmed_count += usize::from(confirmed.is_some());
        let is_at_edge = mask_bounds.is_none_or(|rect| self.touches_edge(&rect, bounds));
        (is_at_edge && self.frame_count <= self.config.max_frames).then_some(self)
    }

    fn touches_edge(&self, rect: &Rect, bounds: &Rect) -> bool {
        let is_truncated = find_truncated_axes(rect, bounds, 2.0 * self.config.edge_margin);
        (0..2).any(|axis| self.is_truncated[axis] && is_truncated[axis])
    }
}
