"""Writes poses as BVH, animated glTF or JSON. The rig is written, so no bone is ever stretched."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inference.posing.bvh_writer import bvh_text
from inference.posing.geometry import quaternions
from inference.posing.mannequin import mannequin_gltf
from inference.posing.pose import Pose, Poses
from inference.posing.skeleton import JOINTS
from inference.support import arguments
from inference.support.errors import InputError
from inference.support.outputs import writing

MOTION_SUFFIXES = (".glb", ".gltf", ".bvh", ".json")


def motion_json(poses: Sequence[Pose], fps: float) -> dict[str, Any]:
    def by_joint(values: np.ndarray) -> dict[str, list[float]]:
        return dict(zip(JOINTS, (values.round(6) + 0.0).tolist(), strict=True))

    return {
        "format": "gazeling-solved",
        "version": 1,
        "fps": fps,
        "poses": [
            {
                "positions": by_joint(pose.points),
                "rotations": by_joint(quaternions(pose.frames)),
                "facing": (pose.facing.round(6) + 0.0).tolist(),
                "unreachable": list(pose.unreachable),
            }
            for pose in poses
        ],
    }


def motion_bytes(poses: Poses, fps: float, suffix: str) -> bytes:
    if suffix == ".bvh":
        return bvh_text(poses, fps).encode()
    if suffix == ".json":
        return (json.dumps(motion_json(poses, fps)) + "\n").encode()
    return mannequin_gltf(poses, fps).packed(suffix)


def export_motion(path: Path, poses: Sequence[Pose], fps: float) -> None:
    """The suffix picks the format. A file in the way is set aside, unless it is an earlier export as it was written."""
    path = arguments.file_path("path", path)
    if path.suffix.lower() not in MOTION_SUFFIXES:
        raise InputError(f"{path}: poses are saved as {', '.join(MOTION_SUFFIXES)}; use one of these endings")
    if not isinstance(poses, Poses):
        poses = arguments.items("poses", poses, "a list of poses")
        for pose in poses:
            arguments.instance("each of the poses", pose, Pose, "a Pose")
        if len({pose.skeleton for pose in poses}) > 1:
            raise InputError(f"{path}: the poses are of different skeletons; save each body's on their own")
    if not len(poses):
        raise InputError(f"{path}: there are no poses to save")
    fps = arguments.number(f"{path}: fps, the frames a second,", fps, 1e-3, 1e4)
    data = motion_bytes(Poses.of(poses), fps, path.suffix.lower())
    with writing(path, force=True, asked=False) as scratch:
        scratch.write_bytes(data)
