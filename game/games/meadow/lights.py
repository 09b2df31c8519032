"""Everything that shines in Meadow: the fireflies, those that follow the hero, and the lanterns."""

import math

import numpy as np
import pygame

from game.core.easing import damp
from game.games.game import FieldView
from game.games.meadow.round import CATCHES_A_LANTERN, GROUND_Y, LANTERNS, Firefly, MeadowRound
from game.games.rules import FIELD
from game.render.canvas import Canvas
from game.render.scenery import glow, stamp, tinted
from game.render.software import SoftwareCanvas
from game.ui.look import Look

_GLOW, _CORE, _FLAME = (214, 255, 110), (255, 255, 214), (255, 176, 84)
_LANTERN_XS = np.linspace(190, 1090, LANTERNS)
_LANTERN_SIZE = (46, 62)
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
                target = _lantern_centre(lantern)
                if np.linalg.norm(target - position) < 14:
                    self._arrived[lantern] += 1 / CATCHES_A_LANTERN
                    del self.followers[number]
            else:
                target = np.array([round.hero_x + 105 * math.cos(angle), 470 + 55 * math.sin(1.3 * angle)])
            position[:] = damp(position, target, 0.14 + 0.03 * (number % 4), dt_s)
        self.flames = damp(self.flames, np.array(self._arrived), 0.15, dt_s)


class Lights:
    def __init__(
        self, view: FieldView, look: Look, reduced_motion: bool, high_contrast: bool, size: float
    ) -> None:
        self._view, self._look = view, look
        self._still = reduced_motion
        scale = view.scale
        self._fly_scale = size * scale
        self._halo = glow(_GLOW, 125 * self._fly_scale, 0.95)
        self._core = glow(_CORE, 30 * self._fly_scale, 3.5)
        self._spark = glow(_GLOW, 30 * scale, 1.1)
        stamp(SoftwareCanvas(self._spark), glow(_CORE, 9 * scale, 3), self._spark.get_rect().center)
        self._mote = glow(_GLOW, 9 * scale, 1.3)
        self._pool = pygame.transform.smoothscale_by(glow(_GLOW, 130 * scale, 0.4), (1, 0.3))
        self._wings = [_wings(self._fly_scale, lift) for lift in (0.35, 0.9)]
        self._lantern_halo = glow(_FLAME, 120 * scale, 0.8)
        self._unlit, self._lit = (_lantern(scale, lit) for lit in (False, True))
        self._motes = np.random.default_rng(0).random((0 if high_contrast else _MOTES, 3))

    def draw_lanterns(self, canvas: Canvas, swarm: Swarm) -> None:
        beyond = self._view.rect.x / self._view.scale
        xs = np.linspace(-beyond, FIELD[0] + beyond, 48)
        cord = self._view.to_px(np.stack([xs, _cord_y(xs)], 1))
        canvas.lines((18, 18, 44), cord, 1.6 * self._view.scale)
        for index, flame in enumerate(swarm.flames):
            centre = self._view.to_px(_lantern_centre(index))
            flicker = 0.9 + 0.1 * math.sin(5 * self._time(swarm) + 2 * index)
            if flame > 0.01:
                stamp(canvas, self._lantern_halo, centre, flame * flicker)
            stamp(canvas, self._unlit, centre)
            stamp(canvas, self._lit, centre, flame)

    def draw_distant(self, canvas: Canvas, swarm: Swarm) -> None:
        """Faint, tiny lights low in the grass, too small to be taken for a prize."""
        time_s = self._time(swarm)
        for across, down, phase in self._motes:
            x = across * FIELD[0] + 40 * math.sin(0.5 * time_s + 40 * phase)
            y = 515 + down * 110 + 14 * math.sin(0.8 * time_s + 70 * phase)
            stamp(
                canvas,
                self._mote,
                self._view.to_px((x, y)),
                0.8 * math.sin(time_s * (0.6 + phase) + 9 * phase),
            )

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
        self._look.ring(
            canvas,
            tuple(centre),
            _RING * self._fly_scale,
            min(left_s / 6, 1),
            _GLOW,
            6 if wanted else 3,
            round(255 * opacity),
        )

    def draw_followers(self, canvas: Canvas, swarm: Swarm) -> None:
        for position in swarm.followers.values():
            stamp(canvas, self._spark, self._view.to_px(position))

    def _time(self, swarm: Swarm) -> float:
        return 0.0 if self._still else swarm.time_s


def _cord_y(x: np.ndarray) -> np.ndarray:
    return 112 - 62 * ((x - 640) / 640) ** 2


def _lantern_centre(index: int) -> np.ndarray:
    x = _LANTERN_XS[index]
    return np.array([x, _cord_y(x) + _LANTERN_SIZE[1] / 2])


def _unit_grid(width_px: float, height_px: float) -> tuple[np.ndarray, np.ndarray]:
    x, y = (np.linspace(-1, 1, max(round(length), 2)) for length in (width_px, height_px))
    across, down = np.meshgrid(x, y, indexing="ij")
    return across, down


def _lantern(scale: float, lit: bool) -> pygame.Surface:
    """Ribbed paper between two wooden caps, on a short string."""
    x, y = _unit_grid(_LANTERN_SIZE[0] * scale, _LANTERN_SIZE[1] * scale)
    y = y - 0.08
    out = (np.abs(x / 0.96) ** 2.3 + np.abs(y / 0.76) ** 2.3) ** (1 / 2.3)
    ribs = 0.5 + 0.5 * np.cos(y * (1 + 0.25 * x**2) * 30)
    light = (np.clip(1.1 - out**2, 0, 1) * (1 - 0.2 * ribs**3))[..., None]
    paper = (
        np.add((238, 104, 56), light * (17, 146, 140)) if lit else np.add((50, 42, 88), light * (58, 48, 52))
    )
    wood = ((np.abs(x) < 0.4) & (np.abs(np.abs(y) - 0.76) < 0.08)) | ((np.abs(x) < 0.05) & (y < -0.7))
    return tinted(np.where(wood[..., None], (24, 20, 44), paper), np.maximum((1 - out) * 22 * scale, wood))


def _wings(scale: float, lift_rad: float) -> pygame.Surface:
    """The insect without its lamp: two sheer wings and a dark head."""
    x, y = _unit_grid(64 * scale, 64 * scale)
    wing = (np.abs(x) + 1j * (y + 0.12)) * np.exp(1j * lift_rad)
    sheer = np.clip((1 - np.hypot((wing.real - 0.42) / 0.38, wing.imag / 0.16)) * 5, 0, 0.7)
    body = np.clip(
        (0.135 - np.minimum(np.hypot(x, (y + 0.13) / 1.1), np.hypot(x, y + 0.32) + 0.04)) * 32 * scale, 0, 1
    )
    return tinted(np.add((240, 252, 236), body[..., None] * (-186, -208, -196)), np.maximum(sheer, body))
