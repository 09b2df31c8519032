"""Hands and feet: their T-pose angles in the air, and the floor's say near it. No network is involved."""

import numpy as np

from inference.posing.body import Body
from inference.posing.geometry import (
    FORWARD,
    IDENTITY,
    LEFT,
    UP,
    Array,
    clamp,
    cross,
    direction_of,
    from_rotation_vectors,
    length,
    slerp,
    smoothstep,
    swing,
    turn,
    unit,
    yaw_frames,
)
from inference.posing.ik import aimed, oriented
from inference.posing.skeleton import ANKLES, AS_LEFT, ELBOWS, KNEES, TOES, WRISTS

_UP_CROSS = cross(UP, IDENTITY)
_FLAT = np.array([1.0, 0.0, 1.0])
# Heights above a standing ankle between which a foot blends from its T-pose angle to flat.
_FOOT_BLEND_M = (0.11, 0.01)
# How far the ankle bends to keep the sole flat. Beyond these the foot rolls onto its toes, heel or edge.
_LEAST_BEND_RAD, _MOST_BEND_RAD = np.radians([[-45.0, 0.0, -35.0], [13.0, 0.0, 35.0]])
# A shin that leans forward between these angles, over a low ankle, lays the foot on its instep.
_KNEELING_RAD = np.radians([68.0, 84.0])
_KNEELING_ANKLE_M = (0.15, 0.11)
_POINTED_RAD = np.radians(75.0)
# Wrist heights between which a hand blends to flat, and the half thickness of a hand.
_HAND_BLEND_M = (0.17, 0.05)
_PALM_M = 0.015
_FINGERS = LEFT * AS_LEFT
# Palms down and fingers along the facing.
_FLAT_HANDS = yaw_frames(np.array([[-1.0, 0.0], [1.0, 0.0]]))


def place_feet(body: Body) -> None:
    size, ankles, shins = body.skeleton, body.rig[:, ANKLES], body.frames[:, KNEES]
    to_toe, heights = size.offsets[TOES][0], ankles[..., 1:2]
    near = smoothstep((heights - size.ankle_height) / body.scale, *_FOOT_BLEND_M)
    feet, lying = (
        _flattened(shins, near, heights / body.scale) if np.count_nonzero(near) else (shins.copy(), 0.0)
    )
    for side, setting in body.turned_sides("ankle"):
        feet[:, side] = oriented(feet[:, side], FORWARD, setting)
    toe_height = max(size.ankle_height + to_toe[1], 0.0)
    feet = _lifted(feet, unit(to_toe), (toe_height - heights) / size.foot, lying)
    for side in body.pinned_sides("toe"):
        feet[:, side] = aimed(feet[:, side], to_toe, body.goals[:, TOES][:, side] - ankles[:, side])
    toes = body.rig[:, TOES] = ankles + feet @ to_toe
    body.frames[:, ANKLES] = feet
    body.frames[:, TOES] = _lifted(feet, FORWARD, (toe_height - toes[..., 1:2]) / size.toe, lying)


def _flattened(shins: Array, near: Array, heights: Array) -> tuple[Array, Array | float]:
    """The feet turned toward flat as far as the ankles bend, and how far each lies on its instep."""
    up = shins[..., 1, :]
    axis = up @ _UP_CROSS
    sine = length(axis)
    # In the shin's axes: about +X the toes go down, and about +Z the foot rolls.
    to_flat = axis * (np.arctan2(sine, up[..., 1:2]) / sine)
    bent = clamp(to_flat, _LEAST_BEND_RAD, _MOST_BEND_RAD) * near
    lying: Array | float = 0.0
    if np.count_nonzero(to_flat[..., 0] < -_KNEELING_RAD[0]):
        lying = smoothstep(-to_flat[..., :1], *_KNEELING_RAD) * smoothstep(heights, *_KNEELING_ANKLE_M)
        bent += (LEFT * _POINTED_RAD - bent) * lying
    return shins @ from_rotation_vectors(bent), lying


def _lifted(frames: Array, axis: Array, least_rise: Array, lying: Array | float) -> Array:
    """The frames, turned just enough for a unit axis of theirs to rise by `least_rise`."""
    pointing = turn(frames, axis)
    least_rise = np.minimum(least_rise, 0.9)
    sinks = pointing[..., 1:2] < least_rise - 1e-6
    if not np.count_nonzero(sinks):
        return frames
    # Pointing straight down, a foot gives way toward its instep. On its way to lying it goes round the side.
    giving = frames[..., 1] * (0.6 - 1.2 * lying) + frames[..., 0] * AS_LEFT[:, :1] * (
        2 * lying * (1 - lying)
    )
    depth = np.maximum(least_rise - pointing[..., 1:2], 0.0) * np.maximum(-pointing[..., 1:2], 0.0)
    heading = direction_of((pointing + giving * np.minimum(8 * depth, 1.0)) * _FLAT, FORWARD)
    rise = np.maximum(least_rise, pointing[..., 1:2])
    lifted = heading * np.sqrt(np.maximum(1 - rise * rise, 0.0)) + UP * rise
    return swing(pointing, np.where(sinks, lifted, pointing)) @ frames


def place_hands(body: Body) -> None:
    hands, heights = body.frames[:, ELBOWS].copy(), body.rig[:, WRISTS, 1:2]
    lowest = heights.min()
    if lowest < _HAND_BLEND_M[0] * body.scale:
        hands = slerp(hands, _FLAT_HANDS, smoothstep(heights / body.scale, *_HAND_BLEND_M))
    for side, setting in body.turned_sides("wrist"):
        hands[:, side] = oriented(hands[:, side], _FINGERS[side], setting)
    if lowest < body.skeleton.hand + _PALM_M * body.scale:
        least_rise = (clamp(heights, 0.0, _PALM_M * body.scale) - heights) / body.skeleton.hand
        hands = _lifted(hands, _FINGERS, least_rise, 0.0)
    body.frames[:, WRISTS] = hands
