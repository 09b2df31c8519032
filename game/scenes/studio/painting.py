"""Waits while the frames between painted keys are made, then opens them in the lab."""

from pathlib import Path

import pygame

from game.window import App, Scene
from game.window.jobs import start_job


class PaintingScene(Scene):
    title = "Painting"

    def __init__(self, app: App, folder: Path) -> None:
        super().__init__(app)
        self._job = start_job("game.animation.paint_over:write_painted", folder)

    @property
    def ready(self) -> bool:
        return False

    def prepare(self) -> None:
        if self._job.done:
            from game.scenes.lab import LabScene

            self.app.replace(LabScene(self.app, self._job.result()))

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        self.app.look.waiting(surface, self._job.text or "Reading the painted keys", self._job.fraction)

    def close(self) -> None:
        self._job.cancel()
