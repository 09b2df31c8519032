"""A puppet as the body of a Reacher. It keeps up on its own legs, and its arm stretches to the fingertips."""

import numpy as np

from game.character.performer import Performer
from game.character.puppets.actor import Actor
from game.character.reaching import Reacher
from game.character.stepping import Stepper
from game.render.canvas import Canvas
from game.render.figure import View
from game.render.puppet import draw_bones, draw_puppet_shadow
from inference.posing.body import STANDARD
from inference.posing.geometry import UP
from inference.puppet.marionette import Marionette
from inference.puppet.retargeting import Aim

# Short legs step faster, up to this many times the heroine's rate. Shorter ones than that overreach.
_MOST_PATTER = 2.6
_SIDES = ("l_", "r_")


class PuppetPerformer:
    def __init__(self, marionette: Marionette) -> None:
        self._actor = Actor(marionette)
        self._patter = min(1 / self._actor.stride, _MOST_PATTER)
        self._reacher: Reacher | None = None
        self._fingertips = np.zeros((2, 3))

    def cheer(self) -> None:
        """Its face stays as it was drawn."""

    def wince(self) -> None:
        """Likewise."""

    def update(self, reacher: Reacher, dt_s: float) -> None:
        """Its own metres are as much smaller than the world's as its legs are shorter than the heroine's."""
        stride = self._actor.stride
        self._ahead = np.array([reacher.x_m / stride - reacher.x_m, 0.0, 0.0])
        if reacher is not self._reacher:
            self._reacher, self._gait = reacher, Stepper(reacher.foot_places + self._ahead)
        self._gait.step(
            reacher.foot_places + self._ahead, reacher.speed_m_s / stride / self._patter, dt_s * self._patter
        )
        self._fingertips[0 if reacher.side > 0 else 1] = reacher.fingertip

    def draw(self, canvas: Canvas, camera: View, exact: bool, with_skeleton: bool = False) -> None:
        assert self._reacher
        reacher, detail = self._reacher, canvas.detail
        controls = reacher.controls()
        pins = {name: point + self._ahead for name, point in controls.pins.items()}
        for side, ankle in zip(_SIDES, self._gait.ankles, strict=True):
            pins[side + "ankle"] = ankle + UP * reacher.rise_m
        pose = self._actor.solve(pins, controls.facing, controls.orientations)
        places = camera.project(np.vstack([self._fingertips, np.zeros(3)])) * detail
        *tips, origin = (complex(x, y) for x, y, _ in places)
        aims = tuple(map(Aim, _SIDES, tips, reacher.efforts.tolist()))
        shown = self._actor.paint(pose, camera, STANDARD.height * detail, origin, aims=aims)
        draw_puppet_shadow(canvas, shown.shadow, 1 / detail)
        canvas.draw(shown.picture, np.divide(shown.corner, detail), scale=1 / detail)
        if with_skeleton:
            draw_bones(canvas, {name: point / detail for name, point in shown.joints.items()})


def performer_for(character: Marionette | None) -> Performer | PuppetPerformer:
    return Performer() if character is None else PuppetPerformer(character)
