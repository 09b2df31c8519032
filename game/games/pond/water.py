"""The pond, in two layers with room for fish between them. assets/source/pond.py paints its pieces."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pygame

from game.games.pond.ripples import Ripples
from game.render.canvas import Canvas
from game.render.scenery import load_piece, scaled

# Where a shadow lies from the thing that casts it, in a 1280x720 window.
SHADOW_OFFSET = (10, 16)
# Columns and rows of frames in the sheet of caustics.
CAUSTIC_GRID = (12, 10)

_CAUSTIC_FPS = 20
_CAUSTIC_TILE = 440
# Plants keep to the rim, where they hide little. Each clump: its place as fractions of the window, then
# each piece's name, offset and width.
_CLUMPS = (
    ((1, 0), (("pad_c", -168, 22, 104), ("pad_a", -52, 92, 158), ("pad_b", -22, 214, 84))),
    ((1, 0), (("blossom_white", -74, 128, 88),)),
    ((0, 0.2), (("pad_c", 14, 0, 98), ("pad_a", 58, 68, 54))),
    ((0, 1), (("pad_b", 40, -150, 132), ("pad_a", 92, -46, 176), ("pad_c", 226, -20, 96))),
    ((0, 1), (("blossom_pink", 104, -112, 104),)),
    ((1, 1), (("pad_b", -58, -30, 138), ("pad_c", -166, -24, 66), ("blossom_pink", -98, -62, 62))),
)
_PETALS = 6
_PETAL_SPEED = 7.0
_RATES = (0.7, 1.3)


class Pond:
    def __init__(
        self,
        size_px: tuple[int, int],
        seed: int = 0,
        reduced_motion: bool = False,
        high_contrast: bool = False,
        lilies_above: float = math.inf,
    ) -> None:
        """Reduced motion stills the water and leaves out wakes; high contrast makes it dark and plain.

        Lilies grow only above that fraction of the window's height.
        """
        self._size_px = width, height = size_px
        self._scale = scale = math.sqrt(width * height / (1280 * 720))
        self._still = reduced_motion
        self._time_s = 0.0
        self._ripples = Ripples(scale)
        rng = np.random.default_rng(seed)

        self._bed = _covering(load_piece("pond/bed.jpg"), size_px)
        self._plants: list[_Floater] = []
        for (across, down), pieces in _CLUMPS:
            for name, x, y, diameter in pieces if down < lilies_above else ():
                picture = load_piece(f"pond/{name}.webp")
                picture = scaled(picture, diameter * scale / picture.width)
                if high_contrast:
                    picture.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
                plant = _Floater(
                    picture, (across * width + x * scale, down * height + y * scale), rng.uniform(*_RATES)
                )
                plant.cast_shadow(self._bed, scale)
                self._plants.append(plant)
        self._petals: list[_Floater] = []
        petal = scaled(load_piece("pond/petal.webp"), 0.1 * scale)
        for _ in range(0 if high_contrast else _PETALS):
            picture = pygame.transform.rotate(petal, 90 * int(rng.integers(4)))
            self._petals.append(_Floater(picture, tuple(rng.uniform(0, size_px)), rng.uniform(*_RATES)))

        # Caustics multiply this, so they pick out the pebbles and fade with depth.
        self._sunlit: pygame.Surface | None = None
        if high_contrast:
            self._bed.fill((70, 70, 84), special_flags=pygame.BLEND_RGB_MULT)
        else:
            self._sunlit = pygame.Surface(size_px, 0, self._bed)
            self._sunlit.fill((34, 8, 0))
            self._sunlit.blit(self._bed, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    def update(self, dt_s: float, swimmers: np.ndarray | None = None) -> None:
        """`swimmers` is (N, 2) window pixels; the first few leave wakes."""
        self._ripples.update(dt_s)
        if not self._still:
            self._time_s += dt_s
            if swimmers is not None:
                self._ripples.follow(swimmers)

    def ripple(self, point: tuple[float, float], strength: float = 1.0) -> None:
        self._ripples.splash(point, strength / 2 if self._still else strength)

    def draw_below(self, canvas: Canvas) -> None:
        sunlit, frame = self._sunlit, int(self._time_s * _CAUSTIC_FPS) % math.prod(CAUSTIC_GRID)
        if sunlit:
            canvas.backdrop((self, frame), lambda water: self._light(water, frame, sunlit))
        else:
            canvas.draw(self._bed)

    def draw_above(self, canvas: Canvas) -> None:
        self._ripples.draw(canvas)
        margin = 30 * self._scale
        for petal in self._petals:
            drift = self._time_s * _PETAL_SPEED * self._scale * petal.rate
            petal.draw(canvas, (petal.centre[0] + drift + margin) % (self._size_px[0] + 2 * margin) - margin)
        for plant in self._plants:
            sway = 3 * self._scale * math.sin(0.7 * plant.rate * self._time_s + plant.centre[1])
            plant.draw(canvas, plant.centre[0] + sway)

    def _light(self, canvas: Canvas, frame: int, sunlit: pygame.Surface) -> None:
        sheet = load_piece("pond/caustics.jpg")
        side = sheet.width // CAUSTIC_GRID[0]
        row, column = divmod(frame, CAUSTIC_GRID[0])
        tile_px = max(round(_CAUSTIC_TILE * self._scale), 1)
        tile = (column * side, row * side, side, side)
        width, height = self._size_px
        for place in itertools.product(range(0, width, tile_px), range(0, height, tile_px)):
            canvas.draw(sheet, place, area=tile, size=(tile_px, tile_px))
        canvas.draw(sunlit, blend="multiply")
        canvas.draw(self._bed, blend="add")


@dataclass(frozen=True)
class _Floater:
    """Something on the surface, which sways or drifts at `rate` times the usual."""

    picture: pygame.Surface
    centre: tuple[float, float]
    rate: float

    def cast_shadow(self, bed: pygame.Surface, scale: float) -> None:
        small = pygame.Surface((40, 40), pygame.SRCALPHA, 32)
        small.blit(pygame.transform.smoothscale(self.picture, (28, 28)), (6, 6))
        small.fill((0, 20, 30, 125), special_flags=pygame.BLEND_RGBA_MULT)
        shadow = scaled(pygame.transform.gaussian_blur(small, 3), self.picture.width / 28)
        # The surface is farther from the bed than the fish are.
        x, y = (at + 1.7 * scale * offset for at, offset in zip(self.centre, SHADOW_OFFSET, strict=True))
        bed.blit(shadow, shadow.get_rect(center=(x, y)))

    def draw(self, canvas: Canvas, x: float) -> None:
        canvas.draw(self.picture, (float(x), self.centre[1]), "center", drifts=True)


def _covering(picture: pygame.Surface, size_px: tuple[int, int]) -> pygame.Surface:
    """The largest middle part of the picture that has the window's shape, at the window's size."""
    part = pygame.Rect((0, 0), size_px).fit(picture.get_rect())
    part.size = (max(part.width, 1), max(part.height, 1))
    return pygame.transform.smoothscale(picture.subsurface(part.clamp(picture.get_rect())), size_px)
