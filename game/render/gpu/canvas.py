"""A canvas on the graphics card. Everything is a textured quad or triangle, shapes too."""

import cmath
import itertools
import math
from functools import lru_cache
from typing import Any
from weakref import ref

import numpy as np
import pygame
from pygame.typing import RectLike

from game.render import shapes
from game.render.canvas import WHITE, Canvas, Ink, Place, Quad
from game.render.gpu.device import Device, QuadBatch
from game.render.gpu.pictures import Pictures
from game.render.gpu.sprites import SpriteSheet
from game.render.sprites import SpriteArt, Sprites

# Pictures that are painted anew on every frame have the resolution of a window of this size, at most.
_DETAIL_PIXELS = 1280 * 720
# Larger circles are drawn as outlines, since a picture for each radius would be slow to make.
_LARGEST_DISC_PX = 64


class GpuCanvas(Canvas):
    """Any call may raise DeviceError."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.name, self.remark = f"GPU ({device.driver})", device.chip()
        self._clip = self.rect
        self._pictures = Pictures(device)
        self._crowds: dict[ref[SpriteArt], SpriteSheet] = {}

    @property
    def size(self) -> tuple[int, int]:
        return self.device.size

    @property
    def clip(self) -> pygame.Rect:
        return self._clip.copy()

    @property
    def detail(self) -> float:
        return min(1.0, math.sqrt(_DETAIL_PIXELS / (self.width * self.height)))

    def begin(self) -> None:
        self.device.fit()
        self._clip = self.rect

    def present(self) -> None:
        self.device.present()
        self._pictures.sweep()
        self._crowds = {art: sheet for art, sheet in self._crowds.items() if art() is not None}

    def snapshot(self) -> pygame.Surface:
        self.device.clip(self.rect)
        picture = self.device.read(self.size)
        self._set_clip(self._clip)
        return picture

    def draw_sprites(self, sprites: Sprites) -> None:
        if self._clip:
            self._crowds.setdefault(ref(sprites.art), SpriteSheet(self.device)).draw(sprites)

    def fill(self, colour: Ink, rect: RectLike | None = None, alpha: float = 255) -> None:
        if box := self._clip if rect is None else self._clip.clip(rect):
            sheet, area = self._pictures.region(_stroke(0))
            sheet.draw(area, tuple(box), _ink(colour, alpha))

    def lines(self, colour: Ink, points: Any, width: float = 1, closed: bool = False) -> None:
        if not self._clip:
            return
        width_px, ink = max(1, round(width)), _ink(colour)
        sheet, area = self._pictures.region(_stroke(width_px))
        # A point names a pixel, and a line of even width lies between two.
        corners = [complex(x, y) + (1 + 1j) * (1 - width_px % 2 / 2) for x, y in points]
        for start, end in itertools.pairwise(corners + corners[:1] * closed):
            length, turn = cmath.polar(end - start)
            corner = (start + end - complex(length + 1, width_px + 2)) / 2
            box = corner.real, corner.imag, length + 1, width_px + 2
            sheet.draw(area, box, ink, "over", -math.degrees(turn))

    def polygon(self, colour: Ink, points: Any) -> None:
        corners = np.asarray(points, float)
        if self._clip:
            fan = np.vstack([corners.mean(axis=0), corners, corners[0]]) + 0.5
            sheet, area = self._pictures.region(_stroke(0))
            sheet.draw_fan(fan, np.broadcast_to(np.add(area[:2], 0.5), fan.shape), _ink(colour))
            self.lines(colour, corners, closed=True)

    def circle(self, colour: Ink, centre: Place, radius: float, width: float = 0) -> None:
        rim = max(1, round(width)) if width else 0
        if radius > _LARGEST_DISC_PX:
            turns = np.linspace(0, 2 * np.pi, min(round(6 * radius**0.5), 360), endpoint=False)
            points = (radius - rim / 2) * np.column_stack([np.cos(turns), np.sin(turns)]) + tuple(centre)
            self.lines(colour, points, rim, closed=True) if rim else self.polygon(colour, points)
        elif radius > 0 and self._clip:
            sheet, area = self._pictures.region(_disc(round(radius * 4) / 4, rim))
            side = area[2]
            box = (int(centre[0]) + 0.5 - side / 2, int(centre[1]) + 0.5 - side / 2, side, side)
            sheet.draw(area, box, _ink(colour))

    def arc(
        self, colour: Ink, centre: Place, radius: int, width: float, degrees: int, alpha: float = 255
    ) -> None:
        ring = shapes.arc(radius, width, 360, WHITE)
        if degrees >= 360 or not self._clip:
            self.draw(ring, centre, "center", tint=colour, alpha=alpha)
            return
        # A slice of the whole ring, cut from its square, and half a disc on each end.
        middle, half = np.rint((centre[0], centre[1])), ring.width / 2
        turns = np.radians([0, *range(45, degrees, 90), degrees])
        ways = np.column_stack([np.sin(turns), -np.cos(turns)])
        fan = np.vstack([(0, 0), ways / np.abs(ways).max(axis=1, keepdims=True) * half])
        ink = _ink(colour, alpha)
        sheet, area = self._pictures.region(ring)
        sheet.draw_fan(fan + middle, fan + half + area[:2], ink)
        sheet, area = self._pictures.region(_cap(width))
        for way, angle_deg in ((ways[0], 180), (ways[-1], -degrees)):
            left, top = (middle + way * radius - area[2] / 2).tolist()
            sheet.draw(area, (left, top, *area[2:]), ink, "over", angle_deg)

    def _set_clip(self, rect: pygame.Rect) -> None:
        self._clip = rect
        if rect:
            self.device.clip(rect)

    def _draw(self, quad: Quad) -> None:
        picture, part, left, top, size, angle_deg, mirrored, tint, alpha, blend, crisp = quad
        if not self._clip:
            return
        whole = part[2:] if part else picture.size
        scale = max(size[0] / whole[0], size[1] / whole[1])
        if part and size == whole and not angle_deg:
            # Nothing is smoothed, so it can be cut from the whole picture's copy.
            inside = picture.get_rect().clip(part)
            sheet, (x, y, *_) = self._pictures.region(picture)
            area, size = (x + inside.x, y + inside.y, *inside.size), inside.size
            left, top = left + inside.x - part[0], top + inside.y - part[1]
        else:
            sheet, area = self._pictures.region(picture, part, crisp, scale)
        sheet.draw(area, (left, top, *size), _ink(tint, alpha), blend, angle_deg, mirrored)

    def _draw_many(
        self, picture: pygame.Surface, centres: np.ndarray, scales: np.ndarray, rgba: np.ndarray
    ) -> None:
        if self._clip and scales.max() > 0:
            sheet, area = self._pictures.region(picture, scale=float(scales.max()))
            inks = np.hstack([rgba[:, :3] * rgba[:, 3:] / 255, rgba[:, 3:]])
            areas, sizes = np.broadcast_to(area, (len(centres), 4)), scales * complex(*picture.size)
            sheet.draw_many(QuadBatch(areas, centres @ (1, 1j), sizes, np.zeros(len(centres)), inks))


def _ink(colour: Ink, alpha: float = 255) -> tuple[int, int, int, int]:
    """Premultiplied."""
    share = min(max(alpha, 0), 255) / 255
    return round(colour[0] * share), round(colour[1] * share), round(colour[2] * share), round(255 * share)


@lru_cache(maxsize=32)
def _stroke(width_px: int) -> pygame.Surface:
    """A line's cross-section, whose clear ends smooth its edges. With no width it is one white pixel."""
    return shapes.surface_of(WHITE, np.pad(np.ones(width_px), 1)[:, None] if width_px else np.ones((1, 1)))


@lru_cache(maxsize=256)
def _disc(radius_px: float, rim_px: int) -> pygame.Surface:
    line = np.arange(-math.ceil(radius_px) - 1, math.ceil(radius_px) + 2)
    depth = radius_px + 0.5 - np.hypot(line, line[:, None])
    return shapes.surface_of(WHITE, np.minimum(depth + 0.5, rim_px + 0.5 - depth) if rim_px else depth + 0.5)


@lru_cache(maxsize=32)
def _cap(width_px: float) -> pygame.Surface:
    """The right half of a disc."""
    x, y = shapes.offsets(math.ceil(width_px / 2) + 1)
    return shapes.surface_of(WHITE, (width_px / 2 + 0.5 - np.hypot(x, y)) * (x > 0))
