"""The mirror to which a drawing is held up, and off which it jumps. The menu and the booth both use it."""

import math
from functools import partial

import numpy as np
import pygame

from game.calibration.mirror import Mirror
from game.camera.messages import CameraReport, Order
from game.camera.showing import Hint, Showing
from game.character.puppets.preview import Preview, warm_up
from game.core.easing import clamp, ease_in_out
from game.pointer.gaze import GazePointer
from game.render.canvas import Canvas
from game.ui.tiles import stage_point
from game.window import App, Scene
from inference.puppet.marionette import Marionette, make_marionette

_MIRROR, _MIRROR_Y = (600, 450), 335
_JUMP_S, _WAVE_S = 0.7, 1.1
# Where it lands, how tall it is then, and how high it leaps, in design units.
_FLOOR_Y, _HEIGHT, _LEAP = 550, 400, 70


class ShowingScene(Scene):
    """`character` is set once the drawing has landed and waved. The camera's picture is never kept."""

    title = "Show your drawing"
    heading = "Hold up your drawing"
    calibrates = True
    shows_status = False
    shows_camera = True

    def __init__(self, app: App, camera: GazePointer) -> None:
        super().__init__(app)
        self.camera = camera
        self.character: Marionette | None = None
        self.unseen_s = 0.0  # since there was last any paper
        self.is_taken = False
        self._loading = self.jobs.load(warm_up)
        self._report: CameraReport | None = None
        self._showing = Showing(Hint.NO_PAPER)
        self._meshed: Marionette | None = None
        self._preview: Preview | None = None
        self._mirror = Mirror()
        self._alive_s = 0.0
        camera.link.order(Order.TAKE_DRAWING)

    @property
    def advice(self) -> str:
        return self.camera.fault.value if self.camera.fault else self._showing.hint.value

    def prepare(self) -> None:
        """Only a repeatable run gets here, and its camera must not run on meanwhile."""
        self._loading.wait()

    def layout(self) -> None:
        self._room = pygame.Rect(0, 0, *map(self.app.look.px, _MIRROR)).move_to(
            center=self.at(640, _MIRROR_Y)
        )

    def update(self, dt_s: float) -> None:
        if not self.is_taken:
            self._watch(dt_s)
        elif self._preview:
            self._alive_s += dt_s
            if self._alive_s > _JUMP_S + _WAVE_S:
                self.character = self._preview.marionette
        elif self._meshed:
            self._preview = Preview(self._meshed)
            self.app.sound.play("win")

    def _watch(self, dt_s: float) -> None:
        report = None if self.camera.fault else self.camera.latest
        if report is not self._report:
            self._report = report
            self._showing = (report and report.showing) or Showing(Hint.NO_PAPER)
            if report and not report.showing:  # a worker that has started again
                self.camera.link.order(Order.TAKE_DRAWING)
        self.unseen_s = self.unseen_s + dt_s if self._showing.corners is None else 0.0
        if self._showing.puppet:
            self.is_taken = True
            mesh = partial(make_marionette, self._showing.puppet)
            self._loading = self.jobs.load(mesh, partial(setattr, self, "_meshed"))
            self.camera.link.order(Order.IGNORE_PAPER)

    def close(self) -> None:
        self.camera.link.order(Order.IGNORE_PAPER)

    def at(self, x: float, y: float) -> tuple[int, int]:
        return stage_point(self.app.look, self.app.size, x, y)

    def draw(self, canvas: Canvas) -> None:
        look, showing = self.app.look, self._showing
        self.app.backdrop(canvas)
        heading = "It's alive!" if self._preview else self.heading
        look.text(canvas, heading, self.at(640, 62), 36, anchor="center", bold=True)
        flown = 1.0 if self.app.settings.reduced_motion and self._preview else clamp(self._alive_s / _JUMP_S)
        frame, picture = self._room, self._report.preview if self._report else None
        if picture is not None or not self.is_taken:
            frame = self._mirror.show(canvas, look, frame, picture, alpha=255 * (1 - flown))
        if self._preview:
            x, y, height = showing.place
            start = np.array([frame.x + x * frame.width, frame.y + y * frame.height, height * frame.height])
            end = np.array([*self.at(640, _FLOOR_Y), look.px(_HEIGHT)])
            x, y, height = start + (end - start) * ease_in_out(flown)
            feet = x, y - look.px(_LEAP) * math.sin(math.pi * flown)
            self._preview.draw(
                canvas, feet, end[2], self._alive_s, "wave", height / end[2], grounded=flown == 1
            )
        elif showing.corners is not None:
            with canvas.clipped(frame):
                self._draw_outline(canvas, showing.corners * frame.size + frame.topleft, showing.stillness)
        if self.character or not self.is_taken:
            look.text(canvas, self.advice, self.at(640, 594), 22, "gold", "center", width=canvas.width)
        if self._preview and showing.puppet:
            warning = showing.puppet.warning
            look.text(canvas, warning, self.at(640, 104), 18, "muted", "center", width=canvas.width)

    def _draw_outline(self, canvas: Canvas, corners: np.ndarray, stillness: float) -> None:
        """Green runs round the sheet for as long as it is still."""
        look = self.app.look
        canvas.lines(look.palette.gold, corners, look.px(3), closed=True)
        if stillness:
            shares = np.append(np.arange(math.ceil(4 * stillness)), 4 * stillness)
            way = np.column_stack(
                [np.interp(shares, range(5), np.append(axis, axis[0])) for axis in corners.T]
            )
            canvas.lines(look.palette.good, way, look.px(8))
