//! Reorders a frame's samples into row-major layout.

use ndarray::{Array3, ArrayView2, ArrayViewMut2, Axis};

use crate::error::FileResult;
use crate::limits::try_allocate_zeros;

/// A frame with more values is transposed in place, which is slower than a copy but needs half the memory.
const MAX_COPIED_VALUES: usize = 16 << 20;

/// Returns `samples` in row-major layout.
pub fn to_row_major(samples: Array3<f32>) -> FileResult<Array3<f32>> {
    if samples.is_standard_layout() {
        return Ok(samples);
    }
    let is_permutation =
        samples.as_slice_memory_order().is_some() && samples.strides().iter().all(|stride| *stride > 0);
    if is_permutation && samples.len() > MAX_COPIED_VALUES {
        return Ok(transpose_in_place(samples));
    }
    // One row or column is copied at a time, so that the source and the destination both stay in the cache.
    let mut row_major = try_allocate_zeros(samples.dim().into())?;
    let outer_axis = Axis(usize::from(samples.strides()[0] < samples.strides()[1]));
    for (mut destination, source) in row_major.axis_iter_mut(outer_axis).zip(samples.axis_iter(outer_axis)) {
        destination.assign(&source);
    }
    Ok(row_major)
}

/// Sorts the axes of the contiguous `samples` in memory, by at most three swaps of adjacent ones.
fn transpose_in_place(samples: Array3<f32>) -> Array3<f32> {
    let (shape, mut order): ([usize; 3], _) = (samples.dim().into(), [0, 1, 2]);
    order.sort_by_key(|axis| std::cmp::Reverse(samples.strides()[*axis]));
    let (mut values, offset) = samples.into_raw_vec_and_offset();
    values.drain(..offset.unwrap_or(0));
    values.truncate(shape.iter().product());
    for position in [1, 0, 1] {
        if order[position] > order[position + 1] {
            [swap_outer_axes, swap_inner_axes][position](&mut values, order.map(|axis| shape[axis]));
            order.swap(position, position + 1);
        }
    }
    Array3::from_shape_vec(shape, values).expect("the length is unchanged")
}

fn swap_inner_axes(values: &mut [f32], [_, rows, columns]: [usize; 3]) {
    const SAME_LENGTH: &str = "a plane has `rows × columns` values";
    let mut copy = vec![0.0; rows * columns];
    for plane in values.chunks_exact_mut(rows * columns) {
        copy.copy_from_slice(plane);
        let source = ArrayView2::from_shape((rows, columns), &copy).expect(SAME_LENGTH);
        ArrayViewMut2::from_shape((columns, rows), plane).expect(SAME_LENGTH).assign(&source.t());
    }
}

/// Moves whole runs of the innermost axis along the cycles of the permutation.
fn swap_outer_axes(values: &mut [f32], [rows, columns, run_length]: [usize; 3]) {
    let (mut is_placed, mut run) = (vec![false; rows * columns], vec![0.0; run_length]);
    for start in 0..rows * columns {
        run.copy_from_slice(&values[start * run_length..][..run_length]);
        let mut index = start;
        while !std::mem::replace(&mut is_placed[index], true) {
            index = index % columns * rows + index / columns;
            run.swap_with_slice(&mut values[index * run_length..][..run_length]);
        }
    }
}

#[test]
fn every_axis_order_is_transposed_in_place() {
    for shape in [[3, 4, 5], [6, 1, 4], [2, 7, 2]] {
        let values = Array3::from_shape_fn(shape, |(a, b, c)| (100 * a + 10 * b + c) as f32);
        for axes in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let expected = values.clone().permuted_axes(axes);
            let actual = transpose_in_place(expected.clone());
            assert!(actual == expected && actual.is_standard_layout(), "{shape:?} {axes:?}");
        }
    }
}
