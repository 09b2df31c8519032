"""Arms and legs: what their networks see, and the bones laid from their answers.

An elbow or a knee lies on a circle about the line from the limb's root to its end. Its network answers
with one angle on that circle, the swivel, so the bones keep their lengths and the joint cannot flip.
Both arms share their networks: the right arm is mirrored, and neither is shown the other.
"""

from dataclasses import dataclass

import numpy as np

from inference.posing.body import STANDARD, Body
from inference.posing.geometry import (
    FORWARD,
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
    unturn,
)
from inference.posing.ik import aimed, bend, swung_into_reach
from inference.posing.skeleton import (
    ANKLES,
    AS_LEFT,
    ELBOWS,
    HIPS,
    KNEES,
    NECK,
    PELVIS,
    SHOULDERS,
    WRISTS,
)

# How far a collar bone may swing beyond the network's answer, to let a straight arm reach.
_SHRUG_RAD = 0.7
# A hand that is not pinned comes to rest this far above the floor.
_RESTING_WRIST_M = 0.04
# An elbow or knee that would sink this far into the floor swivels half a right angle outward instead.
_JOINT_RADIUS_M, _FLOOR_GIVE_M = 0.04, 0.1
_SIDE_SIGNS = np.array([[1.0], [-1.0]])


@dataclass(frozen=True)
class Hinge:
    """A kind of limb, described for the left side in the frame of what carries it."""

    middle: str
    roots: slice
    middles: slice
    ends: slice
    # The swivel is measured from `pole`, carried from the direction `home` to the limb's. That fails only
    # opposite `home`, which is chosen so that this lies through the body, where the limb cannot go.
    home: Array
    pole: Array
    swivel_limit_rad: float
    at_rest: Array  # (2, 3, 3): each side's direction and hinge axis in the T-pose, as a basis

    def circle(self, axis: Array) -> tuple[Array, Array]:
        """The directions of swivel 0 and of a quarter turn, about unit axes."""
        zero = self.pole - (axis + self.home) * (dot(axis, self.pole) / (1 + 1e-9 + dot(axis, self.home)))
        zero = side_of(axis, zero)
        return zero, cross(axis, zero)


ARM = Hinge(
    "elbow",
    SHOULDERS,
    ELBOWS,
    WRISTS,
    home=unit(np.array([1.0, 0.0, 1.0])),
    pole=unit(np.array([0.5, -0.7, -0.5])),
    swivel_limit_rad=2.2,
    at_rest=basis(LEFT * _SIDE_SIGNS, -UP * _SIDE_SIGNS),
)
LEG = Hinge(
    "knee",
    HIPS,
    KNEES,
    ANKLES,
    home=np.array([0.0, -0.8, 0.6]),
    pole=np.array([0.0, 0.6, 0.8]),
    swivel_limit_rad=1.3,
    at_rest=basis(-UP * np.ones((2, 1)), LEFT),
)


def hand_inputs(body: Body) -> Array:
    """For each arm, from the neck: its wrist, the pelvis, its own ankle and the other, the way up, the
    pelvis's forward axis, and the pelvis's height with the spine's slack."""
    _hang_free_wrists(body)
    goals, neck = body.goals, body.goals[:, NECK, None]
    view = np.empty((len(body), 2, 7, 3))
    view[:, :, 0] = (goals[:, WRISTS] - neck) * (STANDARD.arm / body.skeleton.arm)
    view[:, :, 1] = (goals[:, PELVIS, None] - neck) * (STANDARD.back / body.skeleton.back)
    view[:, :, 2] = (goals[:, ANKLES] - goals[:, PELVIS, None]) / body.scale
    view[:, :, 3] = view[:, ::-1, 2]
    view[:, :, 4] = UP
    view[:, :, 5] = body.frames[:, PELVIS, None, :, 2]
    body.arm_view = view @ body.upper[:, None] * AS_LEFT[:, None]
    body.arm_view[:, :, 6] = body.stance[:, None, 3]
    return body.arm_view


