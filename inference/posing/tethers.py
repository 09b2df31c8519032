"""Moves a guessed pelvis and neck just far enough for the bones to reach the pins.

Each pin ties the pelvis or the neck by a tether with a least and a greatest length. Tethers are met one
after another, round after round. That cannot overshoot, so the pose changes smoothly even while a pin
is dragged out of reach. The legs come last, so the feet stay planted and a hand falls short.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inference.posing.body import SIDES, Body
from inference.posing.geometry import Array, clamp, length, lone_length, swing, unit
from inference.posing.ik import swung_into_reach
from inference.posing.skeleton import CHEST, HEAD, HEAD_TOP, INDEX, JOINTS, NECK, PELVIS, SPINE, Skeleton

# When one end of the trunk is pulled, the other follows by this share; the rest becomes a lean.
_FOLLOW = 0.5
_ROUNDS, _ROUGH_ROUNDS = 26, 6
# Further rounds let go of the upper body, so that the legs win where both cannot.
_LEG_ROUNDS = 8
# The pelvis starts to tip after this round, if moving it has not been enough.
_TIP_FROM_ROUND = 3
_TIP_PER_ROUND_RAD, _SHRUG_PER_ROUND_RAD = 0.15, 0.05
_MET_M = 2e-4
# While only the trunk's line is known, a joint may be this far from where the T-pose would put it.
_SLACK_M = 0.05
# The deepest curl of a free spine, as the distance from pelvis to neck over the spine's length.
_CURL = 0.9
# How nearly straight it is when left alone. The mocap's median.
STRAIGHTNESS = 0.996
_CURLING_PINS = frozenset(JOINTS[SPINE : INDEX["l_hip"]]) - {"l_wrist", "r_wrist"}
# The deepest nod, measured likewise from the neck to the top of the head.
_NOD = 0.75
# Half the trunk's thickness, which keeps a lying body on top of the floor.
_LYING_HEIGHT_M = 0.09


@dataclass
class _Tether:
    """Keeps the point `offset` from the pelvis or neck between `near` and `far` from the anchor."""

    end: int
    offset: Array | float
    anchor: Array
    near: float
    far: float
    hip: int | None = None  # the hip at `offset`, which the pelvis may tip to move
    shrugs: bool = False  # `offset` is a collar bone that may swing, for a pinned elbow


def has_easy_back(body: Body) -> bool:
    """Whether nothing above the pelvis is pinned but wrists. They lean the back and do not curl it."""
    return _CURLING_PINS.isdisjoint(body.pinned)


def rough_in(body: Body) -> None:
    """Before the trunk has a shape: brings it within a few centimetres of every pin."""
    if "pelvis" in body.pinned and "neck" in body.pinned:
        return
    rest, slack = body.skeleton.rest, _SLACK_M * body.scale
    tethers = []
    for end, joint, pin, _, far in _chains(body.skeleton, body.pinned):
        if joint == end:
            joint, far = pin, 0.0
        tethers.append(
            _Tether(end, body.trunk @ (rest[joint] - rest[end]), body.goals[:, pin], 0.0, far + slack)
        )
    _relax(body, tethers, _ROUGH_ROUNDS)


def tighten(body: Body) -> None:
    """Once hips and shoulders are placed: meets every pin exactly, where the bones allow."""
    tethers = []
    for end, joint, pin, near, far in _chains(body.skeleton, body.pinned):
        tether = _Tether(end, 0.0, body.goals[:, pin], near, far)
        if joint != end and end == NECK:
            tether.offset = body.clavicles[:, int(joint == INDEX["r_shoulder"])]
            tether.shrugs = near > 0
        elif joint != end or pin in (INDEX["l_hip"], INDEX["r_hip"]):
            tether.hip = pin if joint == end else joint
            tether.offset = body.frames[:, PELVIS] @ body.skeleton.offsets[tether.hip]
            tether.near, tether.far = (0.0, 0.0) if joint == end else (near, far)
        tethers.append(tether)
    _relax(body, tethers, _ROUNDS)


@lru_cache(maxsize=32)
def _chains(size: Skeleton, pinned: frozenset[str]) -> list[tuple[int, int, int, float, float]]:
    """For the first pin along each chain: the trunk's end, the joint it hangs from, the pin, and its range."""
    chains = []
    for side in SIDES:
        shoulder = INDEX[side + "shoulder"]
        if side + "shoulder" in pinned:
            chains.append((NECK, NECK, shoulder, size.clavicle, size.clavicle))
        elif side + "elbow" in pinned:
            chains.append((NECK, shoulder, shoulder + 1, size.upper_arm, size.upper_arm))
        elif side + "wrist" in pinned:
            chains.append((NECK, shoulder, shoulder + 2, 0.0, size.arm))
    if "head" in pinned:
        chains.append((NECK, NECK, HEAD, size.neck, size.neck))
    elif "head_top" in pinned:
        chains.append((NECK, NECK, HEAD_TOP, _NOD * (size.neck + size.head), size.neck + size.head))
    if "chest" in pinned:
        chains.append((NECK, NECK, CHEST, size.upper_back, size.upper_back))
    elif "spine" in pinned:
        chains.append((NECK, NECK, SPINE, _CURL * (size.back - size.lower_back), size.back - size.lower_back))
    if "spine" in pinned:
        chains.append((PELVIS, PELVIS, SPINE, size.lower_back, size.lower_back))
    elif "chest" in pinned:
        chains.append(
            (PELVIS, PELVIS, CHEST, _CURL * (size.back - size.upper_back), size.back - size.upper_back)
        )
    for side in SIDES:
        hip = INDEX[side + "hip"]
        if side + "hip" in pinned:
            chains.append((PELVIS, PELVIS, hip, size.hip, size.hip))
        elif side + "knee" in pinned:
            chains.append((PELVIS, hip, hip + 1, size.thigh, size.thigh))
        elif side + "ankle" in pinned or side + "toe" in pinned:
            chains.append((PELVIS, hip, hip + 2, 0.0, size.leg))
    return chains


