"""Buttons, switches, sliders and the like. Any value may be a function, which is then read live."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import pygame

from game.core.easing import clamp, damp
from game.core.jobs import Job
from game.render.canvas import Canvas
from game.render.palette import mix
from game.ui.look import Look, Paint
from game.ui.marks import draw_chevron, draw_face
from game.ui.widget import Live, Position, Widget, read

Callback = Callable[[Any], object] | None

_SIDEWAYS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}
_KEY_STEPS = 40  # presses of an arrow key from one end of a slider to the other
_DWELL_STEPS = 10


def attribute(owner: object, name: str) -> dict[str, Any]:
    """The arguments that tie a widget's value to an attribute."""
    return {"value": partial(getattr, owner, name), "on_change": partial(setattr, owner, name)}


def _ink(widget: Widget, colour: str = "text") -> str:
    return colour if read(widget.enabled) else "line"


class Label(Widget):
    def __init__(
        self, text: Live[str], size: float = 15, colour: Paint = "muted", bold: bool = False
    ) -> None:
        super().__init__()
        self.text, self.size, self.colour, self.bold = text, size, colour, bold

    def height(self, look: Look, width_px: int) -> int:
        return len(look.lines(read(self.text), width_px, self.size, self.bold)) * look.line_px(self.size)

    def draw(self, canvas: Canvas, look: Look) -> None:
        look.paragraph(canvas, read(self.text), self.rect, self.size, self.colour, bold=self.bold)


class JobProgress(Widget):
    """Shows while the job runs, with `text` until the job has words of its own."""

    def __init__(self, job: Callable[[], Job], text: str = "Starting") -> None:
        super().__init__()
        self._job, self._text = job, text
        self.visible = lambda: job().running

    def draw(self, canvas: Canvas, look: Look) -> None:
        rect, job = self.rect, self._job()
        look.text(canvas, job.text or self._text, rect.topleft, 14, "muted", width=rect.width)
        look.bar(canvas, (rect.x, rect.bottom - look.px(12), rect.width, look.px(8)), job.fraction)


class Custom(Widget):
    """A picture of the scene's own, `height` units tall."""

    def __init__(
        self, height: Live[float], draw: Callable[[Canvas, pygame.Rect], object], on_click: Callback = None
    ) -> None:
        super().__init__()
        self._height, self._draw, self._on_click = height, draw, on_click
        self.interactive = on_click is not None

    def height(self, look: Look, width_px: int) -> int:
        return look.px(read(self._height))

    def release(self, position: Position) -> None:
        if self._on_click and self.rect.collidepoint(position):
            self._on_click(position)

    def draw(self, canvas: Canvas, look: Look) -> None:
        self._draw(canvas, self.rect)


class Button(Widget):
    interactive = True

    def __init__(
        self,
        text: Live[str],
        on_press: Callable[[], object],
        primary: bool = False,
        size: float = 16,
        selected: Live[bool] = False,
        enabled: Callable[[], object] = lambda: True,
    ) -> None:
        super().__init__()
        self.text, self.on_press = text, on_press
        self.primary, self.size, self.selected = primary, size, selected
        self.enabled_if(enabled)

    def height(self, look: Look, width_px: int) -> int:
        return look.px(self.size * 2.4)

    def choose(self, part: Hashable = None) -> None:
        self.on_press()

    def draw(self, canvas: Canvas, look: Look) -> None:
        lit = (self.primary or read(self.selected)) and read(self.enabled)
        rect = self.rect.inflate((-look.px(2),) * 2) if self.held else self.rect
        draw_face(canvas, look, rect, self.hover, lit)
        text, room_px = read(self.text), rect.width - look.px(10)
        size = self.size if look.text_width(text, self.size, lit) <= room_px else self.size * 0.85
        look.text(canvas, text, rect.center, size, "on_accent" if lit else _ink(self), "center", lit, room_px)


