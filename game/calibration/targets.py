"""A firefly in a bubble on a dark screen. Each bubble shrinks under the player's look and pops."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame

from game.calibration.course import TargetCourse
from game.calibration.step import Step
from game.render.canvas import Canvas
from game.render.particles import Particles
from game.render.shapes import glow, offsets, surface_of
from game.window import App

# Darker than any scene, so that nothing else draws the eye.
NIGHT = (4, 12, 17)
_LETTERS_PER_S = 20  # read at a glance
NOSE_WORDS = "Point your nose at the light"


class TargetStep(Step):
    lead_in_s = 1.2  # time to read the one line of instructions
    heading = ""

    def __init__(
        self, app: App, course: TargetCourse, words: str, on_done: Callable[[TargetCourse], None]
    ) -> None:
        super().__init__(app)
        self.course = course
        self._words, self._on_done = words, on_done
        self._sparks = Particles(app.seed)

    @property
    def target_px(self) -> tuple[float, float]:
        (x, y), (width, height) = self.course.place, self.app.size
        return x * width, y * height

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        self._sparks.update(dt_s)
        # A booth waits for its camera, rather than count the fault against the visitor.
        if self.age_s < self.lead_in_s or self.gaze.fault and self.app.locked:
            return
        target = self.target_px
        if self.course.update(dt_s, self.gaze.fresh, self.app.display.to_screen(target)):
            self.app.sound.play("pop", pitch=self.course.index)
            if not self.app.settings.reduced_motion:
                self._sparks.burst(
                    target, self.app.look.palette.gold, count=26, speed_px_s=self.app.look.px(260)
                )
        if self.course.done or self.gaze.fault:
            self._on_done(self.course)

    def draw(self, canvas: Canvas) -> None:
        look, (x, y) = self.app.look, self.target_px
        if self.app.locked:  # a booth has a crowd to keep
            self.app.backdrop(canvas)
        else:
            canvas.fill(NIGHT)
        if self.age_s < self.lead_in_s:
            fade = min(1.0, (self.lead_in_s - self.age_s) / 0.25)
            self.say(canvas, self.heading, -130, 36, bold=True, alpha=round(255 * fade))
            self.say(canvas, self._words, 96, 28, alpha=round(255 * fade))
        elif self.gaze.status:
            side = 1 if self.course.place[1] < 0.7 else -1
            self.say(canvas, self.gaze.status, side * 160, colour="gold")
        self._sparks.draw(canvas)
        canvas.draw(glow(look.px(60), look.palette.gold, 46), (x, y), "center")
        fraction = self.course.fraction
        radius_px = look.px(56 - 2 * round(15 * fraction))
        canvas.draw(_bubble(radius_px), (round(x), round(y)), "center")
        look.ring(canvas, (x, y), radius_px, fraction, width=4)
        beat = 0.0 if self.app.settings.reduced_motion else math.sin(9 * self.age_s)
        canvas.circle(look.palette.gold, (x, y), (11 + 1.5 * beat) * look.scale)
        # The eyes hold stiller on a small dark centre than on a plain disc.
        canvas.circle(NIGHT, (x, y), max(1.5, 3 * look.scale))


class OneLookStep(TargetStep):
    """A single target in the middle. A `heading` comes first, with time to read it."""

    def __init__(
        self, app: App, words: str, on_done: Callable[[TargetCourse], None], heading: str = ""
    ) -> None:
        super().__init__(app, TargetCourse([(0.5, 0.5)], checks=()), words, on_done)
        self.heading, self.lead_in_s = heading, len(heading + words) / _LETTERS_PER_S


@lru_cache(maxsize=16)
def _bubble(radius_px: int) -> pygame.Surface:
    """A soap film: clear in the middle, shimmering at the rim, with one glint."""
    x, y = (axis / radius_px for axis in offsets(radius_px))
    out, around = np.hypot(x, y), np.arctan2(y, x)
    glint = np.exp(-(((out - 0.74) / 0.07) ** 2) - ((around + 2.3) / 0.35) ** 2)
    film = 190 + 60 * np.sin(2 * around[..., None] + (0.0, 2.1, 3.4))
    colours = film + (255 - film) * glint[..., None]
    inside = np.clip((1 - out) * radius_px, 0, 1)
    return surface_of(colours, inside * np.clip(0.05 + 0.6 * out**7 + 0.8 * glint, 0, 1))
