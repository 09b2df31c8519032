"""Loads the painted scenery in assets/sprites, and makes soft shapes to go with it."""

from functools import cache

import numpy as np
import pygame

from game.render.canvas import Canvas, Place
from inference.support.folders import ASSETS


@cache
def load_piece(name: str) -> pygame.Surface:
    """A shared 32-bit picture, such as "pond/bed.jpg". Copy it before drawing on it."""
    picture = pygame.image.load(ASSETS / "sprites" / name)
    has_alpha = picture.get_masks()[3] != 0
    piece = pygame.Surface(picture.size, pygame.SRCALPHA if has_alpha else 0, 32)
    piece.blit(picture, (0, 0))
    return piece


def scaled(picture: pygame.Surface, factor: float) -> pygame.Surface:
    return pygame.transform.smoothscale(picture, [max(round(side * factor), 1) for side in picture.size])


def tinted(colour: tuple[int, int, int] | np.ndarray, alpha: np.ndarray) -> pygame.Surface:
    """A surface from one colour or colours [x, y, 3], and opacities [x, y] in 0..1."""
    surface = pygame.Surface(alpha.shape, pygame.SRCALPHA, 32)
    pygame.surfarray.pixels3d(surface)[:] = colour
    pygame.surfarray.pixels_alpha(surface)[:] = np.clip(alpha, 0, 1) * 255
    return surface


def radii(radius_px: float) -> np.ndarray:
    """A square of distances from its centre, which are 1 at the middle of each side."""
    steps = np.linspace(-1, 1, 2 * max(round(radius_px), 1) + 1, dtype=np.float32)
    return np.asarray(np.hypot(steps, steps[:, None]))


def glow(colour: tuple[int, int, int], radius_px: float, opacity: float) -> pygame.Surface:
    out = radii(radius_px)
    return tinted(colour, opacity * np.clip(1 - out, 0, 1) ** 2 * (0.45 + 0.55 * np.exp(-9 * out**2)))


def stamp(canvas: Canvas, picture: pygame.Surface, centre: Place, opacity: float = 1.0) -> None:
    canvas.draw(picture, centre, "center", alpha=round(255 * opacity))
