// A workgroup computes TILE_ROWS rows by 64 columns. Each thread sums one of SLICE_COUNT interleaved slices of the
// inputs, for four rows by two groups of four columns. The groups are 32 apart, so a thread holds both channels of a
// rotary pair.

const SLICE_COUNT = THREAD_COUNT / (2u * TILE_ROWS);
const BLOCK_COLUMNS = (COLUMNS + 3u) / 4u;

var<workgroup> partial_sums: array<mat2x4f, THREAD_COUNT>;

// Returns four consecutive values of the gathered input. Those past the end of the source row are zero.
fn load_gathered(row: u32, column: u32) -> vec4f {
    if column >= INPUT_DIM {
        return vec4f();
    }
    return x(get_source_row(row, column / x_COLUMNS), column % x_COLUMNS);
}

fn input(row: u32, column: u32) -> vec4f {
    var values = load_gathered(row, column);
    if HAS_gather && x_COLUMNS % 4u != 0u {
        values = vec4f(
            values.x,
            load_gathered(row, column + 1u).x,
            load_gathered(row, column + 2u).x,
            load_gathered(row, column + 3u).x,
        );
    }
    return values + input_offset(row, column);
}

fn load_input(row: u32, column: u32, moments: vec2f) -> vec4f {
    if HAS_gain {
        return normalise_columns(row, column, moments);
    }
    return input(row, column);
}

// Returns the weights of four outputs from `column`, for each of four inputs from `first_input`.
fn load_weights(first_input: u32, column: u32) -> mat4x4f {
    if HAS_levels {
        let words = levels(first_input / 4u * BLOCK_COLUMNS + min(column / 4u, BLOCK_COLUMNS - 1u));
        return mat4x4f(unpack4x8snorm(words.x), unpack4x8snorm(words.y), unpack4x8snorm(words.z), unpack4x8snorm(words.w));
    }
    return mat4x4f(
        weight(first_input, column),
        weight(first_input + 1u, column),
        weight(first_input + 2u, column),
        weight(first_input + 3u, column),
    );
}

// Returns `sum + weights * values`, ordered so that each step is one fused multiply-add.
fn accumulate(sum: vec4f, weights: mat4x4f, values: vec4f) -> vec4f {
    return sum + weights[0] * values.x + weights[1] * values.y + weights[2] * values.z + weights[3] * values.w;
}

fn accumulate_row(sums: mat2x4f, low_weights: mat4x4f, high_weights: mat4x4f, values: vec4f) -> mat2x4f {
    return mat2x4f(accumulate(sums[0], low_weights, values), accumulate(sums[1], high_weights, values));
}

// Returns `sums` added over all slices in the thread that owns `row_offset`, and `other` in the rest.
fn reduce_slices(thread: u32, row_offset: u32, sums: mat2x4f, other: mat2x4f) -> mat2x4f {
    if SLICE_COUNT == 1u {
        return sums;
    }
    let slice = thread / 8u % SLICE_COUNT;
    var total = other;
    workgroupBarrier();
    partial_sums[thread] = sums;
    workgroupBarrier();
    if slice == row_offset % SLICE_COUNT {
        total = mat2x4f();
        for (var index = 0u; index < SLICE_COUNT; index++) {
            total += partial_sums[thread - 8u * slice + 8u * index];
        }
    }
    return total;
}

fn finish_columns(row: u32, column: u32, sums: vec4f) -> vec4f {
    let scales = select(vec4f(1.0), bias(1u, column), HAS_levels);
    return apply_activation(sums * scales + bias(0u, column) + residual(row, column));
}

fn apply_epilogue(row: u32, column: u32, sums: mat2x4f) {
    var low = finish_columns(row, column, sums[0]);
    var high = finish_columns(row, column + 32u, sums[1]);
    if HAS_cosine {
        let offset = column % cosine_COLUMNS;
        let rotated = low * cosine(row, offset) + high * sine(row, offset);
        high = high * cosine(row, offset + 32u) + low * sine(row, offset + 32u);
        low = rotated;
    }
    store_output(row, column, COLUMNS, low);
    store_output(row, column + 32u, COLUMNS, high);
}

@compute @workgroup_size(THREAD_COUNT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slice = thread / 8u % SLICE_COUNT;
    let tile_row = 4u * (thread / (8u * SLICE_COUNT));
    let row = TILE_ROWS * group.x + tile_row;
    let column = 64u * group.y + 4u * (thread % 8u);
    var moments = mat4x2f();
    if HAS_gain {
        compute_moments(TILE_ROWS * group.x, thread);
        moments = mat4x2f(
            row_moments[tile_row],
            row_moments[tile_row + 1u],
            row_moments[tile_row + 2u],
            row_moments[tile_row + 3u],
        );
    }

    var sums0 = mat2x4f();
    var sums1 = mat2x4f();
    var sums2 = mat2x4f();
    var sums3 = mat2x4f();
    for (var first_input = 4u * slice; first_input < INPUT_DIM; first_input += 4u * SLICE_COUNT) {
        let low = load_weights(first_input, column);
        let high = load_weights(first_input, column + 32u);
        sums0 = accumulate_row(sums0, low, high, load_input(row, first_input, moments[0]));
        sums1 = accumulate_row(sums1, low, high, load_input(row + 1u, first_input, moments[1]));
        sums2 = accumulate_row(sums2, low, high, load_input(row + 2u, first_input, moments[2]));
        sums3 = accumulate_row(sums3, low, high, load_input(row + 3u, first_input, moments[3]));
    }

    // The first four slices each finish one row. With fewer slices, each finishes several.
    var total = mat2x4f();
    for (var row_offset = 0u; row_offset < 4u; row_offset++) {
        total = reduce_slices(thread, row_offset, sums0, total);
        sums0 = sums1;
        sums1 = sums2;
        sums2 = sums3;
        if SLICE_COUNT < 4u && slice == row_offset % SLICE_COUNT {
            apply_epilogue(row + row_offset, column, total);
        }
    }
    if SLICE_COUNT >= 4u && slice < 4u {
        apply_epilogue(row + slice, column, total);
    }
}
