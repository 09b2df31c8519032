"""Follows the upper face from frame to frame, to a fraction of a pixel, by optical flow from a keyframe."""

import math

import cv2
import numpy as np

from inference.gaze.patches import Patch, roll_of
from inference.gaze.pupils import SPAN_PX

_SIZE = (144, 112)
_EYE_ROW = 46
# Spots on the brows, temples, nose and cheeks, in patch pixels from between the eyes. None sees a lid.
_HALF = [(8, -20), (22, -22), (36, -23), (50, -19), (55, -3), (6, -4), (8, 12), (24, 20), (44, 19), (13, 34)]
_SPOTS = np.array([(sign * x, y) for x, y in _HALF for sign in (-1, 1)], np.float32) + np.array(
    [_SIZE[0] / 2, _EYE_ROW], np.float32
)
# Where the face's brightness is read: not over the eyes, where glare comes and goes.
_Y, _X = np.mgrid[: _SIZE[1], : _SIZE[0]]
_AROUND_LENSES = np.zeros(_X.shape, np.uint8)
_AROUND_LENSES[16:-16, 24:-24] = 1
_AROUND_LENSES[np.hypot(np.abs(_X - _SIZE[0] / 2) - SPAN_PX / 2, _Y - _EYE_ROW) < SPAN_PX / 3] = 0
_WINDOW = (17, 17)
_AGREEING_PX, _LEAST_AGREEING = 1.5, 7
# Correlation with the keyframe: below the first it is renewed, and below the second the face is lost.
_STALE, _LOST = 0.9, 0.55


class FaceFlow:
    _patch: Patch
    _key: np.ndarray

    def __init__(self, grey: np.ndarray, eyes: np.ndarray) -> None:
        self._rekey(grey, eyes)

    def carry(self, grey: np.ndarray, points: np.ndarray) -> np.ndarray | None:
        """(N, 2) points on the face, the eyes first, moved on from the last frame to this one."""
        before = self._patch
        image = _levelled(before.cut(grey))
        spots, status, _ = cv2.calcOpticalFlowPyrLK(
            self._key, image, _SPOTS, np.empty(0), winSize=_WINDOW, maxLevel=2
        )
        found = status.ravel() > 0
        if found.sum() < _LEAST_AGREEING:
            return None
        motion, agreeing = cv2.estimateAffinePartial2D(
            _SPOTS[found], spots[found], ransacReprojThreshold=_AGREEING_PX
        )
        if motion is None or agreeing.sum() < _LEAST_AGREEING:
            return None
        growth = math.hypot(*motion[:, 0])
        if not 0.8 < growth < 1.25:
            return None
        centre = before.to_frame(motion @ np.append(before.from_frame(before.centre), 1))
        roll = before.roll + math.atan2(motion[1, 0], motion[0, 0])
        self._patch = Patch(centre, before.scale * growth, roll, _SIZE)
        seen, key = self._patch.cut(grey)[16:-24, 16:-16], self._key[16:-24, 16:-16]
        likeness = _likeness(seen, key)
        # Glare on one lens spoils only its half, and a search with one eye would place the eyes far worse.
        if likeness < _LOST and max(map(_likeness, np.hsplit(seen, 2), np.hsplit(key, 2))) < _LOST:
            return None
        points = self._patch.to_frame(before.from_frame(points))
        if likeness < _STALE:
            self._rekey(grey, points[:2])
        return points

    def _rekey(self, grey: np.ndarray, eyes: np.ndarray) -> None:
        scale, roll = math.dist(*eyes) / SPAN_PX, roll_of(eyes)
        below = (_SIZE[1] / 2 - _EYE_ROW) * scale * np.array([-math.sin(roll), math.cos(roll)])
        self._patch = Patch(eyes.mean(axis=0) + below, scale, roll, _SIZE)
        self._key = _levelled(self._patch.cut(grey))


def _likeness(image: np.ndarray, other: np.ndarray) -> float:
    return float(cv2.matchTemplate(image, other, cv2.TM_CCOEFF_NORMED).item())


def _levelled(cut: np.ndarray) -> np.ndarray:
    """Flow assumes constant brightness, which a webcam's exposure does not keep."""
    mean, deviation = cv2.meanStdDev(cut, mask=_AROUND_LENSES)
    gain = 40 / (deviation.item() + 1)
    return cv2.addWeighted(cut, gain, cut, 0, 128 - gain * mean.item())
