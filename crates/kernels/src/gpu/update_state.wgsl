// h ← exp(ΔA) h + Δ B x. Each sequence has one row of `state` for each row of `rates`.
fn compute(row: u32, column: u32) -> vec4f {
    let sequence = row / rates_ROWS;
    let index = row % rates_ROWS;
    let step_size = delta(sequence, column);
    return exp_neg_abs(step_size * rates(index, column)) * state(row, column)
        + selection_scalar(sequence, index) * (step_size * x(sequence, column));
}
