"""Keeps a copy of each picture on the card for as long as the picture lives."""

from typing import NamedTuple
from weakref import ref

import numpy as np
import pygame

from game.render.gpu.atlas import ShelfPacker
from game.render.gpu.device import LARGEST_SIDE_PX, Device, GpuTexture
from game.render.surfaces import to_surface, with_alpha

_ATLAS_PX = 2048
# The atlas is for words and small marks. Larger pictures would soon fill it, and are few enough to have a sheet each.
_WIDEST_SHARED_PX, _TALLEST_SHARED_PX = 1024, 94


class Upload(NamedTuple):
    sheet: GpuTexture
    area: tuple[int, int, int, int]


class Pictures:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._atlas = ShelfPacker(device.sheet((_ATLAS_PX, _ATLAS_PX)))
        self._kept: dict[tuple, tuple[ref[pygame.Surface], Upload]] = {}
        self._dead: list[tuple] = []

    def region(
        self,
        picture: pygame.Surface,
        part: tuple[int, ...] | None = None,
        crisp: bool = False,
        scale: float = 1.0,
    ) -> Upload:
        """The picture, or a `part` of it alone, made smaller by halves if it is to be drawn at a small `scale`."""
        halvings = 0 if crisp or scale >= 0.5 else int(-np.log2(scale))
        key = (id(picture), part, crisp, halvings)
        kept = self._kept.get(key)
        if kept and kept[0]() is picture:
            return kept[1]
        made = self._upload(_premultiplied(picture.subsurface(part) if part else picture, halvings), crisp)
        dead = self._dead
        self._kept[key] = ref(picture, lambda _: dead.append(key)), made
        return made

    def sweep(self) -> None:
        """Frees what has died. A picture may die on any thread, and only the window's may call the card."""
        while self._dead:
            key = self._dead.pop()
            if key in self._kept and self._kept[key][0]() is None:
                del self._kept[key]

    def _upload(self, picture: pygame.Surface, crisp: bool) -> Upload:
        width, height = picture.size
        if crisp or width > _WIDEST_SHARED_PX or height > _TALLEST_SHARED_PX:
            sheet = self._device.sheet(picture.size, crisp)
            sheet.upload(picture)
            return Upload(sheet, (0, 0, width, height))
        bordered, atlas = _bordered(picture), self._atlas
        while not (corner := atlas.add(bordered)):
            atlas.clear()
            self._kept = {key: kept for key, kept in self._kept.items() if kept[1].sheet is not atlas.sheet}
        return Upload(atlas.sheet, (corner[0] + 1, corner[1] + 1, width, height))


def _premultiplied(picture: pygame.Surface, halvings: int) -> pygame.Surface:
    if picture.get_masks()[3] or picture.get_colorkey() or picture.get_bitsize() < 24:
        # `premul_alpha` misreads the rows of a subsurface.
        picture = with_alpha(picture.copy() if picture.get_parent() else picture).premul_alpha()
    shrink = max(2**halvings, max(picture.size) / LARGEST_SIDE_PX)
    if shrink > 1:
        return pygame.transform.smoothscale(picture, [max(1, int(side / shrink)) for side in picture.size])
    return picture


def _bordered(picture: pygame.Surface) -> pygame.Surface:
    """With its edge repeated all round, so that smoothing takes nothing from its neighbours on the sheet."""
    width, height = picture.size
    pixels = np.empty((height + 2, width + 2), np.uint32)
    flat = pygame.image.tobytes(picture, "BGRA")
    pixels[1:-1, 1:-1] = np.frombuffer(flat, np.uint32).reshape(height, width)
    pixels[:, 0], pixels[:, -1] = pixels[:, 1], pixels[:, -2]
    pixels[0], pixels[-1] = pixels[1], pixels[-2]
    return to_surface(pixels[..., None].view(np.uint8), bgra=True)
