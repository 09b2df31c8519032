"""An orthographic camera that orbits a point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from inference.support import arguments

# Fixed to the camera (right, up, toward), so that a figure is well lit from every side.
LIGHT = np.array([0.45, 0.6, 0.66]) / np.linalg.norm([0.45, 0.6, 0.66])


@dataclass(frozen=True)
class View:
    """Yaw 0 meets a character who faces +Z, yaw -90 shows her facing right, and positive pitch looks down."""

    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    px_per_m: float = 280.0
    anchor_px: tuple[float, float] = (0.0, 0.0)
    target: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        arguments.number("yaw_deg", self.yaw_deg)
        arguments.number("pitch_deg", self.pitch_deg)
        if not arguments.number("px_per_m", self.px_per_m, 0):
            raise arguments.refusal("px_per_m", "above 0", self.px_per_m)
        arguments.numbers("anchor_px", self.anchor_px, "a finite (x, y)", (2,))
        arguments.numbers("target", self.target, "a finite (x, y, z)", (3,))

    @cached_property
    def axes(self) -> np.ndarray:
        """Rows: the world directions of the screen's right, its up, and toward the camera."""
        yaw, pitch = math.radians(self.yaw_deg), math.radians(self.pitch_deg)
        x, z, rise, level = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
        return np.array([(z, 0.0, -x), (-x * rise, level, -z * rise), (x * level, rise, z * level)])

    @cached_property
    def matrix(self) -> np.ndarray:
        """(3, 4): a homogeneous world point to pixel x, pixel y and metres toward the camera."""
        linear = self.axes * np.array([[self.px_per_m], [-self.px_per_m], [1.0]])
        return np.column_stack([linear, np.array([*self.anchor_px, 0.0]) - linear @ self.target])

    def project(self, points: ArrayLike) -> np.ndarray:
        """World (..., 3) to pixel x, pixel y and metres toward the camera."""
        return np.asarray(points) @ self.matrix[:, :3].T + self.matrix[:, 3]

    def unproject(self, point_px: Sequence[float], depth_m: float = 0.0) -> np.ndarray:
        across = (point_px[0] - self.anchor_px[0]) / self.px_per_m
        up = (self.anchor_px[1] - point_px[1]) / self.px_per_m
        return np.array([across, up, depth_m]) @ self.axes + self.target


def resized(view: View, share: float) -> View:
    """The same view, for a picture with `share` as many pixels each way."""
    x, y = view.anchor_px
    return replace(view, px_per_m=view.px_per_m * share, anchor_px=(x * share, y * share))
