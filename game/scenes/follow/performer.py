"""The body and face of a Reacher: solved on each tick and drawn on the jetty."""

import numpy as np
import pygame

from game.render.figure import Acting, View, draw_figure, draw_shadow, draw_skeleton
from game.scenes.follow.reacher import Reacher
from game.ui.easing import approach, clamp
from inference.posing import Pose, Poser

_BLINK_EVERY_S, _BLINK_S = 3.7, 0.16
_CONTENT_SMILE = 0.35
_BREEZE_M_S = 0.5


class Performer:
    def __init__(self) -> None:
        self._poser = Poser()
        self.pose = Pose.rest(self._poser.skeleton)
        self._acting = Acting()
        self._time_s = self._wind_m_s = self._wince = 0.0
        self._smile = _CONTENT_SMILE

    def cheer(self) -> None:
        self._smile = 1.3

    def wince(self) -> None:
        self._smile, self._wince = -1.0, 3.0

    def update(self, reacher: Reacher, dt_s: float) -> None:
        before_m = self.pose.rig["pelvis"][1]
        self.pose = self._poser.solve_many([reacher.controls()])[0]
        self._time_s += dt_s
        self._smile = approach(self._smile, _CONTENT_SMILE, 0.45, dt_s)
        self._wince = approach(self._wince, 0.0, 0.2, dt_s)
        self._wind_m_s = approach(self._wind_m_s, -reacher.speed_m_s, 0.1, dt_s)
        blink = 1 - abs(2 * ((self._time_s + 1) % _BLINK_EVERY_S) / _BLINK_S - 1)
        breeze = _BREEZE_M_S * (1 + 0.6 * np.sin(1.7 * self._time_s))
        falling_m_s = (before_m - self.pose.rig["pelvis"][1]) / dt_s if dt_s else 0.0
        left, right = 0.45 * (1 - reacher.efforts)
        self._acting = Acting(
            look_at=tuple(reacher.point + (0.0, 0.0, 0.4)),
            blink=clamp(max(2 * blink, self._wince)),
            smile=clamp(self._smile),
            grip=(left, right),
            wind=(self._wind_m_s + breeze, clamp(falling_m_s, -2.0, 2.0), 0.0),
        )

    def draw(self, surface: pygame.Surface, camera: View, with_skeleton: bool = False) -> None:
        draw_shadow(surface, self.pose, camera)
        draw_figure(surface, self.pose, camera, self._acting)
        if with_skeleton:
            draw_skeleton(surface, self.pose, camera)
