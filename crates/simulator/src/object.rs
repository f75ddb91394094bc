//! An object in the scene: its appearance, its motion and its rendering.

use std::f32::consts::TAU;

use ndarray::{Array3, Zip, s};
use vlhtrack_core::Rect;

use crate::material::Material;
use crate::noise::sample_value_noise;
use crate::shape::Outline;

/// The fraction of the frame interval for which the shutter is open. It sets the amount of motion blur.
const SHUTTER_FRACTION: f32 = 0.4;

/// `(progress, position)` keyframes in ascending order of progress, interpolated linearly.
pub type Trajectory = Vec<(f32, [f32; 2])>;

/// The time of one frame, and the camera's position then.
pub struct FrameTime {
    pub frame_number: f32,
    /// From 0 at the first frame to 1 at the last.
    pub progress: f32,
    pub progress_per_frame: f32,
    /// The camera's offset, in pixels.
    pub pan: [f32; 2],
}

/// The distribution of the secondary material over the primary one.
#[derive(Clone, Copy)]
pub enum Pattern {
    Plain,
    Striped,
    Spotted,
    TwoTone,
    /// One material, with the brightness of the pixels behind it. Holds the summed reflectance of the background
    /// material that it mimics.
    Camouflaged(f32),
}

#[derive(Clone)]
pub struct SceneObject {
    pub outline: &'static Outline,
    /// In pixels, in the first frame.
    pub radius: f32,
    /// The primary and the secondary material.
    pub materials: [Material; 2],
    pub pattern: Pattern,
    /// Amplitude of the fine brightness noise.
    pub roughness: f32,
    /// Amplitude of the shading that makes the object appear convex.
    pub shading: f32,
    pub seed: u32,
    pub trajectory: Trajectory,
    /// In radians.
    pub initial_angle: f32,
    /// In radians per frame.
    pub angular_velocity: f32,
    /// The radius in the last frame divided by `radius`.
    pub final_scale: f32,
    /// Amplitude of the outline's periodic deformation, as a fraction of the radius.
    pub deformation: f32,
    /// The outline and the materials in the last frame, if they change.
    pub morph_target: Option<(&'static Outline, [Material; 2])>,
}

/// An object's geometry at one instant.
pub struct Pose<'a> {
    object: &'a SceneObject,
    centre: [f32; 2],
    /// The sine and cosine of the rotation angle.
    rotation: (f32, f32),
    radii: [f32; 2],
    deformation_phase: f32,
    final_outline: &'static Outline,
    /// The weight of `final_outline`, in `0..=1`.
    morph_fraction: f32,
}

