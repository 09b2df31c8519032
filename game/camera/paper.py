"""Finds a sheet of paper that is held up, and flattens it. Corners are (4, 2), clockwise from the top left."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

_SEARCH_PX, _PAGE_PX = 320, 640
# The least share of the frame, and how nearly the sheet, less any fingers, fills four straight sides.
_SMALLEST, _FILLS, _STRAIGHT = 0.05, 0.8, 0.93
# A wall runs along the frame's border for more than this share of its outline. A sheet held close does not.
_MOST_ON_BORDER = 0.4
# Lines up to this wide are ink, and are looked past.
_STROKE_PX = 7
# Just inside its edge, a sheet is blurred with what lies behind.
_EDGE_PX = 9
# Skin is redder than the paper by this much, as the logarithm of red over blue.
_SKIN_REDNESS = 0.13


@dataclass(frozen=True, eq=False)
class Paper:
    corners: np.ndarray  # in the frame's pixels
    outline: np.ndarray  # (N, 2): of the paper that can be seen, which goes round the fingers


def find_sheet(frame: np.ndarray) -> Paper | None:
    """`frame` is BGR. The sheet is a bright, four-sided region, told by its edges or else by its brightness."""
    scale = _SEARCH_PX / max(frame.shape[:2])
    small = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    blank = cv2.GaussianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, _square(_STROKE_PX)), (0, 0), 1.2)
    grey = cv2.cvtColor(blank, cv2.COLOR_BGR2GRAY)
    best, best_worth = None, 0.0
    for regions in _candidates(blank, grey):
        outlines, _ = cv2.findContours(regions, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        for outline in outlines:
            # Holes run the other way round, and so have a positive area.
            area = -cv2.contourArea(outline, True)
            fit = _fitted(outline, area, grey) if area >= _SMALLEST * grey.size else None
            if fit and fit[1] > best_worth:
                best, best_worth = Paper((fit[0] + 0.5) / scale, (outline[:, 0] + 0.5) / scale), fit[1]
    return best


def _square(side_px: int) -> np.ndarray:
    return np.ones((side_px, side_px), np.uint8)


def _candidates(blank: np.ndarray, grey: np.ndarray) -> Iterator[np.ndarray]:
    # Ratios of brightness are the same in a dim room as in a bright one.
    light = (110 * np.log((blank + np.float32(25)) / 28)).clip(0, 255).astype(np.uint8)
    for faintest in (9, 5):  # the second tells paper from a white wall, where there is little noise
        yield cv2.bitwise_not(cv2.dilate(cv2.Canny(light, faintest, 2.3 * faintest), _square(3)))
    brightest = float(np.percentile(grey[::4, ::4], 96))
    for share in (0.55, 0.7, 0.85):
        bright = cv2.inRange(grey, np.array(share * brightest), np.array(255.0))
        yield cv2.morphologyEx(bright, cv2.MORPH_OPEN, _square(5))


def _fitted(outline: np.ndarray, area: float, grey: np.ndarray) -> tuple[np.ndarray, float] | None:
    """A region's corners and its worth as a sheet, or None if it is not shaped like one."""
    x, y = outline[:, 0].T
    on_border = (np.minimum(x, grey.shape[1] - 1 - x) < 2) | (np.minimum(y, len(grey) - 1 - y) < 2)
    hull = cv2.convexHull(outline)
    if on_border.mean() > _MOST_ON_BORDER or len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    whole = cv2.contourArea(corners)
    if len(corners) != 4 or area < _FILLS * whole or cv2.contourArea(hull) < _STRAIGHT * whole:
        return None
    around = corners - corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(around[:, 1], around[:, 0]))]
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1)
    brightness = float(np.percentile(grey[y, x], 80))
    if lengths.max() > 2.2 * lengths.min() or brightness < 0.4 * np.percentile(grey[::4, ::4], 90):
        return None
    top = int((sides[:, 0] / lengths).argmax())
    return np.roll(corners, -top, axis=0), area**0.5 * (area / whole) ** 4 * brightness


def flattened(frame: np.ndarray, sheet: Paper) -> tuple[np.ndarray, np.ndarray]:
    """The page as if scanned, in RGB, and where it is surely paper: not its edge, and nothing that reaches in."""
    sides = np.linalg.norm(np.roll(sheet.corners, -1, axis=0) - sheet.corners, axis=1)
    width, height = ((sides[:2] + sides[2:]) * _PAGE_PX / (sides[:2] + sides[2:]).max()).astype(int).tolist()
    square = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(sheet.corners.astype(np.float32), square)
    page = cv2.warpPerspective(
        frame, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    seen = np.zeros((height, width), np.uint8)
    outline = cv2.perspectiveTransform(sheet.outline[None].astype(np.float32), matrix)
    cv2.fillPoly(seen, [outline.astype(np.int32)], (1,))
    seen = cv2.erode(seen, _square(_EDGE_PX), borderValue=(0,))
    # A pale finger may be as bright as the paper, but it is redder.
    blue, _, red = cv2.split(cv2.GaussianBlur(page.astype(np.float32) + 8, (0, 0), 2.5))
    redness = np.log(red / blue)
    is_red = redness > np.median(redness) + _SKIN_REDNESS
    is_skin = cv2.morphologyEx(is_red.astype(np.uint8), cv2.MORPH_OPEN, _square(7))
    _, labels = cv2.connectedComponents(np.pad(np.maximum(is_skin, 1 - seen), 1, constant_values=1))
    clear = cv2.erode((labels != labels[0, 0]).astype(np.uint8), _square(_EDGE_PX))[1:-1, 1:-1]
    return cv2.cvtColor(page, cv2.COLOR_BGR2RGB), clear > 0
