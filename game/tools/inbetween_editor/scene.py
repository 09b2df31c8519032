"""The in-between editor: accept or reject a cycle's new frames, and mend those that are nearly right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.clips import Clip
from game.clips.images import IMAGE_SUFFIXES
from game.clips.review import MOST_FRAMES, Draft
from game.core.undo import History
from game.render.canvas import Canvas
from game.tools.inbetween_editor.board import Board
from game.tools.inbetween_editor.desk import Changes, Desk, Slot
from game.tools.inbetween_editor.mending import sketch_size
from game.tools.inbetween_editor.table import LARGEST_SIZE, LightTable
from game.tools.inbetween_editor.work import load_sketch, trace_gap
from game.ui.containers import Panel, Row
from game.ui.file_dialog import ask_file
from game.ui.widgets import Button, Choice, Custom, Label, Slider
from game.window import App
from game.window.editor import Action, EditorScene, Objection
from inference.support.errors import InputError

_PANEL_WIDTH = 320
_TOOLS = (
    {"brush": "Brush", "eraser": "Eraser", "sketch": "Sketch"},
    {"first": "Lasso first key", "last": "Lasso last key"},
)
_SWATCHES_A_ROW = 12
_TURN_STEP = 0.09  # radians


def _each(action: Callable[..., object], *arguments: object) -> list[Action]:
    return [partial(action, argument) for argument in arguments]


class InbetweenEditorScene(EditorScene):
    title = "In-between editor"

    def __init__(self, app: App, clip: Clip, frame: int = 0) -> None:
        super().__init__(app)
        self.desk = Desk(clip, self.jobs)
        self.table, self._place, self._onion, self._save_failed = LightTable(self.desk), 0, 0.0, False
        moving = {tag: order for tag, order in clip.tags.items() if len(set(order)) > 1}
        self._swatches: list[tuple[pygame.Rect, np.ndarray]] = []
        self._cycles = moving or {"All frames": list(range(len(clip.frames)))}
        self._open(max(self._cycles, key=lambda tag: frame in self._cycles[tag]), frame)
        self._panel = self.ui.add(self._controls())
        table = self.table
        self.bind("A / R", "Accept / reject this frame", *_each(self._choose, "accepted", "rejected"))
        self.bind("P", "Accept all that passed", self._accept_passed)
        self.bind(", / .", "Previous / next frame", *_each(self._step, -1, 1))
        self.bind("N", "Next doubtful frame", self._next_doubtful)
        self.bind("B / E / S", "Brush / eraser / sketch", *_each(table.take, *_TOOLS[0]))
        self.bind("1 / 2", "Lift a part of the first / last key", *_each(table.take, *_TOOLS[1]))
        self.bind("Q / W", "Turn the lifted part", *_each(self._turn, -1, 1))
        self.bind("U, Return", "Put it under the frame; put it down", self._put_under, table.put_down)
        self.bind("[ / ]", "Smaller / larger brush", *_each(self._resize, -1, 1))
        self.bind("- / =", "Zoom, as the wheel does. The middle button pans", *_each(table.zoom, -2, 2))
        self.bind("T", "Trace the frame, as a sketch to correct", self._trace)
        self.bind("Drop a file", "Load it as this frame's sketch")

    @property
    def history(self) -> History:
        return self.desk.history

    @property
    def slot(self) -> Slot | None:
        slots = self.desk.slots
        return slots[self._place % len(slots)] if slots else None

    @property
    def _draft(self) -> Draft | None:
        return self.desk.draft(self.slot) if self.slot else None

    def layout(self) -> None:
        look, (width, height) = self.app.look, self.app.size
        margin, panel_px = look.px(16), look.px(_PANEL_WIDTH)
        self._panel.rect = pygame.Rect(width - panel_px - margin, margin, panel_px, height - 2 * margin)
        area = pygame.Rect(margin, margin, self._panel.rect.x - 2 * margin, height - 2 * margin)
        self.board = Board(look, area, self.desk, self.table)

    def handle(self, event: pygame.Event) -> bool:
        slot, table = self.slot, self.table
        if slot is None:
            return False
        if event.type == pygame.MOUSEWHEEL:
            table.zoom(event.y, self.app.pointer.position)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            if table.rect.collidepoint(event.pos):
                table.press(slot, event.pos, event.button)
            for other, cell in self.board.cells(slot).items():
                if cell.collidepoint(event.pos):
                    self._select(other)
        elif event.type == pygame.MOUSEMOTION and any(event.buttons):
            table.drag(slot, event.pos)
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
            self.let_go()
        return super().handle(event) or table.dragging

    def update(self, dt_s: float) -> None:
        if not self.table.dragging:
            self.desk.update(self.slot)
            if not self._save_failed:
                self._save()

    def draw(self, canvas: Canvas) -> None:
        self.app.look.backdrop(canvas)
        if slot := self.slot:
            self.board.draw_table(canvas, slot, self._onion, self.app.pointer.position)
            self.board.draw_loop(canvas, self.app.time_s)
            self.board.draw_strip(canvas, slot)
        else:
            self.app.look.waiting(canvas, "Reading the keys", 0, self.table.rect)

    def drop(self, path: Path) -> None:
        if slot := self.slot:
            self.table.take("sketch")
            self.desk.sketch_from(slot, partial(load_sketch, path, sketch_size(slot.gap.first)))

    def let_go(self) -> None:
        if self.table.dragging and self.slot:
            self.table.release(self.slot)

    def undone(self, state: Changes) -> None:
        """Turns to the frame, so that an undo never happens out of sight."""
        self._select(next(iter(state)))

    def objection(self) -> Objection | None:
        self._save()
        question = "Your last changes could not be saved. Leave all the same?"
        return Objection(question) if self.desk.unsaved else None

    def request_quit(self) -> None:
        def leave() -> None:
            below = self.app.depth > 1
            self.app.pop()
            if below:
                self.app.scene.request_quit()

        self.leave(leave)

    def _controls(self) -> Panel:
        desk, table = self.desk, self.table
        note = "All is saved as you go, beside the clip. Only accepted frames are exported. H lists the keys."
        return Panel(
            Choice("Animation", list(self._cycles), lambda: self._tag, self._open),
            Slider("Frames a gap", lambda: desk.count, 1, MOST_FRAMES, self._set_count, step=1),
            Row(*(Button(name, partial(self._choose, f"{name.lower()}ed")) for name in ("Accept", "Reject"))),
            Button("Accept all that passed", self._accept_passed, True, enabled=desk.passed),
            *(Choice("", tools, lambda: table.tool, table.take) for tools in _TOOLS),
            Slider("Size", lambda: table.size, 1, LARGEST_SIZE, table.resize, step=1),
            Custom(44, self._draw_swatches, self._pick_swatch),
            Row(
                Button("Trace", self._trace, size=14, enabled=lambda: not self._has_sketch()),
                Button("Load…", self._ask_for_sketch, size=14),
                Button("Clear", self._clear_sketch, size=14, enabled=self._has_sketch),
            ),
            Slider("Onion skin", lambda: self._onion, 0, 1, self._set_onion, show="{:.0%}".format),
            Row(*self.undo_buttons(), Button("Reset", self._reset, size=14)),
            Button("Back", self.back),
            Label(note, 13),
        )

    def _draw_swatches(self, canvas: Canvas, rect: pygame.Rect) -> None:
        self._swatches = []
        for number, colour in enumerate(self.desk.cycle.swatches if self.desk.cycle else ()):
            row, column = divmod(number, _SWATCHES_A_ROW)
            width, height = rect.width // _SWATCHES_A_ROW, rect.height // 2
            cell = pygame.Rect(rect.x + column * width, rect.y + row * height, width, height)
            self._swatches.append((cell, colour))
            canvas.fill(colour[:3].tolist(), cell.inflate(-2, -2))
            if (colour == self.table.colour).all():
                canvas.outline(self.app.look.palette.gold, cell, self.app.look.px(2))

    def _pick_swatch(self, position: tuple[int, int]) -> None:
        for cell, colour in self._swatches:
            if cell.collidepoint(position):
                self.table.take("brush")
                self.table.colour = colour

    def _open(self, tag: str, frame: int = 0) -> None:
        def opened() -> None:
            assert self.desk.cycle
            self._tag = tag
            self.table.show(self.desk.cycle)
            self._select(min(self.desk.slots, key=lambda slot: abs(slot.gap.numbers[0] - frame)))

        self._tag = tag
        self.desk.open(self._cycles[tag], frame, opened)

    def _save(self) -> None:
        try:
            self.desk.save()
        except InputError as error:
            self._save_failed = True
            self.app.show_error(error)

    def _select(self, slot: Slot) -> None:
        self.table.put_down()
        self._place = self.desk.slots.index(slot) if slot in self.desk.slots else 0

    def _set_count(self, count: float) -> None:
        slot, self.desk.count = self.slot, int(count)
        if slot:
            self._select(next(other for other in self.desk.slots if other.gap is slot.gap))

    def _set_onion(self, opacity: float) -> None:
        self._onion = opacity

    def _step(self, way: int) -> None:
        self.table.put_down()
        self._place += way

    def _next_doubtful(self) -> None:
        slots = self.desk.slots
        for step in range(1, len(slots) + 1):
            slot = slots[(self._place + step) % len(slots)]
            if self.desk.mark(slot) == "doubtful":
                self._select(slot)
                return
        judged = all(slot in self.desk.faults for slot in slots)
        self.app.notify("No doubtful frame awaits review" if judged else "Frames are still being painted")

    def _choose(self, choice: str) -> None:
        if self.slot and self._draft:
            self.desk.choose([self.slot], choice)
            self._step(1)

    def _accept_passed(self) -> None:
        self.table.put_down()
        self.desk.choose(self.desk.passed(), "accepted")

    def _reset(self) -> None:
        self.table.put_down()
        self.desk.change({self.slot: None} if self.slot else {})

    def _resize(self, way: int) -> None:
        self.table.resize(self.table.size + way * (1 + self.table.size // 6))

    def _turn(self, way: int) -> None:
        if self.slot and self.table.part:
            self.table.place(self.slot, angle=self.table.part.angle + way * _TURN_STEP)

    def _put_under(self) -> None:
        if self.slot and self.table.part:
            self.table.place(self.slot, behind=not self.table.part.behind)

    def _has_sketch(self) -> bool:
        return self._draft is not None and self._draft.sketch is not None

    def _trace(self) -> None:
        self.table.take("sketch")
        slot = self.slot
        if slot and not self._has_sketch():
            self.desk.sketch_from(slot, partial(trace_gap, *slot, sketch_size(slot.gap.first)))

    def _clear_sketch(self) -> None:
        if self.slot and self._draft:
            self.desk.change({self.slot: replace(self._draft, sketch=None)})

    def _ask_for_sketch(self) -> None:
        folder = self.desk.clip.source.parent if self.desk.clip.source else None
        ask_file(self.ui, "Load this frame's sketch", self.drop, folder, suffixes=IMAGE_SUFFIXES)
