"""Tells whether glare, a hand or dark glasses hide an eye."""

import math

import numpy as np

from inference.gaze.eyes import roll_of
from inference.gaze.patches import Patch

# Open or shut, an eye has lashes or an iris darker than the skin around it, by at least this share.
_LEAST_CONTRAST = 0.1
# One eye with under this share of the other's contrast is behind something.
_LEAST_BALANCE = 0.3
# Glare is brighter than the skin and nearly clipped. It hides an eye when it covers this much of the iris.
_GLARE_LEVEL, _GLARE_OVER_SKIN, _GLARE_SHARE = 225, 1.1, 0.45
# No skin, and no white or iris of an eye, is this much bluer or greener than red: a factor, and levels on top.
_TINT, _TINT_LEVEL = 1.25, 20
# Shares of the width in which the iris moves, in spans, that such glare covers on a hidden and on a clear eye.
_TINTED_SHARE, _CLEAR_SHARE, _IRIS_SPANS = 0.7, 0.1, 0.36
# Glare that passes from eye to eye as the head turns does less harm than changing eyes with it.
_LASTING_S = 2.0


def visible_eyes(cuts: list[np.ndarray]) -> np.ndarray:
    """(2,) from the grey cuts of `eye_patches`."""
    contrast, glare = np.zeros(2), np.zeros(2)
    for side, cut in enumerate(cuts):
        skin = _levels(cut, 0.6)[0]
        # Three columns are averaged, so that the grain of a dim frame does not pass for an eye.
        darkest, brightest = _levels(cut[9:24, 9:36].reshape(15, 9, 3).mean(axis=2), 0.03, 0.9)
        contrast[side] = (min(brightest, 1.2 * skin) - darkest) / (skin + 8)
        glare[side] = (cut[11:22, 15:30] > max(_GLARE_LEVEL, min(250, _GLARE_OVER_SKIN * skin))).mean()
    return (contrast > max(_LEAST_CONTRAST, _LEAST_BALANCE * contrast.max())) & (glare < _GLARE_SHARE)


class TintWatch:
    """Notices an eye that a lens's coating has turned blue or green, while the other is clear."""

    def __init__(self) -> None:
        self._clear_s = np.full(2, -math.inf)

    def clear_eyes(self, frame: np.ndarray, anchors: np.ndarray, time_s: float) -> np.ndarray:
        """(2,) False for such an eye."""
        shares = np.zeros(2)
        for side, anchor in enumerate(anchors):
            cut = Patch(anchor, _IRIS_SPANS * math.dist(*anchors) / 12, roll_of(anchors), (12, 6)).cut(frame)
            shares[side] = (cut[..., :2].max(axis=2) > _TINT * cut[..., 2] + _TINT_LEVEL).mean()
        self._clear_s[(shares < _TINTED_SHARE) | (shares.min() > _CLEAR_SHARE)] = time_s
        return np.abs(time_s - self._clear_s) < _LASTING_S


def _levels(image: np.ndarray, *shares: float) -> list[float]:
    ordered = np.sort(image, axis=None)
    return [float(ordered[int(share * ordered.size)]) for share in shares]
