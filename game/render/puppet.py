"""Paints a puppet's bent mesh with its picture, layer by layer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pygame
from PIL import Image

from game.render.canvas import WHITE, Canvas
from game.render.scenery import glow
from game.render.surfaces import to_surface
from inference.posing.skeleton import BONES
from inference.puppet.mesh import Mesh
from inference.raster.ink import INK
from inference.raster.triangles import planes, spans

# Pictures are filtered to the size shown and then enlarged, so that the nearest texel is smooth enough.
_TEXELS_PER_PX, _MOST_TEXELS = 1.5, 3.0
_SIZES_AN_OCTAVE = 4
_FIXED = 1 << 16


@dataclass(frozen=True)
class _Atlas:
    """The layers' pictures, one below another, as packed RGBA."""

    texels: np.ndarray
    rim: np.ndarray | None
    triangles: np.ndarray  # (3, T), numbers of the mesh's points
    places: np.ndarray  # (3, T), as x + iy in the atlas
    layers: np.ndarray  # (T,)
    is_solid: np.ndarray  # (T,): wholly opaque, which is quicker to paint


@dataclass(frozen=True)
class _Rows:
    """Runs of covered pixels. Those of triangles that are not solid come first."""

    layer: np.ndarray
    x: np.ndarray
    y: np.ndarray
    length: np.ndarray
    edge_count: int
    texels: np.ndarray  # one for each pixel


class PuppetPainter:
    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._atlas_at = lru_cache(maxsize=3)(lambda scale: _atlas(mesh, scale))

    def paint(
        self, points: np.ndarray, scale: float, order: Sequence[int] = (0,), area: pygame.Rect | None = None
    ) -> tuple[pygame.Surface, tuple[int, int]]:
        """A picture and its corner. `points` are x + iy on the screen, about `scale` times as far apart as drawn."""
        atlas = self._atlas_at(2 ** (np.ceil(np.log2(scale) * _SIZES_AN_OCTAVE) / _SIZES_AN_OCTAVE))
        boxes = [_box(points[self._mesh.cells[layer.cells]], area) for layer in self._mesh.layers]
        whole = _box(points, area)
        starts = np.cumsum([0, *(box.width * box.height for box in boxes)])
        rows = _rows(atlas, points - complex(*whole.topleft), whole.size)
        widths = np.array([box.width for box in boxes])
        origins = starts[:-1] + [(whole.y - box.y) * box.width + whole.x - box.x for box in boxes]
        pixels = _runs(origins.take(rows.layer) + rows.y * widths.take(rows.layer) + rows.x, 1, rows.length)
        colours = atlas.texels.take(rows.texels, mode="clip")
        edge = slice(rows.length[: rows.edge_count].sum())
        # The layers' pictures lie end to end. Alpha is the highest byte, so where a limb folds solid beats clear.
        painted, under = np.zeros(starts[-1], np.uint32), np.zeros((whole.height, whole.width), np.uint32)
        np.maximum.at(painted, pixels[edge], colours[edge])
        painted[pixels[edge.stop :]] = colours[edge.stop :]
        if atlas.rim is not None:
            runs = _runs(
                (rows.y * whole.width + rows.x)[: rows.edge_count], 1, rows.length[: rows.edge_count]
            )
            np.maximum.at(under.ravel(), runs, atlas.rim.take(rows.texels[edge], mode="clip"))
        picture = _surface(under, whole)
        for layer in order:
            box, own = boxes[layer], painted[starts[layer] : starts[layer + 1]]
            picture.blit(_surface(own, box), box.move(-whole.x, -whole.y))
        return picture, whole.topleft


def draw_puppet_shadow(canvas: Canvas, area: pygame.Rect, scale: float = 1.0) -> None:
    canvas.draw(_shade(), np.multiply(area.center, scale), "center", size=area.size, scale=scale)


def draw_bones(canvas: Canvas, joints: Mapping[str, complex]) -> None:
    """Joins those of the skeleton's joints that are given, as x + iy."""
    places = {name: (point.real, point.imag) for name, point in joints.items()}
    for colour, width in ((INK, 5), (WHITE, 2)):
        for start, end in BONES:
            if start in places and end in places:
                canvas.line(colour, places[start], places[end], width)
        for place in places.values():
            canvas.circle(colour, place, 2 + width / 2)


@cache
def _shade() -> pygame.Surface:
    return glow((30, 16, 48), 32, 0.9)


def to_rgba(picture: pygame.Surface) -> np.ndarray:
    return np.frombuffer(pygame.image.tobytes(picture, "RGBA"), np.uint8).reshape(
        picture.height, picture.width, 4
    )


