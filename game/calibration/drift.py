"""Notices that the map has drifted: the eyes rest, but not on anything that is worth a look."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from game.pointer.gaze import GazePointer
from inference.gaze import Eyes

# All distances are fractions of the display. A point that stays this near to where it landed is one fixation.
_FIXATION = 0.09
# A fixation is on something once it is this old.
_SETTLED_S = 0.6
# Two fixations were on two prizes this far apart if both are missed alike, to within this, and by no more than this.
_APART, _ALIKE, _WIDEST_SLIP = 0.2, 0.07, 0.4
# A point this near to a prize, beyond twice its error, is on it.
_ON_PRIZE = 0.08
# Time on a prize makes up for this many times as long astray.
_FORGIVEN = 3.0


@dataclass(eq=False)
class _Fixation:
    point: np.ndarray
    age_s: float = 0.0
    look: list[Eyes] = field(default_factory=list)
    prizes: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))


class DriftWatch:
    def __init__(self, gaze: GazePointer) -> None:
        self._gaze = gaze
        self.reset()

    def reset(self) -> None:
        self._fixation: _Fixation | None = None
        self._unexplained: _Fixation | None = None
        self.astray_s = 0.0  # away from every prize
        self.stare_s = 0.0  # at one place where there is nothing

    def update(self, dt_s: float, prizes: np.ndarray, on_widget: bool, seeking: bool) -> None:
        """`prizes` is (N, 2). Only eyes that are `seeking` them can be taken to look at one that they miss."""
        if self._gaze.gaze_point is None:
            return
        point, fixation = np.array(self._gaze.gaze_point), self._fixation
        if fixation is None or math.dist(point, fixation.point) > _FIXATION + self._gaze.error / 2:
            self._fixation = fixation = _Fixation(point)
            self.stare_s = 0.0
        fixation.age_s += dt_s
        reach = _ON_PRIZE + 2 * np.array(self._gaze.miss)
        on_something = on_widget or bool((np.hypot(*((prizes - point) / reach).T) < 1).any())
        self.stare_s = 0.0 if on_something else self.stare_s + dt_s
        if len(prizes):
            self.astray_s = max(0.0, self.astray_s + (-_FORGIVEN * dt_s if on_something else dt_s))
        if seeking and fixation.age_s >= _SETTLED_S and not fixation.look:
            fixation.point, fixation.look, fixation.prizes = point, self._gaze.latest_look(), prizes
            self._unexplained = None if on_something or self._learn(fixation) else fixation

    def _learn(self, fixation: _Fixation) -> bool:
        """Eyes that went from beside one prize to just as far beside another were looking at both."""
        before = self._unexplained
        if before is None:
            return False
        pairs = [
            (first, second)
            for first, second in itertools.product(before.prizes, fixation.prizes)
            if math.dist(first, second) > _APART
            and math.dist(second, fixation.point) < _WIDEST_SLIP
            and math.dist(first - before.point, second - fixation.point) < _ALIKE + self._gaze.error / 2
        ]
        if len(pairs) != 1:
            return False
        for looked, prize in zip((before, fixation), pairs[0], strict=True):
            self._gaze.learn(looked.look, prize)
        self.astray_s = 0.0
        return True
