"""What can be dragged on the figure: joints, the arrows that aim them, and the facing arrow on the floor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from game.render.figure import View
from inference.animation.control_edits import aimed, faced, moved, pinned, unpinned
from inference.posing.controls import Controls
from inference.posing.geometry import FORWARD, LEFT, UP, direction_of, swing, unit
from inference.posing.pose import Pose
from inference.posing.skeleton import CONTROLLERS, JOINTS, MAIN_JOINTS

# Arrow lengths, in body heights.
_AIM_LENGTH, _FACING_LENGTH = 0.24, 0.36
# The head's arrow starts this far above its joint, clear of her face.
_OVER_HEAD = 0.24
# A small handle has to be this much nearer the cursor than a large one to be picked over it.
_MAIN_FAVOUR_PX = 4
# From a steeper camera a drag slides along the floor; from a flatter one it moves up and across.
_OVERHEAD_DEG = 55


@dataclass(frozen=True, eq=False)
class Handle:
    kind: Literal["joint", "aim", "facing"]
    joint: str
    point: np.ndarray
    root: np.ndarray  # where an arrow starts, or where the rig's joint is
    is_set: bool
    offset: np.ndarray | float = 0.0  # how far both were moved, to lie on a puppet

    @property
    def is_main(self) -> bool:
        return self.kind != "joint" or self.is_set or self.joint in MAIN_JOINTS

    @property
    def label(self) -> str:
        return {
            "joint": joint_label(self.joint),
            "aim": f"Aim of {joint_label(self.joint).lower()}",
            "facing": "Facing",
        }[self.kind]


def joint_label(joint: str) -> str:
    side = {"l_": "left ", "r_": "right "}.get(joint[:2])
    return (side + joint[2:] if side else joint.replace("_", " ")).capitalize()


def aim_axis(joint: str) -> np.ndarray:
    """The way that a part points in the T-pose."""
    return {"l_wrist": LEFT, "r_wrist": -LEFT}.get(joint, FORWARD)


def handles_of(pose: Pose, controls: Controls, selected: str | None) -> list[Handle]:
    height = pose.skeleton.height
    under = pose.rig["pelvis"] * (1, 0, 1)
    ahead = np.array([pose.facing[0], 0, pose.facing[1]])
    tip = under + ahead * _FACING_LENGTH * height
    handles = [Handle("facing", "pelvis", tip, under, controls.facing is not None)]
    for joint in CONTROLLERS:
        if joint in ("head", selected):
            over_m = _OVER_HEAD * height if joint == "head" else 0
            root = pose.rig[joint] + pose.rotations[joint] @ UP * over_m
            tip = root + pose.rotations[joint] @ aim_axis(joint) * _AIM_LENGTH * height
            handles.append(Handle("aim", joint, tip, root, joint in controls.orientations))
    return handles + [
        Handle("joint", joint, pose.positions[joint], pose.rig[joint], joint in controls.pins)
        for joint in JOINTS
    ]


def on_puppet(handles: Sequence[Handle], view: View, joints: Mapping[str, complex]) -> list[Handle]:
    """Moved to where a puppet shows its joints, which are x + iy in the window."""
    rig = {handle.joint: handle.root for handle in handles if handle.kind == "joint"}
    placed = []
    for handle in handles:
        if handle.kind != "facing" and handle.joint in joints:
            joint, shown = rig[handle.joint], joints[handle.joint]
            offset = view.unproject((shown.real, shown.imag), view.project(joint)[2]) - joint
            handle = replace(handle, point=handle.point + offset, root=handle.root + offset, offset=offset)
        placed.append(handle)
    return placed


def pick(handles: Sequence[Handle], view: View, point_px: Sequence[float], radius_px: float) -> Handle | None:
    """The nearest handle; of two in the same place, the one nearer the camera."""
    shown = view.project([handle.point for handle in handles])
    distances = np.hypot(*(shown[:, :2] - point_px).T)
    costs = distances - _MAIN_FAVOUR_PX * np.array([handle.is_main for handle in handles]) - 4 * shown[:, 2]
    best = int(np.where(distances <= radius_px, costs, np.inf).argmin())
    return handles[best] if distances[best] <= radius_px else None


def released(controls: Controls, handle: Handle) -> Controls:
    if handle.kind == "joint":
        return unpinned(controls, handle.joint)
    return aimed(controls, handle.joint, None) if handle.kind == "aim" else faced(controls, None)


@dataclass(frozen=True)
class Drag:
    """A drag in progress. Every step starts from the same controls, so going back undoes it exactly."""

    handle: Handle
    view: View
    start_px: tuple[float, float]
    controls: Controls
    pose: Pose
    whole_body: bool = False

    def to(self, point_px: Sequence[float]) -> Controls:
        right, down = np.subtract(point_px, self.start_px) / self.view.px_per_m
        if self.handle.kind == "facing":
            return self._turn(right, down)
        # Guessing the facing anew would swing the whole body. Only the ankles are meant to do that.
        guesses = self.controls.facing is None and self.handle.joint.endswith("ankle")
        controls = self.controls if guesses else faced(self.controls, self.pose.facing)
        if self.handle.kind == "aim":
            return self._aim(controls, right, down)
        if abs(self.view.pitch_deg) > _OVERHEAD_DEG:
            shift = self._along_floor(right, down)
        else:
            shift = self.view.axes[0] * right - UP * down / self.view.axes[1, 1]
        if self.whole_body:
            return moved(controls, shift=shift)
        start = self.handle.point - self.handle.offset
        point = start + shift
        lowest = self.pose.skeleton.ankle_height * (1 if self.handle.joint.endswith("ankle") else 0.5)
        point[1] = max(point[1], min(lowest, start[1]))
        return pinned(controls, self.handle.joint, point)

    def _along_floor(self, right: float, down: float) -> np.ndarray:
        across, _, toward = self.view.axes
        tilt = np.copysign(max(abs(toward[1]), 0.15), toward[1])
        return across * right + np.cross(across, UP) * down / tilt

    def _turn(self, right: float, down: float) -> Controls:
        start = self.handle.point - self.handle.root
        facing = direction_of(start + self._along_floor(right, down), start)[::2]
        if not self.whole_body:
            return faced(self.controls, facing)
        angle = float(np.arctan2(*facing) - np.arctan2(*self.pose.facing))
        return moved(
            moved(faced(self.controls, self.pose.facing), shift=-self.handle.root), angle, self.handle.root
        )

    def _aim(self, controls: Controls, right: float, down: float) -> Controls:
        """The arrow's tip stays under the cursor, on the half of its sphere where it began."""
        joint = self.handle.joint
        arrow = self.handle.point - self.handle.root
        start = unit(arrow)
        x, y, z = self.view.axes @ start + np.array([right, -down, 0]) / np.linalg.norm(arrow)
        direction = unit(
            np.array([x, y, np.copysign(np.sqrt(max(1 - x * x - y * y, 0)), z)]) @ self.view.axes
        )
        if joint == "head" and controls.orientations.get(joint, direction).ndim == 1:
            return aimed(controls, joint, direction)
        return aimed(controls, joint, swing(start, direction) @ self.pose.rotations[joint])
