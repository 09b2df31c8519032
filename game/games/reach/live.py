"""The live scene, with no rules and no clock."""

import math

import pygame

from game.character.character import Character
from game.character.opening import character_of
from game.character.reaching import Reacher
from game.core.easing import clamp
from game.games.game import FieldView
from game.games.lanterns import draw_flame
from game.games.reach.placement import STRING, camera_for, jetty_for, to_field, to_metres
from game.render.canvas import Canvas
from game.window import App, Scene
from inference.puppet.marionette import Marionette

_HINT_S = 6.0
_TOUCHING_UNITS = 40


class LivePosingScene(Scene):
    title = "Live posing"
    keys = (("Mouse, touch, gaze, arrows", "Lead her hand"), ("K", "Show the skeleton and its six pins"))
    keys_steer = True

    def __init__(self, app: App, character: Character | Marionette | None = None) -> None:
        super().__init__(app)
        self.reacher, self.performer = Reacher(), character_of(character).performer()
        self.performer.update(self.reacher, 0.0)
        self.shows_skeleton = False
        self._point: tuple[float, float] | None = None
        self._was_touching = False

    def layout(self) -> None:
        self._view = FieldView(self.app.size)
        self._jetty = jetty_for(self._view, self.app.look.high_contrast)

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_k:
            self.shows_skeleton = not self.shows_skeleton
            return True
        return False

    def update(self, dt_s: float) -> None:
        pointer = self.app.pointer
        if pointer.away:
            self._point = None
        elif pointer.position:
            self._point = self._view.to_field(pointer.position)
        self.reacher.step(self._point and to_metres(self._point), dt_s)
        fingertip = to_field(*self.reacher.fingertip[:2])
        is_touching = self._point is not None and math.dist(fingertip, self._point) < _TOUCHING_UNITS
        if is_touching and not self._was_touching:
            self.performer.cheer()
        self._was_touching = is_touching
        self.performer.update(self.reacher, dt_s)

    def draw(self, canvas: Canvas) -> None:
        app, view = self.app, self._view
        time_s = 0.0 if app.settings.reduced_motion else app.time_s
        self._jetty.draw(canvas, time_s)
        STRING.draw(canvas, view, [1.0] * STRING.count, time_s)
        self.performer.draw(canvas, camera_for(view), app.exact, self.shows_skeleton)
        # A dot that follows the eyes makes them chase it, so gaze gets none.
        if self._point and app.pointer.device != "gaze":
            draw_flame(canvas, view.to_px(self._point), 0.7 * view.scale, time_s)
        if alpha := round(255 * clamp(_HINT_S - app.time_s)):
            hint = "Point anywhere, and a hand reaches for it.  K shows the skeleton."
            app.look.text(canvas, hint, view.to_px((640, 700)), 17, anchor="center", shadow=True, alpha=alpha)
