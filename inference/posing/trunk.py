"""From the ankles and wrists to the pelvis, the spine and the neck."""

import numpy as np

from inference.posing.body import STANDARD, Body
from inference.posing.geometry import (
    FORWARD,
    IDENTITY,
    LEFT,
    Array,
    across,
    basis,
    clamp,
    cross,
    direction_of,
    length,
    side_of,
    unit,
    upright_frames,
)
from inference.posing.ik import bend, middle_joint, oriented, swung_into_reach, toward
from inference.posing.skeleton import ANKLES, CHEST, HIPS, NECK, PELVIS, SHOULDERS, SPINE, WRISTS
from inference.posing.tethers import STRAIGHTNESS, has_easy_back, rough_in

# The network's bow is a unit vector when it is sure. Below this length, an easy back straightens.
_SURE_BOW = 0.7
# A limb folded shorter than this points nowhere in particular, so it has less say.
_FOLDED_M = 0.35
# Multiplies the spine's slack, which is a few thousandths, up to the size of the other inputs.
_SLACK_GAIN = 3.0
# The spine joint twists halfway between the pelvis and the shoulders, and the chest all the way.
_PELVIS_SHARE = np.array([[0.9], [0.0]])
_LEFT_CROSS, _SIDEWAYS_LEAN = cross(LEFT, IDENTITY), 0.5 * np.outer(LEFT, FORWARD)
_HIPS_AT_REST = basis(LEFT, STANDARD.offsets[HIPS].sum(0))
_BACK_AT_REST = basis(STANDARD.offsets[CHEST : NECK + 1], LEFT)


def needs_wrists(body: Body) -> bool:
    return not body.has_both("wrist")


def ankle_inputs(body: Body) -> Array:
    return (body.goals[:, ANKLES] - body.build.ankle_shift) / body.scale


def take_wrists(body: Body, found: Array) -> None:
    """`found` holds the neck of a walker with these ankles, and the way from it to each wrist."""
    body.hanging = found[:, 1:] * (body.skeleton.arm / STANDARD.arm)
    for side in {0, 1} - set(body.pinned_sides("wrist")):
        body.goals[:, WRISTS][:, side] = (
            found[:, 0] + found[:, 1 + side]
        ) * body.build.reach + body.build.wrist_shift


def needs_pelvis(body: Body) -> bool:
    return "pelvis" not in body.pinned and "neck" not in body.pinned


def needs_neck(body: Body) -> bool:
    return "pelvis" not in body.pinned or "neck" not in body.pinned


def limb_inputs(body: Body) -> Array:
    """The ankles, the wrists, and whether each wrist is pinned or only guessed."""
    inputs = np.zeros((len(body), 6, 3))
    inputs[:, :2] = ankle_inputs(body)
    inputs[:, 2:4] = (body.goals[:, WRISTS] - body.build.wrist_shift) / body.build.reach
    for side in body.pinned_sides("wrist"):
        inputs[:, 4 + side, 1] = 1.0
    return inputs


def take_pelvis(body: Body, found: Array) -> None:
    """`found` is the pelvis, then in +Y its distance from each ankle."""
    found = found * body.scale
    moves = _stretches(body, found[:, :1] - ankle_inputs(body) * body.scale, found[:, 1:, 1:2])
    body.goals[:, PELVIS] = found[:, 0] + (moves[:, 0] + moves[:, 1]) / 2 + body.build.pelvis_shift


def _stretches(body: Body, limbs: Array, spans: Array) -> Array:
    """What to add to the ways (N, 2, 3) from two limbs' ends to the trunk, to make them this long.

    A span is a surer guess than a place: one between two likely places bends the limb more than either.
    """
    lengths = length(limbs)
    return limbs * ((spans - lengths) / np.maximum(lengths, _FOLDED_M * body.scale))


def take_neck(body: Body, found: Array) -> None:
    """`found` is the way from the pelvis to the neck, so whichever of them is known places the other.

    The neck's distance from each wrist follows, in +Y.
    """
    size = body.skeleton
    up = direction_of(found[:, 0])
    back = up * (size.back * STRAIGHTNESS)
    if "chest" in body.turns:
        chest = body.turns["chest"] = oriented(_trunk_frames(up), FORWARD, body.turns["chest"])
        lower = (size.back - size.upper_back) * STRAIGHTNESS
        back = direction_of(up + 1.5 * chest[..., 1]) * lower + chest @ size.offsets[NECK]
    if needs_pelvis(body):
        arms = (body.goals[:, PELVIS] + back)[:, None] - body.goals[:, WRISTS]
        moves = _stretches(body, arms, found[:, 1:, 1:2] * body.build.reach)
        for side in body.pinned_sides("wrist"):
            body.goals[:, PELVIS] += moves[:, side] / 2
    if "neck" in body.pinned:
        body.goals[:, PELVIS] = body.goals[:, NECK] - back
    else:
        body.goals[:, NECK] = body.goals[:, PELVIS] + back
    body.trunk = _trunk_frames(direction_of(back))
    rough_in(body)


def _trunk_frames(up: Array) -> Array:
    # The first term survives a somersault and the second a lean to the side.
    return upright_frames(up, up @ _LEFT_CROSS + np.abs(up) @ _SIDEWAYS_LEAN)


