"""Small drawings that several widgets share."""

import pygame

from game.core.easing import clamp
from game.render.canvas import Canvas
from game.render.palette import mix
from game.ui.look import Look
from game.ui.widget import Position


def draw_face(canvas: Canvas, look: Look, rect: pygame.Rect, hover: float, lit: bool = False) -> None:
    """The background of anything that can be pressed."""
    palette = look.palette
    rest, hovered = (palette.accent, palette.gold) if lit else (palette.raised, palette.line)
    colour = mix(rest, hovered, hover * (0.5 if lit else 0.4))
    radius = clamp(rect.height / look.scale / 4, 8, 22)
    look.panel(canvas, rect, colour, radius, 255, "line" if look.high_contrast else None)


def draw_chevron(canvas: Canvas, look: Look, centre: Position, way: tuple[int, int], ink: str) -> None:
    along = pygame.Vector2(way) * look.px(3)
    for side in (-2, 2):
        end = centre - along + along.rotate(90) * side  # type: ignore[operator]
        canvas.line(look.colour(ink), along + centre, end, look.px(2))
