"""A stranger's rig as a tree of measured bones."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from inference.posing.geometry import Array, cross, length

_FRAMES_MEASURED = 50
# Joints that are closer than this share of a long bone are at one place.
_SAME_PLACE = 4e-3


class Chain(NamedTuple):
    """A shoulder, elbow and wrist, or a hip, knee and ankle."""

    root: int
    middle: int
    end: int


class Limbs(NamedTuple):
    l_arm: Chain
    r_arm: Chain
    l_leg: Chain
    r_leg: Chain


class Tree:
    """`labels` tell all joints apart, end sites and namesakes too. `paths[j]` leads from a root to j."""

    def __init__(self, names: list[str], parents: list[int], points: Array) -> None:
        """Joints come after their parents, and `points` are (frames, joints, 3)."""
        self.names, self.parents = names, parents
        self.points = points[:: max(1, len(points) // _FRAMES_MEASURED)]
        above = [index if parent < 0 else parent for index, parent in enumerate(parents)]
        self.lengths = np.median(length(self.points - self.points[:, above]), axis=0)[:, 0]
        self.nothing = max(_SAME_PLACE * float(np.quantile(self.lengths, 0.9)), 1e-9)
        self.paths: list[list[int]] = []
        self.children: list[list[int]] = [[] for _ in parents]
        self.labels: list[str] = []
        self._distances: dict[tuple[int, int], float] = {}
        seen: Counter[str] = Counter()
        for index, parent in enumerate(parents):
            self.paths.append([*(self.paths[parent] if parent >= 0 else []), index])
            if parent >= 0:
                self.children[parent].append(index)
            label = names[index] or f"{names[parent]} end"
            seen[label] += 1
            self.labels.append(label if seen[label] == 1 else f"{label} #{seen[label]}")

    def hangs_from(self, joint: int, ancestor: int) -> bool:
        """Also true of the joint itself."""
        depth = len(self.paths[ancestor])
        return self.paths[joint][depth - 1 : depth] == [ancestor]

    def below(self, ancestor: int) -> list[int]:
        return [joint for joint in range(ancestor + 1, len(self.names)) if self.hangs_from(joint, ancestor)]

    def span(self, ancestor: int, joint: int) -> list[int]:
        """From one to the other, with both."""
        return self.paths[joint][len(self.paths[ancestor]) - 1 :]

    def fork(self, a: int, b: int) -> int:
        """The last joint that both hang from, or -1."""
        shared = [joint for joint, other in zip(self.paths[a], self.paths[b], strict=False) if joint == other]
        return shared[-1] if shared else -1

    def places(self, path: list[int]) -> list[int]:
        """The path with one joint for each place on it: the last, which turns the bone below."""
        pairs = zip(path, path[1:], strict=False)
        return [*(joint for joint, below in pairs if self.lengths[below] > self.nothing), path[-1]]

    def bone(self, start: int, end: int) -> Array:
        return self.points[:, end] - self.points[:, start]

    def distance(self, a: int, b: int) -> float:
        if (a, b) not in self._distances:
            self._distances[a, b] = float(length(self.bone(a, b)).mean())
        return self._distances[a, b]

    def bend_deg(self, a: int, at: int, b: int) -> Array:
        """(frames,): 0 where the three are in line."""
        first, second = self.bone(a, at), self.bone(at, b)
        return np.degrees(np.arctan2(length(cross(first, second))[:, 0], np.vecdot(first, second)))

    def kink_deg(self, start: int, end: int) -> float:
        """How far the joints between two, such as twist bones, bend what should be one straight bone."""
        inner = self.places(self.span(start, end))[1:-1]
        return max((float(self.bend_deg(start, joint, end).max()) for joint in inner), default=0.0)
