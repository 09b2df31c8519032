"""A subject's own travel: its motion less that of the ground about its feet. Points are complex, x + iy.

The whole background would mislead: under a moving camera, a far hillside slides the other way from near rocks.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, percentile_filter

from inference.subject.masks import Mask, grey_crop, whole
from inference.support.flow import tracked_corners

_TRACKED_SIDE_PX = 854
# The ground is sought this far above, below and beside the subject's lowest point, in its heights.
_ABOVE, _BELOW, _BESIDE = 0.15, 0.12, 0.25
_LEAST_CORNERS = 6
# A subject that shows less of itself than this share of what it does at about that time is behind something.
_LEAST_SHOWN, _MOST_SHOWN, _ABOUT_S = 0.72, 1.5, 2.0
# So is one whose largest piece is less than this share of it.
_IN_ONE_PIECE = 0.93
# Changes of size and tilt slower than this are approach and slope. Quicker ones are the gait, or the camera's shake.
_TREND_S = 0.7


@dataclass(frozen=True, eq=False)
class Travel:
    """One row a frame. A frame's pixel p lies at `(p - centres) * steadying + path` in a steady world."""

    centres: np.ndarray  # complex, in the frame
    steadying: np.ndarray  # complex: the scale and the turn that undo zoom, approach and roll
    path: np.ndarray  # complex, at the subject's usual size
    shows: np.ndarray  # bool
    hidden: np.ndarray  # bool: partly, or wholly
    cut_off: np.ndarray  # bool, by the frame's edge
    size_px: float  # its usual longest side
    camera_px: float  # how far the ground moved in the picture, all told


def measure_travel(frames: Iterable[np.ndarray], masks: list[Mask], frame_s: float) -> Travel:
    """At least one mask must show the subject."""
    shapes, before = [], None
    steps: list[tuple[complex, complex]] = []
    for frame, mask in zip(frames, masks, strict=True):
        shrink = min(1.0, _TRACKED_SIDE_PX / max(frame.shape[:2]))
        size = (max(1, round(frame.shape[1] * shrink)), max(1, round(frame.shape[0] * shrink)))
        grey = grey_crop(frame, whole(frame), size)
        shapes.append(_shape(mask, frame))
        steps.append(_ground_step(*before, grey, frame) if before else (0, 1))
        before = (grey, mask)
    areas, across, down, heights, sides, pieces, cut_off = np.array(shapes).T
    shifts, twists = np.array(steps, complex).T
    shows, cut_off = areas > 0, cut_off > 0
    centres = _bridged(across + 1j * down, shows)
    camera = np.cumsum(np.log(twists))
    hidden = _hidden(areas / np.exp(2 * camera.real), pieces, frame_s)
    clear = next(each for each in (~hidden & ~cut_off, ~hidden, shows) if each.any())
    sizes = _trend(_bridged(np.log(np.maximum(heights, 1)) - camera.real, clear), frame_s) + camera.real
    rolls = camera.imag - _trend(camera.imag, frame_s)
    steadying = np.exp(np.median(sizes[clear]) - sizes - 1j * rolls)
    own_steps = np.diff(centres, prepend=centres[0]) - shifts
    size_px = float(np.median((sides * np.abs(steadying))[clear]))
    path = np.cumsum(own_steps * steadying)
    return Travel(centres, steadying, path, shows, hidden, cut_off, size_px, float(np.abs(shifts).sum()))


def smoothed(values: np.ndarray, sigma: float) -> np.ndarray:
    """Gaussian. The ends are continued straight, so that a trend keeps its slope."""
    margin = int(4 * sigma) + 1
    along = np.arange(len(values))
    line = np.polyval(np.polyfit(along, values, min(1, len(values) - 1)), along)
    padded = np.pad(values - line, margin, mode="reflect")
    return line + gaussian_filter1d(padded, sigma)[margin:-margin]


def _trend(values: np.ndarray, frame_s: float) -> np.ndarray:
    return smoothed(values, _TREND_S / frame_s)


def _bridged(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])


def _hidden(areas: np.ndarray, pieces: np.ndarray, frame_s: float) -> np.ndarray:
    shows, reach = areas > 0, max(3, round(_ABOUT_S / frame_s))
    # Mirrored ends would make the start of an approach look small, and so hidden.
    usual = percentile_filter(_bridged(areas, shows), 65, reach, mode="nearest")
    return ~shows | (areas < _LEAST_SHOWN * usual) | (areas > _MOST_SHOWN * usual) | (pieces < _IN_ONE_PIECE)


def _shape(mask: Mask, frame: np.ndarray) -> tuple[float, ...]:
    """Its area, centre, height, longest side, the share of its largest piece, and whether it meets an edge."""
    if not mask.shows:
        return (0.0,) * 7
    moments = cv2.moments((0.5 + mask.logits / 2).clip(0, 1))
    centre = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) * mask.cell_px + mask.window[
        :2
    ]
    left, top, width, height = mask.box
    # The box alone jumps with a raised tail, and the spread alone with a lowered head.
    tall = (height * 4 * (moments["mu02"] / moments["m00"]) ** 0.5 * mask.cell_px[1]) ** 0.5
    pieces = cv2.connectedComponentsWithStats((mask.logits > 0).view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    gaps = (left, top, frame.shape[1] - left - width, frame.shape[0] - top - height)
    return mask.area_px, *centre, tall, max(width, height), pieces.max() / pieces.sum(), min(gaps) < 1


def _ground_step(
    before: np.ndarray, mask: Mask, grey: np.ndarray, frame: np.ndarray
) -> tuple[complex, complex]:
    """How the picture of a subject that stood still would have moved, and the camera's zoom and roll as a factor."""
    size, shrink = (grey.shape[1], grey.shape[0]), grey.shape[1] / frame.shape[1]
    halves = cv2.pyrDown(before), cv2.pyrDown(grey)
    outside = mask.over(whole(frame), (halves[0].shape[1], halves[0].shape[0])) < -1
    around = cv2.erode(outside.view(np.uint8), np.ones((7, 7), np.uint8))
    starts, ends = (2 * points for points in tracked_corners(*halves, around, 16, 120))
    if len(starts) < _LEAST_CORNERS:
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
