"""Stands imported motion on our floor: which way is up, when a foot is flat, and where the floor lies."""

import numpy as np

from inference.posing.geometry import FORWARD, LEFT, UP, Array, from_rotation_vectors, unit
from inference.posing.pose import Poses
from inference.posing.skeleton import INDEX, NECK, PELVIS

# Candidates for the up axis, each with a head start for how common it is.
_UP_AXES = {
    "y": (UP, 0.35),
    "z": (FORWARD, 0.0),
    "-z": (-FORWARD, -0.5),
    "-y": (-UP, -1.5),
    "x": (LEFT, -0.5),
    "-x": (-LEFT, -0.5),
}
# What each sign of an up axis is worth, where standing along it is worth 1.
_ON_THE_FLOOR, _STANDING_ON_IT, _LYING_ON_IT, _AS_AT_REST, _WANDERING = 0.7, 0.3, 0.7, 0.75, -0.7
_UPRIGHT, _FLAT = 0.8, 0.3  # the cosines of a body or a shin that stands, and of one that lies
_PLANTED = 0.03  # in legs above an ankle's lowest
_MOST_LEVELLED, _LEVEL = np.radians(35), np.radians(1)  # a steeper foot really is on tiptoe
_BEARING = 0.05  # in legs: a foot this much higher than the other has 1/e of its say in the body's height


def up_axis(hips: Array, neck: Array, feet: Array, others: Array, rest_up: Array) -> tuple[Array, str | None]:
    """The file's up axis, and a doubt if another would do. Lengths are in legs.

    `hips` and `neck` are (frames, 3), and `feet` and `others` (frames, joints, 3). `rest_up` is the way
    that the rig stands at zero rotation.
    """
    standing = unit(neck - feet.mean(1)).mean(0)
    points = np.concatenate([feet, others], axis=1)
    scores, grounded = {}, {}
    for name, (axis, head_start) in _UP_AXES.items():
        low, lowest, high = np.quantile((points @ axis).min(1), (0.1, 0.5, 0.9))
        lying = _lies_on_the_floor(hips @ axis, neck @ axis)
        grounded[name] = lying or -0.1 < lowest < 0.25
        scores[name] = (
            head_start
            + standing @ axis
            + (_ON_THE_FLOOR + _STANDING_ON_IT * max(standing @ axis, 0) if grounded[name] else 0)
            + (_LYING_ON_IT if lying else _WANDERING * np.clip(high - low - 0.5, 0, 1))
            + (_AS_AT_REST if rest_up @ axis > _UPRIGHT else 0)
        )
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    doubt = None
    is_flat, would_stand = standing @ _UP_AXES[best][0] < _FLAT, standing @ _UP_AXES[second][0] > _UPRIGHT
    if is_flat and would_stand and grounded[second] >= grounded[best]:
        doubt = f'she is taken to lie down, with "up": "{best}", but would stand with "up": "{second}"'
    return _UP_AXES[best][0], doubt


def _lies_on_the_floor(hips: Array, neck: Array) -> bool:
    """From their heights. Hips that rest on something keep their height, where those of someone standing sway."""
    steady = np.ptp(np.quantile(hips, (0.1, 0.9))) < 0.04
    return bool(steady and all(0.03 < np.median(part) < 0.35 for part in (hips, neck)))


def levelled(foot: Array, toes: Array, planted: np.ndarray, flat_at_rest: bool) -> tuple[Array, Array]:
    """A foot's and its toes' rotations, (frames, 3, 3), pitched so that they lie flat while `planted`.

    Rigs put the ankle at any height above the ball of the foot, so the bone's slope says nothing of the sole's.
    If the rig seems `flat_at_rest`, only a slope that the toes share is taken out: on tiptoe they stay flat.
    """
    if not planted.any():
        return foot, toes
    pitches = [np.median(np.arctan2(part[planted, 1, 2], part[planted, 1, 1])) for part in (foot, toes)]
    if flat_at_rest:
        shared = np.median([0, *pitches])
        pitches = [shared, shared] if _LEVEL < abs(shared) < _MOST_LEVELLED else [0, 0]
    turns = from_rotation_vectors(np.clip(pitches, -_MOST_LEVELLED, _MOST_LEVELLED)[:, None] * LEFT)
    return foot @ turns[0], toes @ turns[1]


def planted_feet(ankles: Array, knees: Array) -> np.ndarray:
    """(frames, 2), from joints (frames, 2, 3) in legs: where an ankle is at its lowest under an upright shin."""
    heights = ankles[..., 1]
    low = heights < np.quantile(heights.min(1), 0.1) + _PLANTED
    return low & (unit(knees - ankles)[..., 1] > _UPRIGHT)


def ankle_lift(ours: Array, theirs: Array) -> Array:
    """(frames,): what puts our lower ankle at the source's height. Both are heights (frames, 2) in legs.

    Where thigh and shin are in other proportions than ours, a crouch would otherwise lift or sink the feet.
    """
    bearing = np.exp((theirs.min(1, keepdims=True) - theirs) / _BEARING)
    return np.average(theirs - ours, axis=1, weights=bearing)


def floor_height(poses: Poses) -> float:
    """The usual height of the lowest sole, unless the motion already stands or lies on y = 0, or leaps above it."""
    if _lies_on_the_floor(*poses.points[:, [PELVIS, NECK], 1].T / poses.skeleton.leg):
        return 0.0  # a hand that strays under the floor must not lift her off it
    soles = [
        poses.points[:, INDEX[joint], 1] + poses.frames[:, INDEX[joint], 1] @ offset
        for joint, offset in poses.skeleton.tips.values()
    ]
    lowest = np.minimum(np.min(soles, axis=0), poses.points[..., 1].min(1))
    return 0.0 if abs(lowest.min()) < 1e-3 else float(np.quantile(lowest, 0.25))
