"""A string of paper lanterns across the top of the field, and the small flames that light them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from game.games.game import FieldView
from game.games.rules import Point
from game.render.canvas import Canvas
from game.render.scenery import glow, stamp
from game.render.shapes import offsets, surface_of

_PAPERS = ((255, 138, 76), (255, 200, 104), (255, 116, 108))
_UNLIT, _CORD = (44, 58, 86), (10, 20, 36)
_RADIUS = 21
# The cord runs on past the field, for a wide window.
_CORD_XS = range(-960, 2241, 80)


@dataclass(frozen=True)
class Lanterns:
    """In field units. The cord hangs down to `lowest_y` in the middle."""

    count: int
    lowest_y: float

    def centre(self, index: int) -> Point:
        x = 640 + 150 * (index - (self.count - 1) / 2)
        return x, self._cord_y(x) + _RADIUS + 8

    def draw(self, canvas: Canvas, view: FieldView, lights: Iterable[float], time_s: float) -> None:
        """`lights` gives each lantern's brightness, 0..1."""
        canvas.lines(_CORD, view.to_px(np.array([(x, self._cord_y(x)) for x in _CORD_XS])), 1.9 * view.scale)
        radius_px = max(round(_RADIUS * view.scale), 2)
        for index, light in enumerate(lights):
            x, y = self.centre(index)
            centre = view.to_px((x + 1.6 * math.sin(1.3 * time_s + index), y))
            stamp(canvas, _lantern(radius_px, _UNLIT, False), centre)
            stamp(canvas, _halo(4 * radius_px), centre, light)
            stamp(canvas, _lantern(radius_px, _PAPERS[index % len(_PAPERS)], True), centre, light)

    def _cord_y(self, x: float) -> float:
        return self.lowest_y - 46 * ((x - 640) / 640) ** 2


@lru_cache(maxsize=16)
def _lantern(radius_px: int, paper: tuple[int, int, int], lit: bool) -> pygame.Surface:
    x, y = (axis / radius_px for axis in offsets(round(radius_px * 1.7)))
    out = (np.abs(x) ** 2.3 + np.abs(y / 0.92) ** 2.3) ** (1 / 2.3)
    ribs = 1 - 0.16 * np.cos(10 * np.arcsin(np.clip(x / np.sqrt(np.maximum(1.15 - y * y, 0.05)), -1, 1))) ** 8
    core = np.exp(-2.6 * (x * x + (y - 0.1) ** 2))[..., None] if lit else 0
    shade = (ribs * (1.05 - 0.3 * out**3))[..., None]
    colour = (np.array(paper) + (np.array((255, 250, 214)) - paper) * core) * shade
    caps = np.minimum(0.42 - np.abs(x), 0.13 - np.abs(np.abs(y) - 0.95))
    tassel = np.minimum(0.05 + 0.1 * np.clip(y - 1.15, 0, 1) - np.abs(x), 0.31 - np.abs(np.abs(y) - 1.31))
    fittings = np.clip(np.maximum(caps, tassel) * radius_px + 0.5, 0, 1)
    colour += (np.array(_CORD) - colour) * fittings[..., None]
    return surface_of(colour.clip(0, 255), np.maximum((1 - out) * radius_px + 0.5, fittings))


@lru_cache(maxsize=8)
def _halo(radius_px: int) -> pygame.Surface:
    return glow((255, 186, 104), radius_px, 0.75)


@lru_cache(maxsize=32)
def _flame(radius_px: int) -> pygame.Surface:
    x, y = (axis / radius_px for axis in offsets(2 * radius_px))
    y = y - 0.4
    # A disc whose upper half is drawn up to a point.
    taper = np.where(y < 0, np.clip(1 + y / 2.3, 0.02, 1) ** 0.8, 1)
    out = np.hypot(x / taper, np.where(y < 0, y / 2.2, y))
    heart = np.clip(1.5 - 1.9 * np.hypot(x / taper, (y - 0.2) * 0.75), 0, 1)[..., None]
    return surface_of(
        np.array((255, 168, 72)) + np.array((0, 84, 150)) * heart, (1 - out) * radius_px * taper + 0.4
    )


def draw_flame(canvas: Canvas, centre_px: tuple[float, float], scale: float, time_s: float) -> None:
    flicker = math.sin(11 * time_s) * math.sin(4.3 * time_s)
    stamp(canvas, _halo(max(round(7 * scale), 1) * 8), centre_px, 0.85 + 0.15 * flicker)
    stamp(canvas, _flame(max(round((12 + flicker) * scale), 2)), centre_px)
