"""Waits while the frames between painted keys are made, then opens them in the lab."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.character.outputs import write_painted
from game.core.jobs import give_up
from game.render.canvas import Canvas
from game.window import App, Scene


class PaintingScene(Scene):
    title = "Painting"

    def __init__(self, app: App, folder: Path, lab: Callable[[App, Path], Scene]) -> None:
        super().__init__(app)
        self._job = self.jobs.start(
            partial(write_painted, folder), lambda path: app.replace(lab(app, path)), give_up
        )

    @property
    def ready(self) -> bool:
        return False

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        self.app.look.waiting(canvas, self._job.text or "Reading the painted keys", self._job.fraction)
