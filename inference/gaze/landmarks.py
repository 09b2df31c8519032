"""Places on a face that the gaze does not move, found without a learned mesh.

Each is measured from one frame alone, so a profile holds from one day to the next.
"""

import math

import cv2
import numpy as np

from inference.gaze.faces import cascade
from inference.gaze.patches import Patch, peak_near, roll_of
from inference.gaze.pupils import SPAN_PX

# Named from the face's own side. These cascades take in the brow, and hardly follow the pupil.
_EYE_CASCADES = ("righteye_2splits", "lefteye_2splits")
# From the middle of a cascade's window to the eye's, in patch pixels.
_WINDOW_TO_EYE = np.array([[0.3, 6.4], [-1.3, 6.4]])
_WINDOW_PX = ((28, 28), (54, 54))
_SEARCH_PX = 72
# Windows further than this from their median have found a brow or a spectacle frame.
_AGREEING_PX = 5

# The upper face, with the eyes' midpoint at this column and row.
_BAND_SIZE, _BAND_COLUMN, _BAND_ROW = (129, 81), 64, 28
_AXIS_REACH = 6


def haar_eyes(grey: np.ndarray, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(2, 2) the eyes' middles near where they are expected, and (2,) how many windows agree on each."""
    eyes, votes = expected.copy(), np.zeros(2, int)
    scale, roll = math.dist(*expected) / SPAN_PX, roll_of(expected)
    for side, name in enumerate(_EYE_CASCADES):
        centre = expected[side] + 3 * scale * np.array([math.sin(roll), -math.cos(roll)])
        patch = Patch(centre, scale, roll, (_SEARCH_PX, _SEARCH_PX))
        cut = cv2.normalize(patch.cut(grey), np.empty(0), 0, 255, cv2.NORM_MINMAX)
        # Every raw window is kept: their mean is good to a fraction of a pixel, and a grouped box is not.
        windows = np.array(cascade(name).detectMultiScale(cut, 1.12, 0, 0, *_WINDOW_PX)).reshape(-1, 4)
        if len(windows):
            middles = windows[:, :2] + (windows[:, 2:] - 1) / 2
            strays = np.linalg.norm(middles - np.median(middles, axis=0), axis=1)
            agreeing = middles[strays <= max(_AGREEING_PX, strays.min())]
            eyes[side] = patch.to_frame(agreeing.mean(axis=0) + _WINDOW_TO_EYE[side])
            votes[side] = len(agreeing)
    if votes.all() or not votes.any():
        return eyes, votes
    return expected + (eyes - expected).sum(axis=0), votes


def midline(grey: np.ndarray, eyes: np.ndarray) -> np.ndarray:
    """(2, 2) frame pixels on the face's mirror line: between the eyes, and on the nose."""
    scale, roll = math.dist(*eyes) / SPAN_PX, roll_of(eyes)
    below = (_BAND_SIZE[1] // 2 - _BAND_ROW) * scale * np.array([-math.sin(roll), math.cos(roll)])
    patch = Patch(eyes.mean(axis=0) + below, scale, roll, _BAND_SIZE)
    # Logarithms and clipped slopes make the lit and the shaded half of a face look alike.
    shade = cv2.GaussianBlur(cv2.log(patch.cut(grey).astype(np.float32) + 8), (0, 0), 1)
    slope = cv2.Sobel(shade, -1, 1, 0)
    slope = slope / (np.abs(slope) + 2 * np.abs(slope[8:48, 14:-14]).mean() + 1e-6)
    between = _mirror_column(slope[_BAND_ROW - 20 : _BAND_ROW + 16], _AROUND_EYES)
    nose = _mirror_column(slope[_BAND_ROW + 18 : _BAND_ROW + 46], _ALONG_NOSE)
    return patch.to_frame(np.array([[between, _BAND_ROW], [nose, _BAND_ROW + 32]]))


def _around_eyes() -> np.ndarray:
    """Weights for one half of the face, from the mirror line out, with a hole where the iris moves."""
    down, out = np.mgrid[-20:16, 0:52]
    return (1 - np.exp(-((((out - SPAN_PX / 2) / 12) ** 2 + (down / 8) ** 2) ** 2))).astype(np.float32)


_AROUND_EYES = _around_eyes()
_ALONG_NOSE = np.ones((28, 22), np.float32)


def _mirror_column(slope: np.ndarray, weights: np.ndarray) -> float:
    """The column about which horizontal slopes are most nearly opposite."""
    columns = np.arange(_BAND_COLUMN - _AXIS_REACH - 1, _BAND_COLUMN + _AXIS_REACH + 2)
    out = np.arange(weights.shape[1])
    right, left = slope[:, columns[:, None] + out], slope[:, columns[:, None] - out]

    def weighted(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.einsum("rco,rco,ro->c", a, b, weights)

    likeness = -weighted(left, right) / np.sqrt(weighted(left, left) * weighted(right, right) + 1e-9)
    return columns[0] + peak_near(likeness, _AXIS_REACH + 1, _AXIS_REACH)
