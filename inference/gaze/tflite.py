"""Rewrites Google's two TensorFlow Lite landmark models as ONNX, in memory.

ONNX Runtime runs them over twice as fast as OpenCV's own TensorFlow Lite reader. Only
the operators of these two hash-checked files are known. Field numbers are those of TensorFlow Lite's
schema.fbs.
"""

import struct

import numpy as np

from inference.gaze.onnx_graph import GraphBuilder

_ADD, _CONV, _DEPTHWISE, _DEQUANTIZE, _MAX_POOL, _RESHAPE, _PAD, _PRELU = 0, 3, 4, 6, 17, 22, 34, 54
_DTYPES = {0: "<f4", 1: "<f2", 2: "<i4"}


def to_onnx(tflite: bytes) -> bytes:
    """A model that takes "image" (1, 3, side, side) and gives the same outputs, each (1, values, 1, 1)."""
    model = _Table(tflite, struct.unpack_from("<I", tflite)[0])
    codes = [code.number(0, "b") for code in model.tables(1)]
    source, buffers = model.tables(2)[0], model.tables(4)
    constants = {}
    for index, tensor in enumerate(source.tables(0)):
        data = buffers[tensor.number(2, "I")].array(0, "u1")
        if data.size:
            constants[index] = data.view(_DTYPES[tensor.number(1, "b")]).reshape(tensor.array(0))
    graph = GraphBuilder()
    names = {source.array(1)[0]: "image"}
    for operator in source.tables(3):
        code, inputs, output = codes[operator.number(0, "I")], operator.array(1), operator.array(2)[0]
        if code == _DEQUANTIZE:
            constants[output] = constants[inputs[0]].astype(np.float32)
        else:
            flowing = [names[index] for index in inputs if index in names]
            fixed = [constants[index] for index in inputs if index in constants]
            names[output] = _translate(graph, code, operator, flowing, fixed)
    side = int(source.tables(0)[source.array(1)[0]].array(0)[1])
    return graph.model({"image": (1, 3, side, side)}, [names[index] for index in source.array(2)])


def _translate(
    graph: GraphBuilder, code: int, operator: "_Table", flowing: list[str], fixed: list[np.ndarray]
) -> str:
    """Adds one operator, moving its channels from the last axis to the second."""
    if code in (_CONV, _DEPTHWISE, _MAX_POOL):
        options = operator.table(4)
        padding = "VALID" if options.number(0, "b") else "SAME_UPPER"
        strides = [options.number(2, "i"), options.number(1, "i")]
        if code == _MAX_POOL:
            window = [options.number(4, "i"), options.number(3, "i")]
            return graph.add("MaxPool", flowing, auto_pad=padding, strides=strides, kernel_shape=window)
        kernel = fixed[0].transpose((0, 3, 1, 2) if code == _CONV else (3, 0, 1, 2))
        groups = 1 if code == _CONV else len(kernel)
        return graph.add(
            "Conv", [*flowing, kernel, fixed[1]], auto_pad=padding, strides=strides, group=groups
        )
    if code == _PRELU:
        # As slope * x + (1 - slope) * relu(x): the runtime keeps these in its fast layout, but not PRelu.
        slope = fixed[0].reshape(-1, 1, 1, 1)
        positive = graph.add("Conv", [graph.add("Relu", flowing), 1 - slope], group=len(slope))
        return graph.add("Add", [graph.add("Conv", [*flowing, slope], group=len(slope)), positive])
    if code == _PAD:
        return graph.add("Pad", [*flowing, fixed[0][[0, 3, 1, 2]].T.ravel().astype(np.int64)])
    if code == _ADD:
        return graph.add("Add", flowing)
    if code == _RESHAPE:
        return flowing[0]
    raise ValueError(f"TensorFlow Lite operator {code} is not supported")


class _Table:
    """A FlatBuffers table, read by field number."""

    def __init__(self, data: bytes, start: int) -> None:
        self._data, self._start = data, start

    def number(self, field: int, kind: str) -> int:
        at = self._find(field)
        return self._read(kind, at) if at else 0

    def table(self, field: int) -> "_Table":
        return _Table(self._data, self._follow(self._find(field)))

    def tables(self, field: int) -> list["_Table"]:
        at = self._follow(self._find(field))
        return [_Table(self._data, self._follow(at + 4 + 4 * n)) for n in range(self._read("I", at))]

    def array(self, field: int, dtype: str = "<i4") -> np.ndarray:
        if not self._find(field):
            return np.empty(0, dtype)
        at = self._follow(self._find(field))
        return np.frombuffer(self._data, dtype, self._read("I", at), at + 4)

    def _find(self, field: int) -> int:
        index = self._start - self._read("i", self._start)
        slot = 4 + 2 * field
        offset = self._read("H", index + slot) if slot < self._read("H", index) else 0
        return self._start + offset if offset else 0

    def _follow(self, at: int) -> int:
        return at + self._read("I", at)

    def _read(self, kind: str, at: int) -> int:
        return struct.unpack_from("<" + kind, self._data, at)[0]
