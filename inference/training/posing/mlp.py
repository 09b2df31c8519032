"""Fits one small MLP and writes it as ONNX."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from inference.posing.geometry import MIRROR

Layers = list[tuple[np.ndarray, np.ndarray]]

_BATCH = 512
_PEAK_RATE = 1e-2
_WEIGHT_DECAY = 0.05


def fit(
    inputs: np.ndarray,
    answers: np.ndarray,
    weights: np.ndarray,
    hidden: tuple[int, ...],
    steps: int,
    seed: int,
) -> Layers:
    """Minimises the weighted distance from outputs (N, K, 3) to answers; returns each layer's matrix and bias.

    Distance rather than its square: a network then picks the likelier of two poses, not the one between.
    """
    torch.manual_seed(seed)
    inputs = inputs.reshape(len(inputs), -1)
    centre, spread = inputs.mean(0), np.maximum(inputs.std(0), 0.1)
    usual, size = answers.mean(0), float(answers.std(0).max()) + 1e-6
    x, y, w = map(
        torch.from_numpy, ((inputs - centre) / spread, (answers - usual) / size, weights / weights.mean())
    )
    widths = (x.shape[1], *hidden, usual.size)
    linears = [torch.nn.Linear(a, b) for a, b in zip(widths, widths[1:], strict=False)]
    model = torch.nn.Sequential(*(part for linear in linears for part in (linear, torch.nn.SiLU())))[:-1]
    optimiser = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _PEAK_RATE, total_steps=steps + 10, pct_start=0.15, cycle_momentum=False
    )
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    for _ in range(steps):
        rows = torch.randint(len(x), (_BATCH,))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            found = model(x[rows])
        errors = found.float().view(_BATCH, -1, 3) - y[rows]
        loss = ((errors.square().sum(-1) + 1e-3).sqrt() * w[rows]).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    layers = [(linear.weight.detach().numpy().T, linear.bias.detach().numpy()) for linear in linears]
    (first, first_bias), (last, last_bias) = layers[0], layers[-1]
    layers[0] = (first / spread[:, None], first_bias - (centre / spread) @ first)
    layers[-1] = (last * size, last_bias * size + usual.ravel())
    return layers


def _reflection(twins: tuple[int, ...]) -> np.ndarray:
    return np.kron(np.eye(len(twins))[list(twins)], np.diag(MIRROR))


def export(layers: Layers, mirror: tuple[tuple[int, ...], tuple[int, ...]] | None, path: Path) -> None:
    """With a mirror, the file averages the answers for a pose and its reflection, so it favours no side."""
    layers, last = list(layers), len(layers) - 1
    widths: dict[int, int] = {}
    if mirror is not None:
        into, out_of = map(_reflection, mirror)
        (first, first_bias), (final, final_bias) = layers[0], layers[last]
        layers[0] = (np.hstack([first, into @ first]), np.tile(first_bias, 2))
        layers[last] = (np.vstack([final, final @ out_of]) / 2, (final_bias + final_bias @ out_of) / 2)
        widths = {1: first.shape[1], last: 2 * final.shape[0]}
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def apply(operator: str, flow: str, *others: np.ndarray | str, name: str = "") -> str:
        names = [flow]
        for other in others:
            if not isinstance(other, str):
                constants.append(numpy_helper.from_array(other, f"constant{len(constants)}"))
            names.append(other if isinstance(other, str) else constants[-1].name)
        nodes.append(helper.make_node(operator, names, [name or f"step{len(nodes)}"]))
        return nodes[-1].output[0]

    flow = "vectors"
    for index, (matrix, bias) in enumerate(layers):
        if index in widths:
            flow = apply("Reshape", flow, np.array([-1, widths[index]], np.int64))
        flow = apply(
            "Gemm", flow, matrix.astype("f4"), bias.astype("f4"), name="found" if index == last else ""
        )
        if index < last:
            flow = apply("Mul", flow, apply("Sigmoid", flow))
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", width])]
        for name, width in (("vectors", layers[0][0].shape[0]), ("found", layers[last][0].shape[1]))
    ]
    graph = helper.make_graph(nodes, path.stem, *ends, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model)
    path.write_bytes(model.SerializeToString())
