"""What was read from the file, and the corrections to how a sheet is cut."""

from functools import partial
from typing import Any

import pygame

from game.clips import SheetOptions
from game.clips.sheet_layout import Layout
from game.render.canvas import Canvas
from game.render.surfaces import to_surface
from game.tools.lab.session import Session
from game.ui.containers import Row
from game.ui.field import TextField
from game.ui.widget import Widget
from game.ui.widgets import Button, Custom, Label
from inference.support.errors import InputError

_KINDS = {
    "atlas": "A packed sheet",
    "folder": "A folder",
    "aseprite": "An Aseprite file",
    "image": "A picture",
}
_MOST_CELLS = 10_000


class FilePage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown: tuple[object, pygame.Surface] | None = None

    def widgets(self) -> list[Widget]:
        session, field = self._session, self._field
        reset = Button("Detect it all again", self._reset, size=14)
        reset.visible = lambda: session.feel.sheet.cuts
        key, fps = field("Key colour, or none", "key"), field("Frames a second", "fps")
        grid: list[Widget] = [
            Custom(210, self._draw_sheet),
            Row(field("Cell, px", "cell"), field("Columns × rows", "grid")),
            Row(field("Margin", "margin"), field("Spacing", "spacing"), field("Frames", "frames")),
        ]
        for widget in (*grid, key):
            widget.visible = lambda: session.source.sheet is not None
        hint = Label("Enter applies a value. Clear one to go back to what was found.", 13)
        fps.visible = hint.visible = lambda: session.source.path is not None
        return [Label(self._summary, 14, "text"), *grid, Row(key, fps), reset, hint]

    def _summary(self) -> str:
        source = self._session.source
        if (clip := source.clip) is None:
            return (
                ""
                if source.path
                else "This is our own koi. Drop a file or a folder on the window, or open one."
            )
        kind = _KINDS.get(clip.kind) or (
            f"A {clip.kind}" if clip.kind in ("video", "sheet") else clip.kind.upper()
        )
        timing = "" if any(clip.durations_ms) else " It stores no timing."
        notes = "".join(f" {note[0].upper()}{note[1:]}." for note in clip.notes if clip.layout is None)
        return f"{kind}: {len(clip.frames)} frames of {clip.width}×{clip.height} px.{timing}{notes}"

    def _field(self, label: str, name: str) -> TextField:
        return TextField(label, partial(self._text, name), on_submit=partial(self._submit, name))

    def _text(self, name: str) -> str:
        """The correction if there is one, and otherwise what was found."""
        found: dict[str, Any] = {}
        if clip := self._session.source.clip:
            found = {"fps": round(float(1000 / clip.playback_ms.mean()), 1), "frames": len(clip.frames)}
            if clip.layout:
                grid = () if clip.layout.boxes else ("cell", "grid", "margin", "spacing")
                found |= {name: getattr(clip.layout, name) for name in grid} | {
                    "key": clip.layout.key or "none"
                }
        return str((SheetOptions(**found).to_fields() | self._session.feel.sheet.to_fields()).get(name, ""))

    def _submit(self, name: str, text: str) -> None:
        try:
            value = getattr(SheetOptions.from_pairs([(name, text)]), name) if text.strip() else None
        except ValueError as error:
            raise InputError(f"The {error}") from error
        # A cell size and a count of cells would contradict each other, and either changes what frames there are.
        stale = {"cell": None, "grid": None, "frames": None} if name in ("cell", "grid") else {}
        self._session.change_sheet(**(stale | {name: value}))
        self._session.ui.set_focus(None)

    def _reset(self) -> None:
        self._session.change(sheet=self._session.feel.sheet.uncut)

    def _draw_sheet(self, canvas: Canvas, rect: pygame.Rect) -> None:
        source, look = self._session.source, self._session.app.look
        if source.sheet is None:
            return
        layout = source.clip.layout if source.clip and not source.problem else None
        key = (source.sheet, layout, rect.size)
        if self._shown is None or self._shown[0] != key:
            small = to_surface(source.sheet.pixels)
            picture = pygame.transform.smoothscale(
                small, [max(1, side) for side in small.get_rect().fit(rect).size]
            )
            if layout:
                _draw_grid(picture, layout, picture.width / source.sheet.width, look.palette.gold)
            self._shown = (key, picture)
        place = self._shown[1].get_rect(center=rect.center)
        canvas.fill(look.palette.raised, place)
        canvas.draw(self._shown[1], place)


def _draw_grid(picture: pygame.Surface, layout: Layout, scale: float, colour: tuple[int, int, int]) -> None:
    for left, top, right, bottom in layout.cuts[:_MOST_CELLS]:
        box = pygame.FRect(left * scale, top * scale, (right - left) * scale + 1, (bottom - top) * scale + 1)
        pygame.draw.rect(picture, colour, box.clip(picture.get_rect()), 1)
