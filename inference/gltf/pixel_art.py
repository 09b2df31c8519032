"""Paints a model as pixel art: one palette, hard edges, an outline, and pixels that hold still."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inference.gltf.model import Model, Stance
from inference.gltf.painting import LIT, LIT_FROM, SHADE
from inference.gltf.sight import Sight
from inference.raster.ink import INK
from inference.raster.patches import placed
from inference.raster.view import View

MOST_HUES = 10
_SAMPLES = 4  # each way in a pixel
# A pixel is filled when this share of it is covered. It is under a half, so that a blade stays whole.
_FILLED = 0.4
# What a pixel showed last gets this head start, as a share of the pixel, of the light and of the line's gap.
_STICKS = 0.2
# A part is outlined against what lies this far behind it: so many pixels, and a share of the figure.
_LINE_GAP_PX, _LINE_GAP_M = 2.5, 0.06
# Colours nearer than this are one hue. It is measured between square roots, which tells dark ones apart.
_SAME_HUE = 0.9
_TONES = np.array([np.multiply(SHADE, 0.62), SHADE, LIT])  # an inner line, shade and light
_LINE, _IN_SHADE, _IN_LIGHT = range(3)


@dataclass(frozen=True)
class _Palette:
    colours: np.ndarray  # (hues, tones, 4)
    hue_of: np.ndarray  # by `_bins`


@dataclass(frozen=True)
class _Votes:
    """What the samples of each pixel (height, width) saw."""

    hues: np.ndarray  # (height, width, hues): shares of the pixel
    light: np.ndarray
    gap: np.ndarray  # how far a neighbour stands in front, as a share of the gap that earns a line


def paint_pixel_art(
    model: Model, stances: Sequence[Stance], view: View, size: tuple[int, int], loops: bool = False
) -> list[np.ndarray]:
    """RGBA frames. A pixel changes only once another colour clearly wins it, so slow motion does not shimmer."""
    palette = _palette(model)
    shape = (size[1], size[0])
    filled, hue, tone = np.zeros(shape, bool), np.zeros(shape, int), np.zeros(shape, int)
    frames = []
    # A loop's first frame follows its last.
    lead_in = list(stances[-2:]) if loops else []
    for stance in [*lead_in, *stances]:
        votes = _votes(model, stance, view, size, palette)
        kept = filled[..., None] & (hue[..., None] == np.arange(len(palette.colours))) & (votes.hues > 0)
        hue = np.argmax(votes.hues + np.float32(_STICKS) * kept, axis=-1)
        lit = votes.light > LIT_FROM + _leaning(filled, tone == _IN_LIGHT)
        lined = votes.gap > 1 + _leaning(filled, tone == _LINE)
        tone = np.select([lined, lit], [_LINE, _IN_LIGHT], _IN_SHADE)
        filled = votes.hues.sum(axis=-1) > _FILLED + _leaning(filled.any(), filled)
        frame = np.where(filled[..., None], palette.colours[hue, tone], np.uint8(0))
        frame[_neighbours(filled).any(axis=0) & ~filled] = (*INK, 255)
        frames.append(frame)
    return frames[len(lead_in) :]


def _leaning(known: np.ndarray | np.bool_, was: np.ndarray) -> np.ndarray:
    """A threshold's shift toward what was so before."""
    return np.where(known, np.where(was, -_STICKS / 2, _STICKS / 2), 0)


def _neighbours(image: np.ndarray) -> np.ndarray:
    padded = np.pad(image, 1, mode="edge")
    return np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])


def _votes(model: Model, stance: Stance, view: View, size: tuple[int, int], palette: _Palette) -> _Votes:
    sight = Sight(model, stance, view, size, _SAMPLES)
    seen, (width, height), count = sight.visible, sight.size, len(palette.colours)
    pixel = seen.row.astype(np.intp) // _SAMPLES * width + seen.column.astype(np.intp) // _SAMPLES
    hue = palette.hue_of.take(_bins(sight.colours(seen)))
    hues = np.bincount(pixel * count + hue, minlength=width * height * count).reshape(height, width, count)
    samples = hues.sum(axis=-1)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(pixel, values, width * height).reshape(height, width) / np.maximum(samples, 1)

    # The middle sample's depth, since a mean would smear a step over two pixels.
    keys = sight.coverage.keys[_SAMPLES // 2 :: _SAMPLES, _SAMPLES // 2 :: _SAMPLES]
    depth_m = sight.coverage.depth_m(keys)
    gap_m = np.where(keys > 0, _neighbours(depth_m).max(axis=0) - depth_m, 0)
    gap = gap_m / (_LINE_GAP_M + _LINE_GAP_PX * _SAMPLES / sight.px_per_m)
    layers = (hues.astype(np.float32) / _SAMPLES**2, mean(sight.light()), gap)
    return _Votes(*(placed(layer, sight.corner, size) for layer in layers))


def _bins(colours: np.ndarray) -> np.ndarray:
    """Colours (n, 4) at five bits a channel."""
    red, green, blue = (colours[:, channel].astype(np.intp) >> 3 for channel in range(3))
    return red << 10 | green << 5 | blue


@lru_cache(maxsize=4)
def _palette(model: Model) -> _Palette:
    """From the model at rest, seen from all round, so that every bake of it shares its colours."""
    side_px = 256
    points = model.points(model.rest)
    middle = tuple((points.min(axis=1) + points.max(axis=1)) / 2)
    seen = []
    for yaw_deg, pitch_deg in ((0, 0), (90, -30), (180, 30), (270, 30)):
        view = View(yaw_deg, pitch_deg, side_px / model.size, (side_px / 2, side_px / 2), middle)
        sight = Sight(model, model.rest, view, (side_px, side_px))
        seen.append(sight.colours(sight.visible))
    samples = np.concatenate([*seen, np.full((1, 4), 128, np.uint8)])
    _, example, counts = np.unique(_bins(samples), return_index=True, return_counts=True)
    candidates = np.sqrt(samples[example, :3].astype(float))

    # Each new hue is common and far from the others. Area counts for little, so that eyes get theirs.
    hues = [candidates[counts.argmax()]]
    while len(hues) < MOST_HUES:
        distance = np.linalg.norm(candidates[:, None] - hues, axis=-1).min(axis=1)
        worth = np.where((distance > _SAME_HUE) & (counts > 2), distance * counts**0.25, 0)
        if not worth.any():
            break
        hues.append(candidates[worth.argmax()])
    centres = np.sqrt(np.indices((32, 32, 32), np.float32).reshape(3, -1).T * 8 + 4)
    hue_of = np.argmin([((centres - hue) ** 2).sum(axis=1) for hue in hues], axis=0)
    colours = np.full((len(hues), len(_TONES), 4), 255, np.uint8)
    colours[..., :3] = (np.square(hues)[:, None] * _TONES).clip(0, 255)
    return _Palette(colours, hue_of)
