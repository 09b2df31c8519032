"""A controller is a set of costs. Each kind of playback takes the cheapest of what it can do."""

from abc import ABC, abstractmethod
from enum import Enum

import numpy as np

from game.textures.texture import Texture


class Approach(Enum):
    """How a sprite closes on its target. The values are the names that an exported Godot scene knows."""

    EASE = "lookahead"  # it speeds up, plans ahead and slows to arrive
    STRAIGHT = "angle"  # it goes at full speed, and footage may swerve by a rough cut
    DART = "distance"  # it is there at once


def cosines(ways: np.ndarray, away: np.ndarray) -> np.ndarray:
    """(n, ways): of the angle between each unit way and each sprite's way to its target."""
    return (np.conj(away / np.maximum(np.abs(away), 1e-9))[:, None] * ways).real


class Controller(ABC):
    """Vectors are complex. `reluctance`, from the designer's responsiveness, should multiply a cut's cost."""

    name: str  # in settings and on the command line
    label: str
    summary: str
    approach = Approach.EASE

    def __init__(self, texture: Texture, reluctance: float) -> None:
        self.texture, self.reluctance = texture, reluctance

    @abstractmethod
    def frame_costs(self, frames: np.ndarray, options: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Footage: (n, K), the cost of going from each of (n,) `frames` to its `options`.

        The options are the graph's, and then its swerves if the approach is straight. `offsets` (n, 1) is the way
        to the target in strides, in the frame's axes. It is (n, K) where the options differ: in a side view, which
        may mirror them, and for a dart from above, which has it from where each was filmed.
        """

    def direction_costs(self, ways: np.ndarray, away: np.ndarray) -> np.ndarray:
        """Direction sheet: (n, ways), the cost of facing each way. `away` (n,) is in the body's lengths."""
        return 1 - cosines(ways, away)

    def pulls(self, centres: np.ndarray) -> np.ndarray:
        """Loop: (N,) vectors from its centres of motion. A frame whose vector points at the target is cheaper."""
        return np.zeros_like(centres)
