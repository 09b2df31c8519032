"""Everything that shines in Meadow: the fireflies, those that follow the hero, and the lanterns."""

import math

import numpy as np
import pygame

from game.core.easing import damp
from game.games.game import FieldView
from game.games.lanterns import Lanterns
from game.games.meadow.round import CATCHES_A_LANTERN, GROUND_Y, LANTERNS, Firefly, MeadowRound
from game.games.rules import FIELD
from game.render.canvas import Canvas
from game.render.scenery import glow, stamp, tinted
from game.render.software import SoftwareCanvas
from game.window import App

_GLOW, _CORE = (214, 255, 110), (255, 255, 214)
_STRING = Lanterns(LANTERNS, lowest_y=112)
_RING = 50
_MOTES = 22


class Swarm:
    """Caught fireflies circle the hero until there are enough for a lantern, then fly up and light it."""

    def __init__(self) -> None:
        self.time_s = 0.0
        self.followers: dict[int, np.ndarray] = {}
        self.flames = np.zeros(LANTERNS)
        self._arrived = np.zeros(LANTERNS)

    def join(self, number: int, position: tuple[float, float]) -> None:
        self.followers[number] = np.array(position, float)

    def update(self, round: MeadowRound, dt_s: float) -> None:
        self.time_s += dt_s
        for number, position in list(self.followers.items()):
            lantern = number // CATCHES_A_LANTERN
            angle = 2.6 * self.time_s + number * 2 * math.pi / CATCHES_A_LANTERN
            if lantern < round.lit:
                target = np.array(_STRING.centre(lantern))
                if np.linalg.norm(target - position) < 14:
                    self._arrived[lantern] += 1 / CATCHES_A_LANTERN
                    del self.followers[number]
            else:
                target = np.array([round.hero_x + 105 * math.cos(angle), 470 + 55 * math.sin(1.3 * angle)])
            position[:] = damp(position, target, 0.14 + 0.03 * (number % 4), dt_s)
        self.flames = damp(self.flames, np.array(self._arrived), 0.15, dt_s)


class Lights:
    def __init__(self, app: App, view: FieldView, size: float) -> None:
        self._view, self._look, self._still = view, app.look, app.settings.reduced_motion
        scale = view.scale
        self._fly_scale = size * scale
        self._halo = glow(_GLOW, 125 * self._fly_scale, 0.95)
        self._core = glow(_CORE, 30 * self._fly_scale, 3.5)
        self._spark = glow(_GLOW, 30 * scale, 1.1)
        stamp(SoftwareCanvas(self._spark), glow(_CORE, 9 * scale, 3), self._spark.get_rect().center)
        self._mote = glow(_GLOW, 9 * scale, 1.3)
        self._pool = pygame.transform.smoothscale_by(glow(_GLOW, 130 * scale, 0.4), (1, 0.3))
        self._wings = [_wings(self._fly_scale, lift) for lift in (0.35, 0.9)]
        self._motes = np.random.default_rng(0).random((0 if app.look.high_contrast else _MOTES, 3))

    def draw_distant(self, canvas: Canvas, swarm: Swarm) -> None:
        """The lanterns, and faint lights low in the grass, too small to be taken for a prize."""
        time_s = 0.0 if self._still else swarm.time_s
        _STRING.draw(canvas, self._view, swarm.flames, time_s)
        for across, down, phase in self._motes:
            x = across * FIELD[0] + 40 * math.sin(0.5 * time_s + 40 * phase)
            y = 515 + down * 110 + 14 * math.sin(0.8 * time_s + 70 * phase)
            twinkle = 0.8 * math.sin(time_s * (0.6 + phase) + 9 * phase)
            stamp(canvas, self._mote, self._view.to_px((x, y)), twinkle)

    def draw_firefly(self, canvas: Canvas, firefly: Firefly, wanted: bool) -> None:
        centre = np.asarray(self._view.to_px(firefly.position))
        left_s = firefly.life_s - firefly.age_s
        opacity = min(firefly.age_s / 0.25, 0.25 + left_s / 0.8, 1)
        pulse = 1 if self._still else 0.85 + 0.15 * math.sin(5 * firefly.age_s)
        stamp(canvas, self._pool, self._view.to_px((firefly.position[0], GROUND_Y - 14)), opacity)
        stamp(canvas, self._halo, centre, opacity * pulse * (1 if wanted else 0.7))
        stamp(canvas, self._core, centre + (0, 6 * self._view.scale), opacity)
        stamp(canvas, self._wings[0 if self._still else int(firefly.age_s * 20) % 2], centre, opacity)
        # The ring shows seconds, not a share of its life, so the emptier of two rings is the more urgent.
        left, width = min(left_s / 6, 1), 6 if wanted else 3
        self._look.ring(
            canvas, tuple(centre), _RING * self._fly_scale, left, _GLOW, width, round(255 * opacity)
        )

    def draw_followers(self, canvas: Canvas, swarm: Swarm) -> None:
        for position in swarm.followers.values():
            stamp(canvas, self._spark, self._view.to_px(position))


def _wings(scale: float, lift_rad: float) -> pygame.Surface:
    """The insect without its lamp: two sheer wings and a dark head."""
    y = np.linspace(-1, 1, max(round(64 * scale), 2))
    x = y[:, None]
    wing = (np.abs(x) + 1j * (y + 0.12)) * np.exp(1j * lift_rad)
    sheer = np.clip((1 - np.hypot((wing.real - 0.42) / 0.38, wing.imag / 0.16)) * 5, 0, 0.7)
    body = np.clip(
        (0.135 - np.minimum(np.hypot(x, (y + 0.13) / 1.1), np.hypot(x, y + 0.32) + 0.04)) * 32 * scale, 0, 1
    )
    return tinted(np.add((240, 252, 236), body[..., None] * (-186, -208, -196)), np.maximum(sheer, body))
