// (C h + D x) ⊙ gate.
fn compute(row: u32, column: u32) -> vec4f {
    var sum = x(row, column) * skip(0u, column);
    for (var index = 0u; index < selection_COLUMNS; index++) {
        sum += selection_scalar(row, index) * state(row * selection_COLUMNS + index, column);
    }
    return sum * gate(row, column);
}
