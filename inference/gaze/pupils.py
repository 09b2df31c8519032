"""Finds both pupils in upright eye patches: Hough circles propose, and a ring-and-darkness score refines."""

import math

import cv2
import numpy as np

from inference.gaze.eyes import roll_of
from inference.gaze.hough import dark_circles
from inference.gaze.patches import Patch, peak_near

# Patches have this many pixels between the eyes, which makes an iris about 11 px across.
SPAN_PX = 64
EYE_SIZE = (45, 33)
_IRIS_PX = 5.4
# Where a pupil can be, from the patch's middle.
_REACH_X, _REACH_Y = 13, 8
# The rest were tuned on BioID and ClearDepth.
# Gradients well above this, in patch deviations a pixel, all count alike, so one hard edge is no ring.
_SOFT_EDGE = 0.45
# How much darkness counts beside the rim.
_WHOLE_DARKNESS, _SIDES_DARKNESS = 0.15, 0.3
# Score lost 10 px from the middle, across and down. It picks between peaks and does not move them.
_PRIOR_X, _PRIOR_Y = 0.11, 0.45
# Score gained for looking the same way as the other eye.
_PAIR_BONUS, _PAIR_PX = 0.24, 4.0
# A pupil lies within this distance of a Hough circle's centre.
_CIRCLE_PX = 3
_SIDES_REACH = 2
_USUAL_OPENING = 0.12

_Y, _X = np.mgrid[: EYE_SIZE[1], : EYE_SIZE[0]].astype(np.float32)
_ACROSS, _DOWN = _X - EYE_SIZE[0] // 2, _Y - EYE_SIZE[1] // 2
_PRIOR = np.where(
    (np.abs(_ACROSS) <= _REACH_X) & (np.abs(_DOWN) <= _REACH_Y),
    -_PRIOR_X * (_ACROSS / 10) ** 2 - _PRIOR_Y * (_DOWN / 10) ** 2,
    -np.inf,
)
_UNDER_BROW = np.exp(-((_ACROSS / 9) ** 2) / 2 - ((_DOWN - 1) / 11) ** 4)
_GLINT = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))


def _rim(width_px: float, top: float, bottom: float, rise_px: float) -> tuple[np.ndarray, np.ndarray]:
    """Kernels of outward unit vectors on an iris's rim, weighted less where the lids cover it."""
    y, x = np.mgrid[-8:9, -8:9] + np.array([rise_px, 0])[:, None, None]
    radius = np.hypot(x, y) + 1e-6
    weight = np.exp(-(((radius - _IRIS_PX) / width_px) ** 2) / 2)
    weight *= (x**2 + np.where(y < 0, top, bottom) * y**2) / radius**2
    weight /= weight.sum()
    return (weight * x / radius).astype(np.float32), (weight * y / radius).astype(np.float32)


# A thin, nearly whole rim tells an iris from other dark spots. Its two sides alone, taken broadly, then
# place it across the eye with half the noise, since the lids do not touch them.
_WHOLE_RIM = _rim(0.6, top=0.2, bottom=0.7, rise_px=0)
_RIM_SIDES = _rim(1.2, top=0.1, bottom=0.2, rise_px=1)


def eye_patches(eyes: np.ndarray) -> list[Patch]:
    """One for each of (2, 2) eye middles."""
    return [Patch(eye, math.dist(*eyes) / SPAN_PX, roll_of(eyes), EYE_SIZE) for eye in eyes]


def without_glints(cut: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(cv2.morphologyEx(cut, cv2.MORPH_OPEN, _GLINT).astype(np.float32), (0, 0), 0.7)


def find_pupils(eyes: list[np.ndarray], visible: np.ndarray) -> np.ndarray:
    """(2, 2) patch pixels, from both patches after `without_glints`. NaN for an eye that has no circle."""
    scores = [_iris_scores(eye) for eye in eyes]
    ranks = [
        np.where(_near(dark_circles(eye)), whole + _PRIOR, -np.inf)
        for (whole, _), eye in zip(scores, eyes, strict=True)
    ]
    circled = np.isfinite(ranks).any(axis=(1, 2))
    pupils = np.full((2, 2), np.nan)
    for side in np.flatnonzero(circled):
        x, y = _highest(ranks[1 - side])
        agreement = np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / (2 * _PAIR_PX**2))
        bonus = _PAIR_BONUS * (visible & circled)[1 - side]
        pupils[side] = _refined(*scores[side], *_highest(ranks[side] + bonus * agreement))
    return pupils


def _refined(whole: np.ndarray, sides: np.ndarray, x: int, y: int) -> tuple[float, float]:
    row = peak_near(whole[:, x], y, 1)
    across = cv2.getRectSubPix(sides, (EYE_SIZE[0], 3), (EYE_SIZE[0] // 2, row)).sum(0)
    return peak_near(across, x, _SIDES_REACH), row


def shadow_row(eye: np.ndarray) -> float:
    """The mean row of the eye's darkness. Lashes and iris sink together, and this is steadier than either."""
    darkness = np.maximum(np.sort(eye, axis=None)[int(0.6 * eye.size)] - eye, 0) ** 2 * _UNDER_BROW + 1e-6
    return float((darkness * _Y).sum() / darkness.sum())


def opening(eye: np.ndarray) -> float:
    """About 1 for an open eye. A lid hides the iris's upright edges and lightens the place where it was."""
    skin = np.sort(eye, axis=None)[int(0.67 * eye.size)]
    shade = cv2.GaussianBlur(eye, (0, 0), 0.8) / (skin + 4)
    upright_edges = np.sqrt(np.mean(cv2.Sobel(shade, -1, 1, 0, scale=1 / 8)[13:23, 11:34] ** 2))
    darkness = max(1.15 - float(shade[12:18, 14:31].mean()), 0.01)
    return math.sqrt(upright_edges * darkness) / _USUAL_OPENING


def _iris_scores(eye: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """High at the middle of a dark disc the size of an iris: by its whole rim, and by the rim's sides."""
    mean, deviation = cv2.meanStdDev(eye[8:-8, 8:-8])
    eye = (eye - mean.item()) / (deviation.item() + 1)
    dx, dy = cv2.Sobel(eye, -1, 1, 0, scale=1 / 8), cv2.Sobel(eye, -1, 0, 1, scale=1 / 8)
    strength = (cv2.magnitude(dx, dy) + _SOFT_EDGE) / (1 + 2 * _SOFT_EDGE)
    dx, dy = dx / strength, dy / strength
    whole, sides = (
        cv2.filter2D(dx, -1, rim[0]) + cv2.filter2D(dy, -1, rim[1]) for rim in (_WHOLE_RIM, _RIM_SIDES)
    )
    return (
        whole - _WHOLE_DARKNESS * cv2.GaussianBlur(eye, (0, 0), 3.0),
        sides - _SIDES_DARKNESS * cv2.GaussianBlur(eye, (0, 0), 2.0),
    )


def _near(centres: np.ndarray) -> np.ndarray:
    """A mask of a patch."""
    near = np.zeros(_X.shape, np.uint8)
    for x, y in centres.tolist():
        cv2.circle(near, (x, y), _CIRCLE_PX, (1,), cv2.FILLED)
    return near > 0


def _highest(score: np.ndarray) -> tuple[int, int]:
    y, x = divmod(int(score.argmax()), score.shape[1])
    return x, y
