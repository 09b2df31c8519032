"""Shows why a sprite does what it does: its target, velocity, path and cuts, and the figures."""

from collections import deque

import pygame

from game.render.canvas import Canvas
from game.textures.crowd import Crowd
from game.textures.meter import Meter
from game.ui.look import Look

_TRAIL_TICKS = 240
_ARROW_S = 0.4
_MOST_ARROWS = 60


class DebugOverlay:
    def __init__(self) -> None:
        self._meter = Meter()
        self._trail: deque[tuple[tuple[float, float], bool]] = deque(maxlen=_TRAIL_TICKS)
        self._target: tuple[float, float] | None = None

    def update(self, crowd: Crowd, target: tuple[float, float] | None, dt_s: float) -> None:
        self._meter.add(crowd, target, dt_s)
        self._trail.append((tuple(crowd.positions[0]), bool(crowd.cut[0])))
        self._target = target

    def draw(self, canvas: Canvas, look: Look, crowd: Crowd, fps: float) -> None:
        palette = look.palette
        if len(self._trail) > 1:
            canvas.lines(palette.muted, [point for point, _ in self._trail])
        for point in (point for point, cut in self._trail if cut):
            canvas.circle(palette.accent, point, look.px(5))
        for start, velocity in zip(crowd.positions[:_MOST_ARROWS], crowd.velocities, strict=False):
            end = (start + velocity * _ARROW_S).tolist()
            canvas.line(palette.gold, start.tolist(), end, look.px(2))
            canvas.circle(palette.gold, end, look.px(3))
        if self._target:
            look.ring(canvas, self._target, look.px(18), 1.0, palette.good, 3)
        rows = [("Renderer", canvas.name), *self._rows(crowd, fps)]
        box = pygame.Rect(look.px(16), look.px(16), look.px(250), look.px(24) * (len(rows) + 1))
        look.panel(canvas, box)
        for at, (name, value) in enumerate(rows):
            y = box.top + look.px(24) * (at + 1)
            look.text(canvas, name, (box.left + look.px(16), y), 15, palette.muted, "midleft")
            look.text(canvas, value, (box.right - look.px(16), y), 15, anchor="midright")

    def _rows(self, crowd: Crowd, fps: float) -> list[tuple[str, str]]:
        figures = self._meter.figures()

        def shown(value: float | None, form: str) -> str:
            return "–" if value is None else format(value, form)

        return [
            ("Frame rate", f"{fps:.0f} fps"),
            ("Controller", crowd.controller),
            ("Frame", f"{crowd.frames[0]} of {len(crowd.texture)}"),
            ("Target (ring)", "{:.0f}, {:.0f}".format(*self._target) if self._target else "–"),
            ("Velocity (line)", f"{abs(crowd.locomotion.velocities[0]):.0f} px/s"),
            ("Cuts (dots)", f"{shown(figures.cuts_per_s, '.1f')} a second"),
            ("Roughness", shown(figures.roughness, ".1f")),
            ("Slide", shown(figures.slide, ".0%")),
        ]
