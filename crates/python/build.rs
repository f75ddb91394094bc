//! Lets the extension module link on macOS when Cargo builds it without maturin, as `./run test` does.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
