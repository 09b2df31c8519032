"""What stops a sprite: a floor, boxes that are solid all round, and platforms that it can jump up through."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

# Given (n, 4) boxes, the (n,) complex steps that they want, and which drop through platforms: the steps allowed.
Collisions = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_TOUCHING_PX = 0.01
# Each of a stage's platforms: its ends as shares of the room's width, and its level in body heights.
_STAGE = ((0.06, 0.32, 1.1), (0.68, 0.94, 1.1), (0.38, 0.62, 2.2))
_FLOOR_SHARE = 0.92
_THICKNESS = 0.1


def _no_boxes() -> np.ndarray:
    return np.zeros((0, 4))


@dataclass(frozen=True, eq=False)
class Terrain:
    """Boxes are rows of left, top, right and bottom. A step is swept, so no speed tunnels through one."""

    floor_y: float = math.inf
    platforms: np.ndarray = field(default_factory=_no_boxes)
    solids: np.ndarray = field(default_factory=_no_boxes)

    def __call__(self, boxes: np.ndarray, steps: np.ndarray, dropping: np.ndarray) -> np.ndarray:
        across = np.clip(steps.real, -_room(boxes, self.solids, 0, -1), _room(boxes, self.solids, 0, 1))
        boxes = boxes + across[:, None] * (1, 0, 1, 0)
        # A sprite that was put with its feet in a solid is lifted out.
        below = _room(boxes, self.solids, 1, 1, (boxes[:, 3:] - boxes[:, 1:2]) / 2)
        below = np.minimum(below, np.where(dropping, np.inf, _room(boxes, self.platforms, 1, 1)))
        down = np.maximum(steps.imag, -_room(boxes, self.solids, 1, -1))
        return across + 1j * np.minimum(down, np.minimum(below, self.floor_y - boxes[:, 3]))


@lru_cache(maxsize=8)
def stage(room: tuple[float, float], height_px: float) -> Terrain:
    """A floor and a few platforms for a body of this height. The lower two are a step up to the third."""
    floor_y = _FLOOR_SHARE * room[1]
    platforms = [
        (left * room[0], top, right * room[0], top + _THICKNESS * height_px)
        for left, right, level in _STAGE
        if (top := floor_y - level * height_px) > 0.8 * height_px
    ]
    return Terrain(floor_y, np.array(platforms).reshape(-1, 4))


def _room(
    boxes: np.ndarray, others: np.ndarray, axis: int, sign: int, sunk_px: np.ndarray | float = _TOUCHING_PX
) -> np.ndarray:
    """(n,): how far each box can go one way along an axis. Those that it is already inside do not count."""
    if not len(others):
        return np.full(len(boxes), np.inf)
    mine, other = boxes[:, None], 1 - axis
    abreast = (mine[..., other] < others[:, other + 2] - _TOUCHING_PX) & (
        mine[..., other + 2] > others[:, other] + _TOUCHING_PX
    )
    gaps = others[:, axis] - mine[..., axis + 2] if sign > 0 else mine[..., axis] - others[:, axis + 2]
    return np.where(abreast & (gaps >= -sunk_px), gaps, np.inf).min(axis=1)
