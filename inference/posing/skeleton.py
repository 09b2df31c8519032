"""The twenty joints and a body's proportions. Metres; +Y is up, and +X is left when facing +Z."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inference.posing.geometry import MIRROR, Array, unit
from inference.support import arguments

# Each joint's parent, the length that separates them, and the way to it in the T-pose (left side).
_TRUNK = {
    "spine": ("pelvis", "lower_back", (0.0, 0.12152, -0.0101)),
    "chest": ("spine", "mid_back", (0.0, 0.1219, -0.00114)),
    "neck": ("chest", "upper_back", (0.0, 0.12254, 0.00175)),
    "head": ("neck", "neck", (0.0, 0.19989, -0.00392)),
    "head_top": ("head", "head", (0.0, 0.1024, -0.00576)),
}
_ARM = {
    "shoulder": ("neck", "clavicle", (0.19113, 0.06564, -0.0131)),
    "elbow": ("shoulder", "upper_arm", (1.0, 0.0, 0.0)),
    "wrist": ("elbow", "forearm", (1.0, 0.0, 0.0)),
}
_LEG = {
    "hip": ("pelvis", "hip", (0.0, -1.0, 0.0)),  # this way, and the toe's, are set by the body's slopes
    "knee": ("hip", "thigh", (0.0, -1.0, 0.0)),
    "ankle": ("knee", "shin", (0.0, -1.0, 0.0)),
    "toe": ("ankle", "foot", (0.0, 0.0, 1.0)),
}
_TREE = {name: (parent, size, unit(np.array(way))) for name, (parent, size, way) in _TRUNK.items()} | {
    side + name: (side + parent if parent in limb else parent, size, unit(np.array(way)) * flip)
    for limb in (_ARM, _LEG)
    for side, flip in (("l_", 1.0), ("r_", MIRROR))
    for name, (parent, size, way) in limb.items()
}

JOINTS = ("pelvis", *_TREE)
INDEX = {name: index for index, name in enumerate(JOINTS)}
PARENTS = {name: parent for name, (parent, _, _) in _TREE.items()}
BONES = tuple((parent, name) for name, parent in PARENTS.items())
BONE_NAMES = {name: size for name, (_, size, _) in _TREE.items()}
MIRRORED = {name: {"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:] for name in JOINTS}
CONTROLLERS = ("pelvis", "chest", "head", "l_wrist", "r_wrist", "l_ankle", "r_ankle")
MAIN_JOINTS = ("l_wrist", "r_wrist", "l_ankle", "r_ankle", "pelvis", "neck")

PELVIS, SPINE, CHEST, NECK, HEAD, HEAD_TOP = range(6)
# Each of these picks a left joint and its right twin out of an array of joints, as a view.
SHOULDERS, ELBOWS, WRISTS = (slice(first, first + 4, 3) for first in (6, 7, 8))
HIPS, KNEES, ANKLES, TOES = (slice(first, first + 5, 4) for first in (12, 13, 14, 15))
# Multiplies a (left, right) pair of vectors to see the right one as if it were on the left, and back.
AS_LEFT = np.array([np.ones(3), MIRROR])

# The heel is round about the ankle, so a foot rolls on it without sinking. This way lies its back edge.
_TO_HEEL = unit(np.array([0.0, -0.85, -0.53]))
_SLOPES = ("hip_drop", "hip_ahead", "toe_drop")


@dataclass(frozen=True)
class Skeleton:
    """Bone lengths in metres, and three slopes. The defaults make an adult of 1.72 m."""

    lower_back: float = 0.12194
    mid_back: float = 0.12191
    upper_back: float = 0.12255
    neck: float = 0.19993
    head: float = 0.10256
    clavicle: float = 0.20251
    upper_arm: float = 0.30938
    forearm: float = 0.29066
    hand: float = 0.11
    hip: float = 0.14397
    thigh: float = 0.42661
    shin: float = 0.45066
    foot: float = 0.12832
    toe: float = 0.06445
    ankle_height: float = 0.07
    hip_drop: float = 0.10449 / 0.08915  # from the pelvis, for each metre outward
    hip_ahead: float = 0.04315 / 0.08915
    toe_drop: float = 0.03092 / 0.12454  # from the ankle, for each metre forward

    def __post_init__(self) -> None:
        for name, size in dataclasses.asdict(self).items():
            if name in _SLOPES:
                arguments.number(name, size, -1e3, 1e3)
            else:
                arguments.number(f"{name}, in metres,", size, 1e-4, 1e3)

    def scaled(self, factor: float) -> "Skeleton":
        factor = arguments.number("factor", factor, 0)
        lengths = {name: size for name, size in dataclasses.asdict(self).items() if name not in _SLOPES}
        return dataclasses.replace(self, **{name: size * factor for name, size in lengths.items()})

    @cached_property
    def leg(self) -> float:
        return self.thigh + self.shin

    @cached_property
    def arm(self) -> float:
        return self.upper_arm + self.forearm

    @cached_property
    def back(self) -> float:
        return self.lower_back + self.mid_back + self.upper_back

    @property
    def height(self) -> float:
        return float(self.rest[HEAD_TOP, 1])

    @cached_property
    def offsets(self) -> Array:
        """(20, 3): from each joint's parent to the joint, in the T-pose."""
        offsets = np.array([np.zeros(3), *(way * getattr(self, size) for _, size, way in _TREE.values())])
        offsets[HIPS] = unit(np.array([1, -self.hip_drop, self.hip_ahead])) * self.hip * AS_LEFT
        offsets[TOES] = unit(np.array([0, -self.toe_drop, 1])) * self.foot
        offsets.flags.writeable = False
        return offsets

    @cached_property
    def rest(self) -> Array:
        """(20, 3): the T-pose, standing on the floor at the origin."""
        points = self.offsets.copy()
        for parent, name in BONES:
            points[INDEX[name]] += points[INDEX[parent]]
        points[:, 1] += self.ankle_height - points[INDEX["l_ankle"], 1]
        points.flags.writeable = False
        return points

    @cached_property
    def tips(self) -> dict[str, tuple[str, Array]]:
        """Points beyond the last joints: the joint that carries each, and its offset in the T-pose."""
        toe_height = max(self.rest[INDEX["l_toe"], 1], 0.0)
        left = {
            "fingertip": ("wrist", (self.hand, 0.0, 0.0)),
            "heel": ("ankle", tuple(_TO_HEEL * self.ankle_height)),
            "toe_tip": ("toe", (0.0, -toe_height, self.toe)),
        }
        return {
            side + name: (side + joint, np.array(offset) * flip)
            for side, flip in zip(("l_", "r_"), AS_LEFT, strict=True)
            for name, (joint, offset) in left.items()
        }
