"""A cut-out's colours, which tell when a ball comes and goes, and when a mask has strayed."""

import cv2
import numpy as np

_COUNTED_SIDE_PX = 96
# The usual change of colours from frame to frame counts as this much roughness, so that a ball counts as far more.
_PROP_ROUGHNESS, _LEAST_CHANGE = 0.45, 0.03
# A subject's colours stay within this of its usual ones, however it turns. Another shot's or thing's do not.
_STRAYED = 0.5


def colour_roots(rgba: np.ndarray) -> np.ndarray:
    """(64,): the root of each colour's share. The root makes a small ball count, where the pixels' sum misses it."""
    step = max(rgba.shape) // _COUNTED_SIDE_PX + 1
    small = np.ascontiguousarray(rgba[::step, ::step])
    counts = cv2.calcHist([small], [0, 1, 2], small[..., 3] // 200, [4] * 3, [0, 256] * 3).ravel()
    return np.sqrt(counts / max(counts.sum(), 1))


def prop_features(roots: np.ndarray) -> np.ndarray:
    """From the (n, 64) `colour_roots` of frames in their order, rows whose distance is a roughness."""
    usual = np.median(np.linalg.norm(np.diff(roots, axis=0), axis=1)) if len(roots) > 1 else 1
    return (roots - roots.mean(axis=0)) * (_PROP_ROUGHNESS / max(usual, _LEAST_CHANGE))


def strays(roots: np.ndarray) -> np.ndarray:
    """(n,) bool: those of (n, 64) `colour_roots` that are far from the most usual one."""
    usual = roots[np.linalg.norm(roots - np.median(roots, axis=0), axis=1).argmin()]
    return np.linalg.norm(roots - usual, axis=1) > _STRAYED
