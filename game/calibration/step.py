"""What the screens that set gaze up have in common."""

import pygame

from game.calibration.gaze_source import window_gaze
from game.render.canvas import Canvas
from game.ui.look import Paint
from game.ui.widgets import Button
from game.window import App, Scene
from game.window.clock import TICK_S

_BUTTON_HEIGHT, _BUTTON_GAP = 50, 16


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
        self.gaze = self.source.pointer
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

    def add_buttons(self, *buttons: Button) -> None:
        self.buttons += [self.ui.add(button) for button in buttons]

    def at(self, x: float, y: float) -> tuple[int, int]:
        """A place given in design units from the window's centre."""
        width, height = self.app.size
        return round(width / 2 + x * self.unit), round(height / 2 + y * self.unit)

    @property
    def unit(self) -> float:
        return float(self.app.look.scale)

    def layout(self) -> None:
        width = 230
        for index, button in enumerate(self.buttons):
            button.rect = pygame.Rect(0, 0, round(width * self.unit), round(_BUTTON_HEIGHT * self.unit))
            button.rect.center = self.at((index - (len(self.buttons) - 1) / 2) * (width + _BUTTON_GAP), 295)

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
        self,
        canvas: Canvas,
        text: str,
        y: float,
        size: int = 22,
        colour: Paint = None,
        bold: bool = False,
        alpha: int = 255,
    ) -> None:
        """One centred line, `y` design units below the window's centre."""
        self.app.look.text(
            canvas, text, self.at(0, y), size, colour, "center", bold, canvas.width, alpha=alpha
        )
