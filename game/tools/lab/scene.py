"""The lab's screen: a toolbar, the panes, the timeline, and pages of controls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.clips.formats.folder import numbered_siblings
from game.clips.loading import CLIP_SUFFIXES
from game.core.undo import History
from game.pointer.source import Point
from game.render.canvas import Canvas
from game.tools.lab.actions_page import ActionsPage
from game.tools.lab.advice_page import advice_widgets
from game.tools.lab.art_page import art_widgets, ask_tag
from game.tools.lab.directions_page import directions_widgets
from game.tools.lab.export_page import ExportPage
from game.tools.lab.feel_page import feel_widgets
from game.tools.lab.file_page import file_widgets
from game.tools.lab.frame_page import frame_widgets
from game.tools.lab.move_page import jump_widgets, move_widgets
from game.tools.lab.pane_drawing import draw_panes
from game.tools.lab.session import Session
from game.tools.lab.status import draw_status
from game.tools.lab.subject_visit import SubjectVisit
from game.tools.lab.timeline import ClipTimeline
from game.tools.lab.tuning import MOST_PANES
from game.tools.lab.view_page import load_route, view_widgets
from game.tools.lab.why_page import WhyPage
from game.ui.containers import Row, Tabs
from game.ui.dialogs import choose
from game.ui.file_dialog import ask_file
from game.ui.widgets import Button
from game.window import App, Scene, hand_controls
from game.window.editor import EditorScene, Objection
from game.window.hand_controls import HandControls
from inference.support.errors import InputError

_MARGIN, _SIDEBAR, _TOOLBAR, _STATUS, _TIMELINE = 10, 376, 34, 28, 80
_POINTER_SUFFIXES = (".csv", ".tsv")


class LabScene(EditorScene):
    title = "Lab"

    def __init__(self, app: App, path: Path | None, editor: Callable[..., Scene]) -> None:
        super().__init__(app)
        self.session = session = Session(self, path)
        self.exports = ExportPage(session)
        self.why = WhyPage(session)
        self._editor = editor
        self.subject_visit = SubjectVisit(session)
        pages = {
            "Feel": feel_widgets(session),
            "Move": move_widgets(session),
            "Jump": jump_widgets(session),
            "Actions": ActionsPage(session).widgets(),
            "Frame": frame_widgets(session),
            "Art": art_widgets(session),
            "Directions": directions_widgets(session),
            "File": file_widgets(session),
            "View": view_widgets(session),
            "Why": self.why.widgets(),
            "Advice": advice_widgets(session),
            "Export": self.exports.widgets(),
        }
        self.toolbar = self.ui.add(self._toolbar())
        self.tabs = self.ui.add(Tabs(pages, per_strip=4))
        self.timeline = self.ui.add(ClipTimeline(session, self._frames_chosen))
        self._hands = HandControls(app.pointer)
        self._status = pygame.Rect(0, 0, 0, 0)
        self._problem = ""
        self._unmoved: Point | None = app.pointer.last
        self._bind_keys()

    @property
    def history(self) -> History:
        return self.session.tuning.history

    @property
    def ready(self) -> bool:
        """Somebody at the window keeps steering while work goes on. A repeatable run waits for it."""
        source = self.session.source
        busy = source.busy or not (self.session.panes.shown or source.problem)
        return not (self.app.exact and busy)

    def prepare(self) -> None:
        self.session.poll()
        if self.app.tick == 0 and self.app.options.headless and self.session.source.problem:
            raise InputError(self.session.source.problem)

    def layout(self) -> None:
        px = self.app.look.px
        whole = pygame.Rect((0, 0), self.app.size).inflate(-2 * px(_MARGIN), -2 * px(_MARGIN))
        self.tabs.rect = pygame.Rect(whole.right - px(_SIDEBAR), whole.y, px(_SIDEBAR), whole.height)
        width = self.tabs.rect.x - px(_MARGIN) - whole.x
        self.toolbar.rect = pygame.Rect(whole.topleft, (width, px(_TOOLBAR)))
        self._status = pygame.Rect(self.toolbar.rect.bottomleft, (width, px(_STATUS + 4)))
        self.timeline.rect = pygame.Rect(whole.x, whole.bottom - px(_TIMELINE), width, px(_TIMELINE))
        height = self.timeline.rect.y - px(8) - self._status.bottom
        self.session.panes.area = pygame.Rect(self._status.bottomleft, (width, height))

    def handle(self, event: pygame.Event) -> bool:
        panes = self.session.panes
        may_drive = not self.ui.typing or event.type != pygame.KEYDOWN
        if may_drive and self._hands.handle(event, jumps=self.session.feel.motion == "ground"):
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            pane = panes.pane_at(event.pos)
            if pane is not None:
                panes.selected = pane
            elif self._status.collidepoint(event.pos):
                self.tabs.current = "Advice"
            return True
        if event.type == pygame.MOUSEWHEEL and event.y:
            panes.zoom_by(1 if event.y > 0 else -1)
            return True
        return super().handle(event)

    def update(self, dt_s: float) -> None:
        session, pointer = self.session, self.app.pointer
        session.update(dt_s)
        self.subject_visit.update()
        blinking = pointer.position is None and pointer.dwells
        # Until it first moves, the mouse is only assumed to be in the middle.
        self._unmoved = self._unmoved if pointer.last == self._unmoved else None
        busy = self._unmoved or pointer.away or self.ui.modal or (pointer.down and self.ui.focus)
        point = None if busy else pointer.last if blinking else pointer.position
        self._hands.update(None if session.panes.pane_at(point) is None else point, dt_s)
        session.panes.update(point, self._hands.press, dt_s)
        if session.guessed:
            session.guessed, self.tabs.current = False, "Directions"
            self.app.notify(
                "This looks like a sheet of directions. Check the arrows, or press Ctrl+Z if it is not", 8
            )
        if session.source.problem != self._problem:
            self._problem = session.source.problem
            if self._problem and session.texture is None:
                self.tabs.current = "File" if session.source.sheet else "Art"

    def draw(self, canvas: Canvas) -> None:
        look, panes = self.app.look, self.session.panes
        canvas.fill(look.palette.deep)
        draw_panes(canvas, look, panes, self.tabs.current)
        draw_status(canvas, look, self._status, self.session)

    def drop(self, path: Path) -> None:
        self.ui.dialog = None
        if path.suffix.lower() in _POINTER_SUFFIXES:
            load_route(self.session, path)
        elif path.name.endswith(".gazeling.json"):
            self.session.open(path.with_name(path.name.removesuffix(".gazeling.json")))
        elif siblings := numbered_siblings(path):
            answers = {"The whole folder": partial(self.session.open, path.parent)}
            answers[f"Only {path.name}"] = partial(self.session.open, path)
            question = f"{path.name} is one of {siblings} numbered frames. What shall be opened?"
            choose(self.ui, question, answers)
        else:
            self.session.open(path)

    def back(self) -> None:
        if self.session.panes.route.recording:
            self._record()
        else:
            super().back()

    def close(self) -> None:
        self.exports.job.cancel()
        self.session.close()

    def objection(self) -> Objection | None:
        if self.exports.job.running:
            return Objection("An export is still being written. Abandon it?", "Abandon", "Wait")
        return None

    def _toolbar(self) -> Row:
        panes, route = self.session.panes, self.session.panes.route
        button = partial(Button, size=14)
        return Row(
            button("Back", self.back),
            button("Open…", self._ask_open),
            *self.undo_buttons(),
            button("Pause", partial(self._flip, "paused"), selected=lambda: panes.paused),
            button("Step", panes.step_frame),
            button("Slow", partial(self._flip, "slow"), selected=lambda: panes.slow),
            button(
                lambda: "Stop" if route.recording else "Record",
                self._record,
                selected=lambda: route.recording,
            ),
            button(
                "Replay", self._replay, selected=lambda: route.locked, enabled=lambda: not route.recording
            ),
            button("Subject…", self.subject_visit.begin, enabled=lambda: self.subject_visit.possible),
            button("In-between", self._review, enabled=lambda: self.session.source.clip),
            gap=5,
        )

    def _bind_keys(self) -> None:
        panes = self.session.panes
        self.bind("Ctrl+O, Ctrl+E", "Open, export", self._ask_open, self._ask_export)
        self.bind(*hand_controls.HELP)
        self.bind("X", "Knock it back", panes.knock)
        pause = partial(self._flip, "paused")
        self.bind("K, Space", "Pause. On the ground Space jumps instead", pause, pause)
        self.bind(".", "Step one frame", panes.step_frame)
        self.bind("S", "Slow motion", partial(self._flip, "slow"))
        self.bind("O", "Onion skin", partial(self._flip, "onion_skin"))
        self.bind("R", "Record a run, or stop", self._record)
        self.bind("P", "Replay the run", self._replay)
        counts = (partial(setattr, panes, "count", n + 1) for n in range(MOST_PANES))
        self.bind("1, 2, 3, 4", "How many panes", *counts)
        tags = (partial(self._play_tag, number) for number in range(6))
        self.bind("5, 6, 7, 8, 9, 0", "Play a tag once", *tags)
        self.bind("Wheel", "Zoom")

    def _frames_chosen(self) -> None:
        if len(self.session.selection) > 1:
            ask_tag(self.session)
        else:
            self.tabs.current = "Frame"

    def _play_tag(self, number: int) -> None:
        if number < len(self.session.actions):
            self.session.panes.play(self.session.actions[number])

    def _flip(self, switch: str) -> None:
        setattr(self.session.panes, switch, not getattr(self.session.panes, switch))

    def _record(self) -> None:
        if not self.session.panes.toggle_recording():
            self.app.notify("Nothing was recorded: no key was pressed, and the pointer never entered a pane")

    def _replay(self) -> None:
        if not self.session.panes.route.recording:
            self.session.panes.replay(not self.session.panes.route.locked)

    def _ask_open(self) -> None:
        title = "Open a clip, or a folder of frames"
        ask_file(self.ui, title, self.drop, self.session.folder, folders=True, suffixes=CLIP_SUFFIXES)

    def _review(self) -> None:
        session, pane = self.session, self.session.panes.pane
        frame = session.selection[0] if session.selection else pane.frame if pane else 0
        self.app.push(self._editor(self.app, session.source.clip, frame))
        # The editor needs the processor, and what is chosen there is read on the way back.
        session.source.stop_baking()
        session.source.reopen()

    def _ask_export(self) -> None:
        self.tabs.current = "Export"
        self.exports.ask()
