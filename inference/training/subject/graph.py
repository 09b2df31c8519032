"""Builds an ONNX graph from arithmetic on tensors. Weights are named and never stored.

Whatever depends only on weights and constants, such as their rounding to 8 bits, ONNX Runtime works out as it loads.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_OPSET, _IR_VERSION = 20, 9
_RUNTIME_OPS = "com.microsoft"


@dataclass(frozen=True)
class Tensor:
    graph: "SamGraph"
    name: str

    def op(self, kind: str, *others: Any, **attributes: Any) -> "Tensor":
        return self.graph.op(kind, self, *others, **attributes)

    def __add__(self, other: Any) -> "Tensor":
        return self.op("Add", other)

    def __sub__(self, other: Any) -> "Tensor":
        return self.op("Sub", other)

    def __mul__(self, other: Any) -> "Tensor":
        return self.op("Mul", other)

    def __truediv__(self, other: Any) -> "Tensor":
        return self.op("Div", other)

    def __matmul__(self, other: Any) -> "Tensor":
        return self.op("MatMul", other)

    def reshape(self, *shape: int) -> "Tensor":
        return self.op("Reshape", shape)

    def transpose(self, *order: int) -> "Tensor":
        return self.op("Transpose", perm=order)

    def take(self, indices: Any, axis: int = 0) -> "Tensor":
        return self.op("Gather", indices, axis=axis)

    def part(self, start: int, stop: int, axis: int = 0) -> "Tensor":
        return self.op("Slice", [start], [stop], [axis])

    def join(self, *others: Any, axis: int = 0) -> "Tensor":
        return self.op("Concat", *others, axis=axis)


class SamGraph:
    """`shapes` are the checkpoint's. With `integers`, the large products of matrices are taken in 8 bits."""

    def __init__(self, shapes: Mapping[str, Sequence[int]], integers: bool) -> None:
        self.shapes, self.integers = shapes, integers
        self.weights: list[str] = []
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: dict[tuple[Any, ...], Any] = {}

    def input(self, name: str, *shape: int | str, dtype: type = np.float32) -> Tensor:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return Tensor(self, name)

    def weight(self, name: str) -> Tensor:
        if name not in self.weights:
            self.weights.append(name)
        return Tensor(self, name)

    def constant(self, value: Any) -> Tensor:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = numpy_helper.from_array(array, f"c{len(self._constants)}")
        return Tensor(self, self._constants[key].name)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Tensor:
        """An input may be a tensor, numbers, or None for one that is left out."""
        names = [
            "" if each is None else (each if isinstance(each, Tensor) else self.constant(each)).name
            for each in inputs
        ]
        output = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return Tensor(self, output)

    def layer(self, name: str) -> tuple[Tensor, Tensor]:
        """A linear layer's or a 1x1 convolution's matrix (inputs, outputs), and its bias."""
        matrix = self.weight(f"{name}.weight").reshape(self.shapes[f"{name}.weight"][0], -1)
        return matrix.transpose(1, 0), self.weight(f"{name}.bias")

    def linear(self, x: Tensor, name: str, exact: bool = False) -> Tensor:
        return self.affine(x, *self.layer(name), exact=exact)

    def affine(self, x: Tensor, matrix: Tensor, bias: Tensor, exact: bool = False) -> Tensor:
        if exact or not self.integers:
            return x @ matrix + bias
        steps = matrix.op("Abs").op("ReduceMax", [0], keepdims=0).op("Max", 1e-12) / 127.0
        rounded = (matrix / steps).op("Round").op("Cast", to=TensorProto.INT8)
        return x.op("DynamicQuantizeMatMul", rounded, steps, None, bias, domain=_RUNTIME_OPS)

    def norm(self, x: Tensor, name: str, epsilon: float = 1e-6) -> Tensor:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return x.op("LayerNormalization", scale, bias, epsilon=epsilon)

    def convolve(self, x: Tensor, name: str, stride: int = 1, groups: int = 1) -> Tensor:
        """Of (1, H, W, C), padded to keep its size."""
        kernel, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        pads = [self.shapes[kernel.name][-1] // 2] * 4
        planes = x.transpose(0, 3, 1, 2).op(
            "Conv", kernel, bias, strides=[stride] * 2, pads=pads, group=groups
        )
        return planes.transpose(0, 2, 3, 1)

    def serialised(self, outputs: Mapping[str, Tensor]) -> bytes:
        named = [helper.make_node("Identity", [tensor.name], [name]) for name, tensor in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        stored = [*self._constants.values(), *map(self._absent, self.weights)]
        graph = helper.make_graph([*self._nodes, *named], "subject", self._inputs, results, stored)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_OPS, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()

    def _absent(self, name: str) -> Any:
        where = onnx.StringStringEntryProto(key="location", value="given-at-load")
        return TensorProto(
            name=name,
            dims=self.shapes[name],
            data_type=TensorProto.FLOAT,
            data_location=TensorProto.EXTERNAL,
            external_data=[where],
        )


def attend(queries: Tensor, keys_transposed: Tensor, values: Tensor, width: int) -> Tensor:
    return ((queries @ keys_transposed) * width**-0.5).op("Softmax") @ values
