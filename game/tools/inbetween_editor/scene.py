"""The in-between editor: pick two keyframes, sketch the frames between, and keep what the model paints."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.clips import Clip
from game.clips.images import IMAGE_SUFFIXES
from game.clips.splicing import appended, follows, inserted, replaced
from game.core.undo import History
from game.render.canvas import Canvas
from game.tools.inbetween_editor.board import NEEDS_SKETCH, Board
from game.tools.inbetween_editor.easel import Easel
from game.tools.inbetween_editor.sketchbook import Page, Point, Sketchbook
from game.tools.inbetween_editor.work import load_sketch, trace_frame
from game.ui.containers import Panel, Row
from game.ui.dialogs import choose
from game.ui.file_dialog import ask_file
from game.ui.widgets import Button, Choice, Label, Slider, Toggle
from game.window import App
from game.window.editor import EditorScene, Objection

_PANEL_WIDTH = 300
_MOST_FRAMES = 7
_PREVIEW_FPS = 8
_CAPTIONS = {"followed": "no sketch", "lost": NEEDS_SKETCH, "cut": "cuts"}
# A long video is judged this far on from the first key.
_MOST_SURVEYED = 300
# Radii as shares of the sketch's longest side.
_PEN_RADIUS, _ERASER_RADIUS = 0.004, 0.03


class InbetweenEditorScene(EditorScene):
    title = "In-between editor"

    def __init__(self, app: App, clip: Clip, on_keep: Callable[[Clip], object], frame: int = 0) -> None:
        super().__init__(app)
        self.clip, self._on_keep = clip, on_keep
        self.first = min(max(int(frame), 0), len(clip.frames) - 1)
        self.last = _after(clip, self.first)
        self.count, self.slot = 3, 1
        self.book, self.easel = Sketchbook((clip.width, clip.height)), Easel(self.jobs)
        self._erasing, self._playing, self._onion = False, False, 0.4
        self._pen: Point | None = None
        self._rubbing = False
        self._set_keys()
        self._survey()
        self._panel = self.ui.add(self._controls())
        self.bind("Drag", "Draw; the right button erases")
        self.bind("B / E", "Pen / eraser", *(partial(setattr, self, "_erasing", on) for on in (False, True)))
        self.bind(
            ", / .", "Previous / next sketch", partial(self._next_slot, -1), partial(self._next_slot, 1)
        )
        self.bind("[ / ]", "Previous / next pair of keys", *(partial(self._next_gap, way) for way in (-1, 1)))
        self.bind("N", "Next gap that needs a sketch", self._next_to_sketch)
        self.bind("T", "Trace the painted frame", self._trace)
        self.bind("P", "Play the frames", lambda: setattr(self, "_playing", not self._playing))
        self.bind("Drop a file", "Load it as this sketch")

    @property
    def history(self) -> History:
        return self.book.history

    @property
    def sketches(self) -> list[np.ndarray | None]:
        return [self.book.pages.get(self._page(slot)) for slot in range(self.count)]

    def layout(self) -> None:
        look, (width, height) = self.app.look, self.app.size
        margin, panel_px = look.px(16), look.px(_PANEL_WIDTH)
        self._panel.rect = pygame.Rect(width - panel_px - margin, margin, panel_px, height - 2 * margin)
        area = pygame.Rect(margin, margin, self._panel.rect.x - 2 * margin, height - 2 * margin)
        self.board = Board(look, area, (self.clip.width, self.clip.height))

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            return self._press(event)
        if event.type == pygame.MOUSEMOTION and self._pen and any(event.buttons):
            self._draw_to(self._on_sketch(event.pos))
            return True
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
            self.let_go()
        return super().handle(event)

    def update(self, dt_s: float) -> None:
        self.easel.update(self.sketches, self.slot)

    def draw(self, canvas: Canvas) -> None:
        self.app.look.backdrop(canvas)
        keys, sketches = (self.easel.keys or [None, None])[:2], self.sketches
        frames = [keys[0], *self.easel.frames, keys[1]]
        shown = int(self.app.time_s * _PREVIEW_FPS) % len(frames) if self._playing else self.slot + 1
        self.board.draw_table(canvas, keys, self._onion, sketches, self.slot)
        self.board.draw_result(canvas, frames[shown], "Painting…" if self.easel.busy else "Painted")
        captions = [
            _CAPTIONS[self.easel.verdicts.get(slot, "followed")] if strokes is None else "sketched"
            for slot, strokes in enumerate(sketches)
        ]
        self.board.draw_strip(
            canvas, frames, [f"Frame {self.first}", *captions, f"Frame {self.last}"], self.slot
        )
        self.board.draw_survey(canvas, self._to_sketch(), self.easel.surveying)
        point, table = self.app.pointer.position, self.board.table
        if point and table.collidepoint(point) and (self._rubbing if self._pen else self._erasing):
            canvas.circle(self.app.look.palette.line, point, _ERASER_RADIUS * max(table.size), 1)

    def drop(self, path: Path) -> None:
        self._sketch_from(partial(load_sketch, path, self.book.size))

    def let_go(self) -> None:
        self._pen = None

    def objection(self) -> Objection | None:
        question = "Leave the editor? Sketches that you have not kept will be lost."
        return Objection(question) if self.book.pages else None

    def request_quit(self) -> None:
        def leave() -> None:
            below = self.app.depth > 1
            self.app.pop()
            if below:
                self.app.scene.request_quit()

        self.leave(leave)

    def keep(self) -> None:
        if follows(self.clip, self.first, self.last):
            self._keep(inserted)
            return
        ways = {"Add them at the end, as a new tag": partial(self._keep, appended)}
        if self.last > self.first + 1:
            between = f"{self.first + 1}" + (f"-{self.last - 1}" if self.last > self.first + 2 else "")
            ways = {f"Put them in place of {between}": partial(self._keep, replaced), **ways}
        choose(
            self.ui,
            f"Frame {self.last} does not follow frame {self.first}. Where do the new frames go?",
            ways,
        )

    def _controls(self) -> Panel:
        def setting(name: str) -> Callable[[object], None]:
            return partial(setattr, self, name)

        def frame_picker(label: str, name: str) -> Slider:
            pick = partial(self._pick, name)
            return Slider(label, lambda: getattr(self, name), 0, 1, pick, step=1, show=self._frame_name)

        self._pickers = [frame_picker("First key", "first"), frame_picker("Last key", "last")]
        self._fit_pickers()
        trace = Button("Trace", self._trace, enabled=lambda: self.easel.frames[self.slot] is not None)
        clear = Button("Clear", self._clear, enabled=lambda: self.sketches[self.slot] is not None)
        return Panel(
            Label(self.title, 20, "text", bold=True),
            *self._pickers,
            Button("Next to sketch", self._next_to_sketch, enabled=self._to_sketch),
            Slider(
                "Frames between", lambda: self.count, 1, _MOST_FRAMES, partial(self._pick, "count"), step=1
            ),
            Choice("", {False: "Pen", True: "Eraser"}, lambda: self._erasing, setting("_erasing")),
            Row(*self.undo_buttons(16), clear),
            Row(trace, Button("Load…", self._ask_for_sketch)),
            Slider("Onion skin", lambda: self._onion, 0, 1, setting("_onion"), show="{:.0%}".format),
            Toggle("Play", lambda: self._playing, setting("_playing")),
            Button("Keep in clip", self.keep, True, enabled=lambda: self.easel.is_current(self.sketches)),
            Button("Back", self.back),
            Label("Your own file is never changed: kept frames go into a copy beside it.", 13),
        )

    def _fit_pickers(self) -> None:
        for picker in self._pickers:
            picker.high = len(self.clip.frames) - 1

    def _frame_name(self, frame: int) -> str:
        tag = next((name for name, order in self.clip.tags.items() if frame in order), "")
        return f"{tag[:14]} {frame}".strip()

    def _page(self, slot: int) -> Page:
        return self.first, self.last, Fraction(slot + 1, self.count + 1)

    def _pick(self, name: str, value: float) -> None:
        """While the keys are neighbours, the last goes along with the first."""
        if name == "first" and self.last == _after(self.clip, self.first):
            self.last = _after(self.clip, int(value))
        setattr(self, name, int(value))
        self._set_keys()

    def _next_slot(self, way: int) -> None:
        self.slot = (self.slot + way) % self.count

    def _next_gap(self, way: int) -> None:
        self.first = _after(self.clip, self.first, way)
        self.last = _after(self.clip, self.first)
        self._set_keys()

    def _set_keys(self) -> None:
        self.slot, self._pen = min(self.slot, self.count - 1), None
        order = _order(self.clip, self.first)
        at = order.index(self.first)
        neighbours = order[at + 1 : at + 2] == [self.last]
        outer = [order[n] if neighbours and 0 <= n < len(order) else None for n in (at - 1, at + 2)]
        self.easel.set_keys(self.clip, [self.first, self.last, *outer], self.count)

    def _survey(self) -> None:
        count = len(self.clip.frames)
        firsts = [(self.first + step) % count for step in range(min(count, _MOST_SURVEYED))]
        self.easel.begin_survey(self.clip, [(first, _after(self.clip, first)) for first in firsts])

    def _to_sketch(self) -> list[tuple[int, int]]:
        return sorted(gap for gap, verdict in self.easel.survey.items() if verdict == "lost")

    def _next_to_sketch(self) -> None:
        if gaps := self._to_sketch():
            self.first, self.last = next((gap for gap in gaps if gap[0] > self.first), gaps[0])
            self._set_keys()

    def _press(self, event: pygame.Event) -> bool:
        if self.board.table.collidepoint(event.pos):
            self.book.begin(self._page(self.slot))
            self._rubbing = self._erasing or event.button == pygame.BUTTON_RIGHT
            self._draw_to(self._on_sketch(event.pos), begin=True)
            return True
        for slot, cell in enumerate(self.board.cells(self.count)[1:-1]):
            if cell.collidepoint(event.pos):
                self.slot, self._playing = slot, False
                return True
        return False

    def _on_sketch(self, position: Point) -> Point:
        table, (width, height) = self.board.table, self.book.size
        return (position[0] - table.x + 0.5) * width / table.width, (
            position[1] - table.y + 0.5
        ) * height / table.height

    def _draw_to(self, point: Point, begin: bool = False) -> None:
        radius_px = (_ERASER_RADIUS if self._rubbing else _PEN_RADIUS) * max(self.book.size)
        start = point if begin or self._pen is None else self._pen
        self.book.stroke(self._page(self.slot), start, point, radius_px, self._rubbing)
        self._pen = point

    def _replace(self, page: Page, strokes: np.ndarray | None) -> None:
        self.book.begin(page)
        self.book.put(page, strokes)

    def _clear(self) -> None:
        self._replace(self._page(self.slot), None)

    def _trace(self) -> None:
        if (frame := self.easel.frames[self.slot]) is not None:
            self._sketch_from(partial(trace_frame, frame, self.book.size))

    def _sketch_from(self, make: Callable[[], np.ndarray]) -> None:
        self.easel.errand(make, partial(self._replace, self._page(self.slot)))

    def _ask_for_sketch(self) -> None:
        folder = self.clip.source.parent if self.clip.source else None
        ask_file(self.ui, f"Load sketch {self.slot + 1}", self.drop, folder, suffixes=IMAGE_SUFFIXES)

    def undone(self, state: tuple[Page, object]) -> None:
        """Turns to a page, so that an undo never happens out of sight."""
        first, last, time = state[0]
        if (first, last) != (self.first, self.last) or (self.count + 1) % time.denominator:
            self.first, self.last, self.count = first, last, time.denominator - 1
            self._set_keys()
        self.slot = int(time * (self.count + 1)) - 1

    def _keep(self, splice: Callable[[Clip, int, int, list[np.ndarray]], Clip]) -> None:
        frames = [frame for frame in self.easel.frames if frame is not None]
        before, self.clip = self.clip, splice(self.clip, self.first, self.last, frames)
        for slot in range(self.count):
            self.book.put(self._page(slot), None)
        shift = 0 if splice is appended else len(self.clip.frames) - len(before.frames)
        gone = range(self.first + 1, self.last) if splice is replaced else ()
        moved = {n: n + shift * (n > self.first) for n in range(len(before.frames)) if n not in gone}
        self.book.renumber(moved)
        # On to the next gap, which is what an animator does next.
        self.first = moved[self.last]
        self.last = _after(self.clip, self.first)
        self._fit_pickers()
        self._set_keys()
        self._survey()
        self._on_keep(self.clip)
        self.app.notify(f"Kept. The clip now has {len(self.clip.frames)} frames")


def _order(clip: Clip, frame: int) -> list[int]:
    return next((order for order in clip.tags.values() if frame in order), list(range(len(clip.frames))))


def _after(clip: Clip, frame: int, way: int = 1) -> int:
    order = _order(clip, frame)
    return order[(order.index(frame) + way) % len(order)]
