"""Who has the turn. Faces are told apart by place and size alone, so nothing about a person is kept."""

import math

import numpy as np

from game.camera.messages import CameraReport
from inference.gaze.sight import Sight

# Somebody further off than this is watching, not queueing.
_NEAR_CM = 95.0
# A passer-by is gone again within this time.
_STAYS_S = 0.6
# Time to read that the eyes are hidden, and to take dark glasses off.
_STAYS_HIDDEN_S = 4.0
# Gaps in tracking as short as this do not start the wait again.
_GAP_S = 0.4
_BECKON_S = 2.0
# From one sighting to the next a face moves by less than this many of its widths, and this factor in size.
_STEP_WIDTHS, _SIZE_FACTOR = 0.9, 1.35
_MOODS = "Amber Bold Bright Calm Clever Daring Gentle Golden Jade Keen Lucky Merry Nimble Silver Sunny Swift"
_ANIMALS = "Badger Crane Egret Finch Firefly Fox Hare Heron Koi Lark Minnow Newt Otter Owl Robin Wren"


def nickname(rng: np.random.Generator) -> str:
    """For the leaderboard, since a visitor has no keyboard and stays anonymous."""
    return f"{rng.choice(_MOODS.split())} {rng.choice(_ANIMALS.split())}"


def same_person(before: Sight, after: Sight) -> bool:
    if before.face is None or after.face is None:
        return False
    (x0, y0, w0, h0), (x1, y1, w1, h1) = before.face, after.face
    step = math.hypot((x1 + w1 / 2 - x0 - w0 / 2) / w0, (y1 + h1 / 2 - y0 - h0 / 2) / h0)
    return step < _STEP_WIDTHS and 1 / _SIZE_FACTOR < w1 / w0 < _SIZE_FACTOR


class Doorway:
    """Waits for one face to come near and stay. `admits` is given each reading that has a face."""

    def __init__(self) -> None:
        self.arrived: Sight | None = None
        self._afar_s = -math.inf
        self._sight = Sight()
        self._since_s = self._seen_s = -math.inf

    def admits(self, reading: CameraReport) -> bool:
        assert reading.sight
        sight = reading.sight
        if sight.distance_cm is None or sight.distance_cm > _NEAR_CM:
            self._afar_s = reading.time_s
            return False
        # A pattern can pass for a face, but hardly for one with eyes, or with landmarks where they would be.
        if reading.eyes or sight.hidden_eyes:
            longest_gap_s = max(_GAP_S, 2 * (reading.next_s - reading.time_s))
            if reading.time_s - self._seen_s > longest_gap_s or not same_person(self._sight, sight):
                self._since_s = reading.time_s
            self._sight, self._seen_s = sight, reading.time_s
            if reading.time_s - self._since_s >= (_STAYS_S if reading.eyes else _STAYS_HIDDEN_S):
                self.arrived = sight
        return True

    def onlooker(self, latest: CameraReport | None) -> bool:
        """Whether somebody has just been seen too far away to play."""
        return latest is not None and latest.time_s - self._afar_s < _BECKON_S


class Visitor:
    """Follows the face that arrived, and admits no other."""

    def __init__(self, sight: Sight, nickname: str, rounds: int = 0) -> None:
        self._sight, self.nickname, self.rounds = sight, nickname, rounds

    def admits(self, reading: CameraReport) -> bool:
        assert reading.sight
        if not same_person(self._sight, reading.sight):
            return False
        self._sight = reading.sight
        return True
