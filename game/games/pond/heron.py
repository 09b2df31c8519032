"""The heron: it marks a ring, glides in, strikes there once, and flies on."""

import math
from dataclasses import dataclass

import numpy as np

_APPROACH = 620
_LEAVING_S = 1.3
# A school trails this far behind its leader, so food this near the ring is not safe either.
_SCHOOL_SPREAD = 110


@dataclass
class Heron:
    target: np.ndarray
    radius: float
    warning_s: float
    heading_rad: float
    age_s: float = 0.0

    @property
    def has_struck(self) -> bool:
        return self.age_s >= self.warning_s

    @property
    def gone(self) -> bool:
        return self.age_s >= self.warning_s + _LEAVING_S

    @property
    def progress(self) -> float:
        """-1 as it appears, 0 at the strike, and 1 when it has gone."""
        since_s = self.age_s - self.warning_s
        return since_s / (_LEAVING_S if self.has_struck else self.warning_s)

    @property
    def position(self) -> np.ndarray:
        along = _APPROACH * np.sign(self.progress) * abs(self.progress) ** 1.4
        return self.target + along * np.array([np.cos(self.heading_rad), np.sin(self.heading_rad)])

    def step(self, dt_s: float) -> bool:
        """True on the one step in which it strikes."""
        waiting = not self.has_struck
        self.age_s += dt_s
        return waiting and self.has_struck

    def threatens(self, point: np.ndarray) -> bool:
        return not self.has_struck and math.dist(point, self.target) < self.radius + _SCHOOL_SPREAD
