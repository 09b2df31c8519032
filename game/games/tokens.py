"""Pictures of a soap bubble, a star, a pellet of food and a burr. Their shapes alone tell them apart."""

from functools import lru_cache

import numpy as np
import pygame

from game.render.shapes import offsets, surface_of


def _polar(radius_px: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    x, y = (axis / radius_px for axis in offsets(radius_px + 2))
    return x, y, np.hypot(x, y), np.arctan2(x, -y)


@lru_cache(maxsize=4)
def bubble(radius_px: int, high_contrast: bool) -> pygame.Surface:
    x, y, out, angle = _polar(radius_px)
    # A film's colour comes of its thickness, which swirls and grows toward the bottom.
    thickness = 2.2 * out**2 + 1.6 * y + 0.7 * np.sin(2 * angle + 4 * out)
    colour = 205 + 50 * np.cos(2 * thickness[..., None] + np.array([0.0, 2.1, 4.2]))
    film = 0.1 + 0.62 * np.minimum(out, 1) ** 6
    rim = np.exp(-(((out - 0.975) / (0.07 if high_contrast else 0.022)) ** 2))
    window = np.exp(-(((out - 0.74) / 0.075) ** 4) - ((angle + 0.72) / 0.33) ** 4)
    spark = np.exp(-(((out - 0.74) / 0.06) ** 4) - ((angle + 0.16) / 0.08) ** 4)
    echo = 0.45 * np.exp(-(((out - 0.82) / 0.04) ** 2) - ((angle - 2.4) / 0.45) ** 4)
    shine = np.clip((1.4 if high_contrast else 0.6) * rim + 0.9 * (window + spark) + echo, 0, 1)
    colour += (255 - colour) * shine[..., None]
    return surface_of(colour, np.maximum(film, shine) * np.clip((1 - out) * radius_px + 0.5, 0, 1))


def _spiked(angle: np.ndarray, points: int, inner: float) -> np.ndarray:
    """The outline's distance from the middle, for straight-sided spikes that reach 1."""
    half = np.pi / points
    turn = np.abs((angle + half) % (2 * half) - half)
    return np.asarray(inner * np.sin(half) / (np.sin(turn) + inner * np.sin(half - turn)))


@lru_cache(maxsize=4)
def star(radius_px: int) -> pygame.Surface:
    _, _, out, angle = _polar(radius_px)
    facet = 0.5 + 0.5 * np.tanh(6 * np.sin(5 * angle))
    colour = np.array((255, 196, 84)) + np.array((0, 46, 100)) * facet[..., None]
    return surface_of(colour, (_spiked(angle, 5, 0.5) - out) * radius_px * 0.6 + 0.5)


@lru_cache(maxsize=4)
def pellet(radius_px: int) -> pygame.Surface:
    x, y, out, _ = _polar(radius_px)
    light = np.clip(0.35 + 0.5 * np.sqrt(np.clip(1 - out**2, 0, 1)) - 0.2 * (x + y), 0, 1)
    return surface_of(np.add((176, 96, 30), light[..., None] * (79, 140, 130)), (1 - out) * radius_px + 0.5)


@lru_cache(maxsize=4)
def burr(radius_px: int) -> pygame.Surface:
    x, y, out, angle = _polar(radius_px)
    inside = (_spiked(angle, 13, 0.6) - out) * radius_px * 0.35
    light = np.exp(-3 * ((x + 0.2) ** 2 + (y + 0.25) ** 2))[..., None]
    colour = np.array((40, 16, 44)) + np.array((72, 30, 58)) * light
    colour += (np.array((255, 137, 137)) - colour) * np.clip(2.2 - inside * 60 / radius_px, 0, 1)[..., None]
    # Two cross little eyes, cut by their brows.
    eyes = np.minimum(0.14 - np.hypot(np.abs(x) - 0.22, y + 0.02), y + 0.5 * np.abs(x) - 0.05)
    colour += (np.array((255, 226, 200)) - colour) * np.clip(eyes * radius_px + 0.5, 0, 1)[..., None]
    return surface_of(colour, inside + 0.5)
