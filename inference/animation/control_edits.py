"""Changes to a set of controls. Each returns a new one."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from inference.animation.keys import Key
from inference.posing.controls import Controls
from inference.posing.geometry import yaw_frames
from inference.posing.pose import Pose


def pinned(controls: Controls, joint: str, point: ArrayLike) -> Controls:
    return Controls({**controls.pins, joint: point}, controls.facing, controls.orientations)


def unpinned(controls: Controls, joint: str) -> Controls:
    return replace(controls, pins={name: point for name, point in controls.pins.items() if name != joint})


def aimed(controls: Controls, joint: str, orientation: ArrayLike | None) -> Controls:
    """None gives the joint back to the solver."""
    others = {name: value for name, value in controls.orientations.items() if name != joint}
    orientations = others if orientation is None else {**others, joint: orientation}
    return Controls(controls.pins, controls.facing, orientations)


def faced(controls: Controls, facing: ArrayLike | None) -> Controls:
    return Controls(controls.pins, facing, controls.orientations)


def moved(
    controls: Controls, turn_rad: float = 0.0, shift: ArrayLike = (0, 0, 0), scale: float = 1.0
) -> Controls:
    """Scaled, turned to its left about the origin, and then shifted."""
    turn = yaw_frames(np.array([np.sin(turn_rad), np.cos(turn_rad)]))
    return Controls(
        {name: turn @ point * scale + np.asarray(shift) for name, point in controls.pins.items()},
        None if controls.facing is None else turn[::2, ::2] @ controls.facing,
        {name: turn @ value for name, value in controls.orientations.items()},
    )


def mirrored(key: Key, pose: Pose) -> Key:
    """Left for right, standing where `pose` stands and facing the same way."""
    heading = float(np.arctan2(*pose.facing))
    place = pose.positions["pelvis"] * (1, 0, 1)
    at_origin = moved(moved(key.controls, shift=-place), -heading)
    return replace(key, controls=moved(at_origin.mirrored(), heading, place), grip=(key.grip[1], key.grip[0]))
