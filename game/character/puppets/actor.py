"""A puppet in the heroine's place: it takes her poses and her camera."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pygame

from game.character.character import DRAWN_HEIGHT
from game.render.figure import View
from game.render.puppet import PuppetPainter
from inference.animation.curves import poser_for
from inference.posing import Pose
from inference.posing.body import STANDARD
from inference.posing.skeleton import MAIN_JOINTS
from inference.puppet.marionette import Marionette
from inference.puppet.retargeting import Aim, retarget

# A puppet is drawn as tall as the heroine. A wide one is smaller, as if this share of its width were its height.
_WIDTH_SHARE = 0.75
_HINGES = ("l_elbow", "r_elbow", "l_knee", "r_knee")


@dataclass(frozen=True)
class Shown:
    picture: pygame.Surface
    corner: tuple[int, int]
    joints: dict[str, complex]  # x + iy on the screen, by the pose's names
    shadow: pygame.Rect


class Actor:
    def __init__(self, marionette: Marionette) -> None:
        self.marionette = marionette
        self._painter = PuppetPainter(marionette.mesh)
        self._poser = poser_for(marionette.build.skeleton)
        self._size_px = max(marionette.build.height_px, _WIDTH_SHARE * marionette.build.width_px)

    @property
    def stride(self) -> float:
        """The length of its legs, and so of its steps, as a share of the heroine's."""
        return self.marionette.build.px_per_m * DRAWN_HEIGHT * STANDARD.height / self._size_px

    def show(
        self, pose: Pose, view: View, area: pygame.Rect | None = None, pinned: Collection[str] = ()
    ) -> Shown:
        """It travels from under the camera's target only as far as its own legs would take it.

        Of the elbows and knees, those that were `pinned` are copied, and the cascade places the rest.
        """
        floor = np.multiply(view.target, (1, 0, 1))
        names = (*MAIN_JOINTS, *(name for name in _HINGES if name in pinned))
        pins = self.marionette.fitted(
            {name: pose.rig[name] - floor for name in names}, pose.facing, pose.skeleton
        )
        own = replace(self._poser.solve(pins, pose.facing), frames=pose.frames)
        return self.paint(own, view, pose.skeleton.height, complex(*view.project(floor)[:2]), area)

    def solve(self, pins: Mapping[str, np.ndarray], facing: Any, orientations: Mapping[str, Any]) -> Pose:
        """From controls for the standard body."""
        return self._poser.solve(self.marionette.fitted(pins, facing, STANDARD), facing, orientations)

    def paint(
        self,
        pose: Pose,
        view: View,
        height_m: float,
        origin: complex,
        area: pygame.Rect | None = None,
        aims: tuple[Aim, ...] = (),
    ) -> Shown:
        """`pose` is on its own skeleton. `origin`, and the points of `aims`, are x + iy on the screen."""
        marionette, scale = self.marionette, view.px_per_m * DRAWN_HEIGHT * height_m / self._size_px
        aims = tuple(Aim(aim.side, (aim.point - origin) / scale, aim.effort) for aim in aims)
        flat = retarget(
            marionette.build, marionette.mesh, pose, view.axes, marionette.puppet.faces_left, aims
        )
        points = marionette.mesh.bent(flat.bones)
        points.real *= flat.mirror
        picture, corner = self._painter.paint(origin + scale * points, scale, flat.order, area)
        width_px = scale * max(marionette.build.width_px, 0.45 * self._size_px)
        shadow = pygame.Rect(0, 0, 2.2 * width_px, 0.3 * width_px)
        under = origin + scale * flat.ground
        shadow.center = round(under.real), round(under.imag)
        return Shown(picture, corner, {name: origin + scale * at for name, at in flat.joints.items()}, shadow)
