//! Value noise, for texture.

/// Hashes a lattice point to `-1..1`.
fn hash_lattice_point(seed: u32, x: i32, y: i32) -> f32 {
    let hash = seed ^ (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    let hash = (hash ^ (hash >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((hash ^ (hash >> 12)).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// Returns smooth noise in `-1..1` at `point`. The lattice spacing is `scale`.
pub fn sample_value_noise(seed: u32, point: [f32; 2], scale: f32) -> f32 {
    let [(x, x_weight), (y, y_weight)] = point.map(|coordinate| {
        let cell = (coordinate / scale).floor();
        let fraction = coordinate / scale - cell;
        (cell as i32, fraction * fraction * (3.0 - 2.0 * fraction))
    });
    let interpolate_row = |y: i32| {
        hash_lattice_point(seed, x, y) * (1.0 - x_weight) + hash_lattice_point(seed, x + 1, y) * x_weight
    };
    interpolate_row(y) * (1.0 - y_weight) + interpolate_row(y + 1) * y_weight
}
