//! A mask's logits, positioned on the frame.

use vlhtrack_core::Rect;

use crate::config::MaskConfig;
use crate::model::MaskProposals;

/// The magnitude of the logit of a cell whose label is known.
const SATURATED_LOGIT: f32 = 8.0;
/// The minimum side, in cells, of a mask made from a box. It guarantees that a cell's centre is inside.
const MIN_BOX_CELLS: f64 = 1.5;

/// A segmentation of the target.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Mask {
    /// The square of the frame that the logits cover. It may extend outside the frame.
    pub region: Rect,
    /// A row-major square grid, positive on the target.
    pub logits: Vec<f32>,
}

impl Mask {
    /// Returns the masks proposed for a crop of `region`, each with its predicted IoU.
    pub fn from_proposals(proposals: MaskProposals, region: Rect) -> impl Iterator<Item = (Self, f32)> {
        proposals.masks.into_iter().map(move |logits| Self { region, logits }).zip(proposals.predicted_ious)
    }

    /// Returns the `size × size` mask that fills `rect`.
    pub(crate) fn from_rect(region: Rect, size: usize, rect: &Rect) -> Self {
        let cell_size = region.w / size as f64;
        let rect =
            Rect::from_centre(rect.centre(), rect.size().map(|side| side.max(cell_size * MIN_BOX_CELLS)));
        Self { region, logits: vec![SATURATED_LOGIT; size * size] }.clip_to(&rect)
    }

    /// Returns the side of the grid, in cells.
    pub fn size(&self) -> usize {
        self.logits.len().isqrt()
    }

    /// Returns the bounding box in cube pixels, interpolated between cells, or `None` if the mask is empty.
    pub fn bounds(&self) -> Option<Rect> {
        let size = self.size();
        let (mut column_maxima, mut row_maxima) = (vec![f32::MIN; size], vec![f32::MIN; size]);
        for (row, row_max) in self.logits.chunks_exact(size).zip(&mut row_maxima) {
            for (logit, column_max) in row.iter().zip(&mut column_maxima) {
                (*column_max, *row_max) = (column_max.max(*logit), row_max.max(*logit));
            }
        }
        let ([left, right], [top, bottom]) =
            (find_positive_span(&column_maxima)?, find_positive_span(&row_maxima)?);
        let grid = Rect::new(0.0, 0.0, size as f64, size as f64);
        Some(Rect::new(left, top, right - left, bottom - top).remap(&grid, &self.region))
    }

    /// Returns true if the point `[x, y]` of the frame is on the target.
    pub(crate) fn contains(&self, [x, y]: [f64; 2]) -> bool {
        if !self.region.contains([x, y]) {
            return false;
        }
        let size = self.size();
        let [column, row] = [x - self.region.x, y - self.region.y]
            .map(|offset| ((offset / self.region.w * size as f64) as usize).min(size - 1));
        self.logits[row * size + column] > 0.0
    }

    /// Returns true if the mask reaches the outermost cells, so that the crop may have truncated the object.
    pub(crate) fn is_truncated(&self) -> bool {
        let interior = self.region.scaled(1.0 - 2.0 / self.size() as f64);
        self.bounds().is_some_and(|bounds| {
            bounds.intersection(&interior).is_none_or(|part| part.area() < 0.999 * bounds.area())
        })
    }

