"""What the screens that set gaze up have in common."""

from collections.abc import Callable
from typing import Any

import pygame

from game.calibration.gaze_source import window_gaze
from game.render.canvas import Canvas
from game.ui.look import DESIGN_SIZE, Paint
from game.ui.tiles import stage_point
from game.ui.widget import Live
from game.ui.widgets import Button
from game.window import App, Scene
from game.window.clock import TICK_S

_BUTTON, _BUTTON_PITCH = (230, 64), 246


class Step(Scene):
    """No step waits for a click: each goes on by itself while the mouse and keys lie still."""

    title = "Calibration"
    calibrates = True
    exit_tile = False
    shows_status = False
    # An uncalibrated gaze would dwell on buttons by accident.
    gaze_steers = False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.source = window_gaze(app)
        self.gaze, self.source.put_off = self.source.pointer, None
        self.buttons: list[Button] = []
        self.age_s = 0.0
        self.untouched_s = 0.0
        self._hand = app.pointer.last

    @property
    def ready(self) -> bool:
        """Time 0 is the first steerable tick, so a calibration ahead of it runs on a stopped clock."""
        return self.app.tick > 0 or self.app.depth == 1 or self.app.options.headless

    @property
    def state(self) -> str:
        return "calibrate"

    def prepare(self) -> None:
        if self.app.exact:
            self.app.chrome.update(TICK_S)
        self.update(TICK_S)

    def add_button(self, text: Live[str], on_press: Callable[[], object], primary: bool = False) -> None:
        self.buttons.append(self.ui.add(Button(text, on_press, primary, size=18)))

    def at(self, x: float, y: float) -> tuple[int, int]:
        """A place given in design units from the window's centre."""
        return stage_point(self.app.look, self.app.size, DESIGN_SIZE[0] / 2 + x, DESIGN_SIZE[1] / 2 + y)

    def box(self, size: tuple[float, float], x: float, y: float) -> pygame.Rect:
        """A rectangle of `size` design units around such a place."""
        return pygame.Rect(0, 0, *map(self.app.look.px, size)).move_to(center=self.at(x, y))

    def layout(self) -> None:
        for index, button in enumerate(self.buttons):
            button.rect = self.box(_BUTTON, (index - (len(self.buttons) - 1) / 2) * _BUTTON_PITCH, 295)

    def handle(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            self.untouched_s = 0.0
        return False

    def update(self, dt_s: float) -> None:
        self.age_s += dt_s
        hand = self.app.pointer.last if self.app.pointer.device == "mouse" else self._hand
        touched = self.buttons and (self.ui.modal or hand != self._hand)
        self._hand = hand
        self.untouched_s = 0.0 if touched else self.untouched_s + dt_s

    def say(
        self, canvas: Canvas, text: str, y: float, size: int = 22, colour: Paint = None, **style: Any
    ) -> None:
        """One centred line, `y` design units below the window's centre. `style` is as for `Look.text`."""
        self.app.look.text(canvas, text, self.at(0, y), size, colour, "center", width=canvas.width, **style)
