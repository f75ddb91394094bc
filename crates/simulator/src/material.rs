//! Parametric reflectance spectra. They imitate dyes and paints, and copy no measurement.

use ndarray::Array1;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::{Camera, SeededRng, Split};

/// Reflectance in each of a camera's bands.
pub type Material = Array1<f32>;

/// A named colour: a constant base reflectance, with one raised interval of the visible range.
pub struct Pigment {
    /// Comma-separated synonyms. A repeated name is chosen more often.
    names: &'static str,
    min_reflectance: f32,
    max_reflectance: f32,
    /// The raised interval, in nanometres. If the bounds are reversed, everything outside them is raised.
    interval_nm: [f32; 2],
}

const fn define_pigment(
    names: &'static str,
    min_reflectance: f32,
    max_reflectance: f32,
    interval_nm: [f32; 2],
) -> Pigment {
    Pigment { names, min_reflectance, max_reflectance, interval_nm }
}

/// Every third entry belongs to the test split, and no other entry uses its name.
pub const PIGMENTS: [Pigment; 30] = [
    define_pigment("red,red,bright red,scarlet,ruby,cherry red,reddish", 0.05, 0.7, [595.0, 800.0]),
    define_pigment("blue,blue,bright blue,cobalt,sapphire,royal blue,bluish", 0.05, 0.55, [400.0, 495.0]),
    define_pigment("crimson", 0.04, 0.55, [603.0, 800.0]),
    define_pigment("green,green,bright green,jade,grass green,greenish", 0.06, 0.45, [505.0, 565.0]),
    define_pigment("yellow,yellow,bright yellow,lemon,yellowish", 0.08, 0.8, [515.0, 800.0]),
    define_pigment("navy", 0.03, 0.25, [400.0, 490.0]),
    define_pigment("orange,orange,tangerine,amber", 0.06, 0.75, [570.0, 800.0]),
    define_pigment("purple,purple,plum,magenta,purplish", 0.07, 0.4, [610.0, 485.0]),
    define_pigment("emerald", 0.05, 0.45, [497.0, 550.0]),
    define_pigment("cyan,aqua,teal,blue-green", 0.1, 0.6, [400.0, 550.0]),
    define_pigment("pink,pink,rose,salmon,pinkish", 0.35, 0.75, [590.0, 470.0]),
    define_pigment("golden", 0.08, 0.62, [535.0, 800.0]),
    define_pigment("white,white,bright,pale,light-coloured,ivory", 0.78, 0.8, [400.0, 800.0]),
    define_pigment("grey,gray,silver,metallic grey", 0.3, 0.32, [400.0, 800.0]),
    define_pigment("turquoise", 0.1, 0.55, [460.0, 545.0]),
    define_pigment("brown,brown,chocolate,rusty,dark brown", 0.07, 0.24, [565.0, 800.0]),
    define_pigment("black,black,dark,charcoal,dark grey", 0.06, 0.07, [400.0, 800.0]),
    define_pigment("violet", 0.08, 0.42, [640.0, 480.0]),
    define_pigment("lime,yellow-green,light green", 0.07, 0.6, [505.0, 590.0]),
    define_pigment("olive,khaki,dark yellow", 0.07, 0.26, [515.0, 620.0]),
    define_pigment("beige", 0.38, 0.58, [540.0, 800.0]),
    define_pigment("dark red,maroon,burgundy", 0.03, 0.28, [598.0, 800.0]),
    define_pigment("light blue,sky blue,pale blue", 0.3, 0.7, [400.0, 520.0]),
    define_pigment("azure", 0.12, 0.62, [400.0, 515.0]),
    define_pigment("dark green,forest green", 0.03, 0.2, [503.0, 562.0]),
    define_pigment("dark blue,deep blue,indigo", 0.03, 0.3, [400.0, 485.0]),
    define_pigment("vermilion", 0.05, 0.72, [585.0, 800.0]),
    define_pigment("tan,cream,sandy,light brown", 0.3, 0.55, [530.0, 800.0]),
    define_pigment("lavender,lilac,light purple", 0.35, 0.62, [620.0, 490.0]),
    define_pigment("mustard", 0.07, 0.5, [522.0, 800.0]),
];

/// Returns the pigment whose first name is `name`.
pub fn find_pigment(name: &str) -> Option<&'static Pigment> {
    PIGMENTS.iter().find(|pigment| pigment.names.split(',').next() == Some(name))
}

/// Yields every name that a caption of `split` can use for a colour.
pub fn list_colour_names(split: Split) -> impl Iterator<Item = &'static str> {
    split.filter_entries(&PIGMENTS).flat_map(|pigment| pigment.names.split(','))
}

/// The logistic function of `nm`, which rises from 0 to 1 around `centre_nm`.
fn sigmoid(nm: f32, centre_nm: f32, width_nm: f32) -> f32 {
    1.0 / (1.0 + ((centre_nm - nm) / width_nm).exp())
}

