"""Which way the character faces, and the move into its own frame."""

import numpy as np

from inference.posing.body import SIDES, Body
from inference.posing.geometry import (
    FORWARD,
    IDENTITY,
    UP,
    Array,
    cross,
    direction_of,
    length,
    turn,
    unturn,
    yaw_frames,
)
from inference.posing.ik import oriented
from inference.posing.skeleton import ANKLES, INDEX, MAIN_JOINTS

_FLAT = np.array([1.0, 0.0, 1.0])
_MAIN = np.array([INDEX[name] for name in MAIN_JOINTS])
# Mixes of the main joints: the line of the wrists, of wrists and ankles, and of the ankles; then a midpoint.
_LINES = np.array([[1.0, -1, 0, 0, 0, 0], [1, -1, 1, -1, 0, 0], [0, 0, 1, -1, 0, 0]])
_BETWEEN_ANKLES = np.array([[0, 0, 0.5, 0.5, 0, 0]])
# Turns a line from right to left into the level direction that is square to it.
_SQUARE = cross(IDENTITY, UP)
# Pairs whose line gives the facing, the most telling first.
_PAIRS = (("hip", "shoulder"), ("ankle",), ("knee", "toe", "elbow", "wrist"))


def needs_direction(body: Body) -> bool:
    is_plain = body.given_facing is not None or body.has_both("hip") or body.has_both("shoulder")
    return not is_plain and body.has_both("wrist") and body.has_both("ankle")


def direction_inputs(body: Body) -> Array:
    """The six main points in each of three views, with zeros for a missing pelvis or neck, and which are there.

    A view is square to a line between the pins, so it is the same whichever way the character stands.
    Any one view spins when its line shrinks to a point, so the answers are averaged by the lines' lengths.
    """
    main = body.goals.take(_MAIN, 1) / body.scale
    forward = _LINES @ main @ _SQUARE
    body.views, body.view_weights = yaw_frames(direction_of(forward, FORWARD)[..., ::2]), length(forward)
    present = np.array([name in body.pinned for name in MAIN_JOINTS], float)
    inputs = np.zeros((len(body), 3, 7, 3))
    inputs[:, :, :6] = ((main - _BETWEEN_ANKLES @ main * _FLAT) * present[:, None])[:, None] @ body.views
    inputs[:, :, 6, 1:] = present[4:]
    return inputs


def take_direction(body: Body, forward: Array) -> None:
    votes = turn(body.views, forward[:, :, 0]) * body.view_weights
    body.given_facing = direction_of(votes.sum(1) * _FLAT, FORWARD)[:, ::2]


def enter_own_frame(body: Body) -> None:
    body.facing = _across_pairs(body) if body.given_facing is None else body.given_facing
    body.yaw = yaw_frames(body.facing)
    if not body.has_both("ankle"):
        _stand_missing_ankles(body)
    ankles = body.goals[:, ANKLES]
    body.origin = (ankles[:, 0] + ankles[:, 1]) * (_FLAT / 2)
    body.goals = (body.goals - body.origin[:, None]) @ body.yaw
    body.turns = {
        name: unturn(body.yaw, setting) if setting.ndim == 2 else body.yaw.mT @ setting
        for name, setting in body.turns.items()
    }


def _across_pairs(body: Body) -> Array:
    line = np.zeros((len(body), 3))
    pinned = ([joint for joint in joints if body.has_both(joint)] for joints in _PAIRS)
    for joint in next(filter(None, pinned), []):
        line += body.goals[:, INDEX["l_" + joint]] - body.goals[:, INDEX["r_" + joint]]
    return direction_of(line @ _SQUARE, FORWARD)[:, ::2]


def _stand_missing_ankles(body: Body) -> None:
    """Puts a free ankle behind its pinned toe, below its pinned knee, or on the floor under the rest."""
    skeleton, goals = body.skeleton, body.goals
    centres = np.zeros((len(body), max(len(body.pinned), 1), 3))
    for at, name in enumerate(sorted(body.pinned)):
        # Hands are usually nearer the body than in the T-pose.
        at_rest = skeleton.rest[INDEX[name]] * (0.3 if name.endswith(("wrist", "elbow")) else 1.0)
        centres[:, at] = (goals[:, INDEX[name]] - body.yaw @ at_rest) * _FLAT
    for side in SIDES:
        knee, ankle, toe = (INDEX[side + joint] for joint in ("knee", "ankle", "toe"))
        if side + "ankle" in body.pinned:
            continue
        if side + "toe" in body.pinned:
            goals[:, ankle] = goals[:, toe] - _foot(body, side) @ skeleton.offsets[toe]
        elif side + "knee" in body.pinned:
            drop = np.clip(goals[:, knee, 1:2] - skeleton.ankle_height, 0.0, skeleton.shin)
            goals[:, ankle] = (
                goals[:, knee] - UP * drop - body.yaw[..., 2] * np.sqrt(skeleton.shin**2 - drop**2)
            )
        else:
            goals[:, ankle] = centres.mean(1) + body.yaw @ skeleton.rest[ankle]


def _foot(body: Body, side: str) -> Array:
    setting = body.turns.get(side + "ankle")
    return body.yaw if setting is None else oriented(body.yaw, FORWARD, setting)
