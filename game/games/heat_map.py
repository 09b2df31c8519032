"""A picture of where a player looked."""

import numpy as np
import pygame

from game.render.surfaces import to_surface

_CELLS = (128, 72)
# About the spread of a webcam's gaze, as a fraction of the width.
_BLUR = 0.035
# Ever lighter and more opaque, so that the map reads without its hues.
_LEVELS = np.array([0.0, 0.12, 0.4, 0.7, 1.0])
_RGBA = np.array(
    [(150, 40, 110, 0), (190, 50, 100, 110), (255, 120, 66, 185), (255, 205, 105, 220), (255, 252, 232, 240)]
)


def density(looks: np.ndarray) -> np.ndarray:
    """(width, height) cells in 0..1, from (N, 2) fractions of the window."""
    width, height = _CELLS
    x, y = np.clip(looks, 0, 1).T
    counts = np.histogram2d(x, y, _CELLS, [(0, 1), (0, 1)])[0]
    cells = np.arange(width)
    spread = np.exp(-0.5 * ((cells[:, None] - cells) / (_BLUR * width)) ** 2)
    blurred = spread @ counts @ spread[:height, :height]
    # The root keeps short glances visible beside one long stare.
    return (blurred / max(blurred.max(), 1e-9)) ** 0.6


def heat_map(looks: np.ndarray, size_px: tuple[int, int]) -> pygame.Surface:
    heat = density(looks).T
    rgba = np.stack([np.interp(heat, _LEVELS, channel) for channel in _RGBA.T], axis=-1).astype(np.uint8)
    return pygame.transform.smoothscale(to_surface(rgba), size_px)


def looks_over(frame: pygame.Surface, looks: np.ndarray, room_px: tuple[int, int]) -> pygame.Surface:
    """The heat map on a dimmed copy of a game's frame, as large as fits."""
    picture = pygame.transform.smoothscale(frame, frame.get_rect().fit(((0, 0), room_px)).size)
    picture.fill((120, 120, 120), special_flags=pygame.BLEND_RGB_MULT)
    picture.blit(heat_map(looks, picture.size))
    return picture
