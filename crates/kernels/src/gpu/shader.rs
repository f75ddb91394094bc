//! Binds tensors and constants to a shader, and dispatches it.

use burn::tensor::{Int, Tensor};
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;

use super::THREAD_COUNT;
use super::launcher::{allocate_matrix, launch_shader, to_primitive};
use super::source::{Declaration, MatrixLayout, ShaderSource};
use crate::{Activation, ColumnSlice, GatherIndices};

/// A builder for one dispatch. Its first bound operand must be an f32 matrix.
#[derive(Default)]
pub struct Shader {
    name: &'static str,
    activation: Activation,
    declarations: Vec<(&'static str, Declaration)>,
    inputs: Vec<CubeTensor>,
    has_unaligned_reads: bool,
}

impl Shader {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn with_activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// Declares whether the body reads from columns that are not multiples of four. Call it before binding operands.
    pub fn with_unaligned_reads(self, has_unaligned_reads: bool) -> Self {
        Self { has_unaligned_reads, ..self }
    }

    fn declare(mut self, name: &'static str, declaration: Declaration, input: Option<CubeTensor>) -> Self {
        self.declarations.push((name, declaration));
        self.inputs.extend(input);
        self
    }

    pub fn define_size(self, name: &'static str, size: usize) -> Self {
        self.declare(name, Declaration::Size(size), None)
    }

    pub fn define_float(self, name: &'static str, value: f32) -> Self {
        self.declare(name, Declaration::Float(value.to_bits()), None)
    }

    pub fn bind_matrix(self, name: &'static str, matrix: Option<&Tensor<2>>) -> Self {
        self.bind_columns(name, matrix.map(ColumnSlice::all))
    }

    /// Binds `vector` as a matrix of one row.
    pub fn bind_vector(self, name: &'static str, vector: Option<&Tensor<1>>) -> Self {
        let tensor = vector.map(to_primitive);
        let layout = vector.zip(tensor.as_ref()).map(|(vector, tensor)| {
            self.create_layout([1, vector.dims()[0]], [0, tensor.meta.strides()[0]], 0)
        });
        self.declare(name, Declaration::Matrix(layout), tensor)
    }

    pub fn bind_columns(self, name: &'static str, columns: Option<ColumnSlice>) -> Self {
        let tensor = columns.map(|columns| to_primitive(columns.matrix));
        let layout = columns.zip(tensor.as_ref()).map(|(ColumnSlice { matrix, start, width }, tensor)| {
            self.create_layout(
                [matrix.dims()[0], width],
                [0, 1].map(|axis| tensor.meta.strides()[axis]),
                start,
            )
        });
        self.declare(name, Declaration::Matrix(layout), tensor)
    }

    fn create_layout(&self, shape: [usize; 2], strides: [usize; 2], first_column: usize) -> MatrixLayout {
        let is_aligned = strides[1] == 1
            && (strides[0] | first_column | shape[1]).is_multiple_of(4)
            && !self.has_unaligned_reads;
        MatrixLayout { shape, strides, first_column, is_aligned }
    }

    pub fn bind_gather(self, gather: Option<&GatherIndices>) -> Self {
        let declaration = Declaration::Gather(gather.map(|gather| gather.tap_count));
        self.declare("gather", declaration, gather.map(|gather| to_int_primitive(gather.to_tensor())))
    }

    pub fn bind_levels(self, levels: Option<&Tensor<1, Int>>) -> Self {
        self.declare("levels", Declaration::Levels(levels.is_some()), levels.cloned().map(to_int_primitive))
    }

    /// Dispatches `workgroup_counts` workgroups, which fill a new matrix with `depth` multiply-adds for each value.
    pub fn dispatch(self, shape: [usize; 2], depth: usize, workgroup_counts: [usize; 3]) -> Tensor<2> {
        let Self { name, activation, declarations, inputs, .. } = self;
        let output = allocate_matrix(&inputs[0], shape);
        let buffers: Vec<_> =
            inputs.into_iter().map(|tensor| tensor.handle).chain([output.handle.clone()]).collect();
        let source = ShaderSource { name, activation, declarations, shape, depth, workgroup_counts };
        launch_shader(&output.client, source, &buffers);
        Tensor::from_primitive::<CubeBackend>(output)
    }

    /// As [`Shader::dispatch`], for a body in which each thread computes four consecutive output values.
    pub fn dispatch_elementwise(self, shape: [usize; 2], depth: usize) -> Tensor<2> {
        self.dispatch(shape, depth, [(shape[0] * shape[1].div_ceil(4)).div_ceil(THREAD_COUNT), 1, 1])
    }
}

fn to_int_primitive(tensor: Tensor<1, Int>) -> CubeTensor {
    tensor.try_into_primitive::<CubeBackend>().expect("the tensor is on the GPU")
}