class Valued(Widget):
    """A labelled widget that shows a value and reports changes to it."""

    interactive = True

    def __init__(self, label: str, value: Any, on_change: Callback) -> None:
        super().__init__()
        self.label, self._value, self.on_change = label, value, on_change

    @property
    def value(self) -> Any:
        return read(self._value)

    @value.setter
    def value(self, value: Any) -> None:
        self._value = value

    def under_label(self, look: Look) -> pygame.Rect:
        label_px = look.px(24) if self.label else 0
        return pygame.Rect(self.rect.x, self.rect.y + label_px, self.rect.width, self.rect.height - label_px)

    def change(self, value: Any) -> None:
        if value != self.value:
            if not callable(self._value):
                self._value = value
            if self.on_change:
                self.on_change(value)


class Toggle(Valued):
    def __init__(self, label: str, value: Live[bool], on_change: Callback = None) -> None:
        super().__init__(label, value, on_change)
        self._slid: float | None = None

    def height(self, look: Look, width_px: int) -> int:
        return look.px(32)

    def choose(self, part: Hashable = None) -> None:
        self.change(not self.value)

    def update(self, dt_s: float) -> None:
        goal = float(bool(self.value))
        self._slid = goal if self._slid is None else damp(self._slid, goal, 0.03, dt_s)

    def draw(self, canvas: Canvas, look: Look) -> None:
        track = pygame.Rect(0, 0, look.px(42), look.px(22))
        track.midright = self.rect.midright
        room_px = track.x - self.rect.x - look.px(4)
        look.text(canvas, self.label, self.rect.midleft, 15, _ink(self), "midleft", width=room_px)
        palette, slid = look.palette, float(bool(self.value)) if self._slid is None else self._slid
        edge = None if slid > 0.5 else "line"
        look.panel(canvas, track, mix(palette.raised, palette.accent, slid), 99, 255, edge, 1)
        radius_px = track.height / 2
        centre = (track.x + radius_px + slid * (track.width - track.height), track.centery - 0.5)
        canvas.circle(mix(palette.muted, palette.on_accent, slid), centre, radius_px * 0.68)


