//! Any other processor, on which the kernels are never called.

/// Four 32-bit lanes.
pub type Vector = [i32; 4];

/// Always false: without SIMD intrinsics, burn's f32 product is faster.
pub fn is_simd_supported() -> bool {
    false
}

/// Always false.
pub fn is_narrow_faster() -> bool {
    false
}

pub fn mul_add(_: Vector, _: f32, _: Vector) -> Vector {
    unreachable!("the reference implementation runs instead")
}

pub fn accumulate<const NARROW: bool>(_: Vector, _: [Vector; 4], _: [Vector; 4]) -> Vector {
    unreachable!("the reference implementation runs instead")
}