def _relax(body: Body, tethers: list[_Tether], rounds: int) -> None:
    free = _free_ends(body)
    free_neck = {NECK: free[NECK]} if NECK in free else {}
    may_tip = "pelvis" not in body.turns
    upper = [tether for tether in tethers if tether.end == NECK and NECK in free]
    lower = [tether for tether in tethers if tether.end == PELVIS]
    for count in range(rounds + _LEG_ROUNDS):
        is_stuck = count >= _TIP_FROM_ROUND
        if count < rounds or PELVIS not in free:
            moved = _meet_upper(body, upper, free, shrugs=is_stuck)
            moved |= _hold_back(body, free)
            moved |= _meet_lower(body, lower, free, tips=may_tip and (is_stuck or PELVIS not in free))
        else:
            # Tipping for one leg lifts the other hip, so at the last the pelvis only moves.
            moved = _hold_back(body, free_neck or free)
            moved |= _meet_lower(body, lower, free, tips=False)
        if not moved:
            return
    _hold_back(body, free_neck)


def _free_ends(body: Body) -> dict[int, Array]:
    """Views of the goals of the pelvis and the neck, where they are not pinned, lifted onto the floor."""
    free = {end: body.goals[:, end] for end in (PELVIS, NECK) if JOINTS[end] not in body.pinned}
    for point in free.values():
        np.maximum(point[:, 1], _LYING_HEIGHT_M * body.scale, out=point[:, 1])
    return free


def _meet_upper(body: Body, upper: list[_Tether], free: dict[int, Array], shrugs: bool) -> bool:
    """One round of the neck's tethers. Like every step below, it returns whether anything moved."""
    moved = False
    for tether in upper:
        if shrugs and tether.shrugs:
            bone, goal = np.asarray(tether.offset), tether.anchor - free[NECK]
            bone[:] = swung_into_reach(bone, goal, tether.near, tether.far, _SHRUG_PER_ROUND_RAD)
        moved |= _pull(body, tether, free)
    return moved


def _meet_lower(body: Body, lower: list[_Tether], free: dict[int, Array], tips: bool) -> bool:
    moved = False
    for tether in lower:
        if tips and tether.hip is not None:
            moved |= _tip(body, tether, lower)
        if PELVIS in free:
            moved |= _pull(body, tether, free)
    return moved


def _shortfall(body: Body, gap: Array, near: float, far: float) -> Array | None:
    """The move along `gap` that brings its length into range, or None if no pose needs one."""
    alone = lone_length(gap)
    if alone and near <= alone <= far:
        return None
    distance = length(gap)
    excess = distance - clamp(distance, near, far)
    unmet = np.abs(excess) > _MET_M * body.scale
    return gap * (np.where(unmet, excess, 0.0) / distance) if np.count_nonzero(unmet) else None


def _pull(body: Body, tether: _Tether, free: dict[int, Array]) -> bool:
    move = _shortfall(body, tether.anchor - free[tether.end] - tether.offset, tether.near, tether.far)
    if move is None:
        return False
    for end, point in free.items():
        point += move if end == tether.end else _FOLLOW * move
    return True


def _hold_back(body: Body, free: dict[int, Array]) -> bool:
    """Keeps the pelvis and the neck a spine apart."""
    if not free:
        return False
    size = body.skeleton
    gap, reach = body.goals[:, NECK] - body.goals[:, PELVIS], size.back
    if "chest" in body.turns:
        gap, reach = gap - body.turns["chest"] @ size.offsets[NECK], reach - size.upper_back
    near, far = (STRAIGHTNESS, STRAIGHTNESS) if has_easy_back(body) else (_CURL, 1.0)
    move = _shortfall(body, gap, near * reach, far * reach)
    if move is None:
        return False
    for end, point in free.items():
        point += move * ((1 if end == PELVIS else -1) / len(free))
    return True


def _tip(body: Body, tether: _Tether, lower: list[_Tether]) -> bool:
    """Turns the pelvis about its own joint, so that one hip comes into reach."""
    goal, hip = tether.anchor - body.goals[:, PELVIS], np.asarray(tether.offset)
    move = _shortfall(body, goal - hip, tether.near, tether.far)
    if move is None:
        return False
    tipped = swung_into_reach(hip, goal, tether.near, tether.far, _TIP_PER_ROUND_RAD)
    tipped = np.where(move.any(-1, keepdims=True), tipped, hip)
    body.frames[:, PELVIS] = swing(unit(hip), unit(tipped)) @ body.frames[:, PELVIS]
    for other in lower:
        if other.hip is not None:
            other.offset = body.frames[:, PELVIS] @ body.skeleton.offsets[other.hip]
    return bool(np.abs(tipped - hip).max() > _MET_M * body.scale)