impl SceneObject {
    /// The centre at `progress`, before the camera's pan.
    pub fn position_at(&self, progress: f32) -> [f32; 2] {
        let keyframes = &self.trajectory;
        let next = keyframes.iter().position(|(time, _)| *time > progress).unwrap_or(keyframes.len() - 1);
        let ((start, from), (end, to)) = (keyframes[next.saturating_sub(1)], keyframes[next]);
        let fraction = if end > start { ((progress - start) / (end - start)).min(1.0) } else { 0.0 };
        [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis]))
    }

    /// The pose at `time`, with the position taken `frame_offset` frames later.
    pub fn pose_at(&self, time: &FrameTime, frame_offset: f32) -> Pose<'_> {
        let position = self.position_at(time.progress + frame_offset * time.progress_per_frame);
        let final_outline = self.morph_target.as_ref().map_or(self.outline, |(outline, _)| outline);
        let aspect_ratio = self.outline.aspect_ratio;
        let stretch = (aspect_ratio * (final_outline.aspect_ratio / aspect_ratio).powf(time.progress)).sqrt();
        let radius = self.radius * self.final_scale.powf(time.progress);
        Pose {
            object: self,
            centre: [position[0] - time.pan[0], position[1] - time.pan[1]],
            rotation: (self.initial_angle + self.angular_velocity * time.frame_number).sin_cos(),
            radii: [radius * stretch, radius / stretch],
            deformation_phase: 0.2 * time.frame_number,
            final_outline,
            morph_fraction: time.progress,
        }
    }

    /// Composites the object over `canvas`, `[height, width, bands]`, with anti-aliasing and motion blur.
    pub fn draw(&self, canvas: &mut Array3<f32>, time: &FrameTime) {
        let poses = [-0.5, 0.0, 0.5].map(|offset| self.pose_at(time, offset * SHUTTER_FRACTION));
        let (bounds, blur) = (poses[1].bounds(), poses[0].bounds().distance(&poses[1].bounds()) + 1.0);
        let get_pixel_range = |start: f64, length: f64, size: usize| {
            (start - blur) as usize..((start + length + blur + 1.0) as usize).min(size)
        };
        let final_materials = self.morph_target.as_ref().map_or(&self.materials, |(_, materials)| materials);
        let materials = [0, 1].map(|index| {
            &self.materials[index] + (&final_materials[index] - &self.materials[index]) * time.progress
        });
        for y in get_pixel_range(bounds.y, bounds.h, canvas.dim().0) {
            for x in get_pixel_range(bounds.x, bounds.w, canvas.dim().1) {
                let point = [x as f32 + 0.5, y as f32 + 0.5];
                let coverage = poses.iter().map(|pose| pose.coverage_at(point)).sum::<f32>() / 3.0;
                if coverage > 0.0 {
                    let (b_weight, mut brightness) = self.sample_surface(poses[1].to_local(point));
                    if let Pattern::Camouflaged(mimicked_sum) = self.pattern {
                        brightness = canvas.slice(s![y, x, ..]).sum() / mimicked_sum;
                    }
                    Zip::from(canvas.slice_mut(s![y, x, ..])).and(&materials[0]).and(&materials[1]).for_each(
                        |value, a, b| *value += coverage * (brightness * (a + b_weight * (b - a)) - *value),
                    );
                }
            }
        }
    }

    /// Returns the secondary material's weight and the brightness, at a point in local coordinates.
    fn sample_surface(&self, [x, y]: [f32; 2]) -> (f32, f32) {
        let signed_distance = match self.pattern {
            Pattern::Plain | Pattern::Camouflaged(_) => -1.0,
            Pattern::Striped => 0.3 * ((7.0 * x).sin() - 0.3),
            Pattern::Spotted => 0.5 * (sample_value_noise(self.seed, [x, y], 0.4) - 0.25),
            Pattern::TwoTone => y - 0.2,
        };
        let noise =
            self.roughness * sample_value_noise(self.seed + 1, [x * self.radius, y * self.radius], 3.0);
        (
            (0.5 + signed_distance * self.radius).clamp(0.0, 1.0),
            1.0 + noise - self.shading * (0.4 * (x + y) + 0.5 * (x * x + y * y) - 0.25),
        )
    }
}

impl Pose<'_> {
    /// Converts frame coordinates to local ones, in which the outline's radius is about 1.
    fn to_local(&self, point: [f32; 2]) -> [f32; 2] {
        let ((sin, cos), x, y) = (self.rotation, point[0] - self.centre[0], point[1] - self.centre[1]);
        [(cos * x + sin * y) / self.radii[0], (cos * y - sin * x) / self.radii[1]]
    }

    fn radius_at(&self, angle: f32) -> f32 {
        let initial = self.object.outline.radius_at(angle);
        (initial + self.morph_fraction * (self.final_outline.radius_at(angle) - initial))
            * (1.0 + self.object.deformation * (3.0 * angle + self.deformation_phase).sin())
    }

    /// The fraction of the pixel centred on `point` that the object covers.
    fn coverage_at(&self, point: [f32; 2]) -> f32 {
        let [x, y] = self.to_local(point);
        (0.5 + (self.radius_at(y.atan2(x)) - x.hypot(y)) * self.radii[0].min(self.radii[1])).clamp(0.0, 1.0)
    }

    pub fn contains(&self, point: [f64; 2]) -> bool {
        self.coverage_at(point.map(|coordinate| coordinate as f32)) > 0.5
    }

    pub fn bounds(&self) -> Rect {
        const ANGLE_COUNT: usize = 120;
        let (mut min, mut max) = ([f32::MAX; 2], [f32::MIN; 2]);
        for angle in (0..ANGLE_COUNT).map(|index| TAU * index as f32 / ANGLE_COUNT as f32) {
            let ((sin, cos), radius) = (self.rotation, self.radius_at(angle));
            let (x, y) = (radius * angle.cos() * self.radii[0], radius * angle.sin() * self.radii[1]);
            let point = [self.centre[0] + cos * x - sin * y, self.centre[1] + sin * x + cos * y];
            min = [0, 1].map(|axis| min[axis].min(point[axis]));
            max = [0, 1].map(|axis| max[axis].max(point[axis]));
        }
        Rect::new(min[0].into(), min[1].into(), (max[0] - min[0]).into(), (max[1] - min[1]).into())
    }
}
