// Normalises the rows of `input`, which has INPUT_DIM columns. A workgroup has TILE_ROWS of them.

const THREADS_PER_ROW = THREAD_COUNT / TILE_ROWS;

var<workgroup> partial_moments: array<vec2f, THREAD_COUNT>;
// Each row's mean (0 for RMS normalisation) and the reciprocal of its standard deviation.
var<workgroup> row_moments: array<vec2f, TILE_ROWS>;

// Fills `row_moments`. The sums are of the differences from the row's first value, so that one pass suffices
// even if the mean is large.
fn compute_moments(first_row: u32, thread: u32) {
    let tile_row = thread / THREADS_PER_ROW;
    let row = first_row + tile_row;
    let shift = select(0.0, input(row, 0u).x, HAS_norm_bias);
    var sums = vec2f();
    for (var column = 4u * (thread % THREADS_PER_ROW); column < INPUT_DIM; column += 4u * THREADS_PER_ROW) {
        let values = (input(row, column) - shift) * mask_columns(column, INPUT_DIM);
        sums += vec2f(dot(values, vec4f(1.0)), dot(values, values));
    }
    partial_moments[thread] = sums;
    workgroupBarrier();
    if thread % THREADS_PER_ROW == 0u {
        for (var offset = 1u; offset < THREADS_PER_ROW; offset++) {
            sums += partial_moments[thread + offset];
        }
        let mean = select(0.0, sums.x / f32(INPUT_DIM), HAS_norm_bias);
        let variance = max(sums.y / f32(INPUT_DIM) - mean * mean, 0.0);
        row_moments[tile_row] = vec2f(shift + mean, inverseSqrt(variance + EPSILON));
    }
    workgroupBarrier();
}

fn normalise_columns(row: u32, column: u32, moments: vec2f) -> vec4f {
    return (input(row, column) - moments.x) * moments.y * gain(0u, column) + norm_bias(0u, column);
}
