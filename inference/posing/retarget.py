"""Plays a BVH file's motion on our skeleton, whatever its rig, up axis and unit.

Each of our bones follows one joint of the source through a constant rotation, which takes our T-pose
into that joint's own axes. The root's travel is scaled by the ratio of leg lengths.
"""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inference.posing.anatomy import Anatomy, find_anatomy
from inference.posing.anatomy.choice import NotABody
from inference.posing.anatomy.joint_map import JointMap, map_path, read_joint_map
from inference.posing.anatomy.parts import LimbChain
from inference.posing.anatomy.tree import Tree
from inference.posing.bvh import Bvh, parse_bvh
from inference.posing.fidelity import errors_deg, misfits
from inference.posing.geometry import (
    FORWARD,
    LEFT,
    UP,
    Array,
    basis,
    cross,
    direction_of,
    length,
    swing,
    turn,
    unit,
    unturn,
)
from inference.posing.grounding import ankle_lift, floor_height, levelled, planted_feet, up_axis
from inference.posing.pose import Poses
from inference.posing.proportions import skeleton_from
from inference.posing.rig import RIG_JOINTS, play
from inference.posing.skeleton import ANKLES, HIPS, INDEX, Skeleton
from inference.support import arguments
from inference.support.errors import InputError

# A joint that never bends gets its hinge from the body's axes, weighed as a bend of this many radians.
_HINGE_PRIOR = 0.03
_OUTWARD = 0.4  # the least cosine between a collar bone at rest and the side that it is on


@dataclass(frozen=True)
class Imported:
    """`errors_deg` is measured against the source. `warning` says why the poses may be wrong, if they may."""

    poses: Poses
    fps: float
    errors_deg: dict[str, float]
    warning: str | None


def import_bvh(path: Path, skeleton: Skeleton | None = None) -> tuple[Poses, float]:
    """The file's poses, standing on the floor, and their rate in frames a second. Any doubt is logged."""
    imported = read_bvh(path, skeleton)
    if imported.warning:
        logging.getLogger("gazeling").warning("%s", imported.warning)
    return imported.poses, imported.fps


