"""The menu's way to play as your own drawing: show it, open a picture of it, or try a sample."""

from pathlib import Path

import pygame

from game.calibration.gaze_source import window_gaze
from game.games.catalogue import GAMES
from game.games.scene import GameScene
from game.menu import tools
from game.menu.samples import NAMES, SampleTile
from game.menu.showing import ShowingScene
from game.pointer.gaze import GazePointer
from game.render.canvas import Canvas
from game.ui.containers import Row
from game.ui.widgets import Button, Choice
from game.window import App
from inference.puppet.marionette import Marionette

_FIGURES_PLAY = ("reach", "meadow")
_FURNITURE_S = 6.0  # a drawing has been taken by then
_SAMPLE_PLACES = ((165, 232), (165, 452), (1115, 232), (1115, 452))


class YourDrawingScene(ShowingScene):
    keys = (("Hold up a drawing", "It jumps into a game"), ("Drop a picture", "Rig it in the editor"))

    def __init__(self, app: App) -> None:
        """Unless the camera is steering already, it runs for this screen alone."""
        options, self._owns_camera = app.options, app.pointer.gaze is None
        if self._owns_camera:
            camera = GazePointer(
                options.camera,
                "classic",
                None,
                loop_camera=options.loop_camera,
                simulated_clock=options.headless,
                rotation=options.camera_rotation,
            )
            camera.link.start()
            camera.preview(True)
        else:
            camera = window_gaze(app).pointer
        super().__init__(app, camera)
        self._paper_s = 0.0
        moves = not app.settings.reduced_motion
        self._samples = [self.ui.add(SampleTile(self.jobs, name, self._play, moves)) for name in NAMES]
        self._game = Choice(
            "", {name: f"Play {GAMES[name].title}" for name in _FIGURES_PLAY}, _FIGURES_PLAY[0]
        )
        self._row = self.ui.add(
            Row(Button("Back", self.back), self._game, Button("Use a picture", self._rig), gap=16)
        )
        for widget in (*self._samples, self._row):
            widget.visible = lambda: not self.is_taken

    @property
    def advice(self) -> str:
        return "" if self.is_taken else super().advice

    @property
    def gaze_steers(self) -> bool:
        """Eyes that peer round a sheet of paper choose nothing, until it has proved to be part of the room."""
        return self.unseen_s > 1 or self._paper_s > _FURNITURE_S

    def layout(self) -> None:
        super().layout()
        look = self.app.look
        for tile, place in zip(self._samples, _SAMPLE_PLACES, strict=True):
            tile.rect = pygame.Rect(0, 0, look.px(230), look.px(204)).move_to(center=self.at(*place))
        self._row.rect = pygame.Rect(0, 0, look.px(780), look.px(54)).move_to(center=self.at(640, 662))

    def update(self, dt_s: float) -> None:
        if self._owns_camera:
            self.camera.update(self.app.time_s)
        super().update(dt_s)
        if self.unseen_s < 1:
            self._paper_s += dt_s
        elif self.unseen_s > _FURNITURE_S:
            self._paper_s = 0.0
        if self.character:
            self._play(self.character)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        for x, _ in () if self.is_taken else _SAMPLE_PLACES[::2]:
            self.app.look.text(canvas, "Or try one of these", self.at(x, 110), 16, "muted", "center")

    def drop(self, path: Path) -> None:
        self._rig(path)

    def close(self) -> None:
        super().close()
        if self._owns_camera:
            self.camera.close()

    def _rig(self, path: Path | None = None) -> None:
        self.app.replace(tools.rig_editor(self.app, path))

    def _play(self, character: Marionette) -> None:
        name = "pond" if character.puppet.kind == "creature" else self._game.value
        self.app.replace(GameScene(self.app, name, character))
