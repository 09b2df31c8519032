"""Histograms of oriented gradients (Dalal and Triggs, 2005) of each eye: how it looks, without being a picture."""

import math

import cv2
import numpy as np

from inference.gaze.eyes import GRADIENT_BINS, GRADIENT_CELLS, roll_of
from inference.gaze.patches import Patch

# The cut holds the eye alone, since a brow or a spectacle frame says more about the head than the gaze.
_SPAN_PX, _SIZE, _BLUR_PX = 96, (48, 28), 1.5
_BIN_ANGLES = np.arange(GRADIENT_BINS, dtype=np.float32) * 2 * np.pi / GRADIENT_BINS


def _pooling(length_px: int, cells: int) -> np.ndarray:
    """(cells, length_px) overlapping windows, so that a small slip changes no cell abruptly."""
    pitch = (length_px - 8) / cells
    middles = length_px / 2 + pitch * (np.arange(cells) - (cells - 1) / 2)
    return np.exp(-2 * ((np.arange(length_px) + 0.5 - middles[:, None]) / pitch) ** 2).astype(np.float32)


_ACROSS, _DOWN = (_pooling(length_px, cells) for length_px, cells in zip(_SIZE, GRADIENT_CELLS, strict=True))


def eye_gradients(frame: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """(2, GRADIENT_COUNT) unit vectors. They are of the red channel, which a lens's coating reflects least."""
    histograms = []
    for anchor in anchors:
        cut = Patch(anchor, math.dist(*anchors) / _SPAN_PX, roll_of(anchors), _SIZE).cut(frame)
        red = cv2.GaussianBlur(cut[..., 2].astype(np.float32), (0, 0), _BLUR_PX)
        strength, angle = cv2.cartToPolar(cv2.Sobel(red, -1, 1, 0), cv2.Sobel(red, -1, 0, 1))
        votes = strength * np.maximum(np.cos(angle - _BIN_ANGLES[:, None, None]), 0) ** 3
        cells = (_DOWN @ votes @ _ACROSS.T).ravel() + 1e-6
        histograms.append(np.sqrt(cells / cells.sum()))
    return np.array(histograms)
