"""What comes and goes in a subject's cut-outs without being part of it: a ball, a leash, or a mask that strays."""

from dataclasses import replace

import cv2
import numpy as np

from game.textures.cutouts import Cutouts, pack

_COUNTED_SIDE_PX = 96
# The usual change of colours from frame to frame counts as this much roughness, so that a ball counts as far more.
_PROP_ROUGHNESS, _LEAST_CHANGE = 0.45, 0.03
# A subject's colours stay within this of its usual ones, however it turns. Another shot's or thing's do not.
_STRAYED = 0.5
# In the body's lengths, a leash is narrower than the first, and longer than the second.
_LEASH_WIDTH, _LEASH_LENGTH = 0.028, 0.13
# What is there in more than this share of the frames is a horn or a whisker, or a leash that does not flicker.
_ITS_OWN = 0.8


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


def without_leashes(cutouts: Cutouts, clear: np.ndarray, length_px: float) -> Cutouts:
    """Less the long thin lines that rise from the body in some frames. One that trails is too like a leg to take."""
    trimmed = {at: _unleashed(cutouts, at, length_px / cutouts.zoom) for at in np.flatnonzero(clear).tolist()}
    changed = {at: packed for at, packed in trimmed.items() if packed}
    if len(changed) > _ITS_OWN * len(trimmed):
        return cutouts
    return replace(cutouts, packed=tuple(changed.get(at, each) for at, each in enumerate(cutouts.packed)))


def _unleashed(cutouts: Cutouts, frame: int, length_px: float) -> bytes | None:
    rgba = cutouts[frame]
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(_LEASH_WIDTH * length_px) | 1,) * 2)
    body = cv2.morphologyEx(rgba[..., 3] // 128, cv2.MORPH_OPEN, disc, borderValue=(0,))
    thin = (rgba[..., 3] > 0) & (cv2.dilate(body, np.ones((5, 5), np.uint8)) == 0)
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(thin.view(np.uint8))
    is_high = centres[:, 1] + cutouts.corners[frame, 1] / cutouts.zoom < 0
    leashes = (is_high & (np.hypot(*boxes[:, 2:4].T) > _LEASH_LENGTH * length_px))[labels] & thin
    rgba[leashes] = 0
    return pack(rgba) if leashes.any() else None
