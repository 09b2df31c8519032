"""Draws varied poses from the mocap, so that the networks learn bodies rather than performers."""

import numpy as np

from inference.posing.body import STANDARD
from inference.posing.geometry import LEFT, MIRROR, UP, Array, from_rotation_vectors
from inference.posing.pose import Poses
from inference.posing.rig import RIG_INDEX, RIG_JOINTS, play, world_rotations
from inference.posing.skeleton import ANKLES
from inference.training.posing.mocap import Mocap

# The spread, in degrees about each T-pose axis, of the nudge that each joint gets.
_NUDGE_DEG = {
    "pelvis": (4, 0, 3),
    "lower_back": (5, 3, 3),
    "spine": (3, 2, 2),
    "chest": (2, 2, 1.5),
    "shoulder": (8, 8, 8),
    "elbow": (0, 8, 0),
    "hip": (5, 5, 4),
    "knee": (5, 0, 0),
}
_NUDGES = np.radians(
    [_NUDGE_DEG.get(name.removeprefix("l_").removeprefix("r_"), (0, 0, 0)) for name in RIG_JOINTS]
)
# Each pose scales all its nudges by a number with this mean, so most stay near the capture and a few go wild.
_NUDGE_GAIN = 1.4
_TWINS = [RIG_INDEX[{"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]] for name in RIG_JOINTS]
_BACK = ("lower_back", "spine", "chest")
_L_ARM, _R_ARM = (
    tuple(side + joint for joint in ("clavicle", "shoulder", "elbow", "wrist")) for side in ("l_", "r_")
)
# Parts that a pose may borrow from another, and the chance of each. New mixes help more than longer training.
_BORROWED = {_BACK + _L_ARM + _R_ARM: 0.25, _L_ARM: 0.2, _R_ARM: 0.2}
# The chance that the body stands on something, and the most height of it.
_RAISED, _RAISED_M = 0.07, 0.8
# The chance that the whole body is tipped over, and by how much: the mocap has little tumbling.
_TUMBLE, _TUMBLE_DEG = 0.03, 40
# The chance that the knees are folded, and how far: nobody in the mocap kneels.
_KNEELING, _KNEELING_RAD = 0.02, np.radians([70, 145])
_FLOOR_ERROR_M = 0.015
# The share of stances among locomotion poses, and the left side of a stance as rotation vectors.
_STANDING = 0.25
_AT_EASE_DEG = {"l_hip": (-3, 0, 0), "l_knee": (11, 0, 0), "l_shoulder": (4, 4, -81), "l_elbow": (0, -20, 0)}


def chances(mocap: Mocap) -> Array:
    """How often to draw each pose: a performer with few poses gets somewhat more than their share."""
    _, performer, counts = np.unique(mocap.performer, return_inverse=True, return_counts=True)
    weights = np.maximum(counts[performer], 1000) ** -0.25
    return weights / weights.sum()


def draw(mocap: Mocap, count: int, rng: np.random.Generator) -> Poses:
    """Mirrored half the time, and nudged at every joint."""
    odds = chances(mocap)
    rows = rng.choice(len(odds), count, p=odds)
    local, pelvis = _mirror_half(mocap.local[rows], rng), mocap.pelvis[rows] * UP
    lowest = play(STANDARD, pelvis, world_rotations(local)).points[..., 1].min(1)
    for part, chance in _BORROWED.items():
        borrowers, joints = np.flatnonzero(rng.random(count) < chance), [RIG_INDEX[name] for name in part]
        local[borrowers[:, None], joints] = local[rng.integers(count, size=(len(borrowers), 1)), joints]
    kneeling = rng.random(count) < _KNEELING
    for knee in (RIG_INDEX["l_knee"], RIG_INDEX["r_knee"]):
        folded = kneeling & (rng.random(count) < 0.8)
        local[folded, knee] = from_rotation_vectors(
            np.outer(rng.uniform(_KNEELING_RAD[0], _KNEELING_RAD[1], folded.sum()), LEFT)
        )
    nudges = rng.normal(size=(count, *_NUDGES.shape)) * _NUDGES
    nudges *= rng.exponential(_NUDGE_GAIN, (count, 1, 1)).clip(0, 3)
    tumbling = rng.random((count, 1)) < _TUMBLE
    nudges[:, 0] += tumbling * rng.normal(size=(count, 3)) * np.radians(_TUMBLE_DEG)
    frames = world_rotations(local @ from_rotation_vectors(nudges))
    pelvis[:, 1] += lowest - play(STANDARD, pelvis, frames).points[..., 1].min(1)
    pelvis[:, 1] += rng.normal(0, _FLOOR_ERROR_M, count)
    pelvis[:, 1] += (rng.random(count) < _RAISED) * rng.uniform(0, _RAISED_M, count)
    return play(STANDARD, pelvis, frames)


def draw_locomotion(mocap: Mocap, count: int, rng: np.random.Generator) -> Poses:
    """Walks and runs as captured, and stances of many widths."""
    walks = mocap.where(mocap.is_locomotion) if mocap.is_locomotion.any() else mocap
    rows = rng.choice(len(walks.pelvis), count, p=chances(walks))
    local, pelvis = _mirror_half(walks.local[rows], rng), walks.pelvis[rows] * UP
    standing = rng.random(count) < _STANDING
    local[standing] = _stances(int(standing.sum()), rng)
    frames = world_rotations(local)
    lowest = play(STANDARD, pelvis, frames).points[:, ANKLES, 1].min(1)
    pelvis[standing, 1] += STANDARD.ankle_height - lowest[standing]
    return play(STANDARD, pelvis, frames)


def _stances(count: int, rng: np.random.Generator) -> Array:
    """Local rotations of a body at ease. The mocap has few, and its performers stand with bent knees."""
    turns = np.zeros((count, len(RIG_JOINTS), 3))
    for name, degrees in _AT_EASE_DEG.items():
        turns[:, RIG_INDEX[name]] = degrees
    turns[:, RIG_INDEX["l_hip"], 2] = rng.exponential(7.0, count).clip(0, 40) - 1.5
    turns[:, RIG_INDEX["l_shoulder"], 2] += turns[:, RIG_INDEX["l_hip"], 2] * 0.4
    right = [index for index, name in enumerate(RIG_JOINTS) if name.startswith("r_")]
    turns[:, right] = -turns[:, _TWINS][:, right] * MIRROR
    stride = rng.normal(0, 2.5, count)
    turns[:, RIG_INDEX["l_hip"], 0] += stride
    turns[:, RIG_INDEX["r_hip"], 0] -= stride
    return from_rotation_vectors(np.radians(turns))


def _mirror_half(local: Array, rng: np.random.Generator) -> Array:
    flipped = rng.random(len(local)) < 0.5
    local[flipped] = local[flipped][:, _TWINS] * np.outer(MIRROR, MIRROR)
    return local
