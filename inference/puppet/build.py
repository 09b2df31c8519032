"""What posing needs to know of a figure's drawing, measured once. Points are x + iy in its pixels."""

from dataclasses import dataclass, replace

import numpy as np

from inference.posing.body import STANDARD
from inference.posing.skeleton import Skeleton
from inference.puppet.masks import at, box_of, eroded, points_of
from inference.puppet.parts import Limb, Parts
from inference.puppet.puppet import Puppet

_MOST_CLEARANCE_RAD = 1.15
# Feet stand at least this far outside the pose's own, so that two strokes from one hip never become one.
_LEAST_SPLAY_M = 0.07


@dataclass(frozen=True)
class Arm:
    limb: Limb
    hand_px: float  # from the wrist to the fingertips
    clearance_rad: tuple[float, float]  # how far from straight down, and straight up, it is clear of the body
    highest_rad: float | None  # from straight down, beyond which it would cross the face


@dataclass(frozen=True)
class Leg:
    limb: Limb
    foot: np.ndarray  # points from the ankle
    has_shoe: bool
    splay_px: float


@dataclass(frozen=True)
class Build:
    arms: list[Arm]
    legs: list[Leg]
    hips: complex  # midway between the legs' pivots
    trunk: np.ndarray  # points of the body, from `hips`
    px_per_m: float  # at which its legs are as long as the standard body's
    standing_px: float  # the height of `hips`
    height_px: float
    width_px: float
    skeleton: Skeleton
    has_neck: bool
    suppleness: float  # how much of a crouch its legs can make, up to 1
    arm_takes_over: bool  # its only arm does the work of both; not so in a puppet saved without parts


def measure(puppet: Puppet, parts: Parts) -> Build:
    mask, joints = puppet.mask, puppet.joints
    body = mask & (parts.labels == 0)
    rows, columns = box_of(mask)
    numbers = {limb.name: label for label, limb in enumerate(parts.limbs, 1)}
    own = {name: points_of(mask & (parts.labels == label))[::3] for name, label in numbers.items()}
    face = None
    if parts.is_face is not None:  # an arm that starts low has the trunk in its way too
        face = points_of(eroded(parts.is_face, 21) | (body & ~parts.is_face))[::9]
    arms = [_arm(limb, own[limb.name], body, face) for limb in parts.limbs if limb.name.endswith("arm")]
    limbs = [limb for limb in parts.limbs if limb.name.endswith("leg")]
    hips = complex(np.mean([limb.joints[0] for limb in limbs])) if len(limbs) == 2 else joints["pelvis"]
    leg_px = float(np.mean([limb.length for limb in limbs])) if limbs else 0.3 * (rows.stop - rows.start)
    px_per_m = float(leg_px / STANDARD.leg)
    legs = [_leg(limb, own[limb.name], hips, px_per_m) for limb in limbs]
    trunk = points_of(body if body.any() else mask) - hips
    trunk = trunk[:: len(trunk) // 500 + 1]
    reaches = [(leg.limb.joints[0] - hips).imag + leg.limb.length + leg.foot.imag.max() for leg in legs]
    standing_px = float(max(np.mean(reaches or [0]), trunk.imag.max()))
    back_m = abs(joints["chest"] - joints["pelvis"]) / px_per_m
    arm_m = np.mean([arm.limb.length for arm in arms] or [leg_px]) / px_per_m
    shoulder_m = abs(joints["l_shoulder"] - joints["r_shoulder"]) / 2 / px_per_m
    skeleton = _skeleton(back_m, float(arm_m), shoulder_m)
    height_px = max(standing_px - float(trunk.imag.min()), 1)
    suppleness = float(np.clip(min((limb.length / limb.radius for limb in limbs), default=0) / 11, 0.3, 1))
    width_px = float(np.ptp(trunk.real))
    return Build(
        arms,
        legs,
        hips,
        trunk,
        px_per_m,
        standing_px,
        height_px,
        width_px,
        skeleton,
        parts.neck is not None,
        suppleness,
        len(arms) == 1 and puppet.parts is not None,
    )


def _skeleton(back_m: float, arm_m: float, shoulder_m: float) -> Skeleton:
    """The standard legs under the drawing's back, shoulders and arms, within what the networks can pose."""
    lengths: dict[str, float] = {}
    for ratio, names in (
        (back_m / (STANDARD.back + 0.17), ("lower_back", "mid_back", "upper_back")),
        (arm_m / STANDARD.arm, ("upper_arm", "forearm")),
        (shoulder_m / STANDARD.clavicle, ("clavicle",)),
    ):
        lengths |= {name: getattr(STANDARD, name) * float(np.clip(ratio, 0.5, 2.5)) for name in names}
    return replace(STANDARD, **lengths)


def _arm(limb: Limb, points: np.ndarray, body: np.ndarray, face: np.ndarray | None) -> Arm:
    forearm = limb.joints[2] - limb.joints[1]
    hand_px = float((((points - limb.joints[2]) / forearm).real * abs(forearm)).max(initial=0))
    angles = np.linspace(0, _MOST_CLEARANCE_RAD, 24)[:, None]
    clearances = []
    for down in (1, -1):
        way = limb.out * np.sin(angles) + 1j * down * np.cos(angles)
        outer_half = way * np.linspace(0.45, 1, 8) * (limb.length + hand_px)
        inner_edge = outer_half - limb.out * (0.6 * limb.radius + 4)
        is_clear = at(body, limb.joints[0] + inner_edge).mean(axis=1) < 0.3
        clearances.append(float(angles[is_clear.argmax() if is_clear.any() else -1, 0]))
    highest_rad = None
    if face is not None:
        ways = face - limb.joints[0]
        is_above = -ways.imag > max(limb.radius + 10, 0.3 * limb.length)
        ways = ways[is_above & (np.abs(ways) < limb.length + hand_px + 10)]
        margins = np.arcsin(((max(limb.radius, 0.6 * hand_px) + 14) / np.abs(ways)).clip(0, 0.5))
        clear_rad = np.pi - np.arctan2(limb.out * ways.real, -ways.imag) - margins
        highest_rad = float(clear_rad.min(initial=4))
    return Arm(limb, hand_px, (clearances[0], clearances[1]), highest_rad)


def _leg(limb: Limb, points: np.ndarray, hips: complex, px_per_m: float) -> Leg:
    shin = limb.joints[2] - limb.joints[1]
    local = (points - limb.joints[2]) * abs(shin) / shin
    is_foot = local.real > -0.5 * limb.radius
    foot = np.append(points[is_foot] - limb.joints[2], 0)
    has_shoe = bool(is_foot.any() and np.ptp(local.imag[is_foot]) > 3 * limb.radius + 6)
    inner_px = max(float((-limb.out * foot.real).max()), limb.radius)
    room_px = min(1.2 * inner_px, 0.5 * limb.length)
    splay_px = max(limb.out * (limb.joints[0] - hips).real, room_px) - 0.06 * px_per_m
    return Leg(limb, foot[:: len(foot) // 200 + 1], has_shoe, max(splay_px, _LEAST_SPLAY_M * px_per_m))
