"""Anti-aliased shapes as cached surfaces. Callers blit them and never draw on them."""

from functools import lru_cache

import numpy as np
import pygame

from game.render.palette import Colour
from game.render.surfaces import to_surface


def surface_of(colour: np.ndarray | Colour, alpha: np.ndarray) -> pygame.Surface:
    """A surface from one colour or (H, W, 3) of them, and (H, W) coverage in 0..1."""
    pixels = np.empty((*alpha.shape, 4), np.uint8)
    pixels[..., 2::-1] = colour
    pixels[..., 3] = np.clip(alpha, 0, 1) * 255 + 0.5
    return to_surface(pixels, bgra=True).copy()


def offsets(radius_px: int) -> tuple[np.ndarray, np.ndarray]:
    """x (1, N) and y (N, 1) of pixel centres, from the middle of a square that is N = 2 * radius wide."""
    line = np.arange(2 * radius_px, dtype=np.float32) - radius_px + 0.5
    return line[None, :], line[:, None]


@lru_cache(maxsize=192)
def rounded(
    size: tuple[int, int], radius_px: int, colour: Colour, alpha: int, outline: Colour | None, line_px: int
) -> pygame.Surface:
    corner = max(0, min(max(radius_px, line_px), size[0] // 2, size[1] // 2))
    shape = pygame.Surface(size, pygame.SRCALPHA)
    if outline:
        shape.fill((*outline, 255))
    shape.fill((*colour, alpha), shape.get_rect().inflate((-2 * line_px,) * 2 if outline else (0, 0)))
    if corner:
        depth = corner - np.hypot(*offsets(corner))
        edge = np.clip(line_px + 0.5 - depth, 0, 1) if outline else np.zeros_like(depth)
        opacity = edge + (1 - edge) * alpha / 255
        share = (edge / np.maximum(opacity, 1e-6))[..., None]
        colours = np.array(colour) * (1 - share) + np.array(outline or colour) * share
        circle = surface_of(colours, opacity * np.clip(depth + 0.5, 0, 1))
        for right, low in ((0, 0), (1, 0), (0, 1), (1, 1)):
            place = pygame.Rect(right * (size[0] - corner), low * (size[1] - corner), corner, corner)
            shape.fill((0, 0, 0, 0), place)
            shape.blit(circle, place, (right * corner, low * corner, corner, corner), pygame.BLEND_RGBA_MAX)
    return shape


@lru_cache(maxsize=16)
def _ring_maps(radius_px: int, width_px: float) -> tuple[np.ndarray, ...]:
    x, y = offsets(int(radius_px + width_px / 2 + 2))
    band = width_px / 2 + 0.5 - np.abs(np.hypot(x, y) - radius_px)
    return x, y, band, np.arctan2(x, -y) % (2 * np.pi)


@lru_cache(maxsize=128)
def arc(radius_px: int, width_px: float, degrees: int, colour: Colour) -> pygame.Surface:
    """A round-ended arc, clockwise from the top."""
    x, y, band, angle = _ring_maps(radius_px, width_px)
    sweep = np.radians(degrees)
    coverage = np.where(angle <= sweep, band, 0)
    for end in (0, sweep) if degrees < 360 else ():
        cap = np.hypot(x - radius_px * np.float32(np.sin(end)), y + radius_px * np.float32(np.cos(end)))
        coverage = np.maximum(coverage, width_px / 2 + 0.5 - cap)
    return surface_of(colour, coverage)


@lru_cache(maxsize=512)
def glow(radius_px: int, colour: Colour, alpha: int = 255) -> pygame.Surface:
    """A dot with a firm centre that fades to nothing."""
    distance = np.hypot(*offsets(radius_px)) / radius_px
    return surface_of(colour, np.clip(1.7 * (1 - distance), 0, 1) ** 2 * (alpha / 255))


@lru_cache(maxsize=16)
def shadow(size: tuple[int, int], colour: Colour) -> pygame.Surface:
    """A soft oval that makes text readable over a busy picture."""
    fade = np.clip(1 - (np.hypot(*offsets(32)) / 31) ** 2, 0, 1)
    return pygame.transform.smoothscale(surface_of(colour, 0.6 * fade**2), size)


@lru_cache(maxsize=2)
def pool(size: tuple[int, int], centre: Colour, edge: Colour) -> pygame.Surface:
    """An opaque wash that is lightest a little above the middle."""
    x, y = offsets(48)
    light = np.exp(-((x / 46) ** 2) - ((y + 14) / 52) ** 2)[..., None]
    small = surface_of(np.array(edge) + (np.array(centre) - np.array(edge)) * light, np.ones((96, 96)))
    wash = pygame.Surface(size)
    wash.blit(pygame.transform.smoothscale(small, size), (0, 0))
    return wash


@lru_cache(maxsize=2)
def veil(size: tuple[int, int], colour: Colour) -> pygame.Surface:
    sheet = pygame.Surface(size)
    sheet.fill(colour)
    return sheet
