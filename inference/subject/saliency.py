"""What moves against its surroundings, and whether the camera itself moves."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.subject.marks import Box
from inference.subject.masks import grey_crop, whole
from inference.support.flow import COARSE, dense_flow, tracked_corners, warp_extended

_FLOW_PIXELS = 400 * 225
# Flow is unsure by about this many of its pixels, and by this share of the background's own motion.
_NOISE_PX, _NOISE_SHARE = 0.3, 0.03
# A tripod's picture creeps by less than this many of those pixels in a fifth of a second.
_STILL_PX = 0.35
_MOVING_SHARE = 0.25
_GRID = 6
_LEAST_DETAIL = 2
# How much motion counts that reaches the frame's edge, as that of somebody filmed from the waist up does.
_AT_THE_EDGE = 0.1


@dataclass(frozen=True, eq=False)
class Moment:
    at: int
    frame: np.ndarray  # perhaps reduced
    greys: list[np.ndarray]  # `small_grey` of it and of a few that follow
    window: Box  # the part of the clip's frame that it shows, which leaves out any black bars


def small_grey(frame: np.ndarray) -> np.ndarray:
    height, width = frame.shape[:2]
    scale = (_FLOW_PIXELS / (width * height)) ** 0.5
    return grey_crop(frame, whole(frame), (max(32, round(width * scale)), max(32, round(height * scale))))


def is_handheld(moments: Sequence[Moment]) -> bool:
    # A quick pan is tracked only to the next frame, and a slow drift shows only after a few.
    moves = [any(_camera_moves(each.greys[0], later) for later in each.greys[1::2]) for each in moments]
    return bool(np.mean(moves) >= _MOVING_SHARE)


def _camera_moves(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether most parts of a `small_grey` picture have moved in the second. Leaves and flames cannot be tracked."""
    starts, ends = tracked_corners(first, second, apart_px=16)
    # A plain wall or a green screen has only noise to track, which wanders.
    detail = cv2.blur(cv2.absdiff(first, cv2.blur(first, (7, 7))), (15, 15))
    textured = detail[starts[:, 1].astype(int), starts[:, 0].astype(int)] >= _LEAST_DETAIL
    starts, ends = starts[textured], ends[textured]
    cells = (starts / first.shape[::-1] * _GRID).astype(int) @ [1, _GRID]
    steps = np.hypot(*(ends - starts).T)
    moved = np.array([np.median(steps[cells == cell]) > _STILL_PX for cell in np.unique(cells)])
    return bool(moved.sum() > max(0.35 * _GRID**2, 0.8 * len(moved)))


def motion_saliency(greys: Sequence[np.ndarray]) -> np.ndarray:
    """The saliency in 0..1 of the first of some consecutive `small_grey` pictures, at half of its size."""
    flow = dense_flow(greys[0], greys[1], COARSE)
    for first, second in zip(greys[1:], greys[2:], strict=False):
        flow += warp_extended(dense_flow(first, second, COARSE), flow)
    flow = cv2.resize(flow, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    background = _background_flow(flow)
    residual = cv2.medianBlur(flow - background, 5)
    # Near rocks and posts move against the distance too, but they reach the frame's edge and a subject does not.
    surrounded = np.minimum(_surrounded(residual), 1.5 * _surrounded(cv2.medianBlur(flow, 5)))
    saliency = surrounded + _AT_THE_EDGE * np.minimum(_length(residual), 3 * surrounded.max())
    noise = _NOISE_PX + _NOISE_SHARE * np.median(_length(background))
    return np.clip(saliency / max(0.7 * np.percentile(saliency, 99.5), 2 * noise), 0, 1)


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _background_flow(flow: np.ndarray) -> np.ndarray:
    """The quadratic field that fits most of the picture, and its border above all."""
    down, across = (2 * np.indices(flow.shape[:2]).T / flow.shape[:2] - 1).T
    terms = np.dstack([np.ones_like(down), across, down, across * down, across**2, down**2])
    rows, wanted = terms[::3, ::3].reshape(-1, 6), flow[::3, ::3].reshape(-1, 2)
    weights = outward = 0.1 + rows[:, 4:].max(axis=1)
    for _ in range(8):
        fit = np.linalg.lstsq(rows * weights[:, None], wanted * weights[:, None], rcond=None)[0]
        misses = _length(rows @ fit - wanted)
        weights = outward / (1 + (misses / (1.5 * np.median(misses) + 0.01)) ** 2)
    return (terms @ fit).astype(np.float32)


def _surrounded(field: np.ndarray) -> np.ndarray:
    """How far each vector stands out from every path to the border, along the direction in which it does so most."""
    angles = np.arange(8) * np.pi / 4
    heights = (field @ np.array([np.cos(angles), np.sin(angles)])).astype(np.float32)
    flooded = heights.copy()
    flooded[1:-1, 1:-1] = heights.min()
    for _ in range(max(field.shape) // 2):
        flooded = np.minimum(cv2.dilate(flooded, np.ones((3, 3), np.uint8)), heights)
    return (heights - flooded).max(axis=2)
