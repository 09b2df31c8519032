"""Places the eyes by Haar cascades, from one frame alone, so that a profile holds from day to day."""

import math

import cv2
import numpy as np

from inference.gaze.eyes import roll_of
from inference.gaze.faces import cascade
from inference.gaze.patches import Patch
from inference.gaze.pupils import SPAN_PX

# Named from the face's own side. These cascades take in the brow, and hardly follow the pupil.
_EYE_CASCADES = ("righteye_2splits", "lefteye_2splits")
# From the middle of a cascade's window to the eye's, in patch pixels.
_WINDOW_TO_EYE = np.array([[0.3, 6.4], [-1.3, 6.4]])
_WINDOW_PX = ((28, 28), (54, 54))
_SEARCH_PX = 72
# Windows further than this from their median have found a brow or a spectacle frame.
_AGREEING_PX = 5


def haar_windows(grey: np.ndarray, expected: np.ndarray, side: int) -> tuple[Patch, np.ndarray]:
    """The patch around one of the (2, 2) eyes, and (N, 4) left, top, width and height of the windows in it."""
    scale, roll = math.dist(*expected) / SPAN_PX, roll_of(expected)
    centre = expected[side] + 3 * scale * np.array([math.sin(roll), -math.cos(roll)])
    patch = Patch(centre, scale, roll, (_SEARCH_PX, _SEARCH_PX))
    cut = cv2.normalize(patch.cut(grey), np.empty(0), 0, 255, cv2.NORM_MINMAX)
    # Every raw window is kept: their mean is good to a fraction of a pixel, and a grouped box is not.
    return patch, np.reshape(
        cascade(_EYE_CASCADES[side]).detectMultiScale(cut, 1.12, 0, 0, *_WINDOW_PX), (-1, 4)
    )


def haar_eyes(grey: np.ndarray, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(2, 2) the eyes' middles near where they are expected, and (2,) how many windows agree on each."""
    eyes, votes = expected.copy(), np.zeros(2, int)
    for side in (0, 1):
        patch, windows = haar_windows(grey, expected, side)
        if len(windows):
            middles = windows[:, :2] + (windows[:, 2:] - 1) / 2
            strays = np.linalg.norm(middles - np.median(middles, axis=0), axis=1)
            agreeing = middles[strays <= max(_AGREEING_PX, strays.min())]
            eyes[side] = patch.to_frame(agreeing.mean(axis=0) + _WINDOW_TO_EYE[side])
            votes[side] = len(agreeing)
    if votes.all() or not votes.any():
        return eyes, votes
    return expected + (eyes - expected).sum(axis=0), votes
