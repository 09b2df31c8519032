"""Widgets that place other widgets."""

from collections.abc import Mapping, Sequence
from functools import partial

import pygame

from game.core.easing import clamp
from game.render.canvas import Canvas
from game.ui.look import Look
from game.ui.widget import Widget
from game.ui.widgets import Choice, Slider, Toggle

_GAP = 8
_LABELLED_GAP = 20
_PADDING = 16


class Row(Widget):
    """Side by side, in equal widths."""

    def __init__(self, *children: Widget, gap: float | None = None) -> None:
        super().__init__()
        self.children = list(children)
        # Sliders and switches have text at both ends, which would run into their neighbour's.
        labelled = any(isinstance(child, Slider | Toggle) for child in children)
        self.gap = (_LABELLED_GAP if labelled else _GAP) if gap is None else gap

    def _each_px(self, look: Look, width_px: int) -> float:
        return (width_px + look.px(self.gap)) / max(1, len(self.shown_children())) - look.px(self.gap)

    def height(self, look: Look, width_px: int) -> int:
        each_px = int(self._each_px(look, width_px))
        return max((child.height(look, each_px) for child in self.shown_children()), default=0)

    def arrange(self, look: Look) -> None:
        rect, each_px = self.rect, self._each_px(look, self.rect.width)
        for index, child in enumerate(self.shown_children()):
            left = rect.x + index * (each_px + look.px(self.gap))
            child.rect = pygame.Rect(left, rect.y, each_px, rect.height)
            child.arrange(look)


class Panel(Widget):
    """Top to bottom, scrolling if they do not fit. A `plain` panel has no background or padding."""

    def __init__(
        self, *children: Widget, plain: bool = False, padding: float = _PADDING, gap: float = _GAP
    ) -> None:
        super().__init__()
        self.children, self.plain, self.gap = list(children), plain, gap
        self.padding = 0 if plain else padding
        self.scrolled_px = 0.0
        self.overflow_px = 0

    def window(self, clip: pygame.Rect) -> pygame.Rect:
        return self.rect.inflate(0, 0 if self.plain else -8).clip(clip)

    def height(self, look: Look, width_px: int) -> int:
        padding_px, gap_px = look.px(self.padding), look.px(self.gap)
        heights = [child.height(look, width_px - 2 * padding_px) for child in self.shown_children()]
        return sum(heights) + gap_px * max(0, len(heights) - 1) + 2 * padding_px

    def arrange(self, look: Look) -> None:
        inner = self.rect.inflate((-2 * look.px(self.padding),) * 2)
        if self.plain and self.overflow_px:
            inner.width -= look.px(12)
        children, gap_px = self.shown_children(), look.px(self.gap)
        heights = [child.height(look, inner.width) for child in children]
        self.overflow_px = max(0, sum(heights) + gap_px * (len(heights) - 1) - inner.height)
        self.scroll(0)
        y = inner.y - round(self.scrolled_px)
        for child, height_px in zip(children, heights, strict=True):
            child.rect = pygame.Rect(inner.x, y, inner.width, height_px)
            child.arrange(look)
            y += height_px + gap_px

    def scroll(self, by_px: float) -> None:
        self.scrolled_px = clamp(self.scrolled_px + by_px, 0, self.overflow_px)

    def draw(self, canvas: Canvas, look: Look) -> None:
        if not self.plain:
            look.panel(canvas, self.rect)
        with canvas.clipped(self.window(canvas.clip)):
            super().draw(canvas, look)
        if self.overflow_px:
            track = self.rect.inflate(0, -look.px(20))
            thumb_px = max(
                look.px(24), track.height * self.rect.height // (self.rect.height + self.overflow_px)
            )
            top = track.y + (track.height - thumb_px) * self.scrolled_px / self.overflow_px
            look.panel(canvas, (track.right - look.px(9), top, look.px(5), thumb_px), "line", 3, 255)


class Tabs(Widget):
    """Pages of widgets under strips of their names, with at most `per_strip` in each."""

    def __init__(self, pages: Mapping[str, Sequence[Widget]], per_strip: int = 99) -> None:
        super().__init__()
        self.pages = {name: Panel(*widgets, plain=True) for name, widgets in pages.items()}
        self.current = next(iter(pages))
        names, choose = list(pages), partial(setattr, self, "current")
        strips = (names[at : at + per_strip] for at in range(0, len(names), per_strip))
        self._strips = Panel(
            *(Choice("", each, lambda: self.current, choose) for each in strips), plain=True, gap=3
        )

    def shown_children(self) -> list[Widget]:
        return [self._strips, self.pages[self.current]]

    def height(self, look: Look, width_px: int) -> int:
        inner_px = width_px - 2 * look.px(_PADDING)
        heights = (child.height(look, inner_px) for child in self.shown_children())
        return sum(heights) + look.px(12 + 2 * _PADDING)

    def arrange(self, look: Look) -> None:
        inner = self.rect.inflate((-2 * look.px(_PADDING),) * 2)
        strips, page = self._strips, self.pages[self.current]
        strips.rect = pygame.Rect(inner.topleft, (inner.width, strips.height(look, inner.width)))
        top = strips.rect.bottom + look.px(12)
        bar_px = look.px(12) if page.overflow_px else 0
        page.rect = pygame.Rect(inner.x, top, inner.width + bar_px, inner.bottom - top)
        strips.arrange(look)
        page.arrange(look)

    def draw(self, canvas: Canvas, look: Look) -> None:
        look.panel(canvas, self.rect)
        super().draw(canvas, look)
