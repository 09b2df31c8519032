"""Wires the choice, the frame, the strip and the buttons together."""

from collections.abc import Callable
from functools import partial

import pygame

from game.clips.subject.choice import SubjectChoice
from game.core.undo import History
from game.render.canvas import Canvas
from game.tools.lab.chooser.choosing import Choosing
from game.tools.lab.chooser.strip import Strip
from game.tools.lab.chooser.viewer import Viewer
from game.tools.lab.chooser.work import Source
from game.ui.containers import Panel, Row
from game.ui.model_offer import offer_subject_model
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, JobProgress, Label
from game.window import App
from game.window.editor import EditorScene, Objection

_MARGIN, _SIDEBAR, _STRIP = 12, 340, 62
_HOW = (
    "Drag a box round it, on any frame. Click to add a part, and right-click to take one away. "
    "Where the mask goes wrong later, correct that frame: it holds from there on."
)


class ChooserScene(EditorScene):
    title = "Choose the subject"
    notices_above = _STRIP + _MARGIN

    def __init__(
        self, app: App, source: Source, choice: SubjectChoice, on_chosen: Callable[[SubjectChoice], object]
    ) -> None:
        super().__init__(app)
        self.choosing = Choosing(self.jobs, source, choice)
        self.viewer = Viewer(self.choosing)
        self.strip = self.ui.add(Strip(self.choosing))
        self.panel = self.ui.add(Panel(*self._widgets()))
        self._path, self._first, self._on_chosen = source[0], choice, on_chosen
        self._finishing = False
        self.bind("Drag", "A box round the subject")
        self.bind("Click, right-click", "Add a part, take one away")
        self.bind("Left, right, wheel", "Step through the frames; ten with Shift")
        self.bind("[ / ]", "Start or end the clip here", self._start_here, self._end_here)
        self.bind("Space", "Follow the subject, or stop", self._follow_or_stop)
        self.choosing.follow()

    @property
    def history(self) -> History:
        return self.choosing.history

    def layout(self) -> None:
        px = self.app.look.px
        whole = pygame.Rect((0, 0), self.app.size).inflate(-2 * px(_MARGIN), -2 * px(_MARGIN))
        self.panel.rect = pygame.Rect(whole.right - px(_SIDEBAR), whole.y, px(_SIDEBAR), whole.height)
        width = max(1, self.panel.rect.x - px(_MARGIN) - whole.x)
        self.strip.rect = pygame.Rect(whole.x, whole.bottom - px(_STRIP), width, px(_STRIP))
        self.viewer.area = pygame.Rect(whole.topleft, (width, max(1, whole.height - px(_STRIP + _MARGIN))))

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEWHEEL:
            self.choosing.go_to(self.choosing.frame - event.y)
            return True
        return super().handle(event) or self.strip.key(event) or self.viewer.handle(event)

    def update(self, dt_s: float) -> None:
        choosing = self.choosing
        choosing.update()
        if choosing.needs_model and not self.ui.modal:
            offer_subject_model(self.ui, self.jobs, choosing.follow, self.app.pop)
        if self._finishing and not choosing.following.running:
            self._finishing = False
            if choosing.complete:
                self.app.pop()
                self._on_chosen(choosing.adopted)

    def draw(self, canvas: Canvas) -> None:
        canvas.fill(self.app.look.palette.deep)
        self.viewer.draw(canvas, self.app.look)

    def back(self) -> None:
        if self.choosing.following.running:
            self.choosing.following.cancel()
        else:
            super().back()

    def objection(self) -> Objection | None:
        changed = self.choosing.choice != self._first
        return Objection("Leave without using this choice?", stay="Stay") if changed else None

    def _use(self) -> None:
        """The rest is followed here, where it can be watched and stopped."""
        self._finishing = True
        if not (self.choosing.following.running or self.choosing.complete):
            self.choosing.follow()

    def _follow_or_stop(self) -> None:
        if self.choosing.following.running:
            self.choosing.following.cancel()
        else:
            self.choosing.follow()

    def _start_here(self) -> None:
        self.choosing.trim(self.choosing.frame, self.choosing.kept.stop - 1)

    def _end_here(self) -> None:
        self.choosing.trim(self.choosing.kept.start, self.choosing.frame)

    def _status(self) -> str:
        choosing = self.choosing
        if choosing.outlining.running:
            return "Outlining…"
        if choosing.complete:
            return "Every frame has its mask. Drag along the strip to check them."
        return (
            "Follow it to see the other frames." if choosing.marks else "With no box, a subject is proposed."
        )

    def _widgets(self) -> list[Widget]:
        choosing, viewer = self.choosing, self.viewer

        def button(text: str, action: Callable[[], object], enabled: Callable[[], object]) -> Button:
            return Button(text, action, size=14, enabled=lambda: choosing.picture and enabled())

        status = Label(self._status, 14, "gold")
        problem = Label(lambda: str(choosing.problem).replace(str(self._path), self._path.name), 14, "bad")
        problem.visible = lambda: choosing.problem is not None
        status.visible = lambda: not (choosing.following.running or choosing.problem)
        follow = Button(
            lambda: (
                "Stop" if choosing.following.running else "Follow it" if choosing.marks else "Propose one"
            ),
            self._follow_or_stop,
        )
        follow.enabled = lambda: choosing.following.running or not choosing.complete
        use = Button(lambda: "Finishing…" if self._finishing else "Use it", self._use, primary=True)
        clicks = {True: "Adds", False: "Takes away"}
        return [
            Label(self.title, 20, "text", True),
            Label(_HOW, 14),
            Choice("A click", clicks, lambda: viewer.adds, partial(setattr, viewer, "adds")),
            Row(
                self.undo_buttons()[0],
                button("Clear frame", choosing.unmark, lambda: choosing.choice.mark_at(choosing.frame)),
                button("Clear all", choosing.start_again, lambda: choosing.choice.marks),
            ),
            Label("Trim. A few seconds of walking, seen from the side, are best.", 14),
            Row(
                button("Start here", self._start_here, lambda: choosing.frame < choosing.kept.stop),
                button("End here", self._end_here, lambda: choosing.frame >= choosing.kept.start),
                button(
                    "Keep all", lambda: choosing.trim(0, choosing.count - 1), lambda: choosing.choice.trim
                ),
            ),
            follow,
            Row(Button("Back", partial(self.leave, self.app.pop)), use),
            JobProgress(lambda: choosing.following),
            status,
            problem,
        ]