def read_bvh(path: Path, skeleton: Skeleton | None = None) -> Imported:
    path, skeleton = arguments.file_path("path", path), skeleton_from(skeleton)
    try:
        bvh = parse_bvh(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    given = read_joint_map(path, Tree(bvh.names, bvh.parents, bvh.points))
    try:
        imported = retarget(bvh, skeleton, given)
    except NotABody as error:
        raise InputError(
            f"{path}: {error}; if it is one, name its joints in {map_path(path).name}"
        ) from error
    if not imported.warning:
        return imported
    advice = f"check the result, and confirm or correct its joints in {map_path(path).name}"
    return replace(imported, warning=f"{path}: {advice}: {imported.warning}")


def retarget(bvh: Bvh, skeleton: Skeleton, given: JointMap | None = None) -> Imported:
    body = find_anatomy(Tree(bvh.names, bvh.parents, bvh.points), given)
    source = _Source(bvh, body, skeleton)
    up, up_doubt = (given.up, None) if given and given.up is not None else source.up()
    to_world = swing(up, UP)
    points = turn(to_world, bvh.points) / source.leg_length
    frames = {name: to_world @ rotations for name, rotations in source.rotations().items()}
    poses = _grounded(frames, points, source)
    errors = errors_deg(poses, points, body)
    off = misfits(errors)
    if body.doubts and off and not (given and given.limbs):
        raise NotABody(f": {off[0]} with the likeliest joints, {body.chosen}")
    doubts = "; ".join(filter(None, [*body.doubts, *off, up_doubt]))
    return Imported(
        poses, bvh.fps, errors, f"{doubts}. The joints chosen are {body.chosen}" if doubts else None
    )


def _grounded(frames: dict[str, Array], points: Array, source: "_Source") -> Poses:
    """`frames` and the source's `points`, in legs, are in our axes."""
    skeleton = source.skeleton
    hips, knees, ankles = (
        points[:, [getattr(leg, joint) for leg in source.body.legs]] for joint in ("root", "middle", "end")
    )
    for side, planted in zip(("l_", "r_"), planted_feet(ankles, knees).T, strict=True):
        foot, toes = side + "ankle", side + "toe"
        frames[foot], frames[toes] = levelled(
            frames[foot], frames[toes], planted, source.standing is not None
        )
    world = np.stack([frames[name] for name in RIG_JOINTS], axis=1)
    pelvis = hips.mean(1) * skeleton.leg - turn(world[:, 0], skeleton.offsets[HIPS].mean(0))
    our_ankles = play(skeleton, pelvis, world).points[:, ANKLES, 1] / skeleton.leg
    pelvis[:, 1] += ankle_lift(our_ankles, ankles[..., 1]) * skeleton.leg
    pelvis[:, 1] -= floor_height(play(skeleton, pelvis, world))
    return play(skeleton, pelvis, world)


class _Source:
    def __init__(self, bvh: Bvh, body: Anatomy, skeleton: Skeleton) -> None:
        self.bvh, self.body, self.skeleton = bvh, body, skeleton
        self.hips = bvh.points[:, [leg.root for leg in body.legs]].mean(1)
        self.hip_line = self._bone(body.legs[1].root, body.legs[0].root)
        self.shoulder_line = self._bone(body.arms[1].root, body.arms[0].root)
        bones = [pair for leg in body.legs for pair in ((leg.root, leg.middle), (leg.middle, leg.end))]
        self.leg_length = sum(np.median(length(bvh.points[:, b] - bvh.points[:, a])) for a, b in bones) / 2
        self.rest = bvh.offsets.copy()
        for joint, parent in enumerate(bvh.parents):
            self.rest[joint] += self.rest[parent] if parent >= 0 else 0
        self.standing = self._standing_axes()

    def _bone(self, start: int, end: int) -> Array:
        return direction_of(self.bvh.points[:, end] - self.bvh.points[:, start])

    def _standing_axes(self) -> Array | None:
        """Our axes in the rig's, if it stands upright at zero rotation. Some rigs lay every bone along X."""
        rest, legs, arms = self.rest, self.body.legs, self.body.arms
        up = unit(rest[self.body.back[-1]] - rest[[leg.root for leg in legs]].mean(0))
        left = unit(rest[legs[0].root] - rest[legs[1].root])
        agreements = [unit(rest[leg.root] - rest[leg.end]) @ up for leg in legs]
        agreements.append(unit(rest[arms[0].root] - rest[arms[1].root]) @ left)
        if min(agreements) < 0.85:
            return None
        up, left = (np.round(axis) if np.abs(axis).max() > 0.95 else axis for axis in (up, left))
        return basis(up, left) @ basis(UP, LEFT).T

    def _follow(self, joint: int, ours: Array, bone: Array, our_side: Array, side: Array) -> Array:
        """The joint's rotations, offset so that on average `ours` lies on `bone` and `our_side` on `side`."""
        frames = self.bvh.frames[:, joint]
        local = basis(unturn(frames, bone).mean(0), unturn(frames, side).mean(0))
        return frames @ local @ basis(ours, our_side).T

    def _upright(self, joint: int, child: str, bone: Array, left: Array) -> Array:
        if self.standing is not None:
            return self.bvh.frames[:, joint] @ self.standing
        return self._follow(joint, self.skeleton.offsets[INDEX[child]], bone, LEFT, left)

    def trunk(self) -> dict[str, Array]:
        back, head, skull = self.body.back, self.body.head, self.body.skull
        points = self.bvh.points
        rising = direction_of(points[:, back[-1]] - self.hips)
        # Heights count from the hip joints, since one rig's back starts there and another's at the waist.
        start = np.vecdot(points[:, back[0]] - self.hips, rising).mean()
        heights = start + np.cumsum(length(np.diff(points[:, back], axis=1)).mean(0))
        our_start = -self.skeleton.offsets[HIPS][0, 1]
        frames = {}
        for share, name, child in ((1, "lower_back", "spine"), (3, "spine", "chest"), (5, "chest", "neck")):
            middle = (our_start + self.skeleton.back * share / 6) / (our_start + self.skeleton.back)
            at = int(np.searchsorted(heights[:-1], heights[-1] * middle))
            left = self.hip_line * (6 - share) + self.shoulder_line * share
            frames[name] = self._upright(back[at], child, self._bone(back[at], back[at + 1]), left)
        if self.standing is not None:
            frames["chest"] = self.bvh.frames[:, self.body.chest] @ self.standing
        pelvis = self._upright(self.body.pelvis, "chest", rising, self.hip_line)
        # A cartoon's legs may slide on its pelvis. Ours are fixed, so the pelvis turns to put them there.
        frames["pelvis"] = swing(pelvis[..., 0], self.hip_line) @ pelvis
        chest_up = frames["chest"][..., 1]
        neck = direction_of(points[:, skull] - points[:, head[0]], chest_up)
        crown = direction_of(points[:, head[-1]] - points[:, skull], neck)
        # What lies beyond the skull may be an eye, or an end site that an exporter pointed anywhere.
        if self.bvh.names[head[-1]] or np.vecdot(crown, neck).mean() < 0.6:
            crown = neck
        frames["head"] = self._upright(skull, "head_top", crown, self.shoulder_line)
        neck_joints = head[: head.index(skull)] if skull in head else []
        if self.standing is not None:
            turned = sum(self.bvh.frames[:, joint] for joint in neck_joints or [skull])
            neck = turn(turned @ self.standing, self.skeleton.offsets[INDEX["head"]])
        left = frames["chest"][..., 0] + frames["head"][..., 0]
        frames["neck"] = basis(neck, left) @ basis(self.skeleton.offsets[INDEX["head"]], LEFT).T
        return frames

    def _hinged(self, limb: LimbChain, along: Array, hinge: Array, carrier: Array) -> tuple[Array, Array]:
        """The rotations of a limb's two bones, which point exactly as the source's do."""
        upper, lower = self._bone(limb.root, limb.middle), self._bone(limb.middle, limb.end)
        usual = turn(swing(turn(carrier, along), upper) @ carrier, hinge)
        bend = cross(upper, lower) + _HINGE_PRIOR * usual
        first = self._follow(limb.root, along, upper, hinge, bend)
        second = self._follow(limb.middle, along, lower, hinge, turn(first, hinge))
        return swing(turn(first, along), upper) @ first, swing(turn(second, along), lower) @ second

    def _like(self, joint: int, model: int, model_frames: Array) -> Array:
        """The joint's rotations with the same offset as another's, for parts that line up at rest."""
        return self.bvh.frames[:, joint] @ self.bvh.frames[:, model].mT @ model_frames

    def arm(self, side: str, sign: int, arm: LimbChain, chest: Array) -> dict[str, Array]:
        along, hinge = sign * LEFT, -sign * UP
        upper, lower = self._hinged(arm, along, hinge, chest)
        # A rig may stand at rest and yet have its arms' bones along one axis, as if they were raised.
        at_rest = direction_of(self.rest[arm.root] - self.rest[arm.base])
        if self.standing is not None and at_rest @ self.standing @ along > _OUTWARD:
            collar = self.bvh.frames[:, arm.base] @ self.standing
            hand = self._like(arm.end, arm.middle, lower)
        else:
            collar = self._follow(arm.base, along, turn(chest, along), UP, chest[..., 1])
            fingers = self._bone(arm.end, arm.beyond[-1]) if arm.beyond else turn(lower, along)
            hand = self._follow(arm.end, along, fingers, UP, lower[..., 1])
        return {
            side + "clavicle": collar,
            side + "shoulder": upper,
            side + "elbow": lower,
            side + "wrist": hand,
        }

    def leg(self, side: str, leg: LimbChain, pelvis: Array) -> dict[str, Array]:
        thigh, shin = self._hinged(leg, -UP, LEFT, pelvis)
        toe = leg.beyond[0] if len(leg.beyond) > 1 else leg.end
        if self.standing is not None:
            # Legs that are splayed at rest take their feet with them, but a leg's lean does not tilt its foot.
            hanging = unturn(self.standing, self.rest[leg.end] - self.rest[leg.middle]) * (1, 1, 0)
            foot = self.bvh.frames[:, leg.end] @ self.standing @ swing(-UP, direction_of(hanging, -UP))
            toes = self._like(toe, leg.end, foot)
        elif leg.beyond:
            to_toe = self._bone(leg.end, leg.beyond[0])
            foot = self._follow(leg.end, self.skeleton.offsets[INDEX["l_toe"]], to_toe, LEFT, shin[..., 0])
            toes = self._follow(toe, FORWARD, foot[..., 2], LEFT, foot[..., 0])
        else:
            foot = toes = self._follow(leg.end, FORWARD, shin[..., 2], LEFT, shin[..., 0])
        return {side + "hip": thigh, side + "knee": shin, side + "ankle": foot, side + "toe": toes}

    def rotations(self) -> dict[str, Array]:
        """Those of every joint of our rig, (frames, 3, 3), in the file's axes."""
        frames = self.trunk()
        for side, sign, arm, leg in zip(("l_", "r_"), (1, -1), self.body.arms, self.body.legs, strict=True):
            frames |= self.arm(side, sign, arm, frames["chest"]) | self.leg(side, leg, frames["pelvis"])
        return frames | {"head_top": frames["head"]}

    def up(self) -> tuple[Array, str | None]:
        body, points = self.body, self.bvh.points / self.leg_length
        # Legs that hang at rest tell the rig's own axis, even if its back lies along another.
        legs_up = (
            np.mean([self.rest[leg.root] - self.rest[leg.end] for leg in body.legs], 0) / self.leg_length
        )
        return up_axis(
            self.hips / self.leg_length,
            points[:, body.back[-1]],
            points[:, [leg.end for leg in body.legs]],
            points[:, [arm.end for arm in body.arms] + body.back],
            legs_up if self.standing is None else self.standing[:, 1],
        )
