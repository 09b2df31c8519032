"""Two feet that step to keep up with a body, from a shuffle to a run. A planted foot never slides."""

import numpy as np

from game.core.easing import ease_in_out

_ANKLE_HEIGHT_M = 0.07
# Each pair is the value at a walk and at a run.
_SPEEDS_M_S = (0.8, 3.0)
_CYCLE_S = (0.62, 0.56)
_SWING_SHARE = (0.45, 0.66)
_LIFT_M = (0.07, 0.3)
# A standing foot puts up with being this far from its place.
_TOLERANCE_M = 0.13


class Stepper:
    def __init__(self, places: np.ndarray) -> None:
        """`places` (2, 3) are where the left and the right foot stand, on the floor."""
        self.ankles = places + (0.0, _ANKLE_HEIGHT_M, 0.0)
        self.phase = 0.0  # the left foot lifts at 0 and the right at 0.5
        self.is_stepping = False
        self._lifted_from = self.ankles.copy()
        self._swinging = [False, False]

    def step(self, places: np.ndarray, speed_m_s: float, dt_s: float) -> None:
        """The body moves along x at `speed_m_s`, and would now like its feet at `places`."""
        cycle_s, share, lift_m = (
            float(np.interp(abs(speed_m_s), _SPEEDS_M_S, pair)) for pair in (_CYCLE_S, _SWING_SHARE, _LIFT_M)
        )
        if not any(self._swinging):
            astray = np.linalg.norm((self.ankles - places + (speed_m_s * -0.15, 0, 0))[:, ::2], axis=1)
            was_stepping = self.is_stepping
            self.is_stepping = astray.max() > _TOLERANCE_M or abs(speed_m_s) > 0.5
            if not self.is_stepping:
                return
            if not was_stepping:
                self.phase = 0.5 * float(astray.argmax())
        self.phase = (self.phase + dt_s / cycle_s) % 1
        for foot in range(2):
            since = (self.phase + 0.5 * foot) % 1
            if not self._swinging[foot] and since <= dt_s / cycle_s + 1e-9:
                self._swinging[foot], self._lifted_from[foot] = True, self.ankles[foot]
            if self._swinging[foot]:
                done = min(since / share, 1.0)
                # It lands half a stance ahead of where the body will be by then.
                ahead_s = cycle_s * (share * (1 - done) + 0.42 * (1 - share))
                landing = places[foot] + (speed_m_s * ahead_s, 0.0, 0.0)
                lifted_from = self._lifted_from[foot]
                self.ankles[foot] = lifted_from + (landing - lifted_from) * ease_in_out(done)
                self.ankles[foot, 1] = _ANKLE_HEIGHT_M + lift_m * np.sin(np.pi * done**0.75)
                self._swinging[foot] = done < 1
