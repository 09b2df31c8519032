"""Questions that must be answered before anything else happens."""

from collections.abc import Callable, Mapping

import pygame

from game.pointer.pointer import SELECT_KEYS
from game.render.canvas import Canvas
from game.ui.containers import Panel, Row
from game.ui.field import TextField
from game.ui.root import Ui
from game.ui.widget import Widget
from game.ui.widgets import Button, Label


class Card:
    """A dialog made of widgets. Escape dismisses it."""

    width = 560

    def __init__(self, owner: Ui, question: str, *widgets: Widget, focus: Widget | None = None) -> None:
        self._owner = owner
        self.on_escape: Callable[[], object] = self.dismiss
        self.ui = Ui(owner.app)
        self._panel = self.ui.add(Panel(Label(question, 19, "text"), *widgets, padding=28, gap=14))
        self.ui.set_focus(focus, by_keys=not owner.app.pointer.dwells)
        owner.reset()
        self._place()

    def _place(self) -> None:
        app = self._owner.app
        width_px = app.look.px(max(self.width, 760) if app.pointer.dwells else self.width)
        height_px = min(self._panel.height(app.look, width_px), app.size[1] - app.look.px(40))
        self._panel.rect = pygame.Rect(0, 0, width_px, height_px)
        self._panel.rect.center = (app.size[0] // 2, app.size[1] // 2)
        self.ui.arrange()

    def dismiss(self) -> None:
        self._owner.dialog = None

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.on_escape()
            return
        if event.type == pygame.KEYDOWN and event.key in SELECT_KEYS:
            self.ui.by_keys = True  # Enter gives the proposed answer, wherever the mouse has strayed
        if not self.ui.handle_first(event):
            self.ui.handle_last(event)

    def update(self, dt_s: float) -> None:
        self._place()
        self.ui.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        self._owner.app.look.panel(canvas, self._panel.rect.inflate(2, 2), "panel", 15, 255, "line", 1)
        self.ui.draw(canvas)


def _button(ui: Ui, text: str, action: Callable[[], object] = lambda: None, primary: bool = False) -> Button:
    def answer() -> None:
        ui.dialog = None
        action()

    return Button(text, answer, primary, size=30 if ui.app.pointer.dwells else 17)


def confirm(
    ui: Ui, question: str, on_yes: Callable[[], object], yes: str = "Yes", no: str = "Cancel"
) -> None:
    """Enter alone declines, since what is confirmed usually cannot be undone."""
    decline = _button(ui, no)
    buttons = Row(decline, _button(ui, yes, on_yes, primary=True), gap=14)
    ui.dialog = Card(ui, question, buttons, focus=decline)


def choose(ui: Ui, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    buttons = [*(_button(ui, text, action) for text, action in answers.items()), _button(ui, "Cancel")]
    ui.dialog = Card(ui, question, *buttons, focus=buttons[0])


def ask_text(ui: Ui, question: str, on_text: Callable[[str], object], value: str = "") -> None:
    def submit(_: str = "") -> None:
        if text := field.text.strip():
            ui.dialog = None
            on_text(text)

    field = TextField("", value, on_submit=submit)
    accept = Button("OK", submit, primary=True, size=17, enabled=lambda: field.text.strip())
    ui.dialog = Card(ui, question, field, Row(_button(ui, "Cancel"), accept, gap=14), focus=field)
