"""What the network is shown for unsketched frames: both keyframes, and hints from untrained flow."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.inbetween.ink import grey
from inference.inbetween.lines import enclosed
from inference.support.flow import Search, dense_flow, warp_extended

# The network matches the keys cell by cell.
CELL_PX = 4
_SLOPE_PX = 6
# Hints are only a cell fine, so they are searched at half size.
_SEARCH = Search(finest_scale=1)
# Art is hollow, as line art is, when its lines shut in this many times their own area.
_HOLLOW = 1.7
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


@dataclass(frozen=True)
class Motion:
    keys: np.ndarray  # uint8 (2, H, W, 6): ink, a hill of the figure's shape, and that shape
    outer: np.ndarray  # uint8 (2, H, W, 5): the ink and hill of the keys before and after, or blanks
    # float32 (2, H / 4, W / 4, 5): dense flow to the other key; acceleration, from the key on its other side;
    # and how badly that key fits, or -1 without one.
    hints: np.ndarray


def study(inks: Sequence[np.ndarray], outer: Sequence[np.ndarray | None] = (None, None)) -> Motion:
    """Takes two inks whose sides divide by 8. `outer` are the keys before and after."""
    bodies = bodies_of([*inks, *outer])
    hills = [hill(body) for body in bodies[:2]]
    reliefs = [relief(*pair) for pair in zip(inks, hills, strict=True)]
    cells = (inks[0].shape[1] // CELL_PX, inks[0].shape[0] // CELL_PX)
    hints, others = np.zeros((2, *cells[::-1], 5), np.float32), np.zeros((2, *inks[0].shape[:2], 5), np.uint8)
    for key, beyond in enumerate(outer):
        onward = dense_flow(reliefs[key], reliefs[1 - key], _SEARCH)
        hints[key, ..., :2], hints[key, ..., 4] = cv2.resize(onward, cells, interpolation=cv2.INTER_AREA), -1
        if beyond is not None:
            heights = hill(bodies[2 + key])
            others[key], behind = np.dstack([beyond, heights]), relief(beyond, heights)
            back = dense_flow(reliefs[key], behind, _SEARCH)
            miss = cv2.absdiff(warp_extended(behind, back), reliefs[key]) / np.float32(16)
            bends = np.dstack([onward + back, miss])
            hints[key, ..., 2:] = cv2.resize(bends, cells, interpolation=cv2.INTER_AREA)
    keys = np.stack([np.dstack(planes) for planes in zip(inks, hills, bodies[:2], strict=True)])
    return Motion(keys, others, hints)


def bodies_of(inks: Sequence[np.ndarray | None]) -> list:
    """Each ink's alpha; or if the first two are hollow, all that its lines shut in."""
    alphas: list = [None if ink is None else ink[..., 3] for ink in inks]
    shut_in = sum(cv2.countNonZero(filled(alpha)) for alpha in alphas[:2])
    hollow = shut_in > _HOLLOW * sum(map(np.count_nonzero, alphas[:2]))
    return [filled(alpha) if hollow and alpha is not None else alpha for alpha in alphas]


def filled(lines: np.ndarray) -> np.ndarray:
    """uint8 (H, W): all that the lines shut in, though they have small gaps."""
    return cv2.erode(enclosed(cv2.dilate(lines, _GAP)), _GAP)


def hill(body: np.ndarray) -> np.ndarray:
    """uint8 (H, W): 0 far from the figure, half at its edge and full deep inside. Slopes lead flow from afar."""
    figure = (body > 64).astype(np.uint8)
    outside, inside = (cv2.distanceTransform(mask, cv2.DIST_L2, 3) for mask in (1 - figure, figure))
    heights = 1 + np.exp(np.minimum(outside, 64) / -_SLOPE_PX) - np.exp(np.minimum(inside, 64) / -_SLOPE_PX)
    return (127.5 * heights).astype(np.uint8)


def relief(ink: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The grey picture on its hill."""
    return cv2.addWeighted(heights, 0.4, grey(ink), 0.6, 0)
