"""The player's koi, and the young ones that follow it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from game.games.cast import Cast
from game.games.rules import FIELD

# More would hide the food, and could not leave the heron's ring in time.
_LARGEST = 20
_YOUNG_SIZE = 0.56
# Followers swim faster than the leader, to catch up after a turn.
_YOUNG_HASTE = 1.15
# In the leader's lengths.
_PLACE_SPACING = 28 / 150
_GOLDEN_ANGLE_RAD = 2.39996
_FLIGHT = 1600

# From (n, 2) places of fish and where they want to be, to the targets that take them round what is in the way.
Steer = Callable[[np.ndarray, np.ndarray], np.ndarray]


class School:
    """`young` holds the followers, and those that are fleeing until they have left the field."""

    def __init__(self, cast: Cast, seed: int, start: ArrayLike = (360, 400)) -> None:
        self.leader = cast.crowd(seed, room=FIELD)
        self.leader.positions[0] = start
        self.young = cast.crowd(seed + 1, 0, _YOUNG_SIZE, _YOUNG_HASTE)
        # The young play faster and look smaller, so they need fewer cuts and shorter fades.
        self.young.feel = replace(self.young.feel, responsiveness=0.4, blend_s=0.06)
        # One a young fish: the order in which it joined, and where it is fleeing to, or NaN.
        self.numbers = np.zeros(0, int)
        self._refuges = np.zeros((0, 2))
        self._joined = 0
        self._length = cast.length
        self.steer_leader: Steer = lambda starts, ends: ends
        self.steer_young = self.steer_leader

    @property
    def head(self) -> np.ndarray:
        return np.asarray(self.leader.positions[0])

    @property
    def mouth(self) -> np.ndarray:
        return np.asarray(self.head + 0.2 * self._length * self.leader.directions[0])

    @property
    def size(self) -> int:
        return int(self._following.sum())

    @property
    def _following(self) -> np.ndarray:
        return np.asarray(np.isnan(self._refuges[:, 0]))

    def step(self, target: np.ndarray, dt_s: float, resting_place: np.ndarray | None = None) -> None:
        """With a `resting_place`, the young stay there."""
        self.leader.step(self.steer_leader(self.leader.positions, target[None]), dt_s)
        if not len(self.numbers):
            return
        ranks = np.arange(self.size) + 6
        angles = ranks * _GOLDEN_ANGLE_RAD
        places = np.sqrt(ranks)[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1)
        middle = self.head if resting_place is None else resting_place
        places = middle + _PLACE_SPACING * self._length * places
        targets = self._refuges.copy()
        targets[self._following] = np.clip(places, 20, np.subtract(FIELD, 20))
        self.young.step(self.steer_young(self.young.positions, targets), dt_s)
        gone = np.linalg.norm(self.young.positions - self._refuges, axis=1) < _FLIGHT / 8
        if gone.any():
            self.young.remove(np.flatnonzero(gone))
            self.numbers, self._refuges = self.numbers[~gone], self._refuges[~gone]

    def grow(self, place: np.ndarray | None = None) -> None:
        if self.size < _LARGEST:
            self.young.add([self.mouth if place is None else place])
            self.numbers = np.append(self.numbers, self._joined)
            self._refuges = np.vstack([self._refuges, (np.nan, np.nan)])
            self._joined += 1

    def scare(self, centre: np.ndarray, radius: float, most: int) -> int:
        """Sends off the followers nearest the centre, of those within the radius; returns how many."""
        away = self.young.positions - centre
        distances = np.where(self._following, np.linalg.norm(away, axis=1), np.inf)
        scared = [index for index in np.argsort(distances)[:most] if distances[index] < radius]
        for index in scared:
            angle = np.arctan2(away[index, 1], away[index, 0])
            self._refuges[index] = centre + _FLIGHT * np.array([np.cos(angle), np.sin(angle)])
        return len(scared)
