"""Paints a model: smoothly shaded, or in two tones with the heroine's ink."""

from functools import lru_cache

import numpy as np
from PIL import Image

from inference.gltf.model import Model, Stance
from inference.gltf.sight import FIGURE_M, Sight
from inference.raster.ink import INK, Edges, ink_lines, lay_ink, line_width_px, pen_reach_px
from inference.raster.patches import placed, reduced
from inference.raster.view import View

# What a colour is multiplied by. Shade leans toward violet, as the heroine's does.
SHADE, LIT = (0.7, 0.66, 0.82), (1.12, 1.1, 1.06)
LIT_FROM = 0.25
_STEPS = 256
# About this share of a surface is seen at once, and a picture is given about this many samples of it.
_SEEN_SHARE, _SAMPLES = 0.15, 45_000
_ONE = 128  # a gain of 1, in the tables


def _tones(lights: list[float], gains: list[tuple[float, float, float]]) -> np.ndarray:
    """Packed gains, for each step of light from -1 to 1."""
    steps = np.linspace(-1, 1, _STEPS)
    channels = [np.interp(steps, lights, channel) for channel in zip(*gains, strict=True)]
    return (
        np.rint(np.column_stack([*channels, np.ones(_STEPS)]) * _ONE).astype(np.uint8).view(np.uint32).ravel()
    )


_TONES = {
    "shaded": _tones([-1, 0, 0.66, 1], [(0.5, 0.5, 0.58), (0.64, 0.63, 0.69), (1, 1, 1), (1.18, 1.17, 1.13)]),
    "toon": _tones([LIT_FROM - 0.03, LIT_FROM + 0.03], [SHADE, LIT]),
}
_CLEAR = np.array([*INK, 0], np.uint8).view(np.uint32)[0]
_SOLID = np.array([0, 0, 0, 255], np.uint8).view(np.uint32)[0]


def paint_model(
    model: Model,
    stance: Stance,
    view: View,
    size: tuple[int, int],
    style: str = "shaded",
    oversample: int | None = None,
) -> np.ndarray:
    """RGBA (height, width, 4), with straight alpha. The style is "shaded" or "toon"."""
    return placed(*paint_patch(model, stance, view, size, style, oversample), size)


def paint_patch(
    model: Model, stance: Stance, view: View, size: tuple[int, int], style: str, oversample: int | None = None
) -> tuple[np.ndarray, tuple[int, int]]:
    """Only the part of the picture that the model covers, and that part's corner.

    Unless `oversample` is given, a small or thin model gets more samples a pixel, since more of it is edge.
    """
    if oversample is None:
        oversample = int(np.clip(np.rint(np.sqrt(_SAMPLES / covered_px(model, stance, view))), 2, 4))
    line_px = line_width_px(view.px_per_m * model.size * stance.scale / FIGURE_M)
    sight = Sight(model, stance, view, size, oversample, pen_reach_px(line_px) + 1 if style == "toon" else 1)
    steps = ((sight.light() + 1) * np.float32((_STEPS - 1) / 2)).astype(np.intp)
    gains = _TONES[style].take(steps).view(np.uint8)
    lit = np.minimum(sight.colours(sight.visible).ravel().astype(np.uint16) * gains // _ONE, 255)
    canvas = np.full(sight.coverage.keys.size, _CLEAR if style == "toon" else 0, np.uint32)
    canvas[sight.visible.pixels] = lit.astype(np.uint8).view(np.uint32) | _SOLID
    if style == "toon":
        lay_ink(canvas, model_ink(sight, line_px * oversample).ravel(), INK)
    rgba = reduced(canvas.view(np.uint8).reshape(*sight.coverage.keys.shape, 4), oversample)
    if style == "shaded":  # its clear pixels are black, so the average is premultiplied
        rgba = np.array(Image.frombytes("RGBa", sight.size, rgba.tobytes()).convert("RGBA"))
    return rgba, sight.corner


def covered_px(model: Model, stance: Stance, view: View) -> float:
    """Roughly, from any side."""
    return max(_SEEN_SHARE * float(model.areas.sum()) * (view.px_per_m * stance.scale) ** 2, 1.0)


def model_ink(sight: Sight, line_px: float) -> np.ndarray:
    """Ink (height, width) uint8 on the sight's canvas."""
    two_sided = sight.mesh.two_sided | sight.mesh.in_open_shell
    # A rim's second face is a twin of its first. It turns the other way whenever the first can be seen.
    facing = np.concatenate([sight.facing, two_sided & ~sight.facing])
    ink = ink_lines(_edges(sight.model), sight.points, facing, sight.coverage, sight.px_per_m, line_px)
    if sight.mesh.materials.cutoffs.any():
        # A cut-out's outline is in its texture, where there is no edge to follow.
        covered = sight.coverage.keys > 0
        reach = max(round(line_px / 2), 1)
        beside = [np.roll(covered, step, axis) for step in (-reach, reach) for axis in (0, 1)]
        ink[np.any(beside, axis=0) & ~covered] = 255
    return ink


@lru_cache(maxsize=4)
def _edges(model: Model) -> Edges:
    mesh = model.mesh
    ends, faces, rims = mesh.edges
    solid = mesh.materials.cutoffs[mesh.material_of[faces[0]]] == 0
    faces = np.stack([faces[0], np.where(rims, faces[1] + len(mesh.material_of), faces[1])])
    return Edges(ends[:, solid], faces[:, solid], np.zeros(solid.sum(), bool))
