fn compute(row: u32, column: u32) -> vec4f {
    var sum = bias(0u, column);
    for (var index = 0u; index < TAP_COUNT; index++) {
        sum += x(get_source_row(row, index), column) * weight(index, column);
    }
    return sum;
}
