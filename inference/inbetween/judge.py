"""The one judge of painted frames, for the command, the editor and the engine. It looks only at the pictures."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from inference.inbetween.crop import Backdrop, Crop, shifted
from inference.inbetween.motion import bodies_of, hill, relief
from inference.inbetween.travel import centre_of
from inference.support.flow import dense_flow, warp

# A painted body may stray this far outside the keyframes' range of area: less is a lost limb, more a double.
_AREA_SLACK = 0.1
# The share of the body that may be see-through beyond what the keyframes have.
_MOST_GHOST = 0.1
# The share of the keyframes' contrast that must survive.
_LEAST_CONTRAST = 0.68
# The largest step must be at most this share of the gap, or the in-betweens smooth nothing.
_LARGEST_STEP = 0.97
# A pixel is unexplained this many levels out, and a frame doubtful with this share of them. Tuned on rendered cycles.
_MISMATCH_LEVEL, _MOST_DOUBT = 24, 0.05


def fault(first: np.ndarray, painted: Sequence[np.ndarray], last: np.ndarray) -> str | None:
    """What is wrong with the frames that were painted between two keys, or None. All are RGBA of one size."""
    if np.array_equal(first, last):
        return None
    inks = _staged([first, *painted, last])
    areas, ghosts, contrasts = np.transpose([_looks(ink) for ink in inks])
    ends = [0, -1]
    if areas[1:-1].min() < (1 - _AREA_SLACK) * areas[ends].min():
        return "part of the body vanishes"
    if areas[1:-1].max() > (1 + _AREA_SLACK) * areas[ends].max():
        return "part of the body is doubled"
    if ghosts[1:-1].max() > ghosts[ends].max() + _MOST_GHOST:
        return "the body turns see-through"
    if contrasts[1:-1].min() < _LEAST_CONTRAST * contrasts[ends].min():
        return "the detail is smeared"
    steps = [cv2.norm(before, after) for before, after in pairwise(inks)]
    if min(steps) == 0 and max(steps) > _LARGEST_STEP * cv2.norm(inks[0], inks[-1]) > 0:
        return "it is as rough as the cut"
    if max(doubt(inks[0], ink, inks[-1]) for ink in inks[1:-1]) > _MOST_DOUBT:
        return "a limb may be out of shape"
    return None


def doubt(first: np.ndarray, frame: np.ndarray, last: np.ndarray) -> float:
    """The share of the figure that flow cannot carry from a key into the frame, or back. All are inks."""
    inks = [first, frame, last]
    bodies = bodies_of(inks)
    reliefs = [relief(ink, hill(body)) for ink, body in zip(inks, bodies, strict=True)]

    def unexplained(wanted: int, source: int) -> float:
        carried = warp(reliefs[source], dense_flow(reliefs[wanted], reliefs[source]))
        return int(np.count_nonzero(cv2.absdiff(carried, reliefs[wanted]) > _MISMATCH_LEVEL))

    misses = [unexplained(*pair) for pair in ((1, 0), (1, 2), (0, 1), (2, 1))]
    return sum(misses) / len(misses) / max(1, cv2.countNonZero(bodies[1]))


def _staged(frames: list[np.ndarray]) -> list[np.ndarray]:
    backdrop = Backdrop.behind(frames[0], frames[-1])
    inks = [backdrop.ink(frame) for frame in frames]
    if not backdrop.scenery:
        inks = [_centred(ink, inks[0]) for ink in inks]
    stage = Crop.around(inks, backdrop.scenery, sketched=False)
    return [stage.work_ink(stage.cropped(ink)) for ink in inks]


def _centred(ink: np.ndarray, like: np.ndarray) -> np.ndarray:
    """Travel is no fault, so a figure that has gone far is put back."""
    ours, theirs = centre_of(ink), centre_of(like)
    return ink if ours is None or theirs is None else shifted(ink, theirs - ours)


def _looks(ink: np.ndarray) -> tuple[float, float, float]:
    """Its area, the share of that which is see-through, and its contrast."""
    alpha = ink[..., 3] / 255
    haze = (alpha > 0.15) & (cv2.dilate(alpha, np.ones((3, 3))) < 0.85)
    contrast = math.hypot(cv2.norm(ink[1:], ink[:-1]), cv2.norm(ink[:, 1:], ink[:, :-1]))
    return alpha.sum(), haze.sum() / max(alpha.sum(), 1), contrast