def _hang_free_wrists(body: Body) -> None:
    for side in {0, 1} - set(body.pinned_sides("wrist")):
        hanging = body.hanging[:, side]
        if "chest" in body.turns or body.has_both("shoulder"):
            hanging = turn(aimed(body.upper, UP, UP + 0.5 * body.upper[..., 1]), hanging)
        wrist = body.goals[:, WRISTS][:, side]
        wrist[:] = body.goals[:, NECK] + hanging
        wrist[:, 1] = np.maximum(wrist[:, 1], _RESTING_WRIST_M * body.scale)


def _with_settings(found: Array, settings: list[tuple[int, Array]], carrier: Array, axes: Array) -> Array:
    """Two guessed axes for each side (N, 2, 2, 3), or the user's in their place, and a flag for which."""
    result = np.zeros((len(found), 2, 3, 3))
    result[:, :, :2] = found
    for side, setting in settings:
        if setting.ndim == 3:
            result[:, side, :2] = (axes * AS_LEFT[side]) @ setting.mT @ carrier * AS_LEFT[side]
        else:
            pointing = unturn(carrier, setting) * AS_LEFT[side]
            guessed = unit(found[:, side])
            result[:, side, :2] = guessed @ swing(direction_of(guessed[:, 0]), pointing).mT
        result[:, side, 2, 1] = 1.0
    return result


def take_hands(body: Body, found: Array) -> None:
    body.hands = _with_settings(found, body.turned_sides("wrist"), body.upper, np.array([LEFT, FORWARD]))


def shoulder_inputs(body: Body) -> Array:
    return np.concatenate([body.arm_view, body.hands], axis=2)


def take_shoulders(body: Body, found: Array) -> None:
    size = body.skeleton.clavicle
    ways = direction_of(found[:, :, 0] * AS_LEFT) @ body.upper.mT
    least_rise = np.minimum(_JOINT_RADIUS_M * body.scale - body.goals[:, NECK, None, 1:2], 0.0) / size
    if np.count_nonzero(ways[..., 1:2] < least_rise):
        rise = np.maximum(ways[..., 1:2], least_rise)
        ways = side_of(UP, ways) * np.sqrt(np.maximum(1 - rise * rise, 0.0)) + UP * rise
    body.clavicles = ways * size


def build_shoulders(body: Body) -> None:
    size, goals, neck = body.skeleton, body.goals, body.rig[:, NECK, None]
    clavicles = body.clavicles.copy()
    if body.pinned_sides("wrist"):
        reaching = swung_into_reach(clavicles, goals[:, WRISTS] - neck, 0.0, size.arm, _SHRUG_RAD)
        clavicles[:, body.pinned_sides("wrist")] = reaching[:, body.pinned_sides("wrist")]
    for side in body.pinned_sides("elbow"):
        elbow = goals[:, ELBOWS][:, side] - neck[:, 0]
        clavicles[:, side] = swung_into_reach(
            body.clavicles[:, side], elbow, size.upper_arm, size.upper_arm, 1.0
        )
    for side in body.pinned_sides("shoulder"):
        clavicles[:, side] = direction_of(goals[:, SHOULDERS][:, side] - neck[:, 0]) * size.clavicle
    body.rig[:, SHOULDERS] = neck + clavicles
    _hang_free_wrists(body)


def reach_of(body: Body, hinge: Hinge, carrier: Array) -> Array:
    """(N, 2, 3): from each limb's root to its goal, seen as a left limb."""
    return (body.goals[:, hinge.ends] - body.rig[:, hinge.roots]) @ carrier * AS_LEFT


def elbow_inputs(body: Body) -> Array:
    reach = reach_of(body, ARM, body.upper)[:, :, None] * (STANDARD.arm / body.skeleton.arm)
    return np.concatenate([body.arm_view, body.hands, reach], axis=2)


def take_elbows(body: Body, found: Array) -> None:
    _build(body, ARM, body.upper, found[:, :, 0, 1:2], body.skeleton.upper_arm, body.skeleton.forearm)