def _box(points: np.ndarray, area: pygame.Rect | None) -> pygame.Rect:
    if not points.size:
        return pygame.Rect(0, 0, 0, 0)
    left, top = int(points.real.min() // 1) - 1, int(points.imag.min() // 1) - 1
    box = pygame.Rect(left, top, int(points.real.max() - left) + 2, int(points.imag.max() - top) + 2)
    return box if area is None else box.clip(area)


def _surface(pixels: np.ndarray, box: pygame.Rect) -> pygame.Surface:
    if not box:
        return pygame.Surface((0, 0), pygame.SRCALPHA)
    return to_surface(pixels.view(np.uint8).reshape(box.height, box.width, 4), bgra=True)


def _rows(atlas: _Atlas, points: np.ndarray, size: tuple[int, int]) -> _Rows:
    corners = points.take(atlas.triangles)
    kept = np.flatnonzero(np.abs(((corners[1] - corners[0]) * np.conj(corners[2] - corners[0])).imag) > 0.02)
    x, y = corners.real.take(kept, 1), corners.imag.take(kept, 1)
    across, down, origin = planes(x, y, atlas.places.take(kept, 1))
    found = spans(x.astype(np.float32), y.astype(np.float32), size)
    is_solid = atlas.is_solid.take(kept).take(found[0])
    edge_first = np.argsort(is_solid, kind="stable")
    triangle, row, left, length = (each.take(edge_first).astype(np.intp, copy=False) for each in found)
    first = _packed(origin).take(triangle) + _packed(down).take(triangle) * row
    step = _packed(across).take(triangle)
    halves = _runs(first + step * left, step, length).view(np.int16)
    texels = halves[3::4].astype(np.intp) * atlas.texels.shape[1] + halves[1::4]
    return _Rows(atlas.layers.take(kept).take(triangle), left, row, length, int((~is_solid).sum()), texels)


def _packed(places: np.ndarray) -> np.ndarray:
    """Both coordinates in one integer, in fixed point, so that one sum advances both."""
    return ((places.imag * _FIXED).astype(np.int64) << 32) + (places.real * _FIXED).astype(np.int64)


def _runs(firsts: np.ndarray, steps: np.ndarray | int, lengths: np.ndarray) -> np.ndarray:
    """Arithmetic runs, end to end."""
    values = np.full(lengths.sum(), steps) if isinstance(steps, int) else np.repeat(steps, lengths)
    jumps = firsts.copy()
    jumps[1:] -= (firsts + steps * (lengths - 1))[:-1]
    values[np.cumsum(lengths) - lengths] = jumps
    return np.cumsum(values, out=values)


def _atlas(mesh: Mesh, scale: float) -> _Atlas:
    texels_per_px = min(_TEXELS_PER_PX * scale, _MOST_TEXELS)
    sizes = [
        tuple(max(round(side * texels_per_px), 1) for side in layer.picture.shape[1::-1])
        for layer in mesh.layers
    ]
    tops = np.cumsum([0, *(height for _, height in sizes)])
    texels = np.zeros((tops[-1], max(width for width, _ in sizes), 4), np.uint8)
    rim = np.zeros(texels.shape[:2], np.uint32)
    places, layers = np.zeros(mesh.cells.shape, complex), np.zeros(len(mesh.cells), np.intp)
    is_solid = np.zeros(len(mesh.cells), bool)
    for index, (layer, (width, height), top) in enumerate(zip(mesh.layers, sizes, tops, strict=False)):
        rgba = _filtered(layer.picture, scale, (width, height))
        texels[top : top + height, :width] = rgba[..., [2, 1, 0, 3]]
        if layer.rim is not None:
            alpha = _filtered(layer.rim, scale, (width, height)).astype(np.uint32)
            rim[top : top + height, :width] = alpha << 24 | 0xFFFFFF
        drawn = mesh.points[mesh.cells[layer.cells]] - layer.corner
        is_solid[layer.cells] = layer.is_solid
        across, down = width / layer.picture.shape[1], height / layer.picture.shape[0]
        places[layer.cells], layers[layer.cells] = drawn.real * across + 1j * (drawn.imag * down + top), index
    triangles, corners = (
        np.vstack([each[:, :3], each[:, [0, 2, 3]]]).T.copy() for each in (mesh.cells, places)
    )
    packed, layers, is_solid = texels.view(np.uint32)[..., 0], np.tile(layers, 2), np.tile(is_solid, 2)
    return _Atlas(packed, rim if rim.any() else None, triangles, corners, layers, is_solid)


def _filtered(picture: np.ndarray, scale: float, size: tuple[int, int]) -> np.ndarray:
    image = Image.fromarray(picture)
    if scale < 1:
        shown = tuple(max(round(side * scale), 1) for side in image.size)
        image = image.resize((shown[0], shown[1]), Image.Resampling.HAMMING)
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR))
