"""A puppet as the body of a Reacher. It keeps up on its own legs, and its arm stretches to the fingertips."""

import numpy as np

from game.character.patter import Patter
from game.character.puppets.actor import Actor
from game.render.canvas import Canvas
from game.render.figure import View
from game.render.puppet import draw_bones, draw_puppet_shadow
from inference.posing.body import STANDARD
from inference.puppet.retargeting import Aim

_SIDES = ("l_", "r_")


class PuppetPerformer(Patter):
    def __init__(self, actor: Actor) -> None:
        super().__init__(actor.stride)
        self._actor = actor

    def draw(self, canvas: Canvas, camera: View, exact: bool, with_skeleton: bool = False) -> None:
        reacher, controls, detail = self.reacher, self.controls(), canvas.detail
        pose = self._actor.solve(controls.pins, controls.facing, controls.orientations)
        places = camera.project(np.vstack([self.fingertips, np.zeros(3)])) * detail
        *tips, origin = (complex(x, y) for x, y, _ in places)
        aims = tuple(map(Aim, _SIDES, tips, reacher.efforts.tolist()))
        shown = self._actor.paint(pose, camera, STANDARD.height * detail, origin, aims=aims)
        draw_puppet_shadow(canvas, shown.shadow, 1 / detail)
        canvas.draw(shown.picture, np.divide(shown.corner, detail), scale=1 / detail)
        if with_skeleton:
            draw_bones(canvas, {name: point / detail for name, point in shown.joints.items()})
