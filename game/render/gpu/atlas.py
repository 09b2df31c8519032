"""Many small pictures on one sheet, so that the card draws them in one batch."""

import pygame

from game.render.gpu.device import GpuTexture


class ShelfPacker:
    """Packs in shelves. Nothing is taken off singly: when it is full, its owner starts again."""

    def __init__(self, sheet: GpuTexture) -> None:
        self.sheet = sheet
        self.clear()

    def clear(self) -> None:
        self._shelves: dict[int, tuple[int, int]] = {}  # the next free corner, by the shelf's height
        self._bottom = 0

    def add(self, picture: pygame.Surface) -> tuple[int, int] | None:
        """Uploads it, and returns its corner on the sheet, or None if there is no room."""
        (width, height), (across, down) = picture.size, self.sheet.size
        # Four heights of shelf to an octave: each height in use keeps a shelf part empty.
        step = 1 << max(height.bit_length() - 3, 0)
        shelf = -(-height // step) * step
        corner = self._shelves.get(shelf)
        if corner is None or corner[0] + width > across:
            corner = 0, self._bottom
            self._bottom += shelf
        if width > across or corner[1] + height > down:
            return None
        self._shelves[shelf] = corner[0] + width, corner[1]
        self.sheet.upload(picture, corner)
        return corner
