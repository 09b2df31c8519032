"""The posed character, drawn by code from any side."""

from game.render.figure.drawing import draw_figure, render_figure
from game.render.figure.shadow import draw_shadow
from game.render.figure.skeleton_overlay import draw_skeleton
from inference.animation.acting import Acting
from inference.raster.view import View

__all__ = ["Acting", "View", "draw_figure", "draw_shadow", "draw_skeleton", "render_figure"]
