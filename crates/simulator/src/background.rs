//! The background: patches of three materials, with fine texture and uneven shading.

use ndarray::{Array3, Zip, s};

use crate::material::Material;
use crate::noise::sample_value_noise;

pub struct Background {
    /// Reflectances from a real cube, tiled by mirroring. If present, it replaces the patches.
    pub image: Option<Array3<f32>>,
    pub materials: [Material; 3],
    /// Amplitude of the fine brightness noise.
    pub roughness: f32,
    pub seed: u32,
}

impl Background {
    /// Estimates the white point that false colour will derive from this background.
    pub fn estimate_white_point(&self) -> Material {
        if self.image.is_some() {
            return Material::ones(self.materials[0].len());
        }
        let [a, b, c] = self.materials.each_ref().map(|material| material.powi(4));
        (a + b + c).powf(0.25)
    }

    /// Fills `canvas`, `[height, width, bands]`, for a camera that has moved by `pan` pixels.
    pub fn draw(&self, canvas: &mut Array3<f32>, pan: [f32; 2]) {
        let (height, width, _) = canvas.dim();
        for (y, x) in ndarray::indices((height, width)) {
            if let Some(image) = &self.image {
                let mirror_index = |coordinate: f32, size: usize| {
                    let index = ((coordinate + self.seed as f32) as usize) % (2 * size);
                    index.min(2 * size - 1 - index)
                };
                let (image_height, image_width, _) = image.dim();
                let source = s![
                    mirror_index(y as f32 + pan[1], image_height),
                    mirror_index(x as f32 + pan[0], image_width),
                    ..
                ];
                canvas.slice_mut(s![y, x, ..]).assign(&image.slice(source));
                continue;
            }
            let sample_noise = |layer: u32, scale: f32| {
                sample_value_noise(self.seed + layer, [x as f32 + pan[0], y as f32 + pan[1]], scale)
            };
            let edge_noise = 0.25 * sample_noise(0, 11.0);
            let [b_weight, c_weight] =
                [1, 2].map(|layer| (6.0 * (sample_noise(layer, 60.0) + edge_noise) - 0.5).clamp(0.0, 1.0));
            let brightness = 1.0 + self.roughness * sample_noise(3, 3.0) + 0.2 * sample_noise(4, 90.0);
            let [a, b, c] = &self.materials;
            Zip::from(canvas.slice_mut(s![y, x, ..])).and(a).and(b).and(c).for_each(|value, a, b, c| {
                let blend = a + b_weight * (b - a);
                *value = brightness * (blend + c_weight * (c - blend));
            });
        }
    }
}
