"""Moves weights between the two torch halves and the one ONNX file, which holds them all by name."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from inference.inbetween.evidence import CANDIDATES
from inference.support.atomic import atomic_path
from inference.support.errors import InputError
from inference.training.inbetween.mover import Mover
from inference.training.inbetween.painter import Painter

_OPSET, _IR_VERSION = 17, 8
_OUTPUTS = ("flow", "share", "ink")


class _ShippedPainter(nn.Module):
    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painter = painter

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        painted = self.painter(*inputs)
        return painted.flow, painted.near_share, painted.ink


class _ShippedMover(nn.Module):
    def __init__(self, mover: Mover) -> None:
        super().__init__()
        self.mover = mover

    def forward(self, keys: Tensor, outer: Tensor, hints: Tensor, facts: Tensor, gain: Tensor) -> tuple:
        moved = self.mover(keys, outer, hints, facts[:, 0], gain)
        return moved.flows, moved.first_share, moved.ink


def export(mover: Mover, painter: Painter, path: Path) -> None:
    """Writes a model that paints one frame of any size that divides by 8. Its input `sketched` picks the half."""
    leads = {
        "keys": (2, 6),
        "outer": (2, 5),
        "warped": (2, CANDIDATES, 6),
        "flows": (2, CANDIDATES, 2),
        "sketch": (1, 3),
        "grid": (2, 2),
    }
    examples = {name: torch.zeros(*lead, 32, 48) for name, lead in leads.items()}
    examples |= {
        "hints": torch.zeros(2, 5, 8, 12),
        "facts": torch.zeros(1, 4),
        "code_gain": torch.tensor(1.0),
    }
    painting = {
        name: examples[name] for name in ("keys", "warped", "flows", "sketch", "facts", "grid", "code_gain")
    }
    moving = {name: examples[name] for name in ("keys", "outer", "hints", "facts", "code_gain")}
    choice = helper.make_node(
        "If",
        ["sketched"],
        _OUTPUTS,
        then_branch=_branch(_ShippedPainter(painter), painting),
        else_branch=_branch(_ShippedMover(mover), moving),
    )
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, _varying(name, examples[name]))
        if name in examples
        else helper.make_tensor_value_info(name, TensorProto.BOOL, [])
        for name in sorted([*examples, "sketched"])
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 4) for name in _OUTPUTS]
    graph = helper.make_graph([choice], "inbetween", inputs, outputs)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION)
    with atomic_path(path) as scratch:
        scratch.write_bytes(model.SerializeToString())


def load_weights(half: Mover | Painter, path: Path) -> None:
    content, prefix = path.read_bytes(), type(half).__name__.lower()
    try:
        graph = onnx.load_from_string(content).graph
        graphs = [graph, *(attribute.g for node in graph.node for attribute in node.attribute)]
        stored = {
            weight.name: numpy_helper.to_array(weight) for each in graphs for weight in each.initializer
        }
        own = {n.removeprefix(f"{prefix}."): w for n, w in stored.items() if n.startswith(f"{prefix}.")}
        weights = {name: torch.tensor(own[name]) for name in half.state_dict() if name in own}
        # A layer that an older model lacks starts with no effect.
        if "digits.weight" in half.load_state_dict(weights, strict=False).missing_keys:
            raise KeyError(prefix)
    except Exception as error:  # protobuf, a missing weight and a wrong shape each raise their own
        raise InputError(f"{path}: not a Gazeling in-between model with a trained {prefix}") from error


def _varying(name: str, example: Tensor) -> list[int | str]:
    """Its shape, with any height and width."""
    return [*example.shape[:-2], f"{name}_h", f"{name}_w"] if example.ndim > 2 else [*example.shape]


def _branch(half: nn.Module, examples: dict[str, Tensor]) -> onnx.GraphProto:
    """A graph that takes its inputs from the one around it."""
    axes = {name: [each.ndim - 2, each.ndim - 1] for name, each in examples.items() if each.ndim > 2}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            half.eval(),
            tuple(examples.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(examples),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    graph = onnx.load_from_string(buffer.getvalue()).graph
    del graph.input[:]
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    return graph
