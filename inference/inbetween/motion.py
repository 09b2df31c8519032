"""What the network is shown for unsketched frames: both keyframes, and hints from untrained flow."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.inbetween.ink import grey
from inference.inbetween.lines import enclosed
from inference.support.flow import dense_flow, warp_extended

# The network matches the keys cell by cell.
CELL_PX = 4
_SLOPE_PX = 6
# Art is hollow, as line art is, when its lines shut in this many times their own area.
_HOLLOW = 1.7
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


@dataclass(frozen=True)
class Motion:
    keys: np.ndarray  # uint8 (2, H, W, 6): ink, a hill of the figure's shape, and that shape
    # float32 (2, H / 4, W / 4, 5): dense flow to the other key; acceleration, from the key on its other side;
    # and how badly that key fits, or -1 without one.
    hints: np.ndarray


def study(inks: Sequence[np.ndarray], outer: Sequence[np.ndarray | None] = (None, None)) -> Motion:
    """Takes two inks whose sides divide by 8. `outer` are the keys before and after."""
    shapes = [filled(ink[..., 3]) for ink in inks]
    hollow = sum(map(cv2.countNonZero, shapes)) > _HOLLOW * sum(np.count_nonzero(ink[..., 3]) for ink in inks)
    bodies = shapes if hollow else [ink[..., 3] for ink in inks]
    hills = [hill(body) for body in bodies]
    reliefs = [relief(*pair) for pair in zip(inks, hills, strict=True)]
    hints = np.zeros((2, *inks[0].shape[:2], 5), np.float32)
    for key, beyond in enumerate(outer):
        hints[key, ..., :2] = onward = dense_flow(reliefs[key], reliefs[1 - key])
        hints[key, ..., 4] = -1
        if beyond is not None:
            behind = relief(beyond, hill(filled(beyond[..., 3]) if hollow else beyond[..., 3]))
            back = dense_flow(reliefs[key], behind)
            hints[key, ..., 2:4] = onward + back
            hints[key, ..., 4] = cv2.absdiff(warp_extended(behind, back), reliefs[key]) / 16
    cells = (inks[0].shape[1] // CELL_PX, inks[0].shape[0] // CELL_PX)
    return Motion(
        np.stack([np.dstack(planes) for planes in zip(inks, hills, bodies, strict=True)]),
        np.stack([cv2.resize(hint, cells, interpolation=cv2.INTER_AREA) for hint in hints]),
    )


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
