"""The camera's own motion, measured on the ground about the subject's feet. Points are complex, x + iy.

The whole background would mislead: under a moving camera, a far hillside slides the other way from near rocks.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.subject.masks import Mask, grey_crop, whole
from inference.support.flow import tracked_corners

_TRACKED_SIDE_PX = 640
# The ground is sought this far above, below and beside the subject's lowest point, in its heights.
_ABOVE, _BELOW, _BESIDE = 0.15, 0.12, 0.25
_LEAST_CORNERS = 6
_STILL_PX = 0.08


@dataclass(frozen=True, eq=False)
class CameraMotion:
    """One row a frame: what `ground_step` found since the frame before."""

    shifts: np.ndarray
    twists: np.ndarray

    @classmethod
    def fixed(cls, count: int) -> "CameraMotion":
        return cls(np.zeros(count, complex), np.ones(count, complex))

    @property
    def zooms(self) -> np.ndarray:
        return np.cumprod(np.abs(self.twists))

    @property
    def rolls(self) -> np.ndarray:
        return np.cumsum(np.angle(self.twists))


def tracked_grey(frame: np.ndarray) -> np.ndarray:
    """The picture that `ground_step` compares."""
    shrink = min(1.0, _TRACKED_SIDE_PX / max(frame.shape[:2]))
    size = (max(1, round(frame.shape[1] * shrink)), max(1, round(frame.shape[0] * shrink)))
    return grey_crop(frame, whole(frame), size)


def ground_step(
    before: np.ndarray, mask: Mask, grey: np.ndarray, frame: np.ndarray
) -> tuple[complex, complex]:
    """How the picture of a subject that stood still would have moved, and the camera's zoom and roll as a factor."""
    size, shrink = (grey.shape[1], grey.shape[0]), grey.shape[1] / frame.shape[1]
    halves = cv2.pyrDown(before), cv2.pyrDown(grey)
    outside = mask.over(whole(frame), (halves[0].shape[1], halves[0].shape[0])) < -1
    around = cv2.erode(outside.view(np.uint8), np.ones((7, 7), np.uint8))
    starts, ends = (2 * points for points in tracked_corners(*halves, around, 16, 120))
    # Under a tripod, all that moves about the feet is a shadow or a leash.
    if len(starts) < _LEAST_CORNERS or np.median(np.abs(ends - starts).max(axis=1)) < _STILL_PX:
        return 0, 1
    around = cv2.resize(around, size, interpolation=cv2.INTER_NEAREST)
    fit = cv2.estimateAffinePartial2D(starts, ends, method=cv2.LMEDS)[0]
    twist = 1 if fit is None else complex(fit[0, 0], fit[1, 0])
    left, top, width, height = np.multiply(mask.box if mask.shows else mask.window, shrink)
    feet = complex(left + width / 2, top + height)
    for reach in (height, 2.5 * height):
        corners = (left - _BESIDE * reach, feet.imag - _ABOVE * reach, left + width + _BESIDE * reach)
        x0, y0, x1, y1 = np.array([*corners, feet.imag + _BELOW * reach]).clip(0).astype(int)
        ground = np.zeros_like(around)
        ground[y0:y1, x0:x1] = around[y0:y1, x0:x1]
        near = tracked_corners(before, grey, ground, max(3, reach / 30), 60)
        if len(near[0]) >= _LEAST_CORNERS:
            starts, ends = near
            break
    first, last = starts @ np.array([1, 1j]), ends @ np.array([1, 1j])
    shifts = last - first + (twist - 1) * (feet - 0.5j * height - first)
    return complex(np.median(shifts.real), np.median(shifts.imag)) / shrink, twist