def foot_inputs(body: Body) -> Array:
    """In the pelvis's frame: from each hip to its ankle, then the trunk's up, the world's up and forward,
    the pelvis's height with the spine's slack, and each ankle's height."""
    pelvis = body.frames[:, PELVIS]
    view = np.zeros((len(body), 8, 3))
    view[:, :2] = (body.goals[:, ANKLES] - body.rig[:, HIPS]) @ pelvis / body.scale
    view[:, 2] = unturn(pelvis, body.trunk[..., 1])
    view[:, 3:5] = pelvis[:, 1:]
    view[:, 5] = body.stance[:, 3]
    view[:, 6:, 1] = clamp(body.goals[:, ANKLES, 1] / body.scale, 0.0, 0.5)
    body.leg_view = view
    return view


def take_feet(body: Body, found: Array) -> None:
    settings = body.turned_sides("ankle")
    found = found.reshape(-1, 2, 2, 3) * AS_LEFT[:, None]
    feet = _with_settings(found, settings, body.frames[:, PELVIS], np.array([FORWARD, UP]))
    body.feet = feet * AS_LEFT[:, None]


def knee_inputs(body: Body) -> Array:
    return np.concatenate([body.leg_view, body.feet.reshape(-1, 6, 3)], axis=1)


def take_knees(body: Body, found: Array) -> None:
    _build(body, LEG, body.frames[:, PELVIS], found[:, :, 1:2], body.skeleton.thigh, body.skeleton.shin)


def _build(body: Body, hinge: Hinge, carrier: Array, swivel: Array, first: float, second: float) -> None:
    reach = reach_of(body, hinge, carrier)
    axis = direction_of(reach, -UP)
    zero, quarter = hinge.circle(axis)
    swivel = clamp(swivel, -hinge.swivel_limit_rad, hinge.swivel_limit_rad)
    pole = (zero * np.cos(swivel) + quarter * np.sin(swivel)) * AS_LEFT @ carrier.mT
    axis = axis * AS_LEFT @ carrier.mT
    along, off = bend(length(reach), first, second)
    roots = body.rig[:, hinge.roots]
    sunk = _JOINT_RADIUS_M - (roots + axis * along + pole * off)[..., 1:2] / body.scale
    if np.count_nonzero(sunk > 0):
        up_and_out = UP + carrier[:, None, :, 0] * _SIDE_SIGNS
        pole = side_of(axis, pole + up_and_out * (np.maximum(sunk, 0.0) / _FLOOR_GIVE_M))
    bones = np.empty((2, *roots.shape))
    bones[0] = axis * along + pole * off
    bones[1] = direction_of(body.goals[:, hinge.ends] - roots - bones[0]) * second
    pivot = cross(pole, axis)
    for side in body.pinned_sides(hinge.middle):
        _pin_middle(body, hinge, side, bones[:, :, side], pivot[:, side])
    body.rig[:, hinge.middles] = roots + bones[0]
    body.rig[:, hinge.ends] = roots + bones[0] + bones[1]
    body.frames[:, hinge.roots], body.frames[:, hinge.middles] = basis(bones, pivot) @ hinge.at_rest.mT


def _pin_middle(body: Body, hinge: Hinge, side: int, bones: Array, pivot: Array) -> None:
    """Turns one limb's two bones (2, N, 3) and its hinge axis, in place, through a pinned elbow or knee."""
    root = body.rig[:, hinge.roots][:, side]
    rotation = swing(unit(bones[0]), direction_of(body.goals[:, hinge.middles][:, side] - root))
    bones[:] = turn(rotation, bones)
    if hinge is LEG or side in body.pinned_sides("wrist"):
        bones[1] = direction_of(body.goals[:, hinge.ends][:, side] - root - bones[0]) * length(bones[1])
    # A straight limb has no plane of its own, so there it keeps the one that it had.
    pivot[:] = side_of(unit(bones[0]), cross(unit(bones[0]), unit(bones[1])) + 0.02 * turn(rotation, pivot))
