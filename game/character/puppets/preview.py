"""A puppet that moves on the spot, wherever one is shown off."""

from functools import cache

import numpy as np
import pygame

from game.character.character import DRAWN_HEIGHT
from game.character.puppets.actor import Actor, Shown
from game.character.puppets.swimmer import SWIM_FPS, Swimmer, koi_spine
from game.render.canvas import Canvas
from game.render.figure import View
from game.render.puppet import draw_puppet_shadow
from inference.animation.curves import Curves
from inference.animation.ready_animations import repertoire
from inference.posing import Poses
from inference.posing.body import STANDARD
from inference.puppet.marionette import Marionette

MOTIONS = ("walk", "wave", "run", "idle")
_YAWS_DEG = {"wave": 0.0}


@cache
def _motion(name: str) -> tuple[Poses, float]:
    animation = repertoire().animations[name]
    return Curves(animation, STANDARD).poses(), animation.fps


def warm_up() -> None:
    """Loads the networks, which would otherwise hold up the first frame."""
    _motion("wave")


class Preview:
    """Each frame of the loop is painted once."""

    def __init__(self, marionette: Marionette) -> None:
        self.marionette = marionette
        self._player = Swimmer(marionette) if marionette.puppet.kind == "creature" else Actor(marionette)
        self._frames: dict[int, Shown] = {}
        self._painted_for: object = None

    def draw(
        self,
        canvas: Canvas,
        feet: tuple[float, float],
        height_px: float,
        time_s: float,
        motion: str = "walk",
        zoom: float = 1.0,
        grounded: bool = True,
    ) -> None:
        """A creature swims instead, as long as a figure is tall, about where that one's middle would be."""
        poses, fps = (koi_spine("beat"), SWIM_FPS) if isinstance(self._player, Swimmer) else _motion(motion)
        frame, size_px = int(time_s * fps) % len(poses), max(round(height_px * canvas.detail), 4)
        if self._painted_for != (motion, size_px):
            self._frames, self._painted_for = {}, (motion, size_px)
        if frame not in self._frames:
            self._frames[frame] = self._paint(motion, frame, size_px)
        shown, scale = self._frames[frame], zoom / canvas.detail
        if grounded and shown.shadow:
            draw_puppet_shadow(canvas, shown.shadow.move(*np.divide(feet, scale)), scale)
        canvas.draw(shown.picture, np.multiply(shown.corner, scale) + feet, scale=scale)

    def _paint(self, motion: str, frame: int, size_px: int) -> Shown:
        if isinstance(self._player, Swimmer):
            picture, corner = self._player.paint(koi_spine("beat")[frame], -0.5j * size_px, 0, size_px)
            return Shown(picture, corner, {}, pygame.Rect(0, 0, 0, 0))
        view = View(_YAWS_DEG.get(motion, -70.0), 0, size_px / (DRAWN_HEIGHT * STANDARD.height))
        return self._player.show(_motion(motion)[0][frame], view)
