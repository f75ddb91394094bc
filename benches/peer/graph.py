"""Just enough to write an ONNX graph as arithmetic."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import helper, numpy_helper

nodes: list[onnx.NodeProto] = []
constants: list[onnx.TensorProto] = []
inputs: list[onnx.ValueInfoProto] = []


class Value:
    """A tensor in the graph."""

    __array_ufunc__ = None

    def __init__(self, name: str) -> None:
        self.name = name

    def __add__(self, other: Operand) -> Value:
        return op("Add", self, other)

    def __mul__(self, other: Operand) -> Value:
        return op("Mul", self, other)

    def __matmul__(self, other: Operand) -> Value:
        return op("MatMul", self, other)

    def reshape(self, *shape: int) -> Value:
        return op("Reshape", self, shape)

    def transpose(self, *axes: int) -> Value:
        return op("Transpose", self, perm=axes)

    def part(self, axis: int, start: int, end: int) -> Value:
        return op("Slice", self, [start], [end], [axis])


Operand = Value | np.ndarray | Sequence[float] | float | None


def name_of(operand: Operand) -> str:
    if operand is None:
        return ""
    if isinstance(operand, Value):
        return operand.name
    array = np.asarray(operand)
    array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
    constants.append(numpy_helper.from_array(array, f"constant{len(constants)}"))
    return constants[-1].name


def op(kind: str, *operands: Operand, **attributes: object) -> Value:
    name = f"{kind}{len(nodes)}"
    nodes.append(helper.make_node(kind, [name_of(operand) for operand in operands], [name], name, **attributes))
    return Value(name)


def given(name: str, *shape: int) -> Value:
    inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
    return Value(name)


def model(outputs: dict[str, Value]) -> onnx.ModelProto:
    nodes.extend(helper.make_node("Identity", [value.name], [name]) for name, value in outputs.items())
    results = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
    graph = helper.make_graph(nodes, "frame", inputs, results, constants)
    built = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    return onnx.shape_inference.infer_shapes(built, strict_mode=True)
