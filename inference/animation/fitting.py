"""Puts keys that were made for one body on another."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from inference.animation.control_edits import moved
from inference.animation.curves import poser_for
from inference.animation.keys import Animation
from inference.posing.controls import Controls
from inference.posing.geometry import LEFT, UP, turn, yaw_frames
from inference.posing.pose import Pose, Poses
from inference.posing.rig import play, rig_frames
from inference.posing.skeleton import ANKLES, HIPS, INDEX, MAIN_JOINTS, PELVIS, TOES, WRISTS, Skeleton

# Where a pose's two wrists should be, to stay out of a stout body or a big head.
Clearing = Callable[[Pose], np.ndarray]


def fitted(
    animation: Animation, made_for: Skeleton, skeleton: Skeleton, clearing: Clearing | None = None
) -> Animation:
    if made_for == skeleton:
        return animation
    controls = fitted_controls([key.controls for key in animation.keys], made_for, skeleton, clearing)
    keys = tuple(replace(key, controls=each) for key, each in zip(animation.keys, controls, strict=True))
    return replace(animation, keys=keys, speed_m_s=animation.speed_m_s * skeleton.leg / made_for.leg)


def fitted_controls(
    controls: Sequence[Controls], made_for: Skeleton, skeleton: Skeleton, clearing: Clearing | None = None
) -> list[Controls]:
    """A body of other proportions takes each bone's angle, and steps as far as its own legs go."""
    scale = skeleton.leg / made_for.leg
    if np.allclose(made_for.rest * scale, skeleton.rest):
        return [moved(each, scale=scale) for each in controls]
    results = []
    for each, pose in zip(controls, _on(skeleton, poser_for(made_for).solve_many(controls)), strict=True):
        points = pose.points.copy()
        if clearing:
            points[WRISTS] = clearing(pose)
        points[WRISTS, 1] = np.maximum(points[WRISTS, 1], skeleton.hand / 4)
        pins = {name: points[INDEX[name]] for name in (*MAIN_JOINTS, *each.pins)}
        results.append(Controls(pins, pose.facing, each.orientations))
    return results


def _on(skeleton: Skeleton, poses: Poses) -> Poses:
    source, frames = poses.skeleton, rig_frames(poses)
    scale = skeleton.leg / source.leg
    legs = (poses.rig_points - UP * source.ankle_height) * scale + UP * skeleton.ankle_height
    pelvis = legs[:, HIPS].mean(axis=1) - turn(frames[:, PELVIS], skeleton.offsets[HIPS].mean(axis=0))
    points = play(skeleton, pelvis, frames).points
    # The feet are placed apart from the bones' angles, so that a planted one stays planted.
    wider_m = skeleton.offsets[HIPS, :1] - source.offsets[HIPS, :1] * scale
    ankles = legs[:, ANKLES] + wider_m * turn(yaw_frames(poses.facing), LEFT)[:, None]
    points[:, TOES] += ankles - points[:, ANKLES]
    points[:, ANKLES] = ankles
    return Poses(skeleton, points, points, poses.frames, poses.facing)
