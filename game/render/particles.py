"""Sparks that burst outwards, slow down and fade."""

from collections.abc import Sequence

import numpy as np

from game.core.easing import damp
from game.render.canvas import WHITE, Canvas
from game.render.palette import Colour
from game.render.shapes import glow

_MOST = 400
_SPARK_PX = 16  # the radius of the one picture that every spark is drawn from
_LIFE_S = (0.45, 0.95)
_SLOWING_HALF_LIFE_S = 0.16
_X, _VELOCITY, _AGE, _LIFE, _SIZE, _COLOUR = slice(0, 2), slice(2, 4), 4, 5, 6, slice(7, 10)


class Particles:
    def __init__(self, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self._sparks = np.zeros((0, 10))

    def burst(
        self,
        position: Sequence[float],
        colour: Colour,
        count: int = 16,
        speed_px_s: float = 180,
        size_px: float = 6,
    ) -> None:
        new = np.zeros((count, 10))
        angle = self._rng.uniform(0, 2 * np.pi, count)
        speed = speed_px_s * self._rng.uniform(0.5, 1.8, count)
        new[:, _X], new[:, _COLOUR] = position, colour[:3]
        new[:, _VELOCITY] = np.stack([np.cos(angle), np.sin(angle)], axis=1) * speed[:, None]
        new[:, _LIFE] = self._rng.uniform(*_LIFE_S, count)
        new[:, _SIZE] = size_px * self._rng.uniform(0.7, 1.5, count)
        self._sparks = np.concatenate([self._sparks, new])[-_MOST:]

    def update(self, dt_s: float) -> None:
        sparks = self._sparks
        if len(sparks):
            sparks[:, _X] += sparks[:, _VELOCITY] * dt_s
            sparks[:, _VELOCITY] = damp(sparks[:, _VELOCITY], 0, _SLOWING_HALF_LIFE_S, dt_s)
            sparks[:, _AGE] += dt_s
            self._sparks = sparks[sparks[:, _AGE] < sparks[:, _LIFE]]

    def draw(self, canvas: Canvas) -> None:
        sparks = self._sparks
        left = 1 - (sparks[:, _AGE] / sparks[:, _LIFE]) ** 2
        scales = np.rint(sparks[:, _SIZE] * (0.4 + 0.6 * left)) / _SPARK_PX
        spark = glow(_SPARK_PX, WHITE)
        canvas.draw_many(spark, sparks[:, _X], scales=scales, tints=sparks[:, _COLOUR], alphas=255 * left)
