"""Whether anybody is steering. Noise catches prizes too, so a score alone proves nothing.

A player's point lies nearer to the prizes of its own moment than the same path does at other moments. A face
that never looks at the game gives a path that fits every moment alike, however it wanders or rests.
"""

import math
from collections.abc import Sequence

import numpy as np

from game.games.lure import catch_radii
from game.games.rules import Point
from game.pointer.source import Miss

_NOTE_EVERY_S = 0.2
# Each moment is compared with this many others.
_RIVALS = 48
_NOWHERE = 1e6  # stands in for the prizes that a moment lacks
# A newcomer follows the prizes this many notes late, and is judged by whichever delay fits better.
_DELAYS = (0, 3)
# A point this many catches from a prize is a third as near as one upon it.
_NEAR = 0.8
# Chance gives a lead of about 0, with a scatter that falls as the round goes on. Steering gives 0.2 to 0.7.
_LEAD_AT_12_S, _LEAST_LEAD, _MOST_LEAD = 0.12, 0.09, 0.2
# Part of the way through a round, a lead under this is not worth playing on with.
_ADRIFT_LEAD = 0.06


class Pursuit:
    def __init__(self, error: Miss, across_only: bool = False) -> None:
        self._radii = catch_radii(error._replace(down=math.inf) if across_only else error)
        self._points: list[Point] = []
        self._prizes: list[np.ndarray] = []
        self._due_s = 0.0

    def note(self, point: Point | None, prizes: Sequence[np.ndarray], time_s: float) -> None:
        if point is not None and len(prizes) and time_s >= self._due_s:
            self._due_s = time_s + _NOTE_EVERY_S
            self._points.append(point)
            self._prizes.append(np.array(prizes))

    @property
    def moved(self) -> bool:
        return len(set(self._points)) > 1

    @property
    def lead(self) -> float:
        """How much nearer to the prizes the point was than its rivals, with nearness from 0 to 1."""
        if not self._points:
            return 0.0
        points = np.array(self._points)
        rivals = points[:: math.ceil(len(points) / _RIVALS)]
        prizes = np.full((len(points), max(map(len, self._prizes)), 2), _NOWHERE)
        for row, present in zip(prizes, self._prizes, strict=True):
            row[: len(present)] = present
        chance = self._nearness(rivals[None], prizes).mean(axis=1)
        counts = [len(points) - late for late in _DELAYS if len(points) > 2 * late]
        leads = (self._nearness(points[-n:, None], prizes[:n]).mean() - chance[:n].mean() for n in counts)
        return float(max(leads))

    @property
    def adrift(self) -> bool:
        return self.lead < _ADRIFT_LEAD

    @property
    def steered(self) -> bool:
        seconds = max(len(self._points), 1) * _NOTE_EVERY_S
        return self.lead > min(max(_LEAD_AT_12_S * math.sqrt(12 / seconds), _LEAST_LEAD), _MOST_LEAD)

    def _nearness(self, points: np.ndarray, prizes: np.ndarray) -> np.ndarray:
        """(moments, n) for (moments or 1, n, 2) points and each moment's (moments, k, 2) prizes."""
        offsets = (points[:, :, None] - prizes[:, None]) / (_NEAR * self._radii)
        return np.exp(-np.square(offsets).sum(axis=-1).min(axis=-1))