def stance_inputs(body: Body) -> Array:
    """In the trunk's frame: both ankles, the way up, and the pelvis's height with the spine's slack."""
    pelvis = body.goals[:, PELVIS]
    back = body.goals[:, NECK] - pelvis
    body.trunk = _trunk_frames(direction_of(back))
    body.stance = np.zeros((len(body), 4, 3))
    standard_pelvis = (pelvis - body.build.pelvis_shift) / body.scale
    body.stance[:, :2] = (ankle_inputs(body) - standard_pelvis[:, None]) @ body.trunk
    body.stance[:, 2] = body.trunk[:, 1]
    body.stance[:, 3, 1] = clamp(standard_pelvis[:, 1], 0.0, 2.0)
    body.stance[:, 3, 2:] = np.sqrt(clamp(1 - length(back) / body.skeleton.back, 0.0, 0.1)) * _SLACK_GAIN
    return body.stance


def take_hips(body: Body, found: Array) -> None:
    """`found` is the way from the pelvis to each hip."""
    hips = found @ body.trunk.mT
    for side in body.pinned_sides("hip") if body.has_both("hip") else []:
        hips[:, side] = body.goals[:, HIPS][:, side] - body.goals[:, PELVIS]
    frames = basis(hips[:, 0] - hips[:, 1], hips[:, 0] + hips[:, 1]) @ _HIPS_AT_REST.T
    if "pelvis" in body.turns:
        frames = oriented(frames, FORWARD, body.turns["pelvis"])
    body.frames[:, PELVIS] = frames


def spine_inputs(body: Body) -> Array:
    """The stance, and the pelvis's up and forward axes."""
    axes = body.frames[:, PELVIS].mT[:, 1:] @ body.trunk
    return np.concatenate([body.stance, axes], axis=1)


def take_spine(body: Body, found: Array) -> None:
    """`found` is the way that the spine bows, then the chest's forward axis."""
    found = found @ body.trunk.mT
    body.bulge, forward = found[:, 0], found[:, 1]
    up = body.trunk[..., 1]
    if "chest" in body.turns:
        body.upper = body.turns["chest"] = oriented(upright_frames(up, forward), FORWARD, body.turns["chest"])
        return
    if body.has_both("shoulder"):
        shoulders = body.goals[:, SHOULDERS]
        forward = cross(shoulders[:, 0] - shoulders[:, 1], up)
    body.upper = upright_frames(up, forward)


def build_trunk(body: Body) -> None:
    """Lays the hips and the three bones of the back, with true lengths, from the pelvis to the neck."""
    size, rig, goals = body.skeleton, body.rig, body.goals
    pelvis = rig[:, PELVIS] = goals[:, PELVIS]
    rig[:, HIPS] = pelvis[:, None] + size.offsets[HIPS] @ body.frames[:, PELVIS].mT
    body.frames[:, HIPS] = body.frames[:, PELVIS, None]
    if "spine" in body.pinned or "chest" in body.pinned or "chest" in body.turns:
        _lay_shaped_back(body)
    else:
        # The middle bone stays parallel to the line from pelvis to neck, so the curve is a C, never an S.
        up = direction_of(goals[:, NECK] - pelvis)
        span = np.maximum(length(goals[:, NECK] - pelvis) - size.mid_back, 0.0)
        along, off = bend(span, size.lower_back, size.upper_back)
        if has_easy_back(body):
            # So the bow passes through straight when it changes sides, and the head does not jump.
            off = off * np.minimum(length(across(body.bulge, up)) / _SURE_BOW, 1.0)
            along = np.sqrt(size.lower_back**2 - off * off)
        rig[:, SPINE] = pelvis + up * along + side_of(up, body.bulge) * off
        rig[:, CHEST] = rig[:, SPINE] + up * size.mid_back
    rig[:, NECK] = toward(rig[:, CHEST], goals[:, NECK], size.upper_back)
    left = body.upper[:, None, :, 0] + body.frames[:, PELVIS, None, :, 0] * _PELVIS_SHARE
    bones = rig[:, CHEST : NECK + 1] - rig[:, SPINE:NECK]
    body.frames[:, SPINE:NECK] = basis(bones, left) @ _BACK_AT_REST.mT


def _lay_shaped_back(body: Body) -> None:
    size, rig, goals = body.skeleton, body.rig, body.goals
    pelvis, neck = rig[:, PELVIS], goals[:, NECK]
    if "spine" in body.pinned:
        rig[:, SPINE] = toward(pelvis, goals[:, SPINE], size.lower_back)
    if "chest" in body.pinned:
        chest = goals[:, CHEST]
    elif "spine" in body.pinned:
        bow = rig[:, SPINE] - pelvis + 0.01 * body.scale * unit(body.bulge)
        chest = middle_joint(rig[:, SPINE], neck, size.mid_back, size.upper_back, bow)
    else:
        # Where the pelvis and neck leave the chest no room to lean as asked, the pins win.
        down = -body.turns["chest"] @ size.offsets[NECK]
        chest = neck + swung_into_reach(down, pelvis - neck, 0.0, size.back - size.upper_back)
    if "spine" not in body.pinned:
        bow = chest - neck + 0.01 * body.scale * unit(body.bulge)
        rig[:, SPINE] = middle_joint(pelvis, chest, size.lower_back, size.mid_back, bow)
    rig[:, CHEST] = toward(rig[:, SPINE], chest, size.mid_back)
