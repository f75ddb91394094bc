//! Axis-aligned boxes.

use serde::{Deserialize, Serialize};

/// A box in continuous pixel coordinates: pixel `(0, 0)` covers `0..1` on both axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rect {
    /// Left edge.
    pub x: f64,
    /// Top edge.
    pub y: f64,
    /// Width.
    pub w: f64,
    /// Height.
    pub h: f64,
}

impl Rect {
    /// Creates a box from its top-left corner and size.
    #[inline]
    pub const fn new(x: f64, y: f64, w: f64, h: f64) -> Self {
        Self { x, y, w, h }
    }

    /// Creates a box from its centre and size.
    #[inline]
    pub fn from_centre([x, y]: [f64; 2], [w, h]: [f64; 2]) -> Self {
        Self::new(x - w / 2.0, y - h / 2.0, w, h)
    }

    /// The centre, as `[x, y]`.
    #[inline]
    pub fn centre(&self) -> [f64; 2] {
        [self.x + self.w / 2.0, self.y + self.h / 2.0]
    }

    /// `[w, h]`.
    #[inline]
    pub fn size(&self) -> [f64; 2] {
        [self.w, self.h]
    }

    /// `w · h`.
    #[inline]
    pub fn area(&self) -> f64 {
        self.w * self.h
    }

    /// The side of a square of the same area.
    #[inline]
    pub fn side(&self) -> f64 {
        self.area().sqrt()
    }

    /// Returns true if all fields are finite and `w` and `h` are positive.
    #[inline]
    pub fn is_valid(&self) -> bool {
        [self.x, self.y, self.w, self.h].iter().all(|v| v.is_finite()) && self.w > 0.0 && self.h > 0.0
    }

    /// Returns true if the point is inside. The right and bottom edges are exclusive.
    #[inline]
    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        (self.x..self.x + self.w).contains(&x) && (self.y..self.y + self.h).contains(&y)
    }

    /// The box with the same centre and `factor` times the width and height.
    #[inline]
    pub fn scaled(&self, factor: f64) -> Self {
        Self::from_centre(self.centre(), self.size().map(|side| side * factor))
    }

    /// The nearest box that has its centre in `frame`, is no larger than it, and is at least 2 pixels across.
    #[inline]
    pub fn clamp_to(&self, frame: &Self) -> Self {
        let [x, y] = self.centre();
        let centre = [x.clamp(frame.x, frame.x + frame.w), y.clamp(frame.y, frame.y + frame.h)];
        Self::from_centre(centre, [self.w.min(frame.w).max(2.0), self.h.min(frame.h).max(2.0)])
    }

    /// The overlap of the two boxes, or `None` if it is empty.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = (self.x + self.w).min(other.x + other.w);
        let bottom = (self.y + self.h).min(other.y + other.h);
        (right > x && bottom > y).then(|| Self::new(x, y, right - x, bottom - y))
    }

    /// The smallest box that contains both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(
            x,
            y,
            (self.x + self.w).max(other.x + other.w) - x,
            (self.y + self.h).max(other.y + other.h) - y,
        )
    }

    /// The box whose edges are `fraction` of the way from this one's to `other`'s.
    #[inline]
    pub fn interpolate(&self, other: &Self, fraction: f64) -> Self {
        let mix = |a: f64, b: f64| a + fraction * (b - a);
        Self::new(mix(self.x, other.x), mix(self.y, other.y), mix(self.w, other.w), mix(self.h, other.h))
    }

    /// Intersection over union.
    #[inline]
    pub fn iou(&self, other: &Self) -> f64 {
        // Each area comes from the same rounded edges as the intersection's, so that equal boxes give exactly 1.
        let intersect = |a: &Self, b: &Self| a.intersection(b).map_or(0.0, |overlap| overlap.area());
        let overlap = intersect(self, other);
        if overlap > 0.0 {
            overlap / (intersect(self, self) + intersect(other, other) - overlap)
        } else {
            0.0
        }
    }

    /// The L1 distance between the logarithms of the two sizes: 0.7 for twice the width, or half the height.
    #[inline]
    pub fn log_size_distance(&self, other: &Self) -> f64 {
        (self.w / other.w).ln().abs() + (self.h / other.h).ln().abs()
    }

    /// The distance between the two centres.
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        let ([ax, ay], [bx, by]) = (self.centre(), other.centre());
        (ax - bx).hypot(ay - by)
    }

    /// Applies the scaling and translation that maps `from` onto `to`.
    #[inline]
    pub fn remap(&self, from: &Self, to: &Self) -> Self {
        let (sx, sy) = (to.w / from.w, to.h / from.h);
        Self::new(to.x + (self.x - from.x) * sx, to.y + (self.y - from.y) * sy, self.w * sx, self.h * sy)
    }

    /// The centre of the cell at row-major `index` of a `size × size` grid that covers this box.
    #[inline]
    pub fn cell_centre(&self, size: usize, index: usize) -> [f64; 2] {
        let to_fraction = |cell: usize| (cell as f64 + 0.5) / size as f64;
        [self.x + self.w * to_fraction(index % size), self.y + self.h * to_fraction(index / size)]
    }
}

impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.w, self.h)
    }
}
