"""Draws what floats or flies in Pond: food, the heron's shadow, and the ring where it will strike."""

import math

import numpy as np
import pygame

from game.core.easing import ease_out_back
from game.games import tokens
from game.games.game import FieldView
from game.games.pond.heron import Heron
from game.games.pond.round import Food
from game.render.canvas import Canvas
from game.render.scenery import glow, stamp
from game.window import App

_LANDING_S = 0.35
_FOOD_RING = 46
_PELLETS = np.append(0, np.exp(2j * np.pi * np.arange(5) / 5))
_GOLD, _WARNING = (255, 214, 120), (255, 120, 104)
_WINGSPAN = 520
# The shadow is drawn this small and enlarged, which softens it.
_SKETCH_PX = 150
# Half of the bird from beak to toes, and one wing, forward + i sideways, in half wingspans.
_BODY = np.array(
    [0.8, 0.6 + 0.022j, 0.55 + 0.045j, 0.48 + 0.032j, 0.36 + 0.034j, 0.24 + 0.06j, 0.1 + 0.1j, -0.2 + 0.09j]
    + [-0.38 + 0.11j, -0.43 + 0.04j, -0.72 + 0.036j, -0.8 + 0.06j, -0.79 + 0.014j, -0.44 + 0.012j]
)
_WING = np.array(
    [0.16, 0.17 + 0.14j, 0.25 + 0.34j, 0.28 + 0.5j, 0.24 + 0.72j, 0.14 + 0.97j, 0.14 + 0.8j, 0.06 + 1j]
    + [0.07 + 0.8j, -0.02 + 0.97j, 0.78j, -0.09 + 0.9j, -0.06 + 0.73j, -0.14 + 0.8j, -0.12 + 0.66j]
    + [-0.18 + 0.58j, -0.16 + 0.5j, -0.2 + 0.42j, -0.19 + 0.33j, -0.22 + 0.25j, -0.18 + 0.12j, -0.18]
)


class Marks:
    def __init__(self, app: App, view: FieldView, size: float) -> None:
        self._view, self._look, self._still = view, app.look, app.settings.reduced_motion
        self._shadow = (170, 170, 190, 150) if app.look.high_contrast else (0, 10, 20, 185)
        self._food_scale = size * view.scale
        self._halo = glow(_GOLD, 110 * self._food_scale, 0.75)
        self._aura = glow((170, 240, 230), 120 * view.scale, 0.45)
        self._pellet = tokens.pellet(math.ceil(9 * self._food_scale))
        self._star = tokens.star(math.ceil(30 * self._food_scale))

    def draw_aura(self, canvas: Canvas, position: np.ndarray) -> None:
        """A patch of light that tells the player's own fish from its school."""
        stamp(canvas, self._aura, self._view.to_px(position))

    def draw_food(self, canvas: Canvas, food: Food, wanted: bool) -> None:
        centre, scale = np.asarray(self._view.to_px(food.position)), self._food_scale
        left = 1 - food.age_s / food.life_s
        opacity = min(food.age_s / 0.15, (food.life_s - food.age_s) / 0.4, 1)
        spread = 1 if self._still else ease_out_back(min(food.age_s / _LANDING_S, 1))
        turn = 0 if self._still else food.age_s
        stamp(canvas, self._halo, centre, opacity * (1 if wanted else 0.6))
        if food.treat:
            size, alpha = max(spread, 0.1), 255 * opacity
            canvas.draw(self._star, centre, "center", scale=size, angle_deg=40 * turn, alpha=alpha)
        else:
            for place in 21 * scale * spread * _PELLETS * np.exp(0.9j * turn):
                stamp(canvas, self._pellet, centre + (place.real, place.imag), opacity)
        self._look.ring(
            canvas, tuple(centre), _FOOD_RING * scale, left, _GOLD, 6 if wanted else 3, round(255 * opacity)
        )

    def draw_shadow(self, canvas: Canvas, heron: Heron) -> None:
        # It glides in, and beats its wings to brake and to leave.
        beating = 0 if self._still else np.clip(1 + 2 * heron.progress, 0.25, 1)
        stroke = beating * np.sin(heron.age_s * 7)
        wing = _WING.real + 0.08 * stroke * _WING.imag + 1j * _WING.imag * (0.86 - 0.14 * stroke)
        sketch = pygame.Surface((_SKETCH_PX, _SKETCH_PX), pygame.SRCALPHA, 32)
        sketch.fill((*self._shadow[:3], 0))
        for half in (_BODY, wing):
            outline = np.concatenate([half, half[::-1].conj()]) * np.exp(1j * heron.heading_rad)
            points = (outline * 0.94 + 1 + 1j) * _SKETCH_PX / 2
            pygame.draw.polygon(sketch, self._shadow, [(point.real, point.imag) for point in points])
        box = sketch.get_bounding_rect().inflate(4, 4).clip(sketch.get_rect())
        soft = pygame.transform.box_blur(sketch.subsurface(box).copy(), 1)
        zoom = _WINGSPAN * self._view.scale / _SKETCH_PX
        centre = (
            self._view.to_px(heron.position) + (np.add(box.topleft, box.bottomright) - _SKETCH_PX) / 2 * zoom
        )
        canvas.draw(soft, centre, "center", scale=zoom, alpha=255 * 4 * (1 - abs(heron.progress)))

    def draw_warning(self, canvas: Canvas, heron: Heron) -> None:
        """A ring whose teeth close in, so that danger is told from food by shape as well as by colour."""
        if heron.has_struck:
            return
        centre, scale = complex(*self._view.to_px(heron.target)), self._view.scale
        radius_px = heron.radius * scale
        line_px = max(1, round(4 * scale))
        canvas.circle(_WARNING, (centre.real, centre.imag), radius_px + line_px / 2, line_px)
        length = (10 + 50 * (1 + heron.progress)) * scale
        tooth = np.array([radius_px - 9j * scale, radius_px - length, radius_px + 9j * scale]) - scale
        turned_rad = 0 if self._still else heron.age_s * 0.4
        for index in range(14):
            corners = centre + tooth * np.exp(1j * (index * np.pi / 7 + turned_rad))
            canvas.polygon(_WARNING, [(corner.real, corner.imag) for corner in corners])
