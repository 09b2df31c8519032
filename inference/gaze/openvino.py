"""Rewrites Intel's gaze model, an OpenVINO graph with its weights, as ONNX, in memory.

Only the layers of that one hash-checked file are known.
"""

from collections import defaultdict
from xml.etree import ElementTree

import numpy as np

from inference.gaze.onnx_graph import GraphBuilder

_DTYPES = {"f16": "<f2", "f32": "<f4", "i32": "<i4", "i64": "<i8", "u64": "<u8"}
# Every value keeps four axes here, so the layers that only add or drop axes of length 1 do nothing.
_UNCHANGED = ("Convert", "Reshape", "Unsqueeze", "Squeeze", "StridedSlice", "Result")


def to_onnx(xml: bytes, weights: bytes) -> bytes:
    """A model with the same inputs and output, each padded to four axes."""
    net = ElementTree.fromstring(xml)
    sources: dict[str, list[str]] = defaultdict(list)
    for edge in sorted(net.iterfind("edges/edge"), key=lambda edge: int(edge.attrib["to-port"])):
        sources[edge.attrib["to-layer"]].append(edge.attrib["from-layer"])
    graph, input_shapes = GraphBuilder(), {}
    values: dict[str, str | np.ndarray] = {}
    for layer in net.iterfind("layers/layer"):
        key, kind = layer.attrib["id"], layer.attrib["type"]
        settings = {name: text for data in layer.iterfind("data") for name, text in data.items()}
        if kind == "Parameter":
            values[key] = layer.attrib["name"]
            input_shapes[layer.attrib["name"]] = (*_integers(settings["shape"]), 1, 1)[:4]
        elif kind == "Const":
            stored = weights[int(settings["offset"]) :][: int(settings["size"])]
            array = np.frombuffer(stored, _DTYPES[settings["element_type"]])
            values[key] = array.astype(np.float32).reshape(_integers(settings["shape"]))
        else:
            values[key] = _translate(graph, kind, settings, [values[source] for source in sources[key]])
    return graph.model(input_shapes, [str(values[key])])


def _translate(
    graph: GraphBuilder, kind: str, settings: dict[str, str], inputs: list[str | np.ndarray]
) -> str | np.ndarray:
    if kind in _UNCHANGED:
        return inputs[0]
    if kind == "Convolution":
        pads = _integers(settings["pads_begin"]) + _integers(settings["pads_end"])
        return graph.add("Conv", inputs, strides=_integers(settings["strides"]), pads=pads)
    if kind == "Multiply":
        # As a convolution, which the runtime keeps in its fast layout and joins with the sum that follows.
        factors = np.reshape(inputs[1], (-1, 1, 1, 1))
        return graph.add("Conv", [inputs[0], factors], group=len(factors))
    if kind == "Concat":
        return graph.add("Concat", inputs, axis=int(settings["axis"]))
    if kind in ("Add", "ReLU"):
        return graph.add(kind.capitalize(), inputs)
    raise ValueError(f"OpenVINO layer {kind} is not supported")


def _integers(listed: str) -> list[int]:
    return [int(item) for item in listed.split(",") if item.strip()]
