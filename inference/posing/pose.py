"""A solved or imported pose, and a batch of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from inference.posing.controls import Controls
from inference.posing.geometry import FORWARD, IDENTITY, UP, Array, cross, direction_of
from inference.posing.skeleton import HIPS, INDEX, JOINTS, MAIN_JOINTS, SHOULDERS, Skeleton

# A pin further than this from the rig's joint, on a body of 1.72 m, counts as unreachable.
REACH_TOLERANCE_M = 0.002


@dataclass(frozen=True, eq=False)
class Pose:
    """`points` (20, 3) honour every pin, and `rig_points` every bone; they differ at unreachable pins.

    `frames` (20, 3, 3) are world rotations from the T-pose. A point fixed to a body part lies at
    `rig[joint] + rotations[joint] @ offset`, for its offset from that joint in the T-pose.
    """

    skeleton: Skeleton
    points: Array
    rig_points: Array
    frames: Array
    facing: Array

    @staticmethod
    def rest(skeleton: Skeleton) -> "Pose":
        frames = np.tile(IDENTITY, (len(JOINTS), 1, 1))
        return Pose(skeleton, skeleton.rest, skeleton.rest, frames, FORWARD[::2])

    @cached_property
    def positions(self) -> dict[str, Array]:
        return dict(zip(JOINTS, self.points, strict=True))

    @cached_property
    def rig(self) -> dict[str, Array]:
        return dict(zip(JOINTS, self.rig_points, strict=True))

    @cached_property
    def rotations(self) -> dict[str, Array]:
        return dict(zip(JOINTS, self.frames, strict=True))

    @cached_property
    def tips(self) -> dict[str, Array]:
        """Fingertips, heels and toe tips, on the rig."""
        return {
            name: self.rig_points[INDEX[joint]] + self.frames[INDEX[joint]] @ offset
            for name, (joint, offset) in self.skeleton.tips.items()
        }

    @cached_property
    def unreachable(self) -> tuple[str, ...]:
        gaps = np.linalg.norm(self.points - self.rig_points, axis=1)
        tolerance = REACH_TOLERANCE_M * self.skeleton.height / 1.72
        return tuple(JOINTS[index] for index in np.flatnonzero(gaps > tolerance))

    def controls(self, joints: Iterable[str] = MAIN_JOINTS, orientations: Iterable[str] = ()) -> Controls:
        """Controls that hold these joints and orientations as they are, with the facing."""
        return Controls(
            {name: self.positions[name] for name in joints},
            self.facing,
            {name: self.rotations[name] for name in orientations},
        )


@dataclass(frozen=True, eq=False)
class Poses(Sequence[Pose]):
    """The arrays of `Pose`, each with a leading axis."""

    skeleton: Skeleton
    points: Array
    rig_points: Array
    frames: Array
    facing: Array

    @staticmethod
    def of(poses: Sequence[Pose]) -> "Poses":
        if isinstance(poses, Poses):
            return poses
        arrays = zip(
            *((pose.points, pose.rig_points, pose.frames, pose.facing) for pose in poses), strict=True
        )
        return Poses(poses[0].skeleton, *map(np.array, arrays))

    def __len__(self) -> int:
        return len(self.points)

    @overload
    def __getitem__(self, index: int) -> Pose: ...
    @overload
    def __getitem__(self, index: slice | np.ndarray) -> "Poses": ...
    def __getitem__(self, index: Any) -> "Pose | Poses":
        kind = Pose if isinstance(index, int | np.integer) else Poses
        return kind(
            self.skeleton, self.points[index], self.rig_points[index], self.frames[index], self.facing[index]
        )


def facing_of(points: Array) -> Array:
    """The unit (x, z) at right angles to the hips and shoulders of joints (..., 20, 3)."""
    pairs = points[..., HIPS, :] + points[..., SHOULDERS, :]
    return direction_of(cross(pairs[..., 0, :] - pairs[..., 1, :], UP), FORWARD)[..., ::2]
