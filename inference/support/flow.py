"""Optical flow, and pictures moved by it. A flow is float32 (H, W, 2): where each pixel is found in the other image."""

from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

# Block matching searches this far; dense flow covers longer moves.
_SEARCH_PX = 7
_CELL_PX = 4
# Grey levels charged per pixel of shift, so that a tie stays put.
_SHIFT_COST = 0.15
_STEPS = np.arange(-_SEARCH_PX, _SEARCH_PX + 1, dtype=np.float32)
_SHIFTS = np.dstack(np.meshgrid(_STEPS, _STEPS)).reshape(-1, 2)
_SHIFT_COSTS = np.hypot(*_SHIFTS.T) * _SHIFT_COST


class Search(NamedTuple):
    """How hard dense inverse search works (Kroeger and others, 2016)."""

    finest_scale: int = 0  # how often the pictures are halved
    stride_px: int = 4
    descents: int = 12
    refinements: int = 4


FINE = Search()
COARSE = Search(1, 3, 25, 5)  # OpenCV's medium preset
FILMED = Search(refinements=5)  # tells a leg from the ground


@lru_cache(maxsize=4)
def pixel_grid(height: int, width: int) -> np.ndarray:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


def warp(
    image: np.ndarray, flow: np.ndarray, how: int = cv2.INTER_LINEAR, border: int = cv2.BORDER_CONSTANT
) -> np.ndarray:
    return cv2.remap(image, pixel_grid(*flow.shape[:2]) + flow, np.empty(0), how, borderMode=border)


def warp_extended(image: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """As if the image's edges went on for ever."""
    return warp(image, flow, border=cv2.BORDER_REPLICATE)


def dense_flow(wanted: np.ndarray, source: np.ndarray, search: Search = FINE) -> np.ndarray:
    """Smooth sub-pixel flow between grey images."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(search.finest_scale)
    finder.setPatchStride(search.stride_px)
    finder.setGradientDescentIterations(search.descents)
    finder.setVariationalRefinementIterations(search.refinements)
    return finder.calc(wanted, source, None)  # type: ignore[call-overload]


def block_flow(wanted: np.ndarray, source: np.ndarray) -> np.ndarray:
    """Whole-pixel flow with hard borders, which suits parts that slide as one. Sides divide by 4."""
    height, width = wanted.shape
    padded = cv2.copyMakeBorder(source, _SEARCH_PX, _SEARCH_PX, _SEARCH_PX, _SEARCH_PX, cv2.BORDER_REPLICATE)
    shifted = np.lib.stride_tricks.sliding_window_view(padded, wanted.shape)
    stacked = np.tile(wanted, (len(_STEPS), 1))
    rows = [_halve(_halve(cv2.absdiff(row.reshape(-1, width), stacked))) for row in shifted]
    by_cell = cv2.transpose(np.concatenate(rows).reshape(len(_SHIFTS), -1))
    costs = cv2.boxFilter(by_cell.reshape(height // _CELL_PX, width // _CELL_PX, -1), cv2.CV_32F, (3, 3))
    best = _SHIFTS[(costs + _SHIFT_COSTS).argmin(2)]
    return cv2.resize(best, (width, height), interpolation=cv2.INTER_NEAREST)


def carried(flow: np.ndarray, share: float) -> np.ndarray:
    """Given a keyframe's flow to the other, the flow back to it from `share` of the way there."""
    back = -share * flow
    for _ in range(2):
        back = -share * warp_extended(flow, back)
    return back


def chained(nudge: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """One flow that does what warping by `flow` and then by `nudge` does."""
    return nudge + warp_extended(flow, nudge)


def tracked_corners(
    first: np.ndarray,
    second: np.ndarray,
    where: np.ndarray | None = None,
    apart_px: float = 9,
    most: int = 200,
) -> tuple[np.ndarray, np.ndarray]:
    """(n, 2) each: corners of one grey picture, and where Lucas-Kanade finds them in the other and back again."""
    where = np.ones_like(first) if where is None else where
    left, top, width, height = cv2.boundingRect(where)
    part = np.s_[top : top + height, left : left + width]
    found = cv2.goodFeaturesToTrack(first[part], most, 0.003, apart_px, mask=where[part]) if width else None
    if found is None:
        return np.zeros((0, 2), np.float32), np.zeros((0, 2), np.float32)
    corners = found + np.array([left, top], np.float32)
    options: dict[str, Any] = {"winSize": (15, 15), "maxLevel": 4}
    ends, arrived, _ = cv2.calcOpticalFlowPyrLK(first, second, corners, corners.copy(), **options)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(second, first, ends, ends.copy(), **options)
    sure = np.logical_and(arrived, returned).ravel() & (np.abs(back - corners).max(axis=(1, 2)) < 0.7)
    return corners[sure, 0], ends[sure, 0]


def _halve(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
