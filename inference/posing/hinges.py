"""Lays the four limbs at once: left arm, right arm, left leg, right leg.

An elbow or a knee lies on a circle about the line from the limb's root to its end. Its network answers
with one angle on that circle, the swivel, so the bones keep their lengths and the joint cannot flip.
"""

from functools import lru_cache

import numpy as np

from inference.posing.body import Body
from inference.posing.geometry import (
    LEFT,
    UP,
    Array,
    basis,
    clamp,
    cross,
    direction_of,
    dot,
    length,
    side_of,
    swing,
    turn,
    unit,
)
from inference.posing.ik import bend
from inference.posing.skeleton import AS_LEFT, INDEX, JOINTS, PELVIS, Skeleton

ROOTS = np.array([INDEX[name] for name in ("l_shoulder", "r_shoulder", "l_hip", "r_hip")])
MIDDLES, ENDS = ROOTS + 1, ROOTS + 2
JOINT_RADIUS_M = 0.04
# An elbow or knee that would sink this far into the floor swivels half a right angle outward instead.
_FLOOR_GIVE_M = 0.08


def _per_limb(arm: object, leg: object) -> Array:
    return np.array([arm, arm, leg, leg], float).reshape(4, -1)


_SIDES = np.vstack([AS_LEFT, AS_LEFT])
_SIGNS = _SIDES[:, :1]
# The swivel is measured from a pole that is carried from a home direction to the limb's. That fails only
# opposite home, which is chosen so that this lies through the body, where the limb cannot go.
_HOMES = unit(_per_limb((1, 0, 1), (0, -0.8, 0.6))) * _SIDES
_POLES = unit(_per_limb((0.5, -0.7, -0.5), (0, 0.6, 0.8))) * _SIDES
_OF_ARMS, _OF_LEGS = np.stack([_HOMES, _POLES], axis=1).reshape(2, 4, 3)
_SWIVEL_LIMITS_RAD = _per_limb(2.2, 1.3)
# Each limb's direction and hinge axis in the T-pose.
_FROM_REST = basis(np.array([LEFT, -LEFT, -UP, -UP]), np.array([-UP, UP, LEFT, LEFT])).mT


def circles(body: Body, reach: Array) -> tuple[Array, Array, Array]:
    """For the ways (N, 4, 3) from roots to ends: unit axes, and where swivels of 0 and a quarter turn point."""
    carried = np.concatenate([_OF_ARMS @ body.upper.mT, _OF_LEGS @ body.frames[:, PELVIS].mT], axis=1)
    home, pole = carried[:, ::2], carried[:, 1::2]
    axis = direction_of(reach)
    zero = side_of(axis, pole - (axis + home) * (dot(axis, pole) / (1 + 1e-9 + dot(axis, home))))
    return axis, zero, cross(axis, zero) * _SIGNS


@lru_cache(maxsize=8)
def _bone_lengths(size: Skeleton) -> tuple[Array, Array]:
    return _per_limb(size.upper_arm, size.thigh), _per_limb(size.forearm, size.shin)


def build_limbs(body: Body) -> None:
    roots, (first, second) = body.rig.take(ROOTS, 1), _bone_lengths(body.skeleton)
    reach = body.goals.take(ENDS, 1) - roots
    axis, zero, quarter = circles(body, reach)
    swivels = clamp(body.swivels, -_SWIVEL_LIMITS_RAD, _SWIVEL_LIMITS_RAD)
    pole = zero * np.cos(swivels) + quarter * np.sin(swivels)
    along, off = bend(length(reach), first, second)
    bones = np.empty((2, *roots.shape))
    bones[0] = axis * along + pole * off
    heights = (roots + bones[0])[..., 1:2]
    if heights.min() < JOINT_RADIUS_M * body.scale:
        sunk = JOINT_RADIUS_M - heights / body.scale
        up_and_out = UP + body.trunk[:, None, :, 0] * _SIGNS
        pole = side_of(axis, pole + up_and_out * (np.maximum(sunk, 0.0) / _FLOOR_GIVE_M))
        bones[0] = axis * along + pole * off
    bones[1] = direction_of(reach - bones[0]) * second
    pivots = cross(pole, axis)
    for limb, middle in enumerate(MIDDLES):
        if JOINTS[middle] in body.pinned:
            _pin_middle(body, middle, bones[:, :, limb], pivots[:, limb])
    body.rig[:, MIDDLES] = middles = roots + bones[0]
    body.rig[:, ENDS] = middles + bones[1]
    body.frames[:, ROOTS], body.frames[:, MIDDLES] = basis(bones, pivots) @ _FROM_REST


def _pin_middle(body: Body, middle: int, bones: Array, pivot: Array) -> None:
    """Turns one limb's two bones (2, N, 3) and its hinge axis, in place, through a pinned elbow or knee."""
    root, end = body.rig[:, middle - 1], JOINTS[middle + 1]
    rotation = swing(unit(bones[0]), direction_of(body.goals[:, middle] - root))
    bones[:] = turn(rotation, bones)
    # A free forearm comes along with its elbow, but a free shin still makes for the floor.
    if end in body.pinned or end.endswith("ankle"):
        bones[1] = direction_of(body.goals[:, middle + 1] - root - bones[0]) * length(bones[1])
    # A straight limb has no plane of its own, so there it keeps the one that it had.
    pivot[:] = side_of(unit(bones[0]), cross(unit(bones[0]), unit(bones[1])) + 0.02 * turn(rotation, pivot))
