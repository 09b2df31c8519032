"""Poses as BVH: centimetres, Y up, a T-pose at zero rotation, and the joint names that retargeters know."""

from collections.abc import Iterator

import numpy as np

from inference.posing.geometry import Array
from inference.posing.pose import Poses
from inference.posing.rig import (
    EXPORT_NAMES,
    RIG_INDEX,
    children,
    depth_first,
    local_rotations,
    rig_frames,
    rig_offsets,
)
from inference.posing.skeleton import PELVIS, Skeleton

_CM = 100.0
_ROTATION = "Zrotation Xrotation Yrotation"


def bvh_text(poses: Poses, fps: float) -> str:
    joints = [RIG_INDEX[name] for name in depth_first() if name != "head_top"]
    angles = _zxy_degrees(local_rotations(rig_frames(poses))[:, joints])
    rows = np.hstack([poses.rig_points[:, PELVIS] * _CM, angles.reshape(len(poses), -1)])
    motion = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / fps:.8f}", *map(_numbers, rows)]
    return "\n".join(["HIERARCHY", *_joint(poses.skeleton, "pelvis"), *motion, ""])


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.4f}" for value in values.round(4) + 0.0)


def _end_site(offset: Array) -> list[str]:
    return ["End Site", "{", f"\tOFFSET {_numbers(offset * _CM)}", "}"]


def _joint(skeleton: Skeleton, name: str) -> Iterator[str]:
    offset = rig_offsets(skeleton)[RIG_INDEX[name]]
    if name == "head_top":
        yield from _end_site(offset)
        return
    is_root = name == "pelvis"
    channels = f"6 Xposition Yposition Zposition {_ROTATION}" if is_root else f"3 {_ROTATION}"
    inside = [f"OFFSET {_numbers(offset * _CM)}", f"CHANNELS {channels}"]
    inside += [line for child in children(name) for line in _joint(skeleton, child)]
    if not children(name):
        inside += _end_site(next(tip for joint, tip in skeleton.tips.values() if joint == name))
    yield from (f"{'ROOT' if is_root else 'JOINT'} {EXPORT_NAMES[name]}", "{")
    yield from ("\t" + line for line in inside)
    yield "}"


def _zxy_degrees(rotations: Array) -> Array:
    """(F, J, 3) angles with R = Rz Rx Ry, each frame's the nearest to the frame before, so curves are smooth."""
    z = np.arctan2(-rotations[..., 0, 1], rotations[..., 1, 1])
    # Undoing z first keeps the other two right at gimbal lock, where z itself is arbitrary.
    cos, sin = np.cos(z)[..., None], np.sin(z)[..., None]
    top = cos * rotations[..., 0, :] + sin * rotations[..., 1, :]
    middle = cos * rotations[..., 1, :] - sin * rotations[..., 0, :]
    x, y = np.arctan2(rotations[..., 2, 1], middle[..., 1]), np.arctan2(top[..., 2], top[..., 0])
    angles = np.degrees(np.stack([z, x, y], axis=-1))
    for before, now in zip(angles, angles[1:], strict=False):
        steps = (np.stack([now, now * (1, -1, 1) + 180]) - before + 180) % 360 - 180
        nearer = np.abs(steps).sum(-1, keepdims=True).argmin(0)
        now[:] = before + np.where(nearer, steps[1], steps[0])
    return angles