    /// Returns the indices of the cells on the target.
    pub(crate) fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.logits.len()).filter(|cell| self.logits[*cell] > 0.0)
    }

    pub(crate) fn cell_centres(&self) -> impl Iterator<Item = [f64; 2]> {
        let size = self.size();
        self.cells().map(move |cell| self.region.cell_centre(size, cell))
    }

    /// Returns the area in cube pixels, which is at least that of one cell.
    pub(crate) fn area(&self) -> f64 {
        self.cells().count().max(1) as f64 * self.region.area() / self.logits.len() as f64
    }

    pub(crate) fn centroid(&self) -> [f64; 2] {
        let count = self.cells().count().max(1) as f64;
        [0, 1].map(|axis| self.cell_centres().map(|centre| centre[axis]).sum::<f64>() / count)
    }

    /// Returns the mask of the cells whose logits exceed `threshold`.
    pub(crate) fn threshold_at(&self, threshold: f32) -> Self {
        Self { region: self.region, logits: self.logits.iter().map(|logit| logit - threshold).collect() }
    }

    /// Returns the part inside `rect`. The logits cross zero exactly at the edges of `rect`.
    pub(crate) fn clip_to(mut self, rect: &Rect) -> Self {
        let size = self.size();
        let cells_per_pixel = size as f64 / self.region.w;
        for (cell, logit) in self.logits.iter_mut().enumerate() {
            let [x, y] = self.region.cell_centre(size, cell);
            let depth = (x - rect.x).min(rect.x + rect.w - x).min(y - rect.y).min(rect.y + rect.h - y);
            *logit = logit.min(SATURATED_LOGIT * (depth * cells_per_pixel).max(-1.0) as f32);
        }
        self
    }

    /// Keeps the connected component that best overlaps `expected`, and other large ones inside that box: a target
    /// behind a pole has two components, but a look-alike further away is not part of it.
    pub(crate) fn select_components(mut self, expected: &Rect, config: &MaskConfig) -> Self {
        let (size, region, components) = (self.size(), self.region, self.find_connected_components());
        let vicinity = expected.scaled(config.component_box_scale);
        let count_inside = |cells: &[usize]| {
            cells.iter().filter(|cell| vicinity.contains(region.cell_centre(size, **cell))).count() as f32
        };
        let score = |cells: &[usize]| count_inside(cells) + config.component_area_weight * cells.len() as f32;
        let Some(main) = components.iter().max_by(|a, b| score(a).total_cmp(&score(b))) else { return self };
        for cells in components.iter().filter(|cells| *cells != main) {
            let area = cells.len() as f32;
            if area < config.min_component_fraction * main.len() as f32
                || count_inside(cells) < config.min_component_overlap * area
            {
                for cell in cells.iter().flat_map(|cell| list_neighbours(size, *cell)) {
                    self.logits[cell] = -SATURATED_LOGIT;
                }
            }
        }
        self
    }

    /// Keeps the connected components that have a cell's centre within one cell of any of `points`, on both axes.
    /// If there is none, keeps the largest.
    pub(crate) fn select_components_at(mut self, points: &[[f64; 2]]) -> Self {
        let (size, region) = (self.size(), self.region);
        let is_near_point = |cell: &usize| {
            let vicinity =
                Rect::from_centre(region.cell_centre(size, *cell), [2.0 * region.w / size as f64; 2]);
            points.iter().any(|point| vicinity.contains(*point))
        };
        let (kept, mut removed): (Vec<_>, Vec<_>) =
            self.find_connected_components().into_iter().partition(|cells| cells.iter().any(is_near_point));
        if kept.is_empty() {
            removed.sort_by_key(Vec::len);
            removed.pop();
        }
        for cell in removed.into_iter().flatten() {
            self.logits[cell] = -SATURATED_LOGIT;
        }
        self
    }

    /// Returns the minimum distance, in cube pixels, between a cell of this mask and a cell of `other`.
    pub(crate) fn compute_gap(&self, other: &Self) -> f64 {
        let points: Vec<[f64; 2]> = other.cell_centres().collect();
        let squared_distances =
            |[x, y]: [f64; 2]| points.iter().map(move |[u, v]| (x - u).powi(2) + (y - v).powi(2));
        self.cell_centres().flat_map(squared_distances).fold(f64::MAX, f64::min).sqrt()
    }

    /// Returns the cell indices of each 8-connected component.
    fn find_connected_components(&self) -> Vec<Vec<usize>> {
        let size = self.size();
        let mut is_unvisited: Vec<bool> = self.logits.iter().map(|logit| *logit > 0.0).collect();
        let mut components = Vec::new();
        for start in self.cells() {
            let (mut component, mut stack) = (Vec::new(), vec![start]);
            while let Some(cell) = stack.pop() {
                if std::mem::take(&mut is_unvisited[cell]) {
                    component.push(cell);
                    stack.extend(list_neighbours(size, cell));
                }
            }
            components.extend((!component.is_empty()).then_some(component));
        }
        components
    }
}

/// Returns the 3 × 3 neighbourhood of `cell`, itself included, in a row-major `size × size` grid.
pub fn list_neighbours(size: usize, cell: usize) -> impl Iterator<Item = usize> {
    let range = move |index: usize| index.saturating_sub(1)..(index + 2).min(size);
    range(cell / size).flat_map(move |y| range(cell % size).map(move |x| y * size + x))
}

/// Returns the first and last zero crossings of `profile`, in cells, by linear interpolation.
fn find_positive_span(profile: &[f32]) -> Option<[f64; 2]> {
    let is_positive = |value: &f32| *value > 0.0;
    let (first, last) = (profile.iter().position(is_positive)?, profile.iter().rposition(is_positive)?);
    let crossing_offset = |inner: usize, outer: usize| {
        profile.get(outer).map_or(0.5, |outer| f64::from(profile[inner] / (profile[inner] - outer)))
    };
    Some([
        first as f64 + 0.5 - crossing_offset(first, first.wrapping_sub(1)),
        last as f64 + 0.5 + crossing_offset(last, last + 1),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    const REGION: Rect = Rect::new(-20.0, 10.0, 112.0, 112.0);
    const SIZE: usize = 56;

    fn create_union_mask(rects: &[Rect]) -> Mask {
        let masks: Vec<Mask> = rects.iter().map(|rect| Mask::from_rect(REGION, SIZE, rect)).collect();
        let logits =
            (0..SIZE * SIZE).map(|cell| masks.iter().map(|mask| mask.logits[cell]).fold(f32::MIN, f32::max));
        Mask { region: REGION, logits: logits.collect() }
    }

    #[test]
    fn components_inside_the_expected_box_are_kept_and_a_neighbour_is_removed() {
        let target = Rect::new(10.3, 40.6, 30.0, 21.1);
        let halves = [Rect { w: 12.0, ..target }, Rect { x: 28.3, w: 12.0, ..target }];
        let mask = create_union_mask(&[halves[0], halves[1], Rect::new(60.0, 40.0, 20.0, 20.0)]);
        assert!(mask.bounds().unwrap().iou(&target) < 0.5);
        assert!(
            mask.select_components(&target, &MaskConfig::default()).bounds().unwrap().iou(&target) > 0.999
        );
        assert_eq!(create_union_mask(&[target]).clip_to(&Rect::new(70.0, 80.0, 9.0, 9.0)).bounds(), None);
    }
}
