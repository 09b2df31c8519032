"""What a game's rules look like from outside. They draw nothing, so a simulated player can run them fast."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from game.pointer.source import EXACT, Miss

FIELD = (1280, 720)  # rules work in these units, whatever the window's size
ROUND_S = 60.0
# The precise tracker's miss on `freehead`, a person with a moving head at a laptop, when the field fills the screen.
GAZE_ERROR = Miss(0.041 * FIELD[0], 0.087 * FIELD[1])

Point = tuple[float, float]


@dataclass(frozen=True)
class Terms:
    seconds: float = ROUND_S  # infinite in a round with no clock
    error: Miss = EXACT  # how far the point is from where the player means, in field units
    seed: int = 0
    relaxed: bool = False  # nothing expires or punishes
    size: float = 1.0  # of the prizes and their catches
    speed: float = 1.0  # at which they move and age

    def life_s(self, seconds: float) -> float:
        """How long a prize lasts that would last `seconds` at the usual pace."""
        return math.inf if self.relaxed else seconds / self.speed


@dataclass(frozen=True)
class Moment:
    """Something worth a sound and a spark."""

    kind: str  # "catch", "pop", "miss" or "level"
    position: Point
    points: int = 0
    aimed: bool = True  # the player was trying to look here, so it may be used to refine the calibration


class Round(Protocol):
    @property
    def score(self) -> int: ...

    @property
    def over(self) -> bool: ...

    @property
    def time_s(self) -> float: ...

    def step(self, point: Point | None, dt_s: float) -> Sequence[Moment]:
        """`point` is None during a blink."""

    def prizes(self) -> Sequence[np.ndarray]:
        """The places that are worth a look now."""

    def aim(self) -> Point:
        """Where a sensible player would look now."""