/// Returns a sum of 16 random Gaussian absorption and reflection features, 15 to 60 nm wide, as a function of the
/// wavelength.
fn sample_spectral_features(rng: &mut SeededRng) -> impl Fn(f32) -> f32 + use<> {
    let features: Vec<[f32; 3]> = (0..16)
        .map(|_| [380.0..1020.0, 15.0..60.0, -1.0..1.0].map(|range| rng.random_range(range)))
        .collect();
    move |nm| {
        features.iter().map(|[centre, width, height]| height * (-((nm - centre) / width).powi(2)).exp()).sum()
    }
}

impl Pigment {
    pub(crate) fn choose_name(&self, rng: &mut SeededRng) -> &'static str {
        self.names.split(',').choose(rng).expect("`split` yields at least one item")
    }

    fn compute_reflectance(&self, nm: f32, [start_nm, end_nm]: [f32; 2], edge_width_nm: f32) -> f32 {
        let raised = sigmoid(nm, start_nm, edge_width_nm) - sigmoid(nm, end_nm, edge_width_nm)
            + f32::from(end_nm < start_nm);
        self.min_reflectance + (self.max_reflectance - self.min_reflectance) * raised
    }

    /// The nominal reflectance at the visible wavelength `nm`.
    pub fn reflectance_at(&self, nm: f32) -> f32 {
        self.compute_reflectance(nm, self.interval_nm, 13.0)
    }

    /// The root-mean-square difference in lightness (the square root of reflectance) from `spectrum`, over 450 to
    /// 650 nm.
    pub(crate) fn colour_distance(&self, spectrum: impl Fn(f32) -> f32) -> f32 {
        let wavelengths = Array1::linspace(450.0, 650.0, 21);
        wavelengths
            .mapv(|nm| (self.reflectance_at(nm).sqrt() - spectrum(nm).sqrt()).powi(2) / 21.0)
            .sum()
            .sqrt()
    }

    /// Returns a random material of this colour. `purity` below 1 mixes it with grey.
    pub(crate) fn sample_material(&self, camera: &Camera, purity: f32, rng: &mut SeededRng) -> Material {
        let interval_nm = self.interval_nm.map(|nm| nm + rng.random_range(-6.0..6.0));
        let [edge_width_nm, infrared, infrared_start_nm] =
            [8.0..18.0, 0.1..0.8, 680.0..860.0].map(|range| rng.random_range(range));
        let features = sample_spectral_features(rng);
        camera.integrate_spectrum(|nm| {
            let visible =
                purity * self.compute_reflectance(nm, interval_nm, edge_width_nm) + (1.0 - purity) * 0.25;
            let blend = sigmoid(nm, infrared_start_nm, 20.0);
            (visible * (1.0 - blend) + infrared * blend) * (0.12 * features(nm)).exp()
        })
    }
}

/// Returns a metamer of `material`: the same false colour, at a spectral angle of 8° to 14°. False colour is
/// white-balanced on the scene, so the result depends on the scene's `white_point`.
pub fn sample_metamer(
    material: &Material,
    white_point: &Material,
    camera: &Camera,
    rng: &mut SeededRng,
) -> Material {
    let norm = |vector: &Material| vector.dot(vector).sqrt();
    // A perturbation leaves the colour unchanged if it is orthogonal to the weights of red, green and blue. It is
    // relative to `material`, so that dark bands change little and stay positive.
    let mut colour_basis: Vec<Material> = Vec::new();
    let orthogonalise = |basis: &[Material], vector: Material| {
        basis.iter().fold(vector, |residual, axis| &residual - axis * axis.dot(&residual))
    };
    for weights in camera.compute_colour_weights().columns() {
        let residual = orthogonalise(&colour_basis, &weights * material / white_point);
        colour_basis.extend((norm(&residual) > 1e-6).then(|| &residual / norm(&residual)));
    }
    let tangent = rng.random_range(8.0f32..14.0).to_radians().tan();
    let perturbations = (0..6).map(|_| {
        let delta =
            orthogonalise(&colour_basis, camera.integrate_spectrum(sample_spectral_features(rng))) * material;
        let perpendicular = norm(&(&delta - material * (delta.dot(material) / material.dot(material))));
        if perpendicular > 1e-5 { delta * (tangent * norm(material) / perpendicular) } else { delta * 0.0 }
    });
    let max_relative_change =
        |delta: &Material| (delta / material).fold(0.0, |max: f32, ratio| max.max(ratio.abs()));
    let smallest = perturbations.min_by(|a, b| max_relative_change(a).total_cmp(&max_relative_change(b)));
    (smallest.expect("six perturbations were sampled") + material).mapv(|reflectance| reflectance.max(0.005))
}
