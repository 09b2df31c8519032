"""Legs that keep up with a Reacher, though they are shorter than the heroine's."""

import numpy as np

from game.character.reaching import Reacher
from game.character.stepping import Stepper
from inference.posing.controls import Controls
from inference.posing.geometry import UP

# Short legs step faster, up to this many times the heroine's rate. Shorter ones than that overreach.
_MOST_PATTER = 2.6


class Patter:
    """A performer with no face, less its drawing.

    Its metres are as much smaller than the world's as `stride`, the legs' share of the heroine's, says.
    """

    def __init__(self, stride: float) -> None:
        self._stride, self._patter = stride, min(1 / stride, _MOST_PATTER)
        self.fingertips = np.zeros((2, 3))  # where each hand last reached, in the world

    def cheer(self) -> None:
        """Its face stays as it was made."""

    def wince(self) -> None:
        """Likewise."""

    def update(self, reacher: Reacher, dt_s: float) -> None:
        self._ahead = np.array([reacher.x_m / self._stride - reacher.x_m, 0.0, 0.0])
        places = reacher.foot_places + self._ahead
        if reacher is not getattr(self, "reacher", None):
            self.reacher, self._gait = reacher, Stepper(places)
        self._gait.step(places, reacher.speed_m_s / self._stride / self._patter, dt_s * self._patter)
        self.fingertips[0 if reacher.side > 0 else 1] = reacher.fingertip

    def controls(self) -> Controls:
        """For the standard body."""
        controls = self.reacher.controls()
        pins = {name: point + self._ahead for name, point in controls.pins.items()}
        pins["l_ankle"], pins["r_ankle"] = self._gait.ankles + UP * self.reacher.rise_m
        return Controls(pins, controls.facing, controls.orientations)
