"""Draws what a sprite on the ground stands on, and the arc of its jump."""

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.textures.crowd import Crowd
from game.textures.locomotion.jumps import Arc

_EARTH, _TURF = (58, 48, 56), (126, 190, 120)
# The arc has a dot for every so long, so that their spacing shows the speed.
_DOT_S = 1 / 30


def draw_stage(canvas: Canvas, crowd: Crowd, room: pygame.Rect) -> None:
    stage = crowd.stage
    if stage is None:
        return
    turf_px = max(2, round(crowd.body.height / 28))
    floor = (0, float(stage.floor_y), room.width, room.height + 1)
    for left, top, right, bottom in [floor, *stage.platforms.tolist()]:
        slab = pygame.Rect(room.x + left, room.y + round(top), right - left, max(2 * turf_px, bottom - top))
        canvas.fill(_EARTH, slab.clip(room))
        canvas.fill(_TURF, (*slab.topleft, slab.width, turf_px))


def draw_arc(
    canvas: Canvas, crowd: Crowd, room: pygame.Rect, ink: tuple[int, int, int], dot_px: float
) -> None:
    """The way that the first sprite's feet go in a jump at full speed, laid out on the middle of the floor."""
    stage = crowd.stage
    if stage is None:
        return
    arc = Arc.of(crowd.feel, crowd.body.height)
    flight_s = arc.rise_s + arc.fall_s
    times_s = np.linspace(0, flight_s, min(round(flight_s / _DOT_S), 120) + 1)
    xs = room.centerx + (times_s - flight_s / 2) * crowd.top_px_s * crowd.scale
    for x, y in zip(xs.tolist(), (room.y + stage.floor_y - arc.heights_px(times_s)).tolist(), strict=True):
        canvas.circle(ink, (x, y), dot_px)
