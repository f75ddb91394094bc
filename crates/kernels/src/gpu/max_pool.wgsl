fn compute(row: u32, column: u32) -> vec4f {
    return max(max(x(4u * row, column), x(4u * row + 1u, column)), max(x(4u * row + 2u, column), x(4u * row + 3u, column)));
}
