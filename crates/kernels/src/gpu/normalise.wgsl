
@compute @workgroup_size(THREAD_COUNT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    compute_moments(TILE_ROWS * group.x, thread);
    let row = TILE_ROWS * group.x + thread / THREADS_PER_ROW;
    let moments = row_moments[thread / THREADS_PER_ROW];
    for (var column = 4u * (thread % THREADS_PER_ROW); column < COLUMNS; column += 4u * THREADS_PER_ROW) {
        store_output(row, column, COLUMNS, apply_activation(normalise_columns(row, column, moments)));
    }
}
