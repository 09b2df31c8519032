"""Finds the stretch of frames that loops best. What makes one best is the caller's cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Loops:
    """Candidates, (n,) each. A loop plays from its first frame, and goes back there in place of its stop."""

    firsts: np.ndarray
    stops: np.ndarray

    @classmethod
    def every(cls, firsts: Sequence[int], lengths: Sequence[int], count: int) -> "Loops":
        """Those whose stop is one of `count` frames."""
        first, length = np.meshgrid(np.array(firsts, int), np.array(lengths, int), indexing="ij")
        return cls(first.ravel(), (first + length).ravel()).where((first + length).ravel() < count)

    @property
    def lengths(self) -> np.ndarray:
        return self.stops - self.firsts

    def where(self, kept: np.ndarray) -> "Loops":
        return Loops(self.firsts[kept], self.stops[kept])

    def totals(self, values: np.ndarray, beyond: int = 0) -> np.ndarray:
        """Of a value for each frame, over each loop and so many frames `beyond` it."""
        running = np.concatenate([[0], np.cumsum(values)])
        return running[self.stops + beyond] - running[self.firsts]

    def seams(self, distances: np.ndarray, weights: Sequence[float], lead: int = 0) -> np.ndarray:
        """How unlike each first frame is to its stop. Their neighbours, from `lead` before, tell the way it moves."""
        total, weight = np.zeros((2, len(self.firsts)))
        for shift, share in enumerate(weights, -lead):
            known = (self.firsts + shift >= 0) & (self.stops + shift < distances.shape[1])
            total[known] += share * distances[self.firsts[known] + shift, self.stops[known] + shift]
            weight += share * known
        return total / weight


def frame_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Euclidean, from each of (m, features) to each of (n, features)."""
    mean = rows.mean(axis=0, dtype=np.float32)
    rows, columns = rows - mean, columns - mean
    squares = np.vecdot(rows, rows)[:, None] + np.vecdot(columns, columns) - 2 * rows @ columns.T
    return np.sqrt(np.maximum(squares, 0))
