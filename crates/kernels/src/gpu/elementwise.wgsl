// Each thread stores the four consecutive values that `compute` returns.

@compute @workgroup_size(THREAD_COUNT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let vector_count = (COLUMNS + 3u) / 4u;
    let row = id.x / vector_count;
    let column = id.x % vector_count * 4u;
    store_output(row, column, COLUMNS, apply_activation(compute(row, column)));
}
