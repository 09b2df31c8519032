"""Judges blinks from how open the eyes are against how open they have lately been."""

from collections import deque

import numpy as np


class BlinkDetector:
    def __init__(self) -> None:
        self._recent: deque[np.ndarray] = deque(maxlen=20)

    def shut(self, openings: np.ndarray, visible: np.ndarray, time_s: float) -> np.ndarray:
        self._recent.append(openings)
        return openings < 0.6 * np.median(self._recent, axis=0)
