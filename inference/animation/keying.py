"""Turns motion that has a pose on every frame into a few keys."""

from dataclasses import replace

import numpy as np

from inference.animation.control_edits import moved
from inference.animation.keys import FPS_RANGE, Animation, Key
from inference.posing.body import STANDARD
from inference.posing.pose import Poses
from inference.posing.skeleton import CONTROLLERS, MAIN_JOINTS, PELVIS

KEYED_FPS = 30
KEYED_PINS = (*MAIN_JOINTS, "l_elbow", "r_elbow", "l_knee", "r_knee")
# Motion gets a key wherever a joint would otherwise stray this far from a straight line between keys.
_KEY_TOLERANCE_M = 0.025


def thinning(fps: float) -> int:
    """One frame in so many is kept."""
    return max(round(fps / KEYED_FPS), 1)


def keyed(poses: Poses, fps: float) -> Animation:
    """Motion as an animation of about 30 frames a second, with as few keys as keep its shape."""
    step = thinning(fps)
    poses = poses[::step]
    frames = _turning_points(poses.rig_points, _KEY_TOLERANCE_M * poses.skeleton.height / STANDARD.height)
    keys = tuple(Key(frame, poses[frame].controls(KEYED_PINS, CONTROLLERS)) for frame in frames)
    return Animation(
        keys, len(poses), float(np.clip(round(fps / step, 3), *FPS_RANGE)), loop=False, arcs=False
    )


def keyed_capture(poses: Poses, fps: float) -> Animation:
    """A capture faces wherever the performer did. This starts at the origin, and on the whole faces +Z."""
    start, heading = poses.rig_points[0, PELVIS] * (1, 0, 1), float(np.arctan2(*poses.facing.mean(axis=0)))
    animation = keyed(poses, fps)
    return animation.with_keys(
        replace(key, controls=moved(moved(key.controls, shift=-start), -heading)) for key in animation.keys
    )


def _turning_points(points: np.ndarray, tolerance_m: float) -> list[int]:
    """Douglas-Peucker over whole poses (frames, joints, 3). Two frames at each end stay, to keep its speed."""
    end = len(points) - 1
    kept = {0, min(1, end), max(end - 1, 0), end}
    spans = [(1, end - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        straight = np.linspace(points[first], points[last], last - first + 1)
        errors = np.linalg.norm(points[first : last + 1] - straight, axis=-1).max(axis=1)
        if errors.max() > tolerance_m:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)
