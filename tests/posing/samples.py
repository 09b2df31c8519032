"""Pins and poses that the posing tests share."""

import numpy as np

from inference.posing import Controls

STANDING = {"l_ankle": (0.1, 0.07, 0.0), "r_ankle": (-0.1, 0.07, 0.0)}
SIX = STANDING | {
    "pelvis": (0.0, 0.98, 0.0),
    "neck": (0.0, 1.342, 0.03),
    "l_wrist": (0.35, 1.1, 0.3),
    "r_wrist": (-0.3, 0.95, 0.1),
}
AHEAD = (0.0, 1.0)


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


def wave(poser, count=8):
    """A walk on the spot that waves and turns right round, with a foot on the floor throughout."""
    poses = []
    for angle in np.linspace(0, 2 * np.pi, count, endpoint=False):
        turn = np.array([[np.cos(angle), 0, -np.sin(angle)], [0, 1, 0], [np.sin(angle), 0, np.cos(angle)]])
        pins = STANDING | {"l_ankle": (0.15, 0.3, 0.2), "r_wrist": (-0.45, 1.4 + 0.3 * np.sin(angle), 0.25)}
        poses.append(Controls({name: point @ turn for name, point in pins.items()}, turn[2, ::2]))
    return poser.solve_many(poses)
