"""A drawn creature in the leading koi's place. It bends as the koi did on the frame that is playing."""

import cmath

import numpy as np

from game.character.puppets.swimmer import Swimmer, koi_spine
from game.core.easing import damp
from game.games.game import FieldView
from game.games.pond.water import SHADOW_OFFSET
from game.render.canvas import Canvas
from game.textures import Crowd
from inference.puppet.marionette import Marionette

# The spine follows the film this closely, which smooths its cuts and the ticks between its frames.
_HALF_LIFE_S = 0.022
_SHADOW, _SHADOW_ALPHA = (0, 14, 20), 70


class Creature:
    def __init__(self, marionette: Marionette, length: float) -> None:
        self._swimmer, self._length = Swimmer(marionette), length
        self._spine_rad = koi_spine()[0]
        self._heading = 1 + 0j

    def update(self, koi: Crowd, dt_s: float) -> None:
        self._spine_rad = damp(self._spine_rad, koi_spine()[koi.frames[0]], _HALF_LIFE_S, dt_s)
        self._heading = damp(self._heading, complex(*koi.directions[0]), _HALF_LIFE_S, dt_s)

    def draw(self, canvas: Canvas, koi: Crowd, view: FieldView) -> None:
        detail = canvas.detail
        centre = complex(*view.to_px(koi.positions[0])) * detail
        length_px = self._length * view.scale * detail
        picture, corner = self._swimmer.paint(self._spine_rad, centre, cmath.phase(self._heading), length_px)
        place = np.divide(corner, detail)
        below = place + np.multiply(SHADOW_OFFSET, view.scale)
        canvas.draw(picture, below, scale=1 / detail, tint=_SHADOW, alpha=_SHADOW_ALPHA)
        canvas.draw(picture, place, scale=1 / detail)
