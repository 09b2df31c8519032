"""A close-up of the eyes, with what the Haar cascades and the Hough transform find in it, for showing."""

import math

import cv2
import numpy as np

from inference.gaze.close_up import CloseUp
from inference.gaze.eyes import Eyes
from inference.gaze.haar_eyes import haar_windows
from inference.gaze.hough import dark_circles
from inference.gaze.patches import Patch
from inference.gaze.pupils import eye_patches, without_glints

_CLOSE_UP_PX, _CLOSE_UP_SPAN_PX = (400, 225), 190
_IRIS_SPANS = 0.085


def close_up_of(frame: np.ndarray, eyes: Eyes) -> CloseUp:
    """`frame` is BGR, and upright as the tracker had it."""
    grey, span_px = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), math.dist(*eyes.anchors)
    close_up = Patch(eyes.anchors.mean(axis=0), span_px / _CLOSE_UP_SPAN_PX, eyes.roll, _CLOSE_UP_PX, True)
    boxes, circles = [], []
    for side, patch in enumerate(eye_patches(eyes.anchors)):
        search, windows = haar_windows(grey, eyes.anchors, side)
        if len(windows):
            corners = close_up.from_frame(
                search.to_frame(np.median(windows, axis=0).reshape(2, 2).cumsum(axis=0))
            )
            boxes.append((*corners.min(axis=0), *np.ptp(corners, axis=0)))
        circles += list(close_up.from_frame(patch.to_frame(dark_circles(without_glints(patch.cut(grey))))))
    picture = cv2.cvtColor(close_up.cut(frame), cv2.COLOR_BGR2RGB)
    pupils = close_up.from_frame(eyes.pupils[eyes.usable])
    return CloseUp(picture, np.array(boxes), np.array(circles), pupils, _IRIS_SPANS * _CLOSE_UP_SPAN_PX)
