"""Measures imported poses against the source's own bones."""

import numpy as np

from inference.posing.anatomy import Anatomy
from inference.posing.geometry import Array, cross, length
from inference.posing.pose import Poses
from inference.posing.skeleton import ANKLES, ELBOWS, HIPS, KNEES, SHOULDERS, WRISTS

_LIMB_TOLERANCE_DEG = 3.0
# Our back and collar bones have their own proportions, so the trunk cannot agree as closely.
_TRUNK_TOLERANCE_DEG = 25.0
_LIMB_BONES = ("upper arms", "forearms", "thighs", "shins")


def errors_deg(poses: Poses, source: Array, body: Anatomy) -> dict[str, float]:
    """How far each part points from the source's, in all but the worst twentieth of frames.

    `source` is its joints, (frames, joints, 3), in our axes.
    """
    ours = [poses.rig_points[:, pair] for pair in (SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES)]
    theirs = [
        source[:, [getattr(limb, joint) for limb in pair]]
        for pair in (body.arms, body.legs)
        for joint in ("root", "middle", "end")
    ]
    return {
        part: float(np.degrees(np.quantile(np.arctan2(length(cross(a, b))[..., 0], np.vecdot(a, b)), 0.95)))
        for (part, a), b in zip(_parts(*ours).items(), _parts(*theirs).values(), strict=True)
    }


def misfits(errors: dict[str, float]) -> list[str]:
    return [
        f"the {part} came out {error:.0f} degrees from the source's"
        for part, error in errors.items()
        if error > (_LIMB_TOLERANCE_DEG if part in _LIMB_BONES else _TRUNK_TOLERANCE_DEG)
    ]


def _parts(*pairs: Array) -> dict[str, Array]:
    shoulders, elbows, wrists, hips, knees, ankles = pairs
    bones = (elbows - shoulders, wrists - elbows, knees - hips, ankles - knees)
    return dict(zip(_LIMB_BONES, bones, strict=True)) | {
        "back": (shoulders - hips).mean(1),
        "shoulders": shoulders[:, 0] - shoulders[:, 1],
    }
