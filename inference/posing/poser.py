"""Solves controls into poses, one at a time or in a batch."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from inference.posing.body import Body
from inference.posing.cascade import CASCADE, NETWORKS, Stage
from inference.posing.controls import Controls
from inference.posing.network import Network
from inference.posing.pose import Pose, Poses
from inference.posing.proportions import skeleton_from
from inference.posing.skeleton import INDEX, JOINTS, Skeleton
from inference.support import arguments
from inference.support.folders import ASSETS

MODELS = ASSETS / "models" / "posing"


class Poser:
    """Keeps nothing between solves: the same controls always give the same pose."""

    def __init__(self, skeleton: Skeleton | Mapping[str, Any] | None = None, models: Path = MODELS) -> None:
        self.skeleton = skeleton_from(skeleton)
        folder = arguments.file_path("models", models, "the path of a folder")
        self.networks = {name: Network(folder / f"{name}.onnx") for name in NETWORKS}

    def solve(
        self, pins: Mapping[str, Any], facing: Any = None, orientations: Mapping[str, Any] | None = None
    ) -> Pose:
        """`pins` maps joints to points in metres, and `facing` is a direction (x, z) on the floor.

        An orientation is a world rotation from the T-pose (a matrix, a quaternion x, y, z, w or a scipy
        Rotation), or a direction for the face, chest, pelvis, fingers or toes to point in.
        """
        return self._solve_alike([Controls(pins, facing, orientations)])[0]

    def solve_many(self, batch: Iterable[Controls | Mapping[str, Any]]) -> Poses:
        """Solves controls, or bare pins, together. It is quickest when they all set the same things."""
        batch = arguments.items("batch", batch, "a list of Controls or of pins")
        controls = [each if isinstance(each, Controls) else Controls(each) for each in batch]
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for index, each in enumerate(controls):
            kinds = frozenset((name, setting.ndim) for name, setting in each.orientations.items())
            groups[frozenset(each.pins), each.facing is None, kinds].append(index)
        shape = (len(controls), len(JOINTS), 3)
        poses = Poses(
            self.skeleton, np.empty(shape), np.empty(shape), np.empty((*shape, 3)), np.empty((shape[0], 2))
        )
        for indices in groups.values():
            solved = self._solve_alike([controls[index] for index in indices])
            poses.points[indices], poses.rig_points[indices] = solved.points, solved.rig_points
            poses.frames[indices], poses.facing[indices] = solved.frames, solved.facing
        return poses

    def _solve_alike(self, alike: list[Controls]) -> Poses:
        body = Body.of(self.skeleton, alike)
        pinned = [INDEX[name] for name in body.pinned]
        pins = body.goals[:, pinned]
        for step in CASCADE:
            if not isinstance(step, Stage):
                step(body)
            elif step.is_needed(body):
                step.take(body, self.networks[step.name](step.inputs(body)))
        rig = body.rig @ body.yaw.mT + body.origin[:, None]
        points = rig.copy()
        points[:, pinned] = pins
        return Poses(self.skeleton, points, rig, body.yaw[:, None] @ body.frames, body.facing)
