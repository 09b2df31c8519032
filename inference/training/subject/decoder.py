"""The prompt encoder and the mask decoder. They are cheap, and are never rounded to 8 bits."""

import numpy as np

from inference.training.subject.graph import SamGraph, Tensor, attend

_DECODER = "mask_decoder"
_HEADS = 8
_EPSILON = 1e-5


def decoder(graph: SamGraph, side: int) -> dict[str, Tensor]:
    """Four rival masks, each with its expected overlap and its object pointer, and whether anything is there.

    `points` are in 0..1. A label is 0 for none, 1 to leave out, 2 to keep, and 3 and 4 for a box's corners.
    `fresh` is 1 for features that have not been through the memory.
    """
    cells = side // 16
    image = graph.input("coarse", cells * cells, 256) + graph.weight("prompt_encoder.no_mask_embed.weight")
    image = image + graph.input("fresh", 1) * graph.weight("no_memory_embedding").reshape(256)
    tokens, image = _two_way(graph, _tokens(graph), image, _grid_places(graph, cells))
    middle, fine = (
        graph.input("middle", 1, 2 * cells, 2 * cells, 64),
        graph.input("fine", 1, *[4 * cells] * 2, 32),
    )
    image = _doubled(graph, image, "upscale_conv1", cells) + middle
    image = graph.norm(image, f"{_DECODER}.upscale_layer_norm").op("Gelu")
    image = (_doubled(graph, image, "upscale_conv2", 2 * cells) + fine).op("Gelu")
    first, *others = (
        _head(graph, tokens.part(2 + at, 3 + at), f"{_DECODER}.output_hypernetworks_mlps.{at}")
        for at in range(4)
    )
    presence = _head(graph, tokens.part(0, 1), f"{_DECODER}.pred_obj_score_head").reshape(1)
    pointers = _head(graph, tokens.part(2, 6), "object_pointer_proj")
    return {
        "logits": (first.join(*others) @ image.reshape(-1, 32).transpose(1, 0)).reshape(4, 4 * cells, -1),
        "overlaps": _head(graph, tokens.part(1, 2), f"{_DECODER}.iou_prediction_head")
        .op("Sigmoid")
        .reshape(4),
        "pointers": presence.op("Greater", 0.0).op("Where", pointers, graph.weight("no_object_pointer")),
        "presence": presence,
    }


def _tokens(graph: SamGraph) -> Tensor:
    points, labels = graph.input("points", "count", 2), graph.input("labels", "count", dtype=np.int64)
    kinds = graph.weight("prompt_encoder.not_a_point_embed.weight").join(
        graph.weight("prompt_encoder.point_embed.weight")
    )
    is_placed = graph.constant([[0.0], [1.0], [1.0], [1.0], [1.0]]).take(labels)
    prompts = kinds.take(labels) + _fourier(graph, points, "prompt_encoder.shared_embedding") * is_placed
    first, *others = (
        graph.weight(f"{_DECODER}.{name}.weight") for name in ("obj_score_token", "iou_token", "mask_tokens")
    )
    return first.join(*others, prompts)


def _grid_places(graph: SamGraph, cells: int) -> Tensor:
    centres = (np.arange(cells) + 0.5) / cells
    points = graph.constant(centres[:, None] * [1, 0]) + centres[:, None, None] * [0, 1]
    return _fourier(graph, points.reshape(-1, 2), "shared_image_embedding")


def _fourier(graph: SamGraph, points: Tensor, name: str) -> Tensor:
    angles = ((points * 2.0 - 1.0) @ graph.weight(f"{name}.positional_embedding")) * (2 * np.pi)
    return angles.op("Sin").join(angles.op("Cos"), axis=1)


def _two_way(graph: SamGraph, prompts: Tensor, image: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
    """Tokens attend to the image and the image to the tokens, in turns."""
    tokens = prompts
    for layer in range(2):
        name = f"{_DECODER}.transformer.layers.{layer}"
        asking = tokens + prompts if layer else tokens
        heard = _attention(graph, f"{name}.self_attn", asking, asking, tokens)
        tokens = graph.norm(tokens + heard if layer else heard, f"{name}.layer_norm1", _EPSILON)
        placed = image + places
        heard = _attention(graph, f"{name}.cross_attn_token_to_image", tokens + prompts, placed, image)
        tokens = graph.norm(tokens + heard, f"{name}.layer_norm2", _EPSILON)
        hidden = graph.linear(tokens, f"{name}.mlp.proj_in", exact=True).op("Relu")
        heard = graph.linear(hidden, f"{name}.mlp.proj_out", exact=True)
        tokens = graph.norm(tokens + heard, f"{name}.layer_norm3", _EPSILON)
        heard = _attention(graph, f"{name}.cross_attn_image_to_token", placed, tokens + prompts, tokens)
        image = graph.norm(image + heard, f"{name}.layer_norm4", _EPSILON)
    name = f"{_DECODER}.transformer"
    heard = _attention(graph, f"{name}.final_attn_token_to_image", tokens + prompts, image + places, image)
    return graph.norm(tokens + heard, f"{name}.layer_norm_final_attn", _EPSILON), image


def _attention(graph: SamGraph, name: str, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    width = graph.shapes[f"{name}.q_proj.bias"][0] // _HEADS

    def heads(x: Tensor, part: str) -> Tensor:
        return (
            graph.linear(x, f"{name}.{part}_proj", exact=True).reshape(-1, _HEADS, width).transpose(1, 0, 2)
        )

    mixed = attend(heads(queries, "q"), heads(keys, "k").transpose(0, 2, 1), heads(values, "v"), width)
    return graph.linear(mixed.transpose(1, 0, 2).reshape(-1, _HEADS * width), f"{name}.o_proj", exact=True)


def _doubled(graph: SamGraph, image: Tensor, layer: str, cells: int) -> Tensor:
    """A 2x2 transposed convolution, as a product that gives each cell's four quarters."""
    name = f"{_DECODER}.{layer}"
    inputs, outputs = graph.shapes[f"{name}.weight"][:2]
    quarters = image @ graph.weight(f"{name}.weight").transpose(0, 2, 3, 1).reshape(inputs, -1)
    rows = quarters.reshape(cells, cells, 2, 2 * outputs).transpose(0, 2, 1, 3)
    return rows.reshape(1, 2 * cells, 2 * cells, outputs) + graph.weight(f"{name}.bias")


def _head(graph: SamGraph, x: Tensor, name: str) -> Tensor:
    for layer in ("proj_in", "layers.0"):
        x = graph.linear(x, f"{name}.{layer}", exact=True).op("Relu")
    return graph.linear(x, f"{name}.proj_out", exact=True)
