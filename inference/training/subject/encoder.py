"""The image encoder: a Hiera backbone of windowed attention, and its feature pyramid."""

import numpy as np

from inference.training.subject.graph import SamGraph, Tensor, attend

_BACKBONE, _NECK = "vision_encoder.backbone", "vision_encoder.neck.convs"
# Each block's window in cells, or 0 to attend to the whole picture.
_WINDOWS = (8, 8, 4, 4, 14, 0, 14, 0, 14, 0, 14, 7)
_STAGE_ENDS = (0, 2, 9, 11)
_HEAD_WIDTH = 96
_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def encoder(graph: SamGraph, side: int) -> dict[str, Tensor]:
    """From RGB in 0..255 to features at a quarter, an eighth and a sixteenth of its size."""
    # A whole row at a time is many times quicker than three channels at a time.
    mean, spread = (graph.constant(255 * each[None]).op("Tile", [side, 1]) for each in (_MEAN, _SPREAD))
    picture = (graph.input("picture", 1, side, side, 3) - mean) / spread
    cells = side // 4
    x = graph.convolve(picture, f"{_BACKBONE}.patch_embed.projection", stride=4) + _places(graph, cells)
    stages = []
    for block, window in enumerate(_WINDOWS):
        x, cells = _block(graph, x, f"{_BACKBONE}.blocks.{block}", cells, window or cells)
        if block in _STAGE_ENDS:
            stages.append(x)
    doubled = np.arange(2 * cells) // 2
    top = graph.linear(stages[3], f"{_NECK}.0", exact=True).take(doubled, 1).take(doubled, 2)
    return {
        "fine": _chained(graph, stages[0], f"{_NECK}.3", "mask_decoder.conv_s0"),
        "middle": _chained(graph, stages[1], f"{_NECK}.2", "mask_decoder.conv_s1"),
        "coarse": (graph.linear(stages[2], f"{_NECK}.1", exact=True) + top).reshape(-1, 256),
    }


def _places(graph: SamGraph, cells: int) -> Tensor:
    whole = graph.weight(f"{_BACKBONE}.pos_embed").op(
        "Resize", None, None, [1, 96, cells, cells], mode="cubic"
    )
    tiled = graph.weight(f"{_BACKBONE}.pos_embed_window").op("Tile", [1, 1, cells // 8, cells // 8])
    return (whole + tiled).transpose(0, 2, 3, 1)


def _chained(graph: SamGraph, x: Tensor, first: str, second: str) -> Tensor:
    """Two linear layers as one, which spares the wide picture between them."""
    (inner, inner_bias), (outer, outer_bias) = graph.layer(first), graph.layer(second)
    return x @ (inner @ outer) + (inner_bias @ outer + outer_bias)


def _block(graph: SamGraph, x: Tensor, name: str, cells: int, window: int) -> tuple[Tensor, int]:
    """The first block of a stage doubles the width, and halves the picture by pooling its queries."""
    width = graph.shapes[f"{name}.attn.proj.bias"][0]
    step = 2 if f"{name}.proj.weight" in graph.shapes else 1
    heads, across = width // _HEAD_WIDTH, -(-cells // window)

    def pooled(picture: Tensor, side: int) -> Tensor:
        blocks = picture.reshape(side // 2, 2, side // 2, 2, width)
        rows = blocks.take(0, 1).op("Max", blocks.take(1, 1))
        return rows.take(0, 2).op("Max", rows.take(1, 2)).reshape(1, side // 2, side // 2, width)

    normed = graph.norm(x, f"{name}.layer_norm1")
    if step == 2:
        x = pooled(graph.linear(normed, f"{name}.proj", exact=True), cells)
    if spare := across * window - cells:
        normed = normed.op("Pad", [0, 0, 0, 0, 0, spare, spare, 0])
    matrix, bias = graph.layer(f"{name}.attn.qkv")
    queries, keys, values = (
        graph.affine(normed, matrix.part(at, at + width, 1), bias.part(at, at + width))
        for at in range(0, 3 * width, width)
    )

    def windows(picture: Tensor, side: int) -> Tensor:
        tiles = picture.reshape(across, side, across, side, heads, _HEAD_WIDTH).transpose(0, 2, 4, 1, 3, 5)
        return tiles.reshape(-1, side * side, _HEAD_WIDTH)

    side, cells = window // step, cells // step
    queries = windows(pooled(queries, across * window) if step == 2 else queries, side)
    mixed = attend(queries, windows(keys, window).transpose(0, 2, 1), windows(values, window), _HEAD_WIDTH)
    mixed = mixed.reshape(across, across, heads, side, side, _HEAD_WIDTH).transpose(0, 3, 1, 4, 2, 5)
    mixed = mixed.reshape(1, across * side, across * side, width)
    if spare:
        mixed = mixed.op("Slice", [0, 0], [cells, cells], [1, 2])
    x = x + graph.linear(mixed, f"{name}.attn.proj")
    hidden = graph.linear(graph.norm(x, f"{name}.layer_norm2"), f"{name}.mlp.proj_in").op("Gelu")
    return x + graph.linear(hidden, f"{name}.mlp.proj_out"), cells
