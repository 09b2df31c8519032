"""A canvas on a `pygame.Surface`: the window's own, or any other."""

from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame.typing import RectLike

from game.render import shapes
from game.render.canvas import WHITE, Canvas, Ink, Place, Quad
from game.render.palette import rgb
from game.render.software.sprites import SpriteStamps
from game.render.software.variants import SUBPIXELS, Variants
from game.render.sprites import SpriteArt, Sprites

_FLAGS = {"over": 0, "add": pygame.BLEND_RGB_ADD, "multiply": pygame.BLEND_RGB_MULT}


class SoftwareCanvas(Canvas):
    name = "software"

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self._variants = Variants()
        self._crowds: WeakKeyDictionary[SpriteArt, SpriteStamps] = WeakKeyDictionary()
        self._backdrop: tuple[Hashable, pygame.Surface] | None = None

    @property
    def size(self) -> tuple[int, int]:
        return self.surface.size

    @property
    def clip(self) -> pygame.Rect:
        return self.surface.get_clip()

    def backdrop(self, key: Hashable, paint: Callable[[Canvas], object]) -> bool:
        if self._backdrop is None or self._backdrop[1].size != self.size:
            self._backdrop = object(), pygame.Surface(self.size, 0, 32)
        painted_for, kept = self._backdrop
        if painted_for != key:
            window, self.surface = self.surface, kept
            try:
                paint(self)
            finally:
                self.surface = window
            self._backdrop = key, kept
        self.surface.blit(kept)
        return painted_for != key

    def draw_sprites(self, sprites: Sprites) -> None:
        if sprites.art not in self._crowds:
            self._crowds[sprites.art] = SpriteStamps()
        self._crowds[sprites.art].blit(self.surface, sprites)

    def fill(self, colour: Ink, rect: RectLike | None = None, alpha: float = 255) -> None:
        box = self.clip if rect is None else self.clip.clip(rect)
        if alpha >= 255:
            self.surface.fill(colour, box)
        else:
            self.draw(shapes.veil(self.size, rgb(colour)), box, alpha=alpha, area=box)

    def lines(self, colour: Ink, points: Any, width: float = 1, closed: bool = False) -> None:
        corners = np.asarray(points, float).tolist()
        if len(corners) < 2:
            return
        if round(width) <= 1:
            pygame.draw.aalines(self.surface, colour, closed, corners)
            return
        for start, end in zip(corners, corners[1:] + corners[:1] * closed, strict=False):
            upright = start[0] == end[0] or start[1] == end[1]
            draw = pygame.draw.line if upright else pygame.draw.aaline
            draw(self.surface, colour, start, end, round(width))

    def polygon(self, colour: Ink, points: Any) -> None:
        corners = np.asarray(points, float).tolist()
        pygame.draw.polygon(self.surface, colour, corners)
        pygame.draw.aalines(self.surface, colour, True, corners)

    def circle(self, colour: Ink, centre: Place, radius: float, width: float = 0) -> None:
        rim = max(1, round(width)) if width else 0
        pygame.draw.aacircle(self.surface, colour, (centre[0], centre[1]), radius, rim)

    def arc(
        self, colour: Ink, centre: Place, radius: int, width: float, degrees: int, alpha: float = 255
    ) -> None:
        self.draw(shapes.arc(radius, width, degrees, rgb(colour)), centre, "center", alpha=alpha)

    def snapshot(self) -> pygame.Surface:
        return self.surface.copy()

    def _set_clip(self, rect: pygame.Rect) -> None:
        self.surface.set_clip(rect)

    def _draw(self, quad: Quad) -> None:
        picture, area, left, top, size, angle_deg, mirrored, tint, alpha, blend, _ = quad
        flags = _FLAGS[blend]
        plain = not (angle_deg or mirrored) and tint == WHITE and size == (area[2:] if area else picture.size)
        if plain and not area and not flags and alpha == 255 and isinstance(left, float):
            left, part = divmod(round(left * SUBPIXELS), SUBPIXELS)
            shifted = self._variants.shifted(picture, part)
            self.surface.blit(shifted, (left, top), None, pygame.BLEND_PREMULTIPLIED)
            return
        if flags and (alpha < 255 or picture.get_masks()[3]):
            plain = False
        if not plain:
            picture, area = self._variants.of(quad), None
            left, top = left + (size[0] - picture.width) // 2, top + (size[1] - picture.height) // 2
        if alpha == 255 or flags:
            self.surface.blit(picture, (left, top), area, flags)  # type: ignore[arg-type]
        else:
            before = picture.get_alpha()
            picture.set_alpha(alpha)
            self.surface.blit(picture, (left, top), area)  # type: ignore[arg-type]
            picture.set_alpha(before)

    def _draw_many(
        self, picture: pygame.Surface, centres: np.ndarray, scales: np.ndarray, rgba: np.ndarray
    ) -> None:
        sizes = np.rint(scales[:, None] * picture.size).clip(1).astype(int)
        corners = np.rint(centres).astype(int) - sizes // 2
        for x, y, width, height, *tint, alpha in np.hstack([corners, sizes, rgba.astype(int)]).tolist():
            if alpha:
                self._draw(
                    Quad(picture, None, x, y, (width, height), 0, False, tuple(tint), alpha, "over", False)
                )
