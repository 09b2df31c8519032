"""A creature as two short loops of pictures. Forty cost little to draw, and none needs the file that it came from."""

import io
from dataclasses import dataclass
from functools import cached_property

import pygame

FPS = 15
# A swimmer's length and a walker's height in the pictures.
SIZE_PX = 200


@dataclass(frozen=True)
class Flipbook:
    """It faces right. The first `travelling` of its frames show it on its way, and the rest at a stop."""

    sheet: bytes  # a PNG of the frames, one under another
    frames: int
    travelling: int
    speed_px_s: float
    swims: bool
    from_above: bool  # so that it turns by rotating, and not by mirroring

    @cached_property
    def portrait(self) -> pygame.Surface:
        return self.pictures()[self.travelling].copy()

    def pictures(self) -> list[pygame.Surface]:
        sheet = pygame.image.load(io.BytesIO(self.sheet))
        height = sheet.height // self.frames
        return [sheet.subsurface(0, frame * height, sheet.width, height) for frame in range(self.frames)]
