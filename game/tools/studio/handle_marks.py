"""Draws the handles: gold when set, white when the solver places them, and red when out of reach."""

from collections.abc import Collection, Sequence

from pygame import Vector2

from game.render.canvas import Canvas
from game.render.figure import View
from game.tools.studio.handles import Handle
from inference.raster.ink import INK

_Colour = tuple[int, int, int]

SET, FREE, UNREACHABLE = (255, 196, 40), (255, 255, 255), (232, 36, 64)
_SELECTED = (0, 132, 255)


def draw_handles(
    canvas: Canvas,
    handles: Sequence[Handle],
    view: View,
    radius_px: float,
    unreachable: Collection[str],
    selected: str | None,
    minor: bool,
) -> None:
    """`minor` includes the small handles, on joints that are seldom pinned."""
    points = view.project([handle.point for handle in handles])
    roots = view.project([handle.root for handle in handles])
    for index in points[:, 2].argsort():
        handle = handles[index]
        point, root = Vector2(*points[index, :2]), Vector2(*roots[index, :2])
        if not canvas.clip.inflate(4000, 4000).collidepoint(point):
            continue
        colour = SET if handle.is_set else FREE
        if handle.kind != "joint":
            _arrow(canvas, root, point, colour, radius_px)
            continue
        if not (minor or handle.is_main or handle.joint == selected):
            continue
        radius = radius_px if handle.is_main else radius_px * 0.55
        if handle.joint == selected:
            canvas.circle(_SELECTED, point, radius + 5, 3)
        if handle.joint in unreachable:
            colour = UNREACHABLE
            _dotted(canvas, root, point, colour, 2)
        canvas.circle(INK, point, radius + 1)
        canvas.circle(colour, point, radius - 0.6)
        if handle.joint in unreachable:
            for slant in (Vector2(1, 1), Vector2(1, -1)):
                canvas.line(FREE, point - slant * radius * 0.4, point + slant * radius * 0.4, 2)
        elif handle.is_set:
            canvas.circle(INK, point, radius * 0.3)


def _arrow(canvas: Canvas, root: Vector2, tip: Vector2, colour: _Colour, radius_px: float) -> None:
    along = (tip - root).normalize() if tip.distance_to(root) > 1 else Vector2(0, 1)
    _dotted(canvas, root, tip, INK, 1)
    head = [
        tip + along.rotate(angle) * radius_px * reach
        for angle, reach in ((0, 1.5), (125, 1.3), (180, 0.3), (-125, 1.3))
    ]
    canvas.polygon(colour, head)
    canvas.lines(INK, head, 1.4, closed=True)


def _dotted(canvas: Canvas, start: Vector2, end: Vector2, colour: _Colour, radius_px: int) -> None:
    dots = min(int(start.distance_to(end) / 7), 300) + 1
    for dot in range(dots):
        canvas.circle(colour, start.lerp(end, dot / dots), radius_px)
