// Prepended to every shader body: the activations, named as the variants of `Activation`, and the output helpers.

fn Identity(x: vec4f) -> vec4f {
    return x;
}

fn Relu(x: vec4f) -> vec4f {
    return max(x, vec4f());
}

// The CPU's approximation, with |x| clamped because overflow is undefined in a shader.
fn Gelu(x: vec4f) -> vec4f {
    let magnitude = min(abs(x), vec4f(8.0));
    var p = (5.383e-6 * magnitude + 4.88906e-5) * magnitude + 3.80036e-5;
    p = (((p * magnitude + 3.2776263e-3) * magnitude + 2.1141006e-2) * magnitude + 4.9867347e-2) * magnitude + 1.0;
    p *= p;
    p *= p;
    p *= p;
    return Relu(x) - 0.5 * magnitude / (p * p);
}

fn exp_neg_abs(x: vec4f) -> vec4f {
    return exp(-min(abs(x), vec4f(60.0)));
}

fn Silu(x: vec4f) -> vec4f {
    return x * select(vec4f(1.0), exp_neg_abs(x), x < vec4f()) / (1.0 + exp_neg_abs(x));
}

fn Softplus(x: vec4f) -> vec4f {
    return Relu(x) + log(1.0 + exp_neg_abs(x));
}

// Writes `values` to four consecutive output columns from `column`, skipping those at or after `end`.
fn store_output(row: u32, column: u32, end: u32, values: vec4f) {
    if row >= ROWS {
        return;
    }
    let offset = row * COLUMNS + column;
    if column < end { output_data[offset] = values.x; }
    if column + 1u < end { output_data[offset + 1u] = values.y; }
    if column + 2u < end { output_data[offset + 2u] = values.z; }
    if column + 3u < end { output_data[offset + 3u] = values.w; }
}

// For four consecutive columns from `column`: 1 if the column is less than `end`, and 0 otherwise.
fn mask_columns(column: u32, end: u32) -> vec4f {
    return vec4f(column + vec4u(0u, 1u, 2u, 3u) < vec4u(end));
}
