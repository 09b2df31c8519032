"""Where each sprite is, how fast it goes and which way it faces."""

import numpy as np

from game.textures.rows import LONG_AGO_S, Rows, staggered

# A side view with no turning frames is squeezed to its mirror image in this long.
_FLIP_S = 0.14
# Each sprite after the first is slower by up to this share, so that a crowd does not march in step.
_PACE_SPREAD = 0.15
# A step that loses less than this has met nothing but rounding.
BLOCKED_PX = 1e-6


class Locomotion(Rows):
    def __init__(self, points: np.ndarray) -> None:
        count = len(points)
        self.points = points
        self.velocities = np.zeros(count, complex)
        self.drive = np.zeros(count, complex)  # the velocity that drawn art has of itself
        self.pace = 1 - _PACE_SPREAD * staggered(count)
        self.stick = np.zeros(count, complex)  # for the next step; each axis is from -1 to 1
        self.by_hand = np.zeros(count, bool)  # the stick steers it, and no target
        self.knockback = np.zeros(count, complex)  # px/s
        self.knocked = np.zeros(count)  # the share of its motion that is knockback, which fades to 0
        self.root_motion = np.zeros(count, complex)  # what the frames' own motion gave of the last step
        self.speeds = np.zeros(count)  # the px/s that its legs go at
        self.resting = np.ones(count, bool)
        self.braking = np.zeros(count, bool)  # nothing steers it, or it has stopped to act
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

    def with_knockback(self, steps: np.ndarray, faded: float, dt_s: float) -> np.ndarray:
        """`steps` blended with the push, of which the share `faded` goes in this step."""
        if not self.knocked.any():
            return steps
        share = np.maximum(self.knocked - faded / 2, 0)
        self.knocked = np.maximum(self.knocked - faded, 0)
        return steps + (self.knockback * dt_s - steps) * share

    def stop_where_blocked(self, lost: np.ndarray) -> None:
        """`lost` is the part of each step that was not allowed."""
        self.drive.real[np.abs(lost.real) > BLOCKED_PX] = 0
        self.drive.imag[np.abs(lost.imag) > BLOCKED_PX] = 0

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
