"""Line icons, drawn from strokes in a square that runs from -1 to 1 with y down."""
# ruff: noqa: E501 (an icon reads best on one line)

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.render.palette import Colour
from game.render.shapes import offsets, surface_of
from game.ui.look import Look, Paint

_STROKE = 0.075  # half the width of a line


def _arc(x: float, y: float, radius: float, start_deg: float = 0, end_deg: float = 360) -> list[float]:
    angles = np.radians(np.linspace(start_deg, end_deg, 4 + int(abs(end_deg - start_deg) * radius / 10)))
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], axis=1).ravel().tolist()


def _rays(x: float, y: float, inner: float, outer: float, count: int) -> list[list[float]]:
    ways = [(np.cos(angle), np.sin(angle)) for angle in np.arange(count) * 2 * np.pi / count]
    return [[x + dx * inner, y + dy * inner, x + dx * outer, y + dy * outer] for dx, dy in ways]


def _star() -> list[float]:
    radii, angles = np.resize([0.85, 0.4], 11), np.arange(11) * np.pi / 5
    return np.stack([radii * np.sin(angles), 0.06 - radii * np.cos(angles)], axis=1).ravel().tolist()


_LIDS = [_arc(0, 0.5, 1, 210, 330), _arc(0, -0.5, 1, 30, 150)]

