"""Writes an ONNX graph straight to protobuf, so that playing needs no `onnx` package.

Field numbers are those of onnx.proto.
"""

from collections.abc import Iterable

import numpy as np


class GraphBuilder:
    def __init__(self) -> None:
        self._parts: list[tuple[int, bytes]] = []

    def add(
        self, operator: str, inputs: Iterable[str | np.ndarray], **attributes: int | str | list[int]
    ) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"t{len(self._parts)}"
        settings = [(5, _attribute(name, value)) for name, value in attributes.items()]
        self._parts.append(
            (1, _message(*[(1, name) for name in names], (2, output), (4, operator), *settings))
        )
        return output

    def model(self, input_shapes: dict[str, tuple[int, ...]], output_names: list[str]) -> bytes:
        sources = [(11, _float_input(name, shape)) for name, shape in input_shapes.items()]
        results = [(12, _message((1, name))) for name in output_names]
        graph = _message(*self._parts, (2, "converted"), *sources, *results)
        return _message((1, 8), (8, _message((2, 13))), (7, graph))

    def _constant(self, array: np.ndarray) -> str:
        name = f"t{len(self._parts)}"
        kind = 7 if array.dtype == np.int64 else 1
        self._parts.append(
            (5, _message(*[(1, n) for n in array.shape], (2, kind), (8, name), (9, array.tobytes())))
        )
        return name


def _float_input(name: str, shape: tuple[int, ...]) -> bytes:
    sizes = _message(*[(1, _message((1, size))) for size in shape])
    return _message((1, name), (2, _message((1, _message((1, 1), (2, sizes))))))


def _attribute(name: str, value: int | str | list[int]) -> bytes:
    if isinstance(value, list):
        return _message((1, name), *[(8, item) for item in value], (20, 7))
    if isinstance(value, str):
        return _message((1, name), (4, value), (20, 3))
    return _message((1, name), (3, value), (20, 2))


def _message(*fields: tuple[int, int | str | bytes]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
