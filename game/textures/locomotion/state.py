"""Where each sprite is, how fast it goes and which way it faces."""

import numpy as np

from game.textures.rows import LONG_AGO_S, Rows

# A side view with no turning frames is squeezed to its mirror image in this long.
_FLIP_S = 0.14


class Locomotion(Rows):
    def __init__(self, points: np.ndarray) -> None:
        count = len(points)
        self.points = points
        self.velocities = np.zeros(count, complex)
        self.root_motion = np.zeros(count, complex)  # what the frames' own motion gave of the last step
        self.speeds = np.zeros(count)  # the px/s that its legs go at
        self.resting = np.ones(count, bool)
        self.braking = np.zeros(count, bool)  # it has no target, or has stopped to act
        self.headings = np.ones(count, complex)  # unit vectors
        self.angles = np.zeros(count)  # radians clockwise, applied after mirroring
        self.facing = np.ones(count, int)  # 1 as drawn, -1 mirrored
        self.flip = np.ones(count)  # the width as shown, on its way to `facing`
        self.turn_s = np.zeros(count)  # what is left of a side view's turning frames
        self.way = np.zeros(count, int)  # which of a direction sheet's ways it faces
        self.since_turn_s = np.full(count, LONG_AGO_S)  # since `way` changed

    def advance_flips(self, dt_s: float) -> None:
        most = 2 * dt_s / _FLIP_S
        self.flip += np.clip(self.facing - self.flip, -most, most)

    def end_turns(self, sprites: np.ndarray | bool = True) -> None:
        """Those of `sprites` that are in their turning frames come out of them, facing the other way."""
        turned = np.flatnonzero((self.turn_s > 0) & sprites)
        self.facing[turned] *= -1
        self.flip[turned], self.turn_s[turned] = self.facing[turned], 0

    def to_room(self, vectors: np.ndarray) -> np.ndarray:
        """From the axes of each sprite's frame to the room's."""
        return (vectors.real * self.flip + 1j * vectors.imag) * np.exp(1j * self.angles)

    def to_frame(self, vectors: np.ndarray) -> np.ndarray:
        turned = vectors * np.exp(-1j * self.angles)
        return turned.real * self.facing + 1j * turned.imag