# Each stroke is x, y, x, y, ...
_ICONS: dict[str, Sequence[Sequence[float]]] = {
    "play": [[-0.45, -0.65, 0.7, 0, -0.45, 0.65, -0.45, -0.65]],
    "pause": [[x, -0.55, x, 0.55] for x in (-0.34, -0.24, 0.24, 0.34)],
    "moon": [[*_arc(0, 0, 0.72, 10, 260), *_arc(0.36, -0.36, 0.6, 215, 55)]],
    "flag": [[-0.5, 0.8, -0.5, -0.72, 0.68, -0.3, -0.5, 0.12]],
    "save": [[0, -0.72, 0, 0.28], [-0.38, -0.08, 0, 0.3, 0.38, -0.08], [-0.7, 0.3, -0.7, 0.7, 0.7, 0.7, 0.7, 0.3]],
    "again": [_arc(0, 0, 0.68, 20, 320), [0.12, -0.36, 0.6, -0.36, 0.6, -0.82]],
    "menu": [_arc(x, y, 0.26) for x in (-0.42, 0.42) for y in (-0.42, 0.42)],
    "back": [[0.7, 0, -0.7, 0], [-0.15, -0.55, -0.7, 0, -0.15, 0.55]],
    "minus": [[-0.55, 0, 0.55, 0]],
    "plus": [[-0.55, 0, 0.55, 0], [0, -0.55, 0, 0.55]],
    "power": [_arc(0, 0.08, 0.68, -55, 235), [0, -0.8, 0, 0]],
    "eye": [*_LIDS, _arc(0, 0, 0.26), _arc(0, 0, 0.04)],
    "head": [[*_arc(0, -0.38, 0.46, 180, 360), *_arc(0, -0.06, 0.46, 0, 180), -0.46, -0.38], _arc(-0.18, -0.38, 0.01), _arc(0.18, -0.38, 0.01), [0, -0.16, 0.1, 0.06, -0.04, 0.08], [-0.72, 0.7, 0.72, 0.7], *([0.54 * x, 0.53, 0.74 * x, 0.7, 0.54 * x, 0.87] for x in (-1, 1))],
    "cursor": [[-0.45, -0.75, -0.45, 0.55, -0.12, 0.27, 0.1, 0.78, 0.34, 0.68, 0.12, 0.18, 0.55, 0.15, -0.45, -0.75]],
    "unseen": [*_LIDS, _arc(0, 0, 0.2), [-0.62, 0.66, 0.62, -0.66]],
    "river": [[v for y in np.linspace(-0.8, 0.8, 15) for v in (x + 0.26 * np.sin(y * 3.9), y)] for x in (-0.42, 0.42)] + [[0.06, 0.1, 0.16, 0.3]],
    "heart": [[0, 0.72, *_arc(-0.36, -0.22, 0.4, 140, 335), *_arc(0.36, -0.22, 0.4, 205, 400), 0, 0.72]],
    "film": [[-0.8, -0.58, 0.8, -0.58, 0.8, 0.58, -0.8, 0.58, -0.8, -0.58], [-0.18, -0.26, 0.3, 0, -0.18, 0.26, -0.18, -0.26]],
    "question": [[*_arc(0, -0.32, 0.4, 180, 410), 0, 0.16, 0, 0.3], _arc(0, 0.7, 0.03)],
    "star": [_star()],
    "clock": [_arc(0, 0, 0.76), [0, -0.42, 0, 0, 0.32, 0.2]],
    "fish": [
        [*_arc(0.2, 0.4, 0.8, 330, 210), -0.86, 0.38, -0.86, -0.38, *_arc(0.2, -0.4, 0.8, 150, 30)],
        _arc(0.5, -0.06, 0.02),
    ],
    "firefly": [_arc(0, 0, 0.26), *_rays(0, 0, 0.54, 0.82, 8)],
    "bubbles": [_arc(-0.25, 0.22, 0.56), _arc(-0.25, 0.22, 0.32, 190, 260), _arc(0.55, -0.52, 0.27), _arc(0.68, 0.5, 0.11)],
    "flask": [[-0.34, -0.78, 0.34, -0.78], [-0.2, -0.78, -0.2, -0.2, -0.7, 0.75, 0.7, 0.75, 0.2, -0.2, 0.2, -0.78], [-0.45, 0.3, 0.45, 0.3]],
    "figure": [_arc(0.05, -0.62, 0.2), [-0.65, 0, 0, -0.22, 0.68, -0.48], [0, -0.22, -0.04, 0.25], [-0.45, 0.82, -0.04, 0.25, 0.36, 0.42, 0.4, 0.82]],
    "paper": [[-0.62, -0.8, 0.62, -0.8, 0.62, 0.8, -0.62, 0.8, -0.62, -0.8], _arc(0, -0.34, 0.14), [-0.3, -0.08, 0, 0.02, 0.3, -0.08], [0, -0.18, 0, 0.2], [-0.22, 0.52, 0, 0.2, 0.22, 0.52]],
    "sliders": [*([-0.75, y, 0.75, y] for y in (-0.52, 0, 0.52)), *(_arc(x, y, 0.1) for x, y in ((0.3, -0.52), (-0.35, 0), (0.15, 0.52)))],
    "sound": [[-0.78, -0.25, -0.45, -0.25, -0.02, -0.62, -0.02, 0.62, -0.45, 0.25, -0.78, 0.25, -0.78, -0.25], _arc(0, 0, 0.42, -35, 35), _arc(0, 0, 0.78, -42, 42)],
    "contrast": [_arc(0, 0, 0.76), [0, -0.76, 0, 0.76], *(_arc(0, 0, r / 8, -90, 90) for r in range(1, 6))],
    "waves": [[v for x in np.linspace(-0.8, 0.8, 15) for v in (x, y + 0.11 * np.sin(x * 6))] for y in (-0.48, 0, 0.48)],
    "screen": [[0.3 * x, 0.62 * y, 0.74 * x, 0.62 * y, 0.74 * x, 0.22 * y] for x in (-1, 1) for y in (-1, 1)],
    "target": [_arc(0, 0, 0.56), _arc(0, 0, 0.06), *_rays(0, 0, 0.56, 0.86, 4)],
}  # fmt: skip


@lru_cache(maxsize=96)
def icon(name: str, radius_px: int, colour: Colour) -> pygame.Surface:
    x, y = (axis / radius_px for axis in offsets(radius_px))
    distance = np.full((2 * radius_px,) * 2, np.inf, np.float32)
    for stroke in _ICONS[name]:
        points = np.array(stroke, np.float32).reshape(-1, 2)
        for (x0, y0), (dx, dy) in zip(points[:-1], np.diff(points, axis=0), strict=True):
            along = np.clip(((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1e-9), 0, 1)
            distance = np.minimum(distance, (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2)
    return surface_of(colour, (_STROKE - np.sqrt(distance)) * radius_px + 0.5)


def draw_icon(
    canvas: Canvas,
    look: Look,
    name: str,
    centre: Sequence[float],
    radius: float,
    colour: Paint = None,
    alpha: float = 255,
) -> None:
    canvas.draw(icon(name, look.px(radius), look.colour(colour)), centre, "center", alpha=alpha)
