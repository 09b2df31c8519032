"""Draws the editor: the light table, the loop that plays beside it, and the strip of new frames below."""

from collections import OrderedDict

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.render.palette import Colour
from game.render.surfaces import to_surface
from game.tools.inbetween_editor.desk import Desk, Slot
from game.tools.inbetween_editor.table import LightTable
from game.ui.look import Look

_FIRST_TINT, _LAST_TINT = (226, 92, 74), (52, 132, 214)
_BEHIND_ART, _PEN = (214, 222, 222), (26, 30, 36)
_KEPT_SURFACES = 64
_MARKS = {"accepted": "good", "rejected": "muted", "doubtful": "bad", "passed": "text", "painting…": "muted"}
_HINTS = {
    "brush": "Drag to paint. The right button picks a colour, and the wheel zooms",
    "eraser": "Drag to erase. The wheel zooms",
    "sketch": "Draw the figure's lines, or correct a Trace. The right button rubs out",
    "first": "Draw round a part of the first key. It replaces what the frame, tinted blue, has there",
    "last": "Draw round a part of the last key. It replaces what the frame, tinted blue, has there",
    "lifted": "Drag to move it, or with the right button to turn it. U puts it under the whole frame; Enter ends",
}


class Board:
    def __init__(self, look: Look, area: pygame.Rect, desk: Desk, table: LightTable) -> None:
        self._look, self._desk, self._table = look, desk, table
        self._strip = pygame.Rect(area.x, area.bottom - look.px(124), area.width, look.px(100))
        top, gap = area.y + look.px(28), look.px(16)
        height = max(1, self._strip.y - look.px(40) - top)
        table.rect = pygame.Rect(area.x, top, max(1, area.width * 3 // 5), height)
        self._loop = pygame.Rect(
            table.rect.right + gap, top, max(1, area.right - table.rect.right - gap), height
        )
        self._surfaces: OrderedDict[tuple, tuple[np.ndarray, pygame.Surface]] = OrderedDict()

    def cells(self, selected: Slot) -> dict[Slot, pygame.Rect]:
        """As many of the strip's frames as fit, around the selected one."""
        slots, gap = self._desk.slots, self._look.px(10)
        fitting = max(1, min(len(slots), self._strip.width // self._look.px(72)))
        step = min(self._strip.width // fitting, self._strip.height * 3 // 2)
        start = max(0, min(slots.index(selected) - fitting // 2, len(slots) - fitting))
        cell = pygame.Rect(self._strip.x + gap // 2, self._strip.y, max(1, step - gap), self._strip.height)
        return {slot: cell.move(step * place, 0) for place, slot in enumerate(slots[start : start + fitting])}

    def draw_table(
        self, canvas: Canvas, slot: Slot, onion: float, pointer: tuple[float, float] | None
    ) -> None:
        look, table, draft = self._look, self._table, self._desk.draft(slot)
        mark = self._desk.mark(slot)
        finding = self._desk.faults[slot] if mark == "doubtful" else mark
        self._caption(
            canvas, table.rect, "Frames {} to {}: {}".format(*slot.gap.numbers, finding), _MARKS[mark]
        )
        hint, below = (
            _HINTS["lifted" if table.part else table.tool],
            table.rect.move(0, look.px(8)).bottomleft,
        )
        look.text(canvas, hint, below, 14, "muted", "topleft", width=self._strip.width)
        canvas.fill(look.palette.panel, table.rect)
        with canvas.clipped(table.rect):
            key, sketching = table.lassoed_key(slot), table.tool == "sketch"
            corner, size = table.position(0), np.multiply(slot.gap.first.shape[1::-1], table.scale)
            canvas.fill(_BEHIND_ART, (corner.real, corner.imag, *size))
            if draft and key is not None:
                self._magnified(canvas, draft.picture, _LAST_TINT)
                self._magnified(canvas, key, opacity=0.8)
            elif draft:
                self._magnified(canvas, draft.picture, opacity=0.5 if sketching else 1)
                self._magnified(canvas, slot.gap.first, _FIRST_TINT, onion)
                self._magnified(canvas, slot.gap.last, _LAST_TINT, onion)
                if sketching and draft.sketch is not None:
                    self._magnified(canvas, draft.sketch, _PEN)
            if table.part:
                joint = table.position(table.part.joint + table.part.shift)
                canvas.circle(look.palette.accent, (joint.real, joint.imag), look.px(6), look.px(2))
            if len(table.loop) > 1:
                loop = [(at.real, at.imag) for at in map(table.position, table.loop)]
                canvas.lines(look.palette.accent, loop, look.px(2), closed=True)
            if pointer and table.tool in ("brush", "eraser"):
                canvas.circle(look.palette.line, pointer, max(2, table.radius_px * table.scale), 1)

    def draw_loop(self, canvas: Canvas, time_s: float) -> None:
        self._caption(canvas, self._loop, "The loop", "text")
        self._fitted(canvas, self._desk.playing(time_s), self._loop)

    def draw_strip(self, canvas: Canvas, selected: Slot) -> None:
        look = self._look
        for slot, cell in self.cells(selected).items():
            mark, draft = self._desk.mark(slot), self._desk.draft(slot)
            if slot == selected or mark in ("accepted", "doubtful"):
                rim = cell.inflate((look.px(10 if slot == selected else 6),) * 2)
                look.panel(canvas, rim, look.colour("gold" if slot == selected else _MARKS[mark]), 4, 255)
            self._fitted(canvas, draft.picture if draft else slot.gap.first, cell)
            if mark in ("rejected", "painting…"):
                canvas.fill(look.palette.deep, cell, 160)
            look.text(canvas, mark, cell.move(0, look.px(8)).midbottom, 13, _MARKS[mark], "midtop")

    def _caption(self, canvas: Canvas, rect: pygame.Rect, text: str, colour: str) -> None:
        above = (rect.x, rect.y - self._look.px(6))
        self._look.text(canvas, text, above, 16, colour, "bottomleft", True, rect.width)

    def _fitted(self, canvas: Canvas, picture: np.ndarray, rect: pygame.Rect) -> None:
        area = self._table.figure.clip((0, 0), picture.shape[1::-1])
        scale = min(rect.width / area.width, rect.height / area.height)
        canvas.fill(_BEHIND_ART, rect)
        canvas.draw(self._surface(picture), rect.center, "center", area=area, scale=scale, crisp=scale >= 2)

    def _magnified(
        self, canvas: Canvas, picture: np.ndarray, tint: Colour | None = None, opacity: float = 1
    ) -> None:
        """Only what shows on the table is enlarged, so that a deep zoom costs nothing."""
        table, density = self._table, picture.shape[1] / self._desk.clip.width
        low, high = (table.point(corner) * density for corner in (table.rect.topleft, table.rect.bottomright))
        area = pygame.Rect(low.real, low.imag, (high - low).real + 2, (high - low).imag + 2)
        area = area.clip((0, 0), picture.shape[1::-1])
        at, scale = table.position(complex(*area.topleft) / density), table.scale / density
        if opacity > 0:
            surface, alpha = self._surface(picture, tint), 255 * opacity
            canvas.draw(surface, (at.real, at.imag), area=area, scale=scale, alpha=alpha, crisp=scale >= 2)

    def _surface(self, picture: np.ndarray, tint: Colour | None = None) -> pygame.Surface:
        # The picture is kept beside its surface, so that its id cannot pass to another.
        key = (id(picture), tint)
        if key not in self._surfaces:
            self._surfaces[key] = (picture, to_surface(_tinted(picture, tint) if tint else picture))
            if len(self._surfaces) > _KEPT_SURFACES:
                self._surfaces.popitem(last=False)
        self._surfaces.move_to_end(key)
        return self._surfaces[key][1]


def _tinted(picture: np.ndarray, tint: Colour) -> np.ndarray:
    """Strokes in a tint, or RGBA as an onion skin."""
    rgba = np.full((*picture.shape[:2], 4), (*tint, 0), np.uint8)
    if picture.ndim == 2:
        rgba[..., 3] = picture
    else:
        least = 0.3 if picture[..., 3].min() < 255 else 0
        rgba[..., 3] = picture[..., 3] * (1 - (1 - least) * picture[..., :3].mean(2) / 255)
    return rgba
