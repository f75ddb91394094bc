// A workgroup computes four queries of one head in one window. Each query has one component of a vec4f, so a key is
// read once for all four. With few keys, several threads share a key's channels, and the weighted sum of each group of
// four value channels is split among SLICE_COUNT threads.

const KEY_VECTORS = (KEY_DIM + 3u) / 4u;
const VALUE_VECTORS = (VALUE_DIM + 3u) / 4u;
const THREADS_PER_KEY = clamp(THREAD_COUNT / KEY_COUNT, 1u, KEY_VECTORS);
const SLICE_COUNT = min(THREAD_COUNT / VALUE_VECTORS, min(KEY_COUNT, 16u));

var<workgroup> query_tile: array<mat4x4f, KEY_VECTORS>;
var<workgroup> weights: array<vec4f, KEY_COUNT>;
var<workgroup> partials: array<vec4f, THREAD_COUNT>;

// Returns the part of the four scores of key `index` that is due to every `step`-th vector from `first_vector`.
fn compute_scores(group: vec3u, index: u32, first_vector: u32, step: u32) -> vec4f {
    var scores = vec4f();
    for (var vector_index = first_vector; vector_index < KEY_VECTORS; vector_index += step) {
        scores += query_tile[vector_index] * key(group.z * KEY_COUNT + index, group.y * KEY_DIM + 4u * vector_index);
    }
    return scores;
}

// Returns the sum of `value` over all slices in the threads of the first slice.
fn reduce_slices(thread: u32, value_of_thread: vec4f) -> vec4f {
    workgroupBarrier();
    partials[thread] = value_of_thread;
    workgroupBarrier();
    var sum = value_of_thread;
    if thread < VALUE_VECTORS {
        for (var slice = 1u; slice < SLICE_COUNT; slice++) {
            sum += partials[thread + slice * VALUE_VECTORS];
        }
    }
    return sum;
}

@compute @workgroup_size(THREAD_COUNT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group.z * QUERY_COUNT + 4u * group.x;
    for (var vector_index = thread; vector_index < KEY_VECTORS; vector_index += THREAD_COUNT) {
        let column = group.y * KEY_DIM + 4u * vector_index;
        let scale = mask_columns(4u * vector_index, KEY_DIM) * inverseSqrt(f32(KEY_DIM));
        query_tile[vector_index] = transpose(mat4x4f(
            query(row, column) * scale,
            query(row + 1u, column) * scale,
            query(row + 2u, column) * scale,
            query(row + 3u, column) * scale,
        ));
    }
    workgroupBarrier();

    if THREADS_PER_KEY == 1u {
        for (var index = thread; index < KEY_COUNT; index += THREAD_COUNT) {
            weights[index] = compute_scores(group, index, 0u, 1u);
        }
    } else {
        if thread < KEY_COUNT * THREADS_PER_KEY {
            partials[thread] = compute_scores(group, thread / THREADS_PER_KEY, thread % THREADS_PER_KEY, THREADS_PER_KEY);
        }
        workgroupBarrier();
        if thread < KEY_COUNT {
            var scores = vec4f();
            for (var part = 0u; part < THREADS_PER_KEY; part++) {
                scores += partials[thread * THREADS_PER_KEY + part];
            }
            weights[thread] = scores;
        }
    }
    workgroupBarrier();

    // Sixteen threads each reduce a sixteenth of the keys.
    var maximum = vec4f(-1e38);
    if thread < 16u {
        for (var index = thread; index < KEY_COUNT; index += 16u) {
            maximum = max(maximum, weights[index]);
        }
        partials[thread] = maximum;
    }
    workgroupBarrier();
    for (var index = thread; index < KEY_COUNT; index += THREAD_COUNT) {
        for (var part = 0u; part < 16u; part++) {
            maximum = max(maximum, partials[part]);
        }
        weights[index] = exp_neg_abs(weights[index] - maximum);
    }
    workgroupBarrier();

    let column = group.y * VALUE_DIM + 4u * (thread % VALUE_VECTORS);
    var sums = mat4x4f();
    var weight_sums = vec4f();
    if thread < SLICE_COUNT * VALUE_VECTORS {
        for (var index = thread / VALUE_VECTORS; index < KEY_COUNT; index += SLICE_COUNT) {
            let w = weights[index];
            let v = value(group.z * KEY_COUNT + index, column);
            sums += mat4x4f(v * w.x, v * w.y, v * w.z, v * w.w);
            weight_sums += w;
        }
    }
    weight_sums = reduce_slices(thread, weight_sums);
    for (var query_index = 0u; query_index < 4u; query_index++) {
        let sum = reduce_slices(thread, sums[0]);
        if thread < VALUE_VECTORS && 4u * group.x + query_index < QUERY_COUNT {
            store_output(row + query_index, column, (group.y + 1u) * VALUE_DIM, sum / weight_sums.x);
        }
        sums = mat4x4f(sums[1], sums[2], sums[3], vec4f());
        weight_sums = weight_sums.yzwx;
    }
}
