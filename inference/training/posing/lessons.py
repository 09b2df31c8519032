"""What each network should have answered for a true pose, and how large it is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inference.posing.body import Body
from inference.posing.geometry import UP, Array, across, dot, length, unit, unturn
from inference.posing.hinges import ENDS, MIDDLES, ROOTS, circles
from inference.posing.pose import Poses
from inference.posing.skeleton import (
    ANKLES,
    AS_LEFT,
    CHEST,
    HEAD,
    HIPS,
    NECK,
    PELVIS,
    SHOULDERS,
    SPINE,
    WRISTS,
)

# The vectors to give, shaped as the network's output, and the weight of each one's error.
Answer = tuple[Array, Array | float]


@dataclass(frozen=True)
class Lesson:
    hidden: tuple[int, ...]
    passes: float  # how long to train, against the other networks
    answer: Callable[[Body, Poses], Answer]
    # Which input and which output each one becomes in a mirror. None for the arms, which are all left arms.
    mirror: tuple[tuple[int, ...], tuple[int, ...]] | None


def _own(body: Body, truth: Poses) -> Array:
    return (truth.points - body.origin[:, None]) @ body.yaw


def _axes(body: Body, truth: Poses, joints: int | slice, carrier: Array) -> Array:
    """The true axes of joints as rows, in the carrier's frame."""
    frames = truth.frames[:, joints].mT
    to_carrier = body.yaw @ carrier
    return frames @ (to_carrier if frames.ndim == 3 else to_carrier[:, None])


def _direction(body: Body, truth: Poses) -> Answer:
    forward = np.insert(truth.facing, 1, 0.0, axis=1)
    return unturn(body.views, forward[:, None])[:, :, None], np.minimum(body.view_weights, 0.4)


def _wrists(body: Body, truth: Poses) -> Answer:
    points = _own(body, truth)
    neck = points[:, NECK, None]
    return np.concatenate([neck, points[:, WRISTS] - neck], axis=1), 1.0


def _pelvis(body: Body, truth: Poses) -> Answer:
    points = _own(body, truth)
    pelvis = points[:, PELVIS, None]
    return np.concatenate([pelvis, length(pelvis - points[:, ANKLES]) * UP], axis=1), np.array([1, 0.5, 0.5])


def _neck(body: Body, truth: Poses) -> Answer:
    points = _own(body, truth)
    neck = points[:, NECK, None]
    found = np.concatenate([neck - points[:, PELVIS, None], length(neck - points[:, WRISTS]) * UP], axis=1)
    return found, np.array([1, *(0.5 if side in body.pinned_sides("wrist") else 0 for side in (0, 1))])


def _hips(body: Body, truth: Poses) -> Answer:
    return (_own(body, truth)[:, HIPS] - body.goals[:, PELVIS, None]) @ body.trunk, 1.0


def _spine(body: Body, truth: Poses) -> Answer:
    points = _own(body, truth)
    up = unit(points[:, NECK] - points[:, PELVIS])
    bulge = across(points[:, SPINE] + points[:, CHEST] - 2 * points[:, PELVIS], up) / 2
    forward = _axes(body, truth, CHEST, body.trunk)[:, 2]
    weights = np.concatenate([length(bulge) + 0.003, np.full((len(body), 1), 0.05)], axis=1)
    return np.stack([unturn(body.trunk, unit(bulge)), forward], axis=1), weights


def _hands(body: Body, truth: Poses) -> Answer:
    axes = _axes(body, truth, WRISTS, body.upper)[:, :, ::2]
    axes[:, 1, 0] *= -1
    return axes * AS_LEFT[:, None], 1.0


def _shoulders(body: Body, truth: Poses) -> Answer:
    offsets = (_own(body, truth)[:, SHOULDERS] - body.goals[:, NECK, None]) @ body.upper
    return (offsets * AS_LEFT)[:, :, None], 1.0


def _swivels(body: Body, truth: Poses) -> tuple[Array, Array]:
    """For each limb, the angle nearest the true joint in +Y of a vector, weighed by how much it matters."""
    roots = body.rig[:, ROOTS]
    axis, zero, quarter = circles(body, body.goals[:, ENDS] - roots)
    # A straight limb still has a hinge, and the upper arm's or thigh's roll tells where.
    bent = truth.frames[..., 2][:, ROOTS] @ body.yaw * np.array([[-1], [-1], [1], [1]])
    middle = across(_own(body, truth)[:, MIDDLES] - roots + 0.02 * bent, axis)
    return np.arctan2(dot(middle, quarter), dot(middle, zero)) * UP, length(middle)


def _elbows(body: Body, truth: Poses) -> Answer:
    angles, weights = _swivels(body, truth)
    return angles[:, :2, None], weights[:, :2]


def _feet(body: Body, truth: Poses) -> Answer:
    return _axes(body, truth, ANKLES, body.frames[:, PELVIS])[:, :, :0:-1].reshape(-1, 4, 3), 1.0


def _knees(body: Body, truth: Poses) -> Answer:
    angles, weights = _swivels(body, truth)
    return angles[:, 2:], weights[:, 2:, 0]


def _head(body: Body, truth: Poses) -> Answer:
    chest = body.frames[:, CHEST]
    neck = unturn(body.yaw @ chest, unit(truth.points[:, HEAD] - truth.points[:, NECK]))
    return np.stack([_axes(body, truth, HEAD, chest)[:, 1], neck], axis=1), 1.0


_LIMBS = (1, 0, 3, 2, 5, 4)
_LEGS = (1, 0, 2, 3, 4, 5, 7, 6)
LESSONS = {
    "direction": Lesson((256, 256, 128), 4, _direction, ((1, 0, 3, 2, 4, 5, 6), (0,))),
    "wrists": Lesson((150, 200, 150, 100), 0.5, _wrists, ((1, 0), (0, 2, 1))),
    "pelvis": Lesson((200, 250, 200, 150), 2, _pelvis, (_LIMBS, (0, 2, 1))),
    "neck": Lesson((200, 250, 200, 150), 1.5, _neck, (_LIMBS, (0, 2, 1))),
    "pelvis_orientation": Lesson((128, 64, 32), 1, _hips, ((1, 0, 2, 3), (1, 0))),
    "spine": Lesson((128, 64, 32), 1, _spine, ((1, 0, 2, 3, 4, 5), (0, 1))),
    "hands": Lesson((64, 32), 0.5, _hands, None),
    "shoulders": Lesson((128, 128, 64), 2, _shoulders, None),
    "elbows": Lesson((128, 128, 64), 2, _elbows, None),
    "feet": Lesson((64, 32), 0.5, _feet, (_LEGS, (2, 3, 0, 1))),
    "knees": Lesson((128, 128, 64), 1.5, _knees, ((*_LEGS, 11, 12, 13, 8, 9, 10), (1, 0))),
    "head": Lesson((64, 32), 0.5, _head, ((0, 1, 2), (0, 1))),
}
