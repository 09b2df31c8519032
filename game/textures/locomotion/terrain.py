"""What stops a sprite: a floor, boxes that are solid all round, and platforms that it can jump up through."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

# Given (n, 4) boxes, the (n,) complex steps that they want, and which drop through platforms: the steps allowed.
Collisions = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

TOUCHING_PX = 0.01
# Feet that come within this of a platform's top are lifted onto it, as Godot's one-way shapes do.
_LEDGE_PX = 1.0
# Each of a stage's platforms: its ends as shares of the room's width, and its level in body heights.
_STAGE = ((0.06, 0.32, 1.1), (0.68, 0.94, 1.1), (0.38, 0.62, 2.2))
_FLOOR_SHARE = 0.92
# In body heights: a platform's thickness, and the least room above one.
_THICKNESS, _HEADROOM = 0.1, 0.8


def _no_boxes() -> np.ndarray:
    return np.zeros((0, 4))


@dataclass(frozen=True, eq=False)
class Terrain:
    """Boxes are rows of left, top, right and bottom. A step is swept, so no speed tunnels through one."""

    floor_y: float | np.ndarray = math.inf  # for all, or for each
    platforms: np.ndarray = field(default_factory=_no_boxes)
    solids: np.ndarray = field(default_factory=_no_boxes)

    def __call__(self, boxes: np.ndarray, steps: np.ndarray, dropping: np.ndarray) -> np.ndarray:
        """A box goes straight to its first contact, and then slides, as in Godot."""
        to_floor = self.floor_y - boxes[:, 3]
        others, solid = self._nearby(boxes, steps)
        if others.size:
            # A sprite that was put with its feet in a solid is lifted out.
            deepest_px = np.where(solid, (boxes[:, 3:] - boxes[:, 1:2]) / 2, _LEDGE_PX)
            counts = solid | ~dropping[:, None]
            lift = -1j * _sunk_px(boxes, others, np.where(counts, deepest_px, 0))
            steps = np.where((lift.imag < -TOUCHING_PX) & (steps.imag > 0), steps.real, steps)
            share, is_wall = _first_contact(_moved(boxes, lift), steps, others, solid, counts)
            slide = (1 - share) * np.where(is_wall, 1j * steps.imag, steps.real)
            steps = lift + share * steps
            if slide.any():
                steps += slide * _first_contact(_moved(boxes, steps), slide, others, solid, counts)[0]
        return steps.real + 1j * np.minimum(steps.imag, to_floor)

    def _nearby(self, boxes: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(4, n, K): the sides of boxes, among which are all that each can reach; and (n, K): which are solid."""
        sides = np.vstack([self.solids, self.platforms]).T.copy()
        reach_px = np.abs(steps) + _LEDGE_PX
        left, top, right, bottom = (boxes.T + np.outer((-1, -1, 1, 1), reach_px))[..., None]
        far = (sides[0] > right) | (sides[2] < left) | (sides[1] > bottom) | (sides[3] < top)
        nearest = np.argsort(far, axis=1, kind="stable")[:, : far.shape[1] - far.sum(axis=1).min()]
        return sides[:, nearest], nearest < len(self.solids)


@lru_cache(maxsize=8)
def stage(room: tuple[float, float], height_px: float) -> Terrain:
    """A floor and a few platforms for a body of this height. The lower two are a step up to the third."""
    floor_y = _FLOOR_SHARE * room[1]
    left, right, level = np.array(_STAGE).T
    top = floor_y - level * height_px
    platforms = np.column_stack([left * room[0], top, right * room[0], top + _THICKNESS * height_px])
    return Terrain(floor_y, platforms[top > _HEADROOM * height_px])


def _first_contact(
    boxes: np.ndarray, steps: np.ndarray, others: np.ndarray, solid: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(n,) each: the share of the step before a box meets anything that `counts`, and whether that is a wall."""
    across, down = steps.real[:, None], steps.imag[:, None]
    enters_x, leaves_x = _overlap(boxes, others, across, 0)
    enters_y, leaves_y = _overlap(boxes, others, down, 1)
    enters, is_wall = np.maximum(enters_x, enters_y), enters_x > enters_y
    meets = counts & (enters >= 0) & (enters < np.minimum(leaves_x, leaves_y))
    lands = ~is_wall & (down > 0)
    shares = np.where(meets & (solid | lands), enters, np.inf)
    # Between two tiles of a floor, the floor is met as soon as the next tile's side.
    first = np.arange(len(boxes)), (shares + np.where(is_wall, 1e-9, 0)).argmin(axis=1)
    return np.minimum(shares[first], 1), is_wall[first]


def _overlap(
    boxes: np.ndarray, others: np.ndarray, steps: np.ndarray, axis: int
) -> tuple[np.ndarray, np.ndarray]:
    """(n, K) each: the shares of its step at which a box begins and ceases to overlap another along an axis."""
    ahead, behind = others[axis] - boxes[:, axis + 2, None], boxes[:, axis, None] - others[axis + 2]
    near, far = np.where(steps >= 0, ahead, behind), -np.where(steps >= 0, behind, ahead)
    # To touch is not to overlap, though rounding may have put a box a little inside.
    near = np.where(np.abs(near) < TOUCHING_PX, np.where(steps == 0, 1, 0), near)
    lengths = np.maximum(np.abs(steps), 1e-30)
    return near / lengths, (far - TOUCHING_PX) / lengths


def _sunk_px(boxes: np.ndarray, others: np.ndarray, most_px: np.ndarray) -> np.ndarray:
    """(n,): how far the feet are below the top of a box, if that is the shorter way out of it, or else 0."""
    left, _, right, bottom = boxes.T[..., None]
    sunk, abreast_px = bottom - others[1], np.minimum(right - others[0], others[2] - left)
    return np.where((sunk <= most_px) & (abreast_px > np.minimum(sunk, _LEDGE_PX)), sunk, 0).max(
        axis=1, initial=0
    )


def _moved(boxes: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return boxes + np.column_stack([steps.real, steps.imag] * 2)
