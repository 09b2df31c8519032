"""A body that is off the floor flies as if thrown: steadily onward, and up and down a parabola."""

import itertools
from dataclasses import dataclass

import numpy as np

from inference.posing.pose import Poses
from inference.posing.skeleton import PELVIS

# As shares of a leg: a joint touches the floor within this of its resting height, or of a body's thickness.
_TOUCHING, _THICKNESS = 0.03, 0.2


@dataclass(frozen=True)
class Arc:
    """The pelvis's way from one key to the next. Halfway, it is `bulge_m` above the straight line."""

    start: np.ndarray
    end: np.ndarray
    bulge_m: float

    def at(self, share: float) -> np.ndarray:
        return self.start + (self.end - self.start) * share + (0, 4 * self.bulge_m * share * (1 - share), 0)

    @property
    def highest_m(self) -> float:
        return max(float(self.at(share)[1]) for share in np.linspace(0, 1, 9))


def thrown_arcs(times: np.ndarray, keys: Poses) -> dict[int, Arc]:
    """By the key that each leaves. A flight runs from a key on the floor, through those in the air, to the next.

    Its gravity is that which best fits its keys, so it meets each of them and lands on time.
    """
    skeleton, pelvis = keys.skeleton, keys.points[:, PELVIS]
    touching_m = np.minimum(skeleton.rest[:, 1], _THICKNESS * skeleton.leg) + _TOUCHING * skeleton.leg
    grounded = np.flatnonzero((keys.rig_points[..., 1] < touching_m).any(axis=1)).tolist()
    arcs = {}
    for first, last in itertools.pairwise(grounded):
        if last - first < 2:
            continue
        flight = slice(first, last + 1)
        half_gravity = -np.polyfit(times[flight] - times[first], pelvis[flight, 1], 2)[0]
        for at in range(first, last) if half_gravity > 0 else ():
            arcs[at] = Arc(pelvis[at], pelvis[at + 1], half_gravity * (times[at + 1] - times[at]) ** 2 / 4)
    return arcs
