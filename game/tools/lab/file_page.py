"""What was read from the file, and the corrections to how a sheet is cut."""

from functools import lru_cache, partial
from typing import Any

import pygame

from game.clips import SheetOptions
from game.clips.sheet_layout import Layout
from game.render.canvas import Canvas
from game.render.palette import Colour
from game.render.surfaces import to_surface
from game.tools.lab.session import Session
from game.tools.lab.work import SheetPreview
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


def file_widgets(session: Session) -> list[Widget]:
    def field(label: str, name: str) -> TextField:
        return TextField(label, partial(_text, session, name), on_submit=partial(_submit, session, name))

    def is_sheet() -> bool:
        return session.source.sheet is not None

    fps = field("Frames a second", "fps").shown_if(lambda: session.source.path)
    reset = Button("Detect it all again", lambda: session.change(sheet=session.feel.sheet.uncut), size=14)
    hint = Label("Enter applies a value. Clear one to go back to what was found.", 13)
    return [
        Label(partial(_summary, session), 14, "text"),
        Custom(210, partial(_draw_sheet, session)).shown_if(is_sheet),
        Row(field("Cell, px", "cell"), field("Columns × rows", "grid")).shown_if(is_sheet),
        Row(field("Margin", "margin"), field("Spacing", "spacing"), field("Frames", "frames")).shown_if(
            is_sheet
        ),
        Row(field("Key colour, or none", "key").shown_if(is_sheet), fps),
        reset.shown_if(lambda: session.feel.sheet.cuts),
        hint.shown_if(lambda: session.source.path),
    ]


def typed_options(name: str, text: str) -> SheetOptions:
    try:
        return SheetOptions.from_pairs([(name, text)])
    except ValueError as error:
        raise InputError(f"The {error}") from error


def _summary(session: Session) -> str:
    clip = session.source.clip
    if session.source.path is None:
        return "This is our own koi. Drop a file or a folder on the window, or open one."
    if clip is None:
        return ""
    kind = _KINDS.get(clip.kind) or (
        f"A {clip.kind}" if clip.kind in ("video", "sheet") else clip.kind.upper()
    )
    timing = "" if any(clip.durations_ms) else " It stores no timing."
    notes = "".join(f" {note[0].upper()}{note[1:]}." for note in clip.notes if clip.layout is None)
    return f"{kind}: {len(clip.frames)} frames of {clip.width}×{clip.height} px.{timing}{notes}"


def _text(session: Session, name: str) -> str:
    """The correction if there is one, and otherwise what was found."""
    found: dict[str, Any] = {}
    if clip := session.source.clip:
        found = {"fps": round(float(1000 / clip.playback_ms.mean()), 1), "frames": len(clip.frames)}
        if clip.layout:
            grid = () if clip.layout.boxes else ("cell", "grid", "margin", "spacing")
            found |= {name: getattr(clip.layout, name) for name in grid} | {"key": clip.layout.key or "none"}
    return str((SheetOptions(**found).to_fields() | session.feel.sheet.to_fields()).get(name, ""))


def _submit(session: Session, name: str, text: str) -> None:
    value = getattr(typed_options(name, text), name) if text.strip() else None
    # A cell size and a count of cells would contradict each other, and either changes what frames there are.
    stale = {"cell": None, "grid": None, "frames": None} if name in ("cell", "grid") else {}
    session.change_sheet(**(stale | {name: value}))
    session.ui.set_focus(None)


def _draw_sheet(session: Session, canvas: Canvas, rect: pygame.Rect) -> None:
    source, palette = session.source, session.app.look.palette
    assert source.sheet
    layout = source.clip.layout if source.clip and not source.problem else None
    picture = _gridded(source.sheet, layout, rect.size, palette.gold)
    place = picture.get_rect(center=rect.center)
    canvas.fill(palette.raised, place)
    canvas.draw(picture, place)


@lru_cache(maxsize=1)
def _gridded(
    sheet: SheetPreview, layout: Layout | None, room: tuple[int, int], ink: Colour
) -> pygame.Surface:
    small = to_surface(sheet.pixels)
    size = [max(1, side) for side in small.get_rect().fit((0, 0), room).size]
    picture, scale = pygame.transform.smoothscale(small, size), size[0] / sheet.width
    for left, top, right, bottom in layout.cuts[:_MOST_CELLS] if layout else ():
        box = pygame.FRect(left * scale, top * scale, (right - left) * scale + 1, (bottom - top) * scale + 1)
        pygame.draw.rect(picture, ink, box.clip(picture.get_rect()), 1)
    return picture
