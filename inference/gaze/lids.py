"""Measures the lids from the brightness of an eye patch, for the classic method."""

import cv2
import numpy as np

from inference.gaze.pupils import EYE_SIZE


def lid_and_opening(eye: np.ndarray, pupil: np.ndarray) -> tuple[float, float]:
    column = cv2.getRectSubPix(eye, (7, 21), (float(pupil[0]), float(pupil[1]))).mean(axis=1)
    skin = float(np.percentile(eye, 70))
    dark = np.clip(1 - column / (skin + 1), 0, 1)
    return EYE_SIZE[1] // 2 - pupil[1] + 4, float(dark[6:15].mean()) / 0.5
