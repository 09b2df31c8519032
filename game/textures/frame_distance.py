"""How alike two frames look: the L2 distance between their cut-outs, from a few principal components."""

from dataclasses import dataclass

import numpy as np

_COMPONENTS = 128
# This many frames are enough to find the components of any number.
_BASIS_FRAMES = 600
_BLOCK_FRAMES = 2048
# Sigma, as a share of the mean distance. At 1 the true next frame would hardly ever be chosen.
_SIGMA_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class FrameDistance:
    """Across a cut it is called roughness. 1 is the median for neighbouring frames while the subject moves."""

    features: np.ndarray  # (N, components) float32
    mirrored: np.ndarray | None = None  # the same of each frame's mirror image, for a side view

    @property
    def sigma(self) -> float:
        """A transition's probability falls by a factor of e with each sigma of distance."""
        frames = np.arange(len(self.features))
        return _SIGMA_SHARE * max(float(self.between(frames, frames[::-1]).mean()), 1.0)

    def between(
        self, frames: np.ndarray | int, others: np.ndarray | int, mirrors: np.ndarray | bool = False
    ) -> np.ndarray:
        """Where `mirrors` says so, it is to the other frame's mirror image."""
        landings = self.features[others]
        if self.mirrored is not None:
            landings = np.where(np.asarray(mirrors)[..., None], self.mirrored[others], landings)
        difference = self.features[frames] - landings
        return np.sqrt(np.einsum("...i,...i->...", difference, difference))

    def matrix(self, max_side: int = 512) -> tuple[np.ndarray, np.ndarray]:
        """Evenly spaced frame indices (M,), and the distance matrix between them or their mirror images (M, M)."""
        count = len(self.features)
        frames = np.linspace(0, count - 1, min(count, max_side)).round().astype(int)
        distances = np.sqrt(squared_distances(self.features[frames], self.features[frames]))
        if self.mirrored is not None:
            distances = np.minimum(
                distances, np.sqrt(squared_distances(self.features[frames], self.mirrored[frames]))
            )
            unclear = ~self.features[frames].any(axis=1)
            distances[unclear], distances[:, unclear] = distances.max(), distances.max()
        np.fill_diagonal(distances, 0)
        return frames, distances


def squared_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(A, d) and (B, d) to (A, B), through a Gram matrix. Features must be centred, or float32 loses digits."""
    result = (-2 * rows) @ columns.T
    result += np.einsum("ij,ij->i", rows, rows)[:, None]
    result += np.einsum("ij,ij->i", columns, columns)
    return np.maximum(result, 0, out=result)


def frame_distance_of(thumbnails: np.ndarray, moving: np.ndarray) -> FrameDistance:
    """`thumbnails` is (N, values) uint8, and `moving` (N,) marks the frames that set the unit."""
    count = len(thumbnails)
    # Neighbours go in as pairs, so that the small differences which set the unit are kept too.
    firsts = np.linspace(0, count - 1, min(count, _BASIS_FRAMES // 2)).astype(int)
    sample = thumbnails[np.union1d(firsts, np.minimum(firsts + 1, count - 1))].astype(np.float32)
    mean = sample.mean(axis=0)
    sample -= mean
    energies, weights = np.linalg.eigh((sample @ sample.T).astype(np.float64))
    energies, weights = energies[::-1][:_COMPONENTS], weights[:, ::-1][:, :_COMPONENTS]
    basis = sample.T @ (weights / np.sqrt(np.maximum(energies, 1.0))).astype(np.float32)
    blocks = range(0, count, _BLOCK_FRAMES)
    features = np.concatenate([(thumbnails[at : at + _BLOCK_FRAMES] - mean) @ basis for at in blocks])
    steps = np.linalg.norm(np.diff(features, axis=0), axis=1)
    # Repeated frames, as in a 30 fps video saved at 60, would make the unit nothing.
    changed = steps > 0.1 * steps.mean() if len(steps) else np.zeros(0, bool)
    usual = steps[changed & moving[:-1]] if (changed & moving[:-1]).any() else steps[changed]
    return FrameDistance((features / (np.median(usual) if len(usual) else 1.0)).astype(np.float32))
