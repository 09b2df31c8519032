"""A creature bent along its length, as the koi was on each frame of its filmed swim."""

from functools import cache

import numpy as np
import pygame

from game.render.puppet import PuppetPainter
from inference.puppet.marionette import Marionette
from inference.puppet.masks import points_of
from inference.puppet.mesh import CREATURE_BONES, Bones
from inference.support.folders import ASSETS

SWIM_PATH = ASSETS / "sprites" / "koi_spine.npz"
SWIM_FPS = 30
# Bends are stored as whole numbers of this.
BEND_RAD = 1 / 64
# The inner flank is squeezed by at most about this share, so a plump body bends less than a slim one.
_MOST_SQUEEZE, _USUAL_BEND_RAD = 0.3, 0.2


@cache
def koi_spine(name: str = "swim") -> np.ndarray:
    """(frames, bones): each bone's angle from the heading. "swim" is the whole film, and "beat" one that loops."""
    with np.load(SWIM_PATH) as stored:
        return stored[name] * BEND_RAD


class Swimmer:
    def __init__(self, marionette: Marionette) -> None:
        self._mesh = mesh = marionette.swimming_mesh
        self._painter = PuppetPainter(mesh)
        local = (points_of(marionette.puppet.mask) - mesh.starts[0]) / mesh.spans[0]
        widths = np.full(CREATURE_BONES, 0.1)
        np.maximum.at(widths, local.real.astype(int).clip(0, CREATURE_BONES - 1), np.abs(local.imag))
        self._suppleness = np.minimum(
            _MOST_SQUEEZE / (_USUAL_BEND_RAD * np.minimum(widths[1:], widths[:-1])), 1
        )
        self._centre = float(local.real.mean())
        self.length_px = float(abs(mesh.spans[0]) * max(np.ptp(local.real), np.ptp(local.imag), 1))
        # A fish is drawn with its back up, whichever way it faces. Heading right, it keeps it there.
        self._is_mirrored = mesh.spans[0].real > 0.3 * abs(mesh.spans[0])

    def paint(
        self, spine_rad: np.ndarray, centre: complex, heading_rad: float, length_px: float
    ) -> tuple[pygame.Surface, tuple[int, int]]:
        mesh, scale = self._mesh, length_px / self.length_px
        angles = np.append(0, np.cumsum(np.diff(spine_rad) * self._suppleness))
        middle = min(max(int(self._centre), 0), CREATURE_BONES - 1)
        angles = (angles + spine_rad[middle] - angles[middle]) * (-1 if self._is_mirrored else 1)
        spans = mesh.spans * np.exp(1j * angles)
        starts = np.cumsum(spans) - spans
        starts -= starts[middle] + (self._centre - middle) * spans[middle]
        bent = mesh.bent(Bones(starts, angles, np.ones(CREATURE_BONES)))
        points = bent * -abs(mesh.spans[0]) / mesh.spans[0]
        points = points.conj() if self._is_mirrored else points
        return self._painter.paint(centre + scale * np.exp(1j * heading_rad) * points, scale)
