"""Small pictures of single frames."""

from functools import lru_cache

import numpy as np
import pygame

from game.render.crowd_view import CrowdView
from game.textures.texture import Texture

_SAMPLED_FRAMES = 24


@lru_cache(maxsize=96)
def thumbnail(texture: Texture, frame: int, size: tuple[int, int]) -> pygame.Surface:
    """All of a texture's frames are drawn at one scale about one centre, so that they can be compared."""
    scale, centre = placing(texture, size)
    picture, corner = _framing(texture)[0].picture(frame, scale)
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.blit(picture, (centre + corner).tolist())
    return surface


def placing(texture: Texture, size: tuple[int, int]) -> tuple[float, np.ndarray]:
    """A thumbnail's scale, and where the sprite's centre is in it."""
    _, low, high = _framing(texture)
    scale = max(float((np.array(size) / (high - low)).min()), 1e-3)
    return scale, np.array(size) / 2 - (low + high) / 2 * scale


@lru_cache(maxsize=16)
def portrait(texture: Texture, frame: int, side_px: int) -> pygame.Surface:
    """One frame by itself, as large as fits in a square."""
    longest_px = max(texture.cutouts[frame].shape[:2]) * texture.cutouts.zoom
    return _framing(texture)[0].picture(frame, side_px / longest_px)[0]


def aspect(texture: Texture) -> float:
    _, low, high = _framing(texture)
    return float((high - low)[0] / (high - low)[1])


@lru_cache(maxsize=1)
def reach_px(texture: Texture) -> tuple[np.ndarray, np.ndarray]:
    """The top left and bottom right of a usual frame, from the sprite's centre."""
    corners, ends = _boxes(texture)
    return np.percentile(corners, 20, axis=0), np.percentile(ends, 80, axis=0)


@lru_cache(maxsize=1)
def _framing(texture: Texture) -> tuple[CrowdView, np.ndarray, np.ndarray]:
    corners, ends = _boxes(texture)
    return CrowdView(texture), corners.min(axis=0) - 1, ends.max(axis=0) + 1


@lru_cache(maxsize=1)
def _boxes(texture: Texture) -> tuple[np.ndarray, np.ndarray]:
    cutouts, shown = texture.cutouts, np.flatnonzero(texture.track.present)
    frames = np.unique(shown[np.linspace(0, len(shown) - 1, _SAMPLED_FRAMES).astype(int)])
    corners, sizes = cutouts.corners[frames], np.array([cutouts[frame].shape[1::-1] for frame in frames])
    return corners, corners + sizes * cutouts.zoom
