"""Bends one keyframe into the wanted pose, for keys that cannot be mixed. It cannot tear or turn see-through."""

import cv2
import numpy as np

from inference.inbetween.model import Prediction
from inference.inbetween.motion import CELL_PX, Motion
from inference.support.flow import warp_extended

# Paths are smoothed over the first of these many cells that leaves the figure this share of its area everywhere.
_STIFFNESSES, _LEAST_AREA = (0.8, 1.3, 1.8, 2.5, 3.4), 0.35
# A key with a third more area than the other leads even from three times as far away.
_FULLNESS = 4


def leading_path(motion: Motion, paths: np.ndarray, time: float, may_fold: bool) -> tuple[int, np.ndarray]:
    """The key that shows more of the figure, unless the other is much nearer, and its smoothed path."""
    bodies = [
        cv2.resize(key[..., 5], paths.shape[2:0:-1], interpolation=cv2.INTER_AREA) for key in motion.keys
    ]
    key = int(bodies[1].mean() ** _FULLNESS * time > bodies[0].mean() ** _FULLNESS * (1 - time))
    weight = np.dstack([bodies[key] + np.float32(0.03)] * 2)
    for cells in _STIFFNESSES:
        path = np.divide(*(cv2.GaussianBlur(each, (0, 0), cells) for each in (paths[key] * weight, weight)))
        slopes = np.stack([np.gradient(path / CELL_PX, axis=axis) for axis in (1, 0)], -1) + np.eye(2)
        if may_fold or np.linalg.det(slopes[bodies[key] > 64]).min(initial=1) > _LEAST_AREA:
            break
    return key, path


def bent(key: int, path: np.ndarray) -> Prediction:
    onward = cv2.resize(path, None, fx=CELL_PX, fy=CELL_PX)
    back = -onward
    for _ in range(12):
        back = (back - warp_extended(onward, back)) / 2
    return Prediction(np.stack([back, back]), np.full(back.shape[:2], 1 - key, np.float32))
