"""What the linear map misses, as a Gaussian process (Rasmussen and Williams, 2006) over the look of the eyes.

Eyes that look as they did at an earlier target are missed as they were then, whatever the cause: glare, a
spectacle frame, or another way of sitting.
"""

from dataclasses import dataclass

import numpy as np

from inference.gaze.cues import mean_present

# Eyes that differ by this many times the looks' median difference have a third of their miss in common.
_LENGTH = 3.0
# Beside a variance of 1 for the eyes' look: that of a stretch or shear of the map, and of one look's own noise.
_LINEAR, _NOISE = 1.0, 0.025
# A look that the others miss by this many times the median counts half: the player may have looked elsewhere.
_OUTLIER = 3.0
# Fewer looks than this cannot tell what is usual.
_LEAST_LOOKS = 8
_PAST_EDGE = 0.7


@dataclass(frozen=True, eq=False)
class Residuals:
    mean: np.ndarray  # (2, GRADIENT_COUNT) of the looks; it stands in for an eye that was not read
    features: np.ndarray  # (N, 2 * GRADIENT_COUNT) each look's, from that mean
    places: np.ndarray  # (N, 2) where the linear map put them, from the display's middle
    usual: float  # the median squared distance between two looks
    weights: np.ndarray  # (N, 2)

    @classmethod
    def fit(cls, gradients: np.ndarray, mapped: np.ndarray, points: np.ndarray) -> "Residuals | None":
        """From (N, 2, GRADIENT_COUNT) and twice (N, 2). None until enough looks have gradients."""
        seen = np.isfinite(gradients).any(axis=(1, 2))
        if seen.sum() < _LEAST_LOOKS:
            return None
        mean, places, misses = mean_present(gradients), _from_middle(mapped[seen]), (points - mapped)[seen]
        features = np.nan_to_num(gradients[seen] - mean).reshape(len(places), -1)
        distances = _squared_distances(features, features)
        usual = float(np.median(distances)) + 1e-6
        kernel = _kernel(distances / usual, places @ places.T)
        inverse = np.linalg.inv(kernel + _NOISE * np.eye(len(kernel)))
        # Each look's miss when it is left out, in its own deviations.
        surprise = np.hypot(*(inverse @ misses).T) / np.sqrt(np.diag(inverse))
        noise = _NOISE * (1 + (surprise / (_OUTLIER * np.median(surprise) + 1e-9)) ** 4)
        return cls(mean, features, places, usual, np.linalg.solve(kernel + np.diag(noise), misses))

    def corrected(self, gradients: np.ndarray, mapped: np.ndarray) -> np.ndarray:
        """(2,) from one frame's (2, GRADIENT_COUNT) gradients and the linear map's point for it."""
        distances = _squared_distances(np.nan_to_num(gradients - self.mean).reshape(1, -1), self.features)[0]
        return mapped + _kernel(distances / self.usual, self.places @ _from_middle(mapped)) @ self.weights


def _from_middle(points: np.ndarray) -> np.ndarray:
    return np.clip(points - 0.5, -_PAST_EDGE, _PAST_EDGE)


def _squared_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.square(rows).sum(axis=1)[:, None] + np.square(columns).sum(axis=1) - 2 * rows @ columns.T


def _kernel(distances: np.ndarray, products: np.ndarray) -> np.ndarray:
    return np.exp(-distances / _LENGTH) + _LINEAR * products
