"""The skeleton, drawn over the figure."""

import pygame

from game.render.canvas import Canvas
from game.render.software import SoftwareCanvas
from inference.posing.pose import Pose
from inference.posing.skeleton import BONES, INDEX
from inference.raster.ink import INK
from inference.raster.view import View

_SIDE_COLOURS = {"l_": (120, 214, 255), "r_": (255, 170, 200)}
_TRUNK_COLOUR = (255, 255, 255)


def draw_skeleton(surface: pygame.Surface | Canvas, pose: Pose, view: View) -> None:
    """Left is blue and right is pink. Each bone is a dart that points away from the pelvis."""
    canvas = surface if isinstance(surface, Canvas) else SoftwareCanvas(surface)
    points = view.project(pose.rig_points)
    for parent, child in sorted(BONES, key=lambda bone: points[INDEX[bone[1]], 2]):
        start, end = (pygame.Vector2(*points[INDEX[name], :2]) for name in (parent, child))
        colour = _SIDE_COLOURS.get(child[:2], _TRUNK_COLOUR)
        if start.distance_to(end) > 1:
            across = (end - start).rotate(90).normalize() * max(2.0, view.px_per_m * 0.014)
            widest = start.lerp(end, 0.2)
            dart = [start, widest + across, end, widest - across]
            canvas.polygon(colour, dart)
            canvas.lines(INK, dart, closed=True)
        canvas.circle(INK, end, 3)
        canvas.circle(colour, end, 2)
