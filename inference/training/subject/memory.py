"""The video memory: a frame and its mask are memorised, and a new frame recalls them by attention."""

import numpy as np

from inference.training.subject.graph import SamGraph, Tensor, attend

_WIDTH, _MEMORY_WIDTH = 256, 64
_EPSILON = 1e-5
_WAVELENGTHS = 10_000.0
# The model counts a pointer's age in this many frames.
_OLDEST_POINTER = 15.0


def memorise(graph: SamGraph, side: int) -> dict[str, Tensor]:
    """`mask` is in 0..1."""
    name, cells = "memory_encoder", side // 16
    mask = graph.input("mask", 1, side, side, 1) * 20.0 - 10.0
    for at in range(4):
        layer = f"{name}.mask_downsampler.layers.{at}"
        mask = graph.norm(graph.convolve(mask, f"{layer}.conv", stride=2), f"{layer}.layer_norm").op("Gelu")
    image = graph.input("coarse", cells * cells, _WIDTH).reshape(1, cells, cells, _WIDTH)
    x = graph.linear(image, f"{name}.feature_projection", exact=True)
    x = x + graph.linear(mask, f"{name}.mask_downsampler.final_conv", exact=True)
    for at in range(2):
        layer = f"{name}.memory_fuser.layers.{at}"
        spread = graph.norm(
            graph.convolve(x, f"{layer}.depthwise_conv", groups=_WIDTH), f"{layer}.layer_norm"
        )
        inner = graph.linear(spread, f"{layer}.pointwise_conv1").op("Gelu")
        x = x + graph.linear(inner, f"{layer}.pointwise_conv2") * graph.weight(f"{layer}.scale")
    return {"memory": graph.linear(x, f"{name}.projection", exact=True).reshape(-1, _MEMORY_WIDTH)}


def recall(graph: SamGraph, side: int) -> dict[str, Tensor]:
    """A memory's slot is its age in frames less one, up to 5, or 6 for a frame that was prompted."""
    cells = side // 16
    x = graph.input("coarse", cells * cells, _WIDTH) + _sine_places(graph, cells, _WIDTH) * 0.1
    memories = graph.input("memories", "frames", cells * cells, _MEMORY_WIDTH)
    slots = graph.input("slots", "frames", dtype=np.int64)
    times = graph.weight("memory_temporal_positional_encoding").reshape(-1, 1, _MEMORY_WIDTH).take(slots)
    placed = memories + _sine_places(graph, cells, _MEMORY_WIDTH) + times
    pointers = graph.input("pointers", "count", _WIDTH).reshape(-1, 4, _MEMORY_WIDTH)
    dated = pointers + _pointer_times(graph, graph.input("ages", "count"))
    values = memories.reshape(-1, _MEMORY_WIDTH).join(pointers.reshape(-1, _MEMORY_WIDTH))
    rotary = _Rotary(graph, cells)
    for at in range(4):
        layer = f"memory_attention.layers.{at}"
        name, normed = f"{layer}.self_attn", graph.norm(x, f"{layer}.layer_norm1", _EPSILON)
        queries, keys = (rotary.turned(rotary.linear(normed, f"{name}.{part}_proj")) for part in "qk")
        heard = attend(queries, keys.transpose(1, 0), graph.linear(normed, f"{name}.v_proj"), _WIDTH)
        x = x + graph.linear(heard, f"{name}.o_proj")

        name, normed = f"{layer}.cross_attn_image", graph.norm(x, f"{layer}.layer_norm2", _EPSILON)
        queries = rotary.turned(rotary.linear(normed, f"{name}.q_proj"))
        keys = rotary.turned(rotary.linear(placed, f"{name}.k_proj", exact=True)).reshape(-1, _WIDTH)
        keys = keys.join(rotary.linear(dated, f"{name}.k_proj", exact=True).reshape(-1, _WIDTH))
        # Attention's weights sum to 1, so the values can be widened after it, for a quarter of the work.
        heard = graph.linear(
            attend(queries, keys.transpose(1, 0), values, _WIDTH), f"{name}.v_proj", exact=True
        )
        x = x + graph.linear(heard, f"{name}.o_proj")

        inner = graph.linear(graph.norm(x, f"{layer}.layer_norm3", _EPSILON), f"{layer}.linear1").op("Relu")
        x = x + graph.linear(inner, f"{layer}.linear2")
    return {"recalled": graph.norm(x, "memory_attention.layer_norm", _EPSILON)}


class _Rotary:
    """Rotary positions. Each pair of channels is laid half the width apart, so that turning needs only slices."""

    def __init__(self, graph: SamGraph, cells: int) -> None:
        self._graph = graph
        rates = _WAVELENGTHS ** -(np.arange(_WIDTH // 4) / (_WIDTH // 4))
        across, down = _over_grid(graph.constant(np.arange(cells, dtype=float)[:, None]) * rates, cells)
        angles = across.join(down, axis=1)
        self._cos = angles.op("Cos").join(angles.op("Cos"), axis=1)
        self._sin = angles.op("Sin").op("Neg").join(angles.op("Sin"), axis=1)

    def linear(self, x: Tensor, name: str, exact: bool = False) -> Tensor:
        order = np.arange(_WIDTH).reshape(-1, 2).T.ravel()
        matrix, bias = self._graph.layer(name)
        return self._graph.affine(x, matrix.take(order, 1), bias.take(order), exact)

    def turned(self, x: Tensor) -> Tensor:
        swapped = x.part(_WIDTH // 2, _WIDTH, -1).join(x.part(0, _WIDTH // 2, -1), axis=-1)
        return x * self._cos + swapped * self._sin


def _sine_places(graph: SamGraph, cells: int, width: int) -> Tensor:
    channels = np.arange(width // 2)
    turns = graph.constant(2 * np.pi * np.arange(1, cells + 1)[:, None] / cells)
    angles = turns * _WAVELENGTHS ** -(channels // 2 / (width // 4)) + channels % 2 * np.pi / 2
    across, down = _over_grid(angles.op("Sin"), cells)
    return down.join(across, axis=1)


def _over_grid(table: Tensor, cells: int) -> tuple[Tensor, Tensor]:
    """A row of `table` for every cell: by its column, and by its row."""
    across = table.op("Tile", [cells, 1])
    return across, across.reshape(cells, cells, -1).transpose(1, 0, 2).reshape(cells * cells, -1)


def _pointer_times(graph: SamGraph, ages: Tensor) -> Tensor:
    rates = _WAVELENGTHS ** -(np.arange(_WIDTH // 2) // 2 / (_WIDTH // 4))
    angles = ages.reshape(-1, 1, 1) * (rates / _OLDEST_POINTER)
    waves = angles.op("Sin").join(angles.op("Cos"), axis=2)
    return graph.linear(waves, "temporal_positional_encoding_projection_layer", exact=True)
