//! Object outlines in polar form.

use std::f32::consts::TAU;

/// A named outline: a regular polygon or a circle, with a sinusoidal radius and a horizontal stretch.
pub struct Outline {
    pub name: &'static str,
    /// 0 for a circle.
    corner_count: u8,
    lobe_count: u8,
    lobe_amplitude: f32,
    /// Width divided by height.
    pub aspect_ratio: f32,
}

const fn define_outline(
    name: &'static str,
    corner_count: u8,
    lobe_count: u8,
    lobe_amplitude: f32,
    aspect_ratio: f32,
) -> Outline {
    Outline { name, corner_count, lobe_count, lobe_amplitude, aspect_ratio }
}

pub const OUTLINES: [Outline; 12] = [
    define_outline("round", 0, 0, 0.0, 1.0),
    define_outline("square", 4, 0, 0.0, 1.0),
    define_outline("hexagonal", 6, 0, 0.0, 1.0),
    define_outline("oval", 0, 0, 0.0, 1.6),
    define_outline("star-shaped", 0, 5, 0.25, 1.0),
    define_outline("cross-shaped", 0, 4, 0.25, 1.0),
    define_outline("triangular", 3, 0, 0.0, 1.0),
    define_outline("tall", 4, 0, 0.0, 0.45),
    define_outline("oblong", 4, 0, 0.0, 1.9),
    define_outline("lumpy", 0, 3, 0.15, 1.2),
    define_outline("five-sided", 5, 0, 0.0, 1.0),
    define_outline("peanut-shaped", 0, 2, 0.25, 0.7),
];

/// An occluder that covers the whole target.
pub const WALL: Outline = define_outline("wall", 4, 0, 0.0, 0.5);
/// An occluder that covers part of the target.
pub const POLE: Outline = define_outline("pole", 4, 0, 0.0, 0.04);

impl Outline {
    /// The distance from the centre to the edge at `angle`, about 1, before `aspect_ratio` is applied.
    pub fn radius_at(&self, angle: f32) -> f32 {
        let polygon = match self.corner_count {
            0 => 1.0,
            corner_count => {
                let sector = TAU / f32::from(corner_count);
                (0.5 * sector).cos().sqrt() / ((angle + 0.5 * sector).rem_euclid(sector) - 0.5 * sector).cos()
            }
        };
        polygon * (1.0 + self.lobe_amplitude * (f32::from(self.lobe_count) * angle).cos())
    }
}
