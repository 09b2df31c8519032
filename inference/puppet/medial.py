"""Distances within a silhouette, and along a path. Points are x + iy."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from inference.puppet.masks import at, box_around, depth, points_of


class Silhouette:
    """A mask in one piece, as a graph of its pixels."""

    def __init__(self, mask: np.ndarray) -> None:
        self.mask, self.depth, self.points = mask, depth(mask), points_of(mask)
        numbers = np.full((mask.shape[0] + 2, mask.shape[1] + 2), -1)
        numbers[1:-1, 1:-1][mask] = own = np.arange(len(self.points))
        rows, columns = np.nonzero(mask)
        ends = np.concatenate([numbers[rows + y, columns + x] for y, x in ((1, 2), (2, 0), (2, 1), (2, 2))])
        starts, ends = np.tile(own, 4)[ends >= 0], ends[ends >= 0]
        lengths = np.abs(self.points[starts] - self.points[ends])
        self._graph = sparse.csr_array((lengths, (starts, ends)), shape=(len(self.points),) * 2)

    def nearest(self, point: complex) -> int:
        return int(np.abs(self.points - point).argmin())

    def discs(self, centres: np.ndarray, radii: np.ndarray | None = None) -> np.ndarray:
        """Whether each pixel is in one of the discs, which by default are the largest that fit."""
        radii = at(self.depth, centres) if radii is None else radii
        inside = np.zeros(self.mask.shape, bool)
        across, down = np.arange(self.mask.shape[1]) + 0.5, np.arange(len(inside))[:, None] + 0.5
        for centre, radius in zip(centres.tolist(), radii.tolist(), strict=True):
            rows, columns = box = box_around(centre, radius)
            inside[box] |= np.hypot(across[columns] - centre.real, down[rows] - centre.imag) <= radius
        return inside[self.mask]

    def spread(self, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each pixel, how far the nearest source is without leaving the mask, and which pixel that is."""
        far, _, which = dijkstra(self._graph, False, np.flatnonzero(sources), True, min_only=True)
        return far, which

    def ways_to(self, root: complex) -> np.ndarray:
        """For each pixel, the next one on a way to the root that keeps clear of the edge."""
        costs, radii = self._graph.tocoo(copy=True), self.depth[self.mask]
        costs.data /= (radii[costs.row] + radii[costs.col]) ** 2
        return dijkstra(costs.tocsr(), False, self.nearest(root), True)[1]


def arc_lengths(path: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])


def along(path: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
    """The points at these shares of a path's length."""
    lengths = arc_lengths(path)
    return np.interp(np.multiply(shares, lengths[-1]), lengths, path)
