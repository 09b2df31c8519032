"""Closed-form answers for short chains of bones."""

import numpy as np

from inference.posing.geometry import (
    Array,
    clamp,
    direction_of,
    dot,
    length,
    side_of,
    swing,
    turn,
    unit,
)


def bend(distance: Array, first: Array | float, second: Array | float) -> tuple[Array, Array]:
    """How far the joint between two bones lies along, and off, the line to a point this far away."""
    distance = clamp(distance, np.abs(first - second) + 1e-9, first + second)
    along = (first * first - second * second) / (2 * distance) + distance / 2
    return along, np.sqrt(np.maximum(first * first - along * along, 0.0))


def middle_joint(start: Array, end: Array, first: Array | float, second: Array | float, pole: Array) -> Array:
    """Two-bone IK. The joint is on the pole's side, and always `first` away from the start."""
    axis = direction_of(end - start)
    along, off = bend(length(end - start), first, second)
    return start + axis * along + side_of(axis, pole) * off


def toward(start: Array, goal: Array, size: float) -> Array:
    return start + direction_of(goal - start) * size


def swung_into_reach(bone: Array, goal: Array, near: float, far: float, limit_rad: float = np.pi) -> Array:
    """The bone, turned least about its start so that its end is between `near` and `far` from the goal."""
    gap = length(goal - bone)
    if not np.count_nonzero((gap > far) | (gap < near)):
        return bone
    size, distance = length(bone), length(goal)
    axis = direction_of(goal)
    angle = np.arccos(clamp(dot(bone, axis) / size, -1.0, 1.0))
    cosine = (size**2 + distance**2 - clamp(gap, near, far) ** 2) / (2 * size * distance)
    angle = clamp(np.arccos(clamp(cosine, -1.0, 1.0)), angle - limit_rad, angle + limit_rad)
    return (axis * np.cos(angle) + side_of(axis, bone) * np.sin(angle)) * size


def aimed(frames: Array, axis: Array, direction: Array) -> Array:
    """The frames, turned least so that an axis of their own points in a direction."""
    return swing(turn(frames, unit(axis)), direction_of(direction)) @ frames


def oriented(frames: Array, axis: Array, setting: Array) -> Array:
    """What an orientation controller makes of the frames: its rotations, or their axis aimed its way."""
    return setting if setting.ndim == 3 else aimed(frames, axis, setting)