class Slider(Valued):
    drags = True
    repeats = True

    def __init__(
        self,
        label: str,
        value: Live[float],
        low: float,
        high: float,
        on_change: Callback = None,
        unit: str = "",
        step: float | None = None,
        on_release: Callback = None,
        show: Callable[[Any], str] | None = None,
        log: bool = False,
    ) -> None:
        super().__init__(label, value, on_change)
        self.low, self.high, self.unit, self.step = low, high, unit, step
        self.on_release, self.show, self.log = on_release, show, log
        self._track = self.rect

    def height(self, look: Look, width_px: int) -> int:
        return look.px(44)

    def arrange(self, look: Look) -> None:
        rect, knob_px = self.rect, look.px(9)
        self._track = pygame.Rect(rect.x + knob_px, 0, max(1, rect.width - 2 * knob_px), look.px(6))
        self._track.centery = rect.bottom - look.px(11)

    @property
    def fraction(self) -> float:
        scale: Callable[[float], float] = math.log if self.log else float
        span = scale(self.high) - scale(self.low)
        return (scale(clamp(self.value, self.low, self.high)) - scale(self.low)) / span if span else 0.0

    def _value_at(self, fraction: float) -> float:
        low, high, fraction = self.low, self.high, clamp(fraction)
        value = low * (high / low) ** fraction if self.log else low + (high - low) * fraction
        if self.step:
            value = round(low + round((value - low) / self.step) * self.step, 9)
        return clamp(value, low, high)

    def press(self, position: Position) -> None:
        self.drag(position)

    def drag(self, position: Position) -> None:
        self.change(self._value_at((position[0] - self._track.x) / self._track.width))

    def release(self, position: Position) -> None:
        if self.on_release:
            self.on_release(self.value)

    def part_at(self, position: Position) -> Hashable:
        return -1 if position[0] < self.rect.centerx else 1

    def part_rect(self, part: Hashable) -> pygame.Rect:
        half = pygame.Rect(self.rect.topleft, (self.rect.width // 2, self.rect.height))
        return half if part == -1 else half.move(half.width, 0)

    def choose(self, part: Hashable = None) -> None:
        if isinstance(part, int):
            self._nudge(part, _DWELL_STEPS)

    def key(self, event: pygame.Event) -> bool:
        way = _SIDEWAYS.get(getattr(event, "key", 0))
        if way:
            self._nudge(way, _KEY_STEPS)
        return bool(way)

    def _nudge(self, way: int, steps: int) -> None:
        value = self._value_at(self.fraction + way / steps)
        if value == self.value and self.step:
            value = clamp(round(value + way * self.step, 9), self.low, self.high)
        self.change(value)
        self.release(self.rect.center)

    def reading(self) -> str:
        value = self.value
        if self.show:
            return self.show(value)
        number = f"{value:.0f}" if abs(value) >= 20 else f"{round(value, 2):g}"
        return f"{number}{'' if self.unit in ('%', '°', '×', '') else ' '}{self.unit}"

    def draw(self, canvas: Canvas, look: Look) -> None:
        rect, track = self.rect, self._track
        shown = look.text(canvas, self.reading(), rect.topright, 15, _ink(self, "gold"), "topright")
        look.text(canvas, self.label, rect.topleft, 15, _ink(self), width=shown.x - rect.x - look.px(6))
        look.bar(canvas, track, self.fraction, _ink(self, "accent"))
        knob = (track.x + self.fraction * track.width, track.centery - 0.5)
        canvas.circle(look.colour(_ink(self)), knob, look.scale * (7 + 1.5 * self.hover))


class Choice(Valued):
    """One of several options: side by side if they fit, and otherwise stepped through."""

    def __init__(
        self,
        label: str,
        options: Live[Sequence[Any] | Mapping[Any, str]],
        value: Any,
        on_change: Callback = None,
    ) -> None:
        super().__init__(label, value, on_change)
        self.options = options
        self._strip = self.rect
        self._parts: list[pygame.Rect] = []

    @property
    def _names(self) -> dict[Any, str]:
        options = read(self.options)
        return dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}

    def height(self, look: Look, width_px: int) -> int:
        return look.px(58 if self.label else 34)

    def arrange(self, look: Look) -> None:
        strip = self._strip = self.under_label(look)
        widths = [look.text_width(name, 14, bold=True) + look.px(12) for name in self._names.values()]
        self.repeats = not widths or sum(widths) > strip.width
        widths = [0, 0] if self.repeats else widths
        spare = (strip.width - sum(widths)) / len(widths)
        edges = [strip.x + round(sum(widths[:n]) + n * spare) for n in range(len(widths) + 1)]
        self._parts = [pygame.Rect(a, strip.y, b - a, strip.height) for a, b in pairwise(edges)]

    def part_at(self, position: Position) -> Hashable:
        return sum(position[0] >= part.x for part in self._parts[1:])

    def part_rect(self, part: Hashable) -> pygame.Rect:
        return self._parts[part] if isinstance(part, int) and part < len(self._parts) else self.rect

    def choose(self, part: Hashable = None) -> None:
        if self.repeats or not isinstance(part, int):
            self._step(-1 if part == 0 else 1)
        elif part < len(self._names):
            self.change(list(self._names)[part])

    def key(self, event: pygame.Event) -> bool:
        way = _SIDEWAYS.get(getattr(event, "key", 0))
        if way:
            self._step(way)
        return bool(way)

    def _step(self, way: int) -> None:
        if values := list(self._names):
            self.change(values[(values.index(self.value) + way) % len(values) if self.value in values else 0])

    def draw(self, canvas: Canvas, look: Look) -> None:
        strip, names = self._strip, self._names
        look.text(canvas, self.label, self.rect.topleft, 15, _ink(self), width=self.rect.width)
        draw_face(canvas, look, strip, self.hover / 2)
        if self.repeats:
            name = names.get(self.value, "" if self.value is None else str(self.value))
            look.text(canvas, name, strip.center, 15, _ink(self), "center", width=strip.width - look.px(60))
            for way, x in ((-1, strip.x + look.px(16)), (1, strip.right - look.px(16))):
                draw_chevron(canvas, look, (x, strip.centery), (way, 0), _ink(self, "gold"))
            return
        for (value, name), part in zip(names.items(), self._parts, strict=False):
            chosen = value == self.value
            if chosen:
                look.panel(canvas, part.inflate((-look.px(4),) * 2), _ink(self, "accent"), 7, 255)
            look.text(canvas, name, part.center, 14, "on_accent" if chosen else _ink(self), "center", chosen)
