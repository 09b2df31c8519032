"""The sample puppets, which wave beside the mirror and can be played without a camera."""

from collections.abc import Callable, Hashable
from functools import partial

from game.character.puppets.file import SAMPLES, SUFFIX, open_character
from game.character.puppets.preview import Preview
from game.core.jobs import Jobs
from game.render.canvas import Canvas
from game.ui.look import Look
from game.ui.widget import Widget
from inference.puppet.marionette import Marionette

NAMES = ("girl", "fish", "robot", "monster")


class SampleTile(Widget):
    interactive = True

    def __init__(self, jobs: Jobs, name: str, on_press: Callable[[Marionette], object], moves: bool) -> None:
        super().__init__()
        self._on_press, self._moves = on_press, moves
        self._loading = jobs.load(partial(open_character, SAMPLES / (name + SUFFIX)), self._show)
        self._preview: Preview | None = None
        self._time_s = 0.0

    def choose(self, part: Hashable = None) -> None:
        self._loading.wait()
        self._loading.deliver()
        if self._preview:
            self._on_press(self._preview.marionette)

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        if self._moves:
            self._time_s += dt_s

    def _show(self, marionette: Marionette) -> None:
        self._preview = Preview(marionette)

    def draw(self, canvas: Canvas, look: Look) -> None:
        rect = self.rect
        face, edge = ("raised", "gold") if self.hover > 0.5 else (None, None)
        look.panel(canvas, rect, face, 24, outline=edge)
        if self._preview:
            with canvas.clipped(rect):
                feet = rect.centerx, rect.bottom - 0.11 * rect.height
                self._preview.draw(canvas, feet, 0.78 * rect.height, self._time_s, "wave")
