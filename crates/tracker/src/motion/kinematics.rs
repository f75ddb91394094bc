//! A box with a smoothed velocity.

use vlhtrack_core::Rect;

use crate::config::MotionConfig;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Kinematics {
    config: MotionConfig,
    pub rect: Rect,
    /// Pixels per frame.
    velocity: [f64; 2],
}

impl Kinematics {
    pub fn at_rest(rect: Rect, config: MotionConfig) -> Self {
        Self { config, rect, velocity: [0.0; 2] }
    }

    /// Returns the same velocity at `rect`.
    pub fn with_rect(&self, rect: Rect) -> Self {
        Self { rect, ..*self }
    }

    /// Returns the box after `frame_count` frames at the current velocity.
    pub fn extrapolate(&self, frame_count: f64) -> Rect {
        let [dx, dy] = self.velocity.map(|speed| frame_count * speed);
        Rect { x: self.rect.x + dx, y: self.rect.y + dy, ..self.rect }
    }

    /// Returns the box that is predicted if the correlation filter does not locate the target.
    pub fn fallback_rect(&self) -> Rect {
        self.extrapolate(self.config.fallback_step)
    }

    /// Returns true if `rect` is too far from the extrapolated box to be ordinary motion.
    pub fn is_jump(&self, rect: &Rect) -> bool {
        rect.distance(&self.extrapolate(1.0)) > self.config.jump_distance * self.rect.side()
    }

    /// Returns true if the box is about to reach an edge of `bounds`, and moves towards it at `min_speed` or more, in
    /// target sides per frame.
    pub fn is_leaving(&self, bounds: &Rect, min_speed: f64) -> bool {
        let next = self.extrapolate(1.0);
        (0..2).any(|axis| {
            let speed = self.velocity[axis];
            let leading_edge = next.centre()[axis] + speed.signum() * next.size()[axis] / 2.0;
            speed.abs() >= min_speed * next.side()
                && !(1.0..bounds.size()[axis] - 1.0).contains(&leading_edge)
        })
    }

    /// Returns the state after the target has moved to `rect`.
    pub fn move_to(&self, rect: Rect) -> Self {
        let rate = self.config.velocity_rate;
        let displacement = |axis: usize| rect.centre()[axis] - self.rect.centre()[axis];
        let velocity = [0, 1].map(|axis| (1.0 - rate) * self.velocity[axis] + rate * displacement(axis));
        Self { rect, velocity, ..*self }
    }

    /// Returns the state after a frame without a measurement: a box of `size` that decelerates within `bounds`.
    pub fn coast(&self, bounds: &Rect, size: [f64; 2]) -> Self {
        let slowed = Self { velocity: self.velocity.map(|speed| self.config.coast_decay * speed), ..*self };
        Self { rect: Rect::from_centre(slowed.extrapolate(1.0).centre(), size).clamp_to(bounds), ..slowed }
    }
}
