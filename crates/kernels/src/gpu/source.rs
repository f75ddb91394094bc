//! A shader that is specialised for its operands. It is cheap to build and to hash, and becomes WGSL only when it is
//! first compiled.
//!
//! For a matrix `x`, the header defines `HAS_x`, `x_ROWS`, `x_COLUMNS` and `x(row, column)`, which returns four
//! consecutive values. They are zero outside the matrix or if the operand is absent, so a body needs no bounds checks.
//! A body writes a `ROWS × COLUMNS` matrix with `store_output`, from `common.wgsl`.

use burn_cubecl::cubecl::ir::{ElemType, UIntKind, metadata::Info};
use burn_cubecl::cubecl::prelude::{
    AddressType, CubeDim, ExecutionMode, KernelDefinition, KernelId, KernelMetadata, KernelSettings, Scope,
};
use burn_cubecl::cubecl::{CubeKernel, PrecompiledSource};

use super::THREAD_COUNT;
use crate::Activation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShaderSource {
    /// Selects the body.
    pub name: &'static str,
    pub activation: Activation,
    /// Those with a buffer are in binding order. WebGPU guarantees eight storage bindings, including the output.
    pub declarations: Vec<(&'static str, Declaration)>,
    /// The output's rows and columns.
    pub shape: [usize; 2],
    /// The multiply-adds of each output value.
    pub depth: usize,
    pub workgroup_counts: [usize; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    Size(usize),
    /// The bits of an f32.
    Float(u32),
    Matrix(Option<MatrixLayout>),
    /// The tap count. Defines `HAS_gather`, `TAP_COUNT` and `get_source_row(row, index)`, which returns `row` if absent.
    Gather(Option<usize>),
    /// Whether there is a [`QuantisedMatrix`](super::QuantisedMatrix). Defines `HAS_levels` and `levels(index)`.
    Levels(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub shape: [usize; 2],
    pub strides: [usize; 2],
    pub first_column: usize,
    /// Whether every read is of one aligned `vec4f`.
    pub is_aligned: bool,
}

impl Declaration {
    /// Returns the type of its buffer's elements, if it has a buffer.
    fn get_element_type(&self) -> Option<&'static str> {
        match self {
            Self::Matrix(Some(layout)) => Some(if layout.is_aligned { "vec4f" } else { "f32" }),
            Self::Gather(Some(_)) => Some("i32"),
            Self::Levels(true) => Some("vec4u"),
            _ => None,
        }
    }

    fn format_wgsl(&self, name: &str) -> String {
        match self {
            Self::Size(size) => format!("const {name} = {size}u;"),
            Self::Float(bits) => format!("const {name} = {:e}f;", f32::from_bits(*bits)),
            Self::Matrix(layout) => format_matrix(name, layout.as_ref()),
            Self::Gather(tap_count) => format!(
                "const HAS_gather = {}; const TAP_COUNT = {}u;\n\
                 fn get_source_row(row: u32, index: u32) -> u32 {{ return {}; }}",
                tap_count.is_some(),
                tap_count.unwrap_or(1),
                tap_count.map_or(
                    "row",
                    |_| "u32(gather_data[min(row, ROWS - 1u) * TAP_COUNT + min(index, TAP_COUNT - 1u)])"
                ),
            ),
            Self::Levels(is_bound) => format!(
                "const HAS_levels = {is_bound};\nfn levels(index: u32) -> vec4u {{ return {}; }}",
                if *is_bound { "levels_data[index]" } else { "vec4u()" }
            ),
        }
    }
}

fn format_matrix(name: &str, layout: Option<&MatrixLayout>) -> String {
    let [rows, width] = layout.map_or([0, 4], |layout| layout.shape);
    let signature = format!(
        "const HAS_{name} = {}; const {name}_ROWS = {rows}u; const {name}_COLUMNS = {width}u;\n\
         fn {name}(row: u32, column: u32) -> vec4f",
        layout.is_some()
    );
    let Some(&MatrixLayout { strides: [row_stride, column_stride], first_column, is_aligned, .. }) = layout
    else {
        return format!("{signature} {{ return vec4f(); }}");
    };
    // The load is unconditional, so that the compiler can issue several before it waits for one.
    let offset = format!(
        "min(row, {rows}u - 1u) * {row_stride}u + (min(column, {width}u - 1u) + {first_column}u) * {column_stride}u"
    );
    let is_inside = format!("(row < {rows}u) & (column < {width}u)");
    if is_aligned {
        return format!(
            "{signature} {{ return select(vec4f(), {name}_data[({offset}) / 4u], {is_inside}); }}"
        );
    }
    format!(
        "{signature} {{ return vec4f({name}_scalar(row, column), {name}_scalar(row, column + 1u), \
         {name}_scalar(row, column + 2u), {name}_scalar(row, column + 3u)); }}\n\
         fn {name}_scalar(row: u32, column: u32) -> f32 {{ return select(0.0, {name}_data[{offset}], {is_inside}); }}"
    )
}

impl ShaderSource {
    pub fn format_label(&self) -> String {
        let Self { name, shape: [rows, columns], depth, .. } = self;
        format!("{name} {rows}×{columns}×{depth}")
    }

    fn format_wgsl(&self) -> String {
        let Self { activation, shape: [rows, columns], .. } = self;
        let mut lines = vec![format!(
            "const THREAD_COUNT = {THREAD_COUNT}u; const ROWS = {rows}u; const COLUMNS = {columns}u;\n\
             fn apply_activation(x: vec4f) -> vec4f {{ return {activation:?}(x); }}"
        )];
        let inputs = self
            .declarations
            .iter()
            .filter_map(|(name, declaration)| Some((*name, "read", declaration.get_element_type()?)));
        let buffers = inputs.chain([("output", "read_write", "f32")]).enumerate();
        lines.extend(buffers.map(|(binding, (name, access, element))| {
            format!("@group(0) @binding({binding}) var<storage, {access}> {name}_data: array<{element}>;")
        }));
        lines.extend(self.declarations.iter().map(|(name, declaration)| declaration.format_wgsl(name)));
        lines.extend([include_str!("common.wgsl").into(), super::format_body(self.name)]);
        lines.join("\n")
    }
}

impl KernelMetadata for ShaderSource {
    fn id(&self) -> KernelId {
        KernelId::new::<Self>().info(self.clone())
    }

    fn address_type(&self) -> ElemType {
        UIntKind::U32.into()
    }
}

impl CubeKernel for ShaderSource {
    /// Returns an empty definition. CubeCL never compiles it, because `source` provides the WGSL.
    fn define(&self) -> KernelDefinition {
        let settings = KernelSettings::new(
            CubeDim::new_1d(THREAD_COUNT as u32).0,
            ExecutionMode::Checked,
            AddressType::U32,
        );
        KernelDefinition { body: Scope::root(settings.clone()), settings, info: Info::default() }
    }

    fn source(&self) -> Option<PrecompiledSource> {
        Some(PrecompiledSource { source: self.format_wgsl(), entrypoint_name: "main".into(), lang: "wgsl" })
    }
}
