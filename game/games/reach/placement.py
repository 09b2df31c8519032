"""Where the jetty's metres lie on the 1280x720 field."""

import math
from functools import lru_cache

from game.games.game import FieldView
from game.games.lanterns import Lanterns
from game.games.reach.jetty import Jetty
from game.games.rules import FIELD, Point
from game.render.figure import View as Camera

UNITS_PER_M = 205.0
FLOOR_Y = 662.0
STRING = Lanterns(6, lowest_y=30)
_PITCH_DEG = 6.0
_UNITS_PER_M_UP = UNITS_PER_M * math.cos(math.radians(_PITCH_DEG))


def to_metres(point: Point) -> Point:
    """A field point as x and height."""
    return (point[0] - FIELD[0] / 2) / UNITS_PER_M, (FLOOR_Y - point[1]) / _UNITS_PER_M_UP


def to_field(x_m: float, height_m: float) -> Point:
    return FIELD[0] / 2 + x_m * UNITS_PER_M, FLOOR_Y - height_m * _UNITS_PER_M_UP


def camera_for(view: FieldView) -> Camera:
    return Camera(0.0, _PITCH_DEG, UNITS_PER_M * view.scale, view.to_px(to_field(0.0, 0.0)), (0.0, 0.0, 0.15))


@lru_cache(maxsize=1)
def jetty_for(view: FieldView, high_contrast: bool) -> Jetty:
    return Jetty(view, high_contrast)
