"""The built-in character, and her body and face on the jetty."""

import numpy as np
import pygame

from game.character.character import Character, Picture
from game.character.reaching import Reacher
from game.clips.filming import Patch
from game.core.easing import clamp, damp
from game.render.canvas import Canvas
from game.render.figure import Acting, View
from game.render.figure.drawing import begin_figure, figure_patch, finished
from game.render.figure.flipbook import Flipbook
from game.render.figure.painter import VisiblePoints, survey
from inference.posing import Controls, Pose, Poser

_BLINK_EVERY_S, _BLINK_S = 3.7, 0.16
_CONTENT_SMILE = 0.35
_BREEZE_M_S = 0.5


class Heroine(Character):
    has_face = True

    def picture(self, pose: Pose, view: View, acting: Acting, area: pygame.Rect, fine: bool) -> Picture:
        return finished(begin_figure(area, pose, view, acting, fine))

    def patch(self, pose: Pose, view: View, acting: Acting, style: str) -> Patch:
        return figure_patch(pose, view, acting)

    def surface(self, pose: Pose, view: View, acting: Acting) -> VisiblePoints:
        return survey(pose, view, acting)

    def performer(self) -> "HeroinePerformer":
        return HeroinePerformer()


HEROINE = Heroine()


class HeroinePerformer:
    """She is solved only when she is drawn."""

    def __init__(self) -> None:
        self._poser = Poser()
        self._flipbook = Flipbook()
        self._controls = Controls({"pelvis": self._poser.skeleton.rest[0]})
        self._acting = Acting()
        self._time_s = self._wind_m_s = self._wince = 0.0
        self._smile = _CONTENT_SMILE

    def pose(self) -> Pose:
        controls = self._controls
        return self._poser.solve(controls.pins, controls.facing, controls.orientations)

    def cheer(self) -> None:
        self._smile = 1.3

    def wince(self) -> None:
        self._smile, self._wince = -1.0, 3.0

    def update(self, reacher: Reacher, dt_s: float) -> None:
        before_m = self._controls.pins["pelvis"][1]
        self._controls = reacher.controls()
        self._time_s += dt_s
        self._smile = damp(self._smile, _CONTENT_SMILE, 0.45, dt_s)
        self._wince = damp(self._wince, 0.0, 0.2, dt_s)
        self._wind_m_s = damp(self._wind_m_s, -reacher.speed_m_s, 0.1, dt_s)
        blink = 1 - abs(2 * ((self._time_s + 1) % _BLINK_EVERY_S) / _BLINK_S - 1)
        breeze = _BREEZE_M_S * (1 + 0.6 * np.sin(1.7 * self._time_s))
        falling_m_s = (before_m - self._controls.pins["pelvis"][1]) / dt_s if dt_s else 0.0
        left, right = 0.45 * (1 - reacher.efforts)
        self._acting = Acting(
            look_at=tuple(reacher.point + (0.0, 0.0, 0.4)),
            blink=clamp(max(2 * blink, self._wince)),
            smile=clamp(self._smile),
            grip=(left, right),
            wind=(self._wind_m_s + breeze, clamp(falling_m_s, -2.0, 2.0), 0.0),
        )

    def draw(self, canvas: Canvas, camera: View, exact: bool, with_skeleton: bool = False) -> None:
        """An `exact` run draws every pose, however slow the machine."""
        self._flipbook.turn(canvas, camera, self.pose, self._acting, exact)
        self._flipbook.draw(canvas, self._controls.pins["pelvis"][0], with_skeleton)
