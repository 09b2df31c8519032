"""The light table: the selected frame under the pointer, with its zoom and the tool in hand."""

from dataclasses import replace

import numpy as np
import pygame

from game.clips.clip import Frame
from game.tools.inbetween_editor import mending
from game.tools.inbetween_editor.desk import Desk, Slot
from game.tools.inbetween_editor.mending import LiftedPart
from game.tools.inbetween_editor.work import OpenCycle

_ZOOM_STEP, _MOST_ZOOM = 1.25, 32
# Room around the figure, as a share of its size.
_ROOM = 0.12
# On smooth art a brush's size is in steps of this share of the figure, so that it suits art of any size.
_SIZE_STEP = 1 / 150
LARGEST_SIZE = 40


class LightTable:
    """Points are x + iy: `position`s in the window, and `point`s in the art's pixels."""

    def __init__(self, desk: Desk) -> None:
        self.rect = pygame.Rect(0, 0, 1, 1)
        self.tool, self.colour = "brush", np.array([0, 0, 0, 255])
        self._sizes = {"brush": 1, "eraser": 5}
        self.loop: list[complex] = []  # of the lasso, while it is drawn
        self.part: LiftedPart | None = None
        self._desk, self._art = desk, pygame.Rect(0, 0, desk.clip.width, desk.clip.height)
        self.figure = self._art  # what the whole cycle keeps within, and some room
        self._zoom, self._middle = 1.0, complex(*self._art.size) / 2
        self._last: complex | None = None
        self._button, self._gesture = 0, object()

    @property
    def scale(self) -> float:
        return self._zoom * self._fit(self.figure)

    @property
    def size(self) -> int:
        return self._sizes.get(self.tool, self._sizes["brush"])

    @property
    def radius_px(self) -> float:
        return self.size / 2 * (self._grid[0] if self._grid else max(1, _SIZE_STEP * max(self.figure.size)))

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

    def show(self, cycle: OpenCycle) -> None:
        bounds = pygame.Rect(cycle.bounds)
        room = 2 + _ROOM * max(bounds.size)
        self.figure, self.colour = bounds.inflate(room, room), cycle.swatches[0]
        self._zoom, self._middle = 1.0, complex(*self.figure.topleft) + complex(*self.figure.size) / 2

    def resize(self, size: float) -> None:
        self._sizes["eraser" if self.tool == "eraser" else "brush"] = min(max(1, int(size)), LARGEST_SIZE)

    def take(self, tool: str) -> None:
        self.tool, self.part, self._last, self.loop = tool, None, None, []

    def put_down(self) -> None:
        """A lifted part stays where it is. The eraser comes next, to tidy around it."""
        self.take("eraser" if self.part else self.tool)

    def zoom(self, steps: float, about: tuple[float, float] | None = None) -> None:
        before = self.point(about or self.rect.center)
        whole = min(1, self._fit(self._art) / self._fit(self.figure))
        self._zoom = float(np.clip(self._zoom * _ZOOM_STEP**steps, whole, _MOST_ZOOM))
        self.pan(before - self.point(about or self.rect.center))

    def pan(self, by: complex) -> None:
        middle = self._middle + by
        self._middle = complex(*np.clip([middle.real, middle.imag], 0, self._art.size))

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
            joint = self.part.joint + self.part.shift
            self.place(slot, angle=self.part.angle + np.angle((end - joint) * np.conj(start - joint)))
        elif self.part:
            self.place(slot, shift=self.part.shift + end - start)
        elif self.lassoed_key(slot) is not None:
            self.loop.append(end)
        elif self.tool == "sketch":
            self._desk.change({slot: mending.sketched(draft, start, end, right)}, self._gesture)
        elif not right:
            colour = self.colour if self.tool == "brush" else mending.blank_of(slot.gap.first)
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

    def _fit(self, box: pygame.Rect) -> float:
        return min(self.rect.width / box.width, self.rect.height / box.height)

    @property
    def _grid(self) -> mending.Grid:
        return self._desk.cycle.grid if self._desk.cycle else None
