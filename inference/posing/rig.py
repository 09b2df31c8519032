"""The skeleton as a hierarchy of pure rotations, which files and forward kinematics need.

The pelvis carries the hips and the spine, and the neck carries the head and both shoulders, yet these
move apart. So the rig adds three joints that sit on their parents: the lower back and two clavicles.
"""

import numpy as np

from inference.posing.geometry import Array, direction_of, swing, turn, unit
from inference.posing.pose import Poses, facing_of
from inference.posing.skeleton import CHEST, INDEX, JOINTS, NECK, PARENTS, PELVIS, Skeleton

# Each added joint, its parent, and the joint that it carries.
_ADDED = {
    "lower_back": ("pelvis", "spine"),
    "l_clavicle": ("chest", "l_shoulder"),
    "r_clavicle": ("chest", "r_shoulder"),
}
RIG_JOINTS = (*JOINTS, *_ADDED)
RIG_INDEX = {name: index for index, name in enumerate(RIG_JOINTS)}
RIG_PARENTS = (
    PARENTS
    | {name: parent for name, (parent, _) in _ADDED.items()}
    | {child: name for name, (_, child) in _ADDED.items()}
)
_TRUNK_NAMES = {
    "pelvis": "Hips",
    "lower_back": "Spine",
    "spine": "Spine1",
    "chest": "Spine2",
    "neck": "Neck",
    "head": "Head",
    "head_top": "HeadTop_End",
}
_LIMB_NAMES = {
    "clavicle": "Shoulder",
    "shoulder": "Arm",
    "elbow": "ForeArm",
    "wrist": "Hand",
    "hip": "UpLeg",
    "knee": "Leg",
    "ankle": "Foot",
    "toe": "ToeBase",
}
# What exported files call each joint: the HumanIK names, which other programs map by themselves.
EXPORT_NAMES = _TRUNK_NAMES | {
    ours + joint: theirs + name
    for ours, theirs in (("l_", "Left"), ("r_", "Right"))
    for joint, name in _LIMB_NAMES.items()
}
_PARENT_INDICES = np.array([RIG_INDEX[RIG_PARENTS.get(name, name)] for name in RIG_JOINTS])
_CARRIED = [INDEX[child] for _, child in _ADDED.values()]


def children(name: str) -> list[str]:
    return [child for child, parent in RIG_PARENTS.items() if parent == name]


def depth_first(name: str = "pelvis") -> list[str]:
    return [name, *(below for child in children(name) for below in depth_first(child))]


# Row j has a one for joint j and for each of its ancestors.
_ANCESTRY = np.array([[name in depth_first(above) for above in RIG_JOINTS] for name in JOINTS], float)
_TOP_DOWN = [RIG_INDEX[name] for name in depth_first()[1:]]


def rig_offsets(skeleton: Skeleton) -> Array:
    """(23, 3): from each rig joint's parent to the joint, in the T-pose."""
    return np.vstack([skeleton.offsets, np.zeros(3), skeleton.offsets[[NECK, NECK]]])


def rig_frames(poses: Poses) -> Array:
    """(N, 23, 3, 3): world rotations, with those of the added joints."""
    carriers = poses.frames[:, [PELVIS, CHEST, CHEST]]
    at_rest = turn(carriers, unit(poses.skeleton.offsets[_CARRIED]))
    bones = poses.rig_points[:, _CARRIED] - poses.rig_points[:, [PELVIS, NECK, NECK]]
    return np.concatenate([poses.frames, swing(at_rest, direction_of(bones)) @ carriers], axis=1)


def local_rotations(frames: Array) -> Array:
    """World rotations (N, 23, 3, 3) as each joint's rotation in its parent."""
    local = frames[:, _PARENT_INDICES].mT @ frames
    local[:, PELVIS] = frames[:, PELVIS]
    return local


def world_rotations(local: Array) -> Array:
    frames = local.copy()
    for joint in _TOP_DOWN:
        frames[:, joint] = frames[:, _PARENT_INDICES[joint]] @ local[:, joint]
    return frames


def play(skeleton: Skeleton, pelvis: Array, frames: Array) -> Poses:
    """Forward kinematics, from the pelvis's place (N, 3) and world rotations (N, 23, 3, 3)."""
    points = pelvis[:, None] + _ANCESTRY @ turn(frames[:, _PARENT_INDICES], rig_offsets(skeleton))
    return Poses(skeleton, points, points, frames[:, : len(JOINTS)], facing_of(points))
