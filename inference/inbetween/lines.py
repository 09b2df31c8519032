"""Traces a finished frame in the style of a sketch, since only like can be matched with like.

Lines are uint8 (H, W), 255 on a line and 0 on paper.
"""

from typing import Literal

import cv2
import numpy as np

from inference.inbetween.ink import on_white, silhouette

Style = Literal["edges", "outline", "drawing"]
STYLES: tuple[Style, ...] = ("edges", "outline", "drawing")
# Weaker marks are smudges; the faintest line of the "edges" style is 85.
LINE_LEVEL = 40
# How far a line's pull reaches in a guide image.
_PULL_PX = 6.0
_PULL = (0.75 * 255 * np.exp(-np.arange(256) / 4 / _PULL_PX)).astype(np.uint8)


def trace(ink: np.ndarray, style: Style) -> np.ndarray:
    """`edges` is the SketchBetween paper's sketch, `outline` the outer contour, `drawing` the main lines."""
    if style == "edges":
        rgb = on_white(ink)
        first, second, third = (cv2.Canny(cv2.blur(rgb, (k, k)), 50, 150) // 3 for k in (3, 5, 7))
        return first + second + third
    lines: np.ndarray = np.zeros(ink.shape[:2], np.uint8)
    if style == "drawing":
        lines = cv2.Canny(cv2.GaussianBlur(on_white(ink), (0, 0), 1.4), 80, 200)
        lines[cv2.erode(silhouette(ink), np.ones((5, 5), np.uint8)) == 0] = 0
    contours, _ = cv2.findContours(silhouette(ink), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return cv2.drawContours(lines, contours, -1, (255,))


def distance_to(lines: np.ndarray) -> np.ndarray:
    """float32 (H, W): pixels to the nearest line."""
    return cv2.distanceTransform((lines < LINE_LEVEL).astype(np.uint8), cv2.DIST_L2, 3)


def enclosed(lines: np.ndarray) -> np.ndarray:
    """uint8 (H, W): 255 on the lines and wherever they shut out the paper around them."""
    walls = cv2.copyMakeBorder((lines >= LINE_LEVEL).astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(walls, np.empty(0, np.uint8), (0, 0), (2,))
    return (walls[1:-1, 1:-1] != 2).astype(np.uint8) * 255


def guide(lines: np.ndarray) -> np.ndarray:
    """uint8 (H, W): the lines with a slope toward them, which optical flow can follow from afar."""
    pull = cv2.LUT(cv2.convertScaleAbs(np.minimum(distance_to(lines), 64), alpha=4), _PULL)
    return cv2.addWeighted(pull, 1, cv2.GaussianBlur(lines, (0, 0), 1), 0.25, 0)
