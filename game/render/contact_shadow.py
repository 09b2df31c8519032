"""The soft shadow under a filmed subject, which holds its feet to the floor."""

from functools import cache

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.render.shapes import surface_of
from game.textures.crowd import Crowd

_SIZE_PX = (128, 26)
_DARKEST = 120
# It is this many times as wide as the body, and at least the second share of its length.
_WIDER, _NARROWEST = 1.35, 0.4
# The lowest foot is the nearest, so the shadow lies this share of the length above it.
_RAISED = 0.035
_MOST_SHADOWS = 300


def draw_contact_shadows(canvas: Canvas, crowd: Crowd, offset: complex, zoom: float) -> None:
    texture, side = crowd.texture, crowd.texture.side
    if side is None or side.moves == "flies" or texture.cutout != "subject" or len(crowd) > _MOST_SHADOWS:
        return
    points, scales = crowd.locomotion.points, crowd.playback.sizes * crowd.scale
    floors = np.maximum(crowd.jumps.ground_y, points.imag) if crowd.feel.motion == "ground" else points.imag
    soles = floors + (side.sole_px - _RAISED * texture.length_px) * scales
    centres = np.column_stack([points.real, soles]) * zoom + (offset.real, offset.imag)
    width_px = max(_WIDER * 2 * crowd.body.half_width / crowd.scale, _NARROWEST * texture.length_px)
    canvas.draw_many(_blot(), centres, width_px * scales * zoom / _SIZE_PX[0])


@cache
def _blot() -> pygame.Surface:
    across, down = np.meshgrid(*(np.linspace(-1, 1, side) for side in _SIZE_PX))
    return surface_of((0, 0, 0), _DARKEST / 255 * np.maximum(1 - across**2 - down**2, 0) ** 1.5)
