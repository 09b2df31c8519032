"""The light table: the selected frame under the pointer, with its zoom and the tool in hand."""

from dataclasses import replace

import numpy as np
import pygame

from game.clips.clip import Frame
from game.tools.inbetween_editor import mending
from game.tools.inbetween_editor.desk import Desk, Slot
from game.tools.inbetween_editor.mending import LiftedPart

_ZOOM_STEP, _MOST_ZOOM = 1.25, 32


class LightTable:
    """Points are x + iy: `position`s in the window, and `point`s in the art's pixels."""

    def __init__(self, desk: Desk) -> None:
        self.rect = pygame.Rect(0, 0, 1, 1)
        self.tool, self.brush_size, self.colour = "brush", 3, np.array([0, 0, 0, 255])
        self.loop: list[complex] = []  # of the lasso, while it is drawn
        self.part: LiftedPart | None = None
        self._desk, self._art = desk, pygame.Rect(0, 0, desk.clip.width, desk.clip.height)
        self._zoom, self._middle = 1.0, complex(*self._art.size) / 2
        self._last: complex | None = None
        self._button, self._gesture = 0, object()

    @property
    def scale(self) -> float:
        return self._zoom * min(self.rect.width / self._art.width, self.rect.height / self._art.height)

    @property
    def radius_px(self) -> float:
        return self.brush_size / 2 * (self._grid[0] if self._grid else 1)

    @property
    def dragging(self) -> bool:
        return self._last is not None

    def position(self, point: complex) -> complex:
        return complex(*self.rect.center) + (point - self._middle) * self.scale

    def point(self, position: tuple[float, float]) -> complex:
        return self._middle + (complex(*position) - complex(*self.rect.center)) / self.scale

    def lassoed_key(self, slot: Slot) -> Frame | None:
        """The key that shows in place of the frame, until a part of it is lifted."""
        return None if self.part else {"first": slot.gap.first, "last": slot.gap.last}.get(self.tool)

    def take(self, tool: str) -> None:
        self.tool, self.part, self._last, self.loop = tool, None, None, []

    def put_down(self) -> None:
        """A lifted part stays where it is. The eraser comes next, to clear what the part replaces."""
        self.take("eraser" if self.part else self.tool)

    def zoom(self, steps: float, about: tuple[float, float] | None = None) -> None:
        before = self.point(about or self.rect.center)
        self._zoom = float(np.clip(self._zoom * _ZOOM_STEP**steps, 1, _MOST_ZOOM))
        self.pan(before - self.point(about or self.rect.center))

    def pan(self, by: complex) -> None:
        middle, size = self._middle + by, np.array(self._art.size)
        margin = np.minimum(np.array(self.rect.size) / self.scale, size) / 2
        self._middle = complex(*np.clip([middle.real, middle.imag], margin, size - margin))

    def press(self, slot: Slot, position: tuple[float, float], button: int) -> None:
        self._last, self._button, self._gesture = self.point(position), button, object()
        self.drag(slot, position)

    def drag(self, slot: Slot, position: tuple[float, float]) -> None:
        start, end, draft = self._last, self.point(position), self._desk.draft(slot)
        if start is None or draft is None:
            return
        self._last, right = end, self._button == pygame.BUTTON_RIGHT
        if self._button == pygame.BUTTON_MIDDLE:
            self.pan(start - end)
            self._last = self.point(position)
        elif self.part and right:
            centre = self.part.centre + self.part.shift
            self.place(slot, angle=self.part.angle + np.angle((end - centre) * np.conj(start - centre)))
        elif self.part:
            self.place(slot, shift=self.part.shift + end - start)
        elif self.lassoed_key(slot) is not None:
            self.loop.append(end)
        elif self.tool == "sketch":
            self._desk.change({slot: mending.sketched(draft, start, end, right)}, self._gesture)
        elif not right:
            # Opaque art is erased to its backdrop.
            colour = (
                self.colour
                if self.tool == "brush"
                else slot.gap.first[0, 0] * (slot.gap.first[..., 3].min() // 255)
            )
            stroked = mending.brushed(draft, start, end, self.radius_px, colour, self._grid)
            self._desk.change({slot: stroked}, self._gesture)
        elif self._art.collidepoint(end.real, end.imag) and draft.picture[int(end.imag), int(end.real), 3]:
            self.tool, self.colour = "brush", draft.picture[int(end.imag), int(end.real)]

    def release(self, slot: Slot) -> None:
        key, draft = self.lassoed_key(slot), self._desk.draft(slot)
        if key is not None and draft and len(self.loop) > 2:
            self.part = LiftedPart.lassoed(key, self.loop, draft, self._grid)
            self.place(slot)
        self._last, self.loop = None, []

    def place(self, slot: Slot, **changes: object) -> None:
        """Changes the lifted part. All that is done to it is undone together."""
        if self.part:
            self.part = replace(self.part, **changes)  # type: ignore[arg-type]
            self._desk.change({slot: self.part.placed(self._grid)}, id(self.part.pixels))

    @property
    def _grid(self) -> mending.Grid:
        return self._desk.cycle.grid if self._desk.cycle else None
